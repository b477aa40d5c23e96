"""A frozen string, array or hash is changed. The code gets a copy of its own."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import method, value_of
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("FrozenError",)
CHANGING = r"!$|^(concat|insert|prepend|replace|push|append|unshift|shift|pop|delete|clear|store)$"


def read(scene: Scene) -> Iterator[Reading]:
    flow = Flow(scene)
    kind = scene.error.owner.type if scene.error.owner else ""
    here = [
        each
        for each in _changed(scene.on_line())
        if not (held := value_of(scene, each)) or held.type == kind
    ]
    # Text that is built up elsewhere starts from a literal too.
    elsewhere = _changed(scene.everywhere("binary", "call")) if kind == "String" else []
    literals = [each for each in flow.origins(*elsewhere, until=_is_copy) if each.type == "string"]
    edits = [edit for each in flow.origins(*here, until=_is_copy) for edit in _thawed(each)]
    if edits:
        edits += [
            edit for each in literals if each.parent.type == "assignment" for edit in _thawed(each)
        ]
    yield from reading(
        "what is frozen cannot be changed, but a copy can", 0.8, dict.fromkeys(edits)
    )
    for call in scene.on_line("call"):
        if method(call).endswith("!") and call["receiver"].type in ("identifier", "constant"):
            is_alone = call.parent.type in ("body_statement", "then", "program", "block_body")
            edits = [call["method"].replaced(method(call)[:-1])]
            edits += [call.preceded(f"{call['receiver']} = ")] * is_alone
            yield from reading("what is frozen cannot be changed in place", 0.6, edits)


def _changed(nodes: list[Code]) -> list[Code]:
    found = [each["left"] for each in nodes if each["operator"].text == "<<"]
    found += [each["receiver"] for each in nodes if each["method"].matching(CHANGING)]
    return found + [each["left"]["object"] for each in nodes if each.type.endswith("assignment")]


def _is_copy(code: Code) -> bool:
    return method(code) in ("dup", "clone") or code.type == "constant"


def _thawed(origin: Code) -> Iterator[Edit]:
    if origin.type == "string" and origin.parent["left"].type != "constant":
        yield origin.preceded("+")
    elif (
        origin.type == "constant"
        and origin != origin.parent["receiver"]
        and origin.parent.type != "element_reference"
    ):
        if origin != origin.parent["left"]:
            yield origin.followed(".dup")
