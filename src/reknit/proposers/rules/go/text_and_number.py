"""Text where a number is needed, or a number where text is."""

from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.go import scopes
from reknit.languages.go.inference import INTEGER, Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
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
    cast = scene.matching(r"^cannot convert (.+) \(.*type string\) to type (int|int64|float64)$")
    if cast and (node := _compiler.quoted(scene, cast[1])):
        call = PARSERS[cast[2]].format(node.text)
        if edits := _edits.checked(scene, node.parent.parent, call, "strconv"):
            yield Reading(f"`{cast[2]}` does not read text", 0.85, edits)
    for slip in _compiler.mismatches(scene):
        if _loops.uses_lone_index(scene, slip.node):
            continue
        if slip.have == "string" and slip.want in PARSERS and not _is_joined(slip.node, slip):
            yield from _parsed(scene, slip)
        elif slip.want == "string" and slip.have in PARSERS:
            yield from _printed(scene, slip)


def _is_joined(text: Code, slip: Mismatch) -> bool:
    """Whether `+` builds a message here, and is no sum."""
    is_added = slip.partner and slip.node.parent["operator"].text == "+"
    pieces = [text, *(text.children if text.type == "binary_expression" else ())]
    following = slip.node.parent.parent.children * (slip.node.parent.parent["operator"].text == "+")
    return bool(is_added) and any(each.plays("string") for each in (*pieces, *following))


def _parsed(scene: Scene, slip: Mismatch) -> Iterator[Reading]:
    source = slip.node.text
    reason = f"`{source}` is text, where a number is needed"
    if scopes.source_of(slip.node).matching(r'^"0\d+"$'):
        return  # a code, whose zero would be lost
    if slip.node.plays("string"):
        if bad_data.NUMBER.fullmatch(digits := slip.node.unquoted):
            yield Reading(reason, 0.8, (slip.node.replaced(digits),))
        return
    # A word that is no number fails in the trial, so only `+` and `==` leave doubt.
    is_open = slip.partner and slip.node.parent["operator"].text in ("==", "!=")
    if edits := _edits.checked(scene, slip.node, PARSERS[slip.want].format(source), "strconv"):
        yield Reading(reason, 0.55 if is_open else 0.65, edits)


def _printed(scene: Scene, slip: Mismatch) -> Iterator[Reading]:
    source = slip.node.text
    reason = f"`{source}` is a number, where text is needed"
    if slip.partner and not _is_joined(slip.partner, slip):
        if slip.node.parent["operator"].text in ("==", "!=") and source.isdigit():
            yield Reading(reason, 0.7, (slip.node.replaced(f'"{source}"'),))
        return
    # Nothing says how many decimals a fraction is to have.
    code = PRINTERS.get(slip.have, "fmt.Sprint({})").format(scopes.bare(slip.node).text)
    edits = (slip.node.replaced(code), *_edits.importing(scene.root, code.partition(".")[0]))
    # In `"next: " + n + 1`, a sum is meant.
    whole = slip.node.parent.parent
    is_sum = whole["operator"].text == "+" and INTEGER.fullmatch(Types(scene).of(whole["right"]))
    is_sure = slip.have in PRINTERS and not is_sum and not (slip.partner and source.isdigit())
    yield Reading(reason, 0.75 if is_sure else 0.45, edits)
