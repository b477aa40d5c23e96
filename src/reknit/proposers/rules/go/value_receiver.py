"""A method that sets a field of its own copy, so that the field is still empty later."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import walk
from reknit.records.repair import Reading

ERRORS = ("Panic", "Timeout", "AssertionError")


def read(scene: Scene) -> Iterator[Reading]:
    if scene.error.is_a("Panic") and not scene.matching(
        r"nil map|nil pointer|length 0|\[-1\]|by zero"
    ):
        return
    for tree in scene.trees:
        for method in walk(tree.root, "method_declaration"):
            receiver = side(method, "receiver")[0]
            name, kind = receiver.child_by_field_name("name"), part(receiver, "type")
            if not name or kind.type == "pointer_type":
                continue
            uses = scopes.uses(tree, name)
            fields = [parent(each) for each in uses if parent(each).type == "selector_expression"]
            # One that hands its copy on may mean to change only that.
            if len(fields) == len(uses) and any(map(scopes.is_assigned, fields)):
                edit = tree.replace(kind, f"*{tree.source(kind)}")
                reason = f"`{tree.name_of(method)}` changes only a copy of its receiver"
                yield Reading(reason, 0.65, (edit,))
