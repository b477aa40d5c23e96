"""A record from JSON, used as if it were an instance of the class that describes it."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CLASSES
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("NotCallable",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    subject, flow = fault.method.receiver, fault.flow
    value = fault.value(subject)
    if not value or value.type != "Object":
        return
    for method in flow.functions(fault.method):
        owner = method.inside(*CLASSES)
        constructors = [each for each in method.parent.children if each.name == "constructor"]
        names = [e.pattern.text for each in constructors for e in each.parameters]
        if not owner or not names or not set(names) <= set(faults.keys(value)):
            continue
        reason = f"JSON gives plain objects, and no `{owner.name}`"
        for each in fault.trail:
            for source in flow.lists(flow.container(each)):
                if source.callee.text == "JSON.parse":
                    # A cast says what the result is to be, so the instances are made inside it.
                    fields = ", ".join(f"record.{name}" for name in names)
                    typed = f": {owner.name}" * source.tree.path.endswith("ts")
                    made = f".map((record{typed}) => new {owner.name}({fields}))"
                    yield Reading(reason, 0.8, source.suffixed(made))
