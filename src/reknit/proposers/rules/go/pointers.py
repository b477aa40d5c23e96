"""A value where a pointer to it is needed, or the other way round."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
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
    if scene.matching(r"non-numeric type \*") or not _compiler.mismatches(scene):
        for node in filter(None, (_compiler.about(scene, each) for each in NOT_FOLLOWED)):
            yield _followed(node)
    for slip in _compiler.mismatches(scene):
        source, target = slip.node.text, scopes.target_of(slip.node)
        if slip.have == f"*{slip.want}" or (slip.partner and slip.have in ("*int", "*float64")):
            yield _followed(slip.node)
        elif target and slip.want == f"*{slip.have}" and not _is_record(scene, slip.have):
            yield _followed(target)
        elif not slip.partner and (
            slip.want == f"*{slip.have}" or scene.matching("pointer receiver")
        ):
            yield from _addressed(scene, slip.node, source)


def _is_record(scene: Scene, kind: str) -> bool:
    return Types(scene).underlying(kind).startswith("struct")


def _followed(node: Code) -> Reading:
    source = node.text
    code = source[1:] if source.startswith("&") else f"*{source}"
    is_operand = node.parent["operand"] == node
    edit = node.replaced(f"({code})" if is_operand else code)
    return Reading(f"`{source}` is a pointer, and its value is needed", 0.8, (edit,))


def _addressed(scene: Scene, node: Code, source: str) -> Iterator[Reading]:
    """The address of a loop's variable is that of a copy, so the element's is taken."""
    reason = f"`{source}` is a value, and a pointer to it is needed"
    binding = scopes.declaration(node)
    clause = scopes.holder(binding)
    if clause.type != "range_clause":
        code = source[1:] if source.startswith("*") else f"&{source}"
        is_copy = scopes.value_of(binding).type == "index_expression"
        yield Reading(reason, 0.4 if is_copy else 0.8, (node.replaced(code),))
        return
    ranged, index = clause["right"], clause["left"].child(0).text
    if Types(scene).of(ranged).startswith("[") and not ranged.all("call"):
        index = scene.root.free_name("i") if index == "_" else index
        element = f"{ranged}[{index}]"
        edits = [use.replaced("&" * (use == node) + element) for use in scopes.uses(binding)]
        yield Reading(reason, 0.8, (clause["left"].replaced(index), *edits))
