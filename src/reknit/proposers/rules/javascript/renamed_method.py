"""A method of the project's own class that has another name than its caller thinks."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CLASSES, joined
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("UnknownMember",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    kind, accesses = fault.type_of(fault.method.receiver), _kin.accesses(fault.method)
    used = {each.name for each in fault.flow.all("member_expression")} | {"constructor"}
    for method in fault.flow.all("method_definition") if fault.method else ():
        if method.inside(*CLASSES).name != kind or method.name in used or method.token("get"):
            continue
        if all(method.takes(each.call) for each in accesses if each.call):
            edits = joined(each["property"].becomes(method.name) for each in accesses)
            reason = f"`{fault.name}` stands for `{method.name}`, which nothing calls"
            yield Reading(reason, 0.65 if _are_related(method.name, fault.name) else 0.4, edits)


def _are_related(one: str, other: str) -> bool:
    """`addItem` may be `add` or `addProduct`, but is not `cancelItem`."""
    ours, theirs = spelling.senses(one), spelling.senses(other)
    verbs = spelling.senses(" ".join(spelling.words(one)[:1] + spelling.words(other)[:1]))
    is_part = ours <= theirs or theirs <= ours
    return is_part or (len(verbs) == 1 and not _doubts.are_two_things(one, other))
