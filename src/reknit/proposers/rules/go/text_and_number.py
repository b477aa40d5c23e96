"""Text where a number is needed, or a number where text is."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit import bad_data
from reknit.languages.go import scopes
from reknit.languages.go.scopes import items, parent
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _compiler, _edits, _loops
from reknit.proposers.rules.go._compiler import Mismatch
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
PARSERS = {
    "int": "strconv.Atoi({})",
    "int64": "strconv.ParseInt({}, 10, 64)",
    "float64": "strconv.ParseFloat({}, 64)",
}
PRINTERS = {"int": "strconv.Itoa({})", "int64": "strconv.FormatInt({}, 10)"}


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    cast = scene.matching(r"^cannot convert (.+) \(.*type string\) to type (int|int64|float64)$")
    if cast and (node := _compiler.quoted(scene, cast[1])):
        call = PARSERS[cast[2]].format(tree.source(node))
        if edits := _edits.checked(scene, parent(parent(node)), call, "strconv"):
            yield Reading(f"`{cast[2]}` does not read text", 0.85, edits)
    for slip in _compiler.mismatches(scene):
        if _loops.lone_index(scene, slip.node):
            continue
        if slip.have == "string" and slip.want in PARSERS and not _is_joined(tree, slip.node, slip):
            yield from _parsed(scene, slip)
        elif slip.want == "string" and slip.have in PARSERS:
            yield from _printed(scene, slip)


def _is_joined(tree: Tree, text: Node, slip: Mismatch) -> bool:
    """Whether `+` builds a message here, and is no sum."""
    is_added = slip.partner and scopes.operator(parent(slip.node)) == "+"
    pieces = [text, *(items(text) if text.type == "binary_expression" else ())]
    following = items(parent(parent(slip.node))) * (
        scopes.operator(parent(parent(slip.node))) == "+"
    )
    return bool(is_added) and any(tree.plays("string", each) for each in (*pieces, *following))


def _parsed(scene: Scene, slip: Mismatch) -> Iterator[Reading]:
    tree, source = scene.tree, scene.tree.source(slip.node)
    reason = f"`{source}` is text, where a number is needed"
    if tree.plays("string", slip.node):
        if bad_data.NUMBER.fullmatch(digits := tree.text_of(slip.node)):
            yield Reading(reason, 0.8, (tree.replace(slip.node, digits),))
        return
    # A word that is no number fails in the trial, so only `+` and `==` leave doubt.
    is_open = slip.partner and scopes.operator(parent(slip.node)) in ("==", "!=")
    if edits := _edits.checked(scene, slip.node, PARSERS[slip.want].format(source), "strconv"):
        yield Reading(reason, 0.55 if is_open else 0.65, edits)


def _printed(scene: Scene, slip: Mismatch) -> Iterator[Reading]:
    tree, source = scene.tree, scene.tree.source(slip.node)
    reason = f"`{source}` is a number, where text is needed"
    if slip.partner and not _is_joined(tree, slip.partner, slip):
        if scopes.operator(parent(slip.node)) in ("==", "!=") and source.isdigit():
            yield Reading(reason, 0.7, (tree.replace(slip.node, f'"{source}"'),))
        return
    # Nothing says how many decimals a fraction is to have.
    code = PRINTERS.get(slip.have, "fmt.Sprint({})").format(tree.source(scopes.bare(slip.node)))
    edits = (tree.replace(slip.node, code), *_edits.importing(tree, code.partition(".")[0]))
    yield Reading(reason, 0.75 if slip.have in PRINTERS else 0.45, edits)
