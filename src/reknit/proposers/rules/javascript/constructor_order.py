"""A constructor that uses a field, perhaps through a method, before it sets it."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for field in (each for each in fault.trail if fault.absent and each.receiver.type == "this"):
        members = field.inside("class_body").children
        statements = field.first(e for e in members if e.name == "constructor")["body"].children
        early = field.first(filter(fault.is_on_stack, statements))
        for late in (each for each in statements if early and each.start > early.start):
            is_free = not late.inner["right"].find("this")
            if late.inner["left"].text == field.text and is_free:
                edits = early.preceded_by(late.text) + late.deleted()
                yield Reading(f"`{field.text}` is used before it is set", 0.85, edits)
