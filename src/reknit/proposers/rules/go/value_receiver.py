"""A method that sets a field of its own copy, so that the field is still empty later."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Panic", "Timeout", "AssertionError")


def read(scene: Scene) -> Iterator[Reading]:
    if scene.error.is_a("Panic") and not scene.matching(
        r"nil map|nil pointer|length 0|\[-1\]|by zero"
    ):
        return
    for root in scene.roots:
        for method in root.find("method_declaration"):
            receiver = method["receiver"].child(0)
            name, kind = receiver["name"], receiver["type"]
            if not name or kind.type == "pointer_type":
                continue
            uses = scopes.uses(name)
            fields = [each.parent for each in uses if each.parent.type == "selector_expression"]
            # One that hands its copy on may mean to change only that.
            if len(fields) == len(uses) and any(map(scopes.is_assigned, fields)):
                edit = kind.replaced(f"*{kind}")
                reason = f"`{method['name']}` changes only a copy of its receiver"
                yield Reading(reason, 0.65, (edit,))
