"""A value where a pointer to it is needed, or the other way round."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
NOT_FOLLOWED = (
    r"cannot (?:index|range over|slice) (.+) \(.*type \*(\[\]|map)",
    r"invalid argument: (.+) \(.*type \*(\[\]|map).*\) for",
    r"first argument to append must be a slice; have (.+) \(.*type \*\[\]",
    r"invalid append: argument must be a slice; have (.+) \(.*type \*\[\]",
    r"invalid operation: (\w+)(?:\+\+|--) \(non-numeric type \*",
)


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if scene.matching(r"non-numeric type \*") or not _compiler.mismatches(scene):
        for node in filter(None, (_compiler.about(scene, each) for each in NOT_FOLLOWED)):
            yield _followed(tree, node)
    for slip in _compiler.mismatches(scene):
        source, target = tree.source(slip.node), scopes.target_of(slip.node)
        if slip.have == f"*{slip.want}" or (slip.partner and slip.have in ("*int", "*float64")):
            yield _followed(tree, slip.node)
        elif target and slip.want == f"*{slip.have}" and not _is_record(scene, slip.have):
            yield _followed(tree, target)
        elif not slip.partner and (
            slip.want == f"*{slip.have}" or scene.matching("pointer receiver")
        ):
            yield from _addressed(scene, slip.node, source)


def _is_record(scene: Scene, kind: str) -> bool:
    return Types(scene).underlying(kind).startswith("struct")


def _followed(tree: Tree, node: Node) -> Reading:
    source = tree.source(node)
    code = source[1:] if source.startswith("&") else f"*{source}"
    is_operand = parent(node).child_by_field_name("operand") == node
    edit = tree.replace(node, f"({code})" if is_operand else code)
    return Reading(f"`{source}` is a pointer, and its value is needed", 0.8, (edit,))


def _addressed(scene: Scene, node: Node, source: str) -> Iterator[Reading]:
    """The address of a loop's variable is that of a copy, so the element's is taken."""
    tree = scene.tree
    reason = f"`{source}` is a value, and a pointer to it is needed"
    binding = scopes.declaration(tree, node) if node.type == "identifier" else None
    clause = binding and scopes.holder(binding)
    if not binding or not clause or clause.type != "range_clause":
        code = source[1:] if source.startswith("*") else f"&{source}"
        yield Reading(reason, 0.8, (tree.replace(node, code),))
        return
    ranged, index = part(clause, "right"), tree.source(side(clause, "left")[0])
    if Types(scene).of(ranged).startswith("[") and not tree.all("call", ranged):
        index = _edits.fresh(tree, "i") if index == "_" else index
        element = f"{tree.source(ranged)}[{index}]"
        edits = [
            tree.replace(use, "&" * (use == node) + element) for use in scopes.uses(tree, binding)
        ]
        yield Reading(reason, 0.8, (tree.replace(part(clause, "left"), index), *edits))
