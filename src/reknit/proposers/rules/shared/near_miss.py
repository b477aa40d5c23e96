"""A name that is not there, and is nearly one that is.

A dialect marks the error as `UnknownName` or `UnknownMember`, with the `name` in its details, and
with any `corrections` that its runtime offers.
"""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("UnknownName", "UnknownMember")


def read(scene: Scene) -> Iterator[Reading]:
    typed, is_member = scene.error.details["name"], scene.error.is_a("UnknownMember")
    uses = scene.root.named(typed, "member" if is_member else "name")
    failing = [each for each in uses if each.line == scene.frame.line]
    failing = failing or [each for each in uses if each in scene.statement]
    if not failing:
        return
    names = _members(scene, failing[0]) if is_member else _names(scene, failing[0])
    names += scene.error.details.get("corrections", "").split()

    def is_same_slip(use: Code, meant: str) -> bool:
        if is_member:
            return use.parent.text == failing[0].parent.text
        return typed not in (visible := use.visible) and meant in visible

    for meant, likeness in spelling.near(typed, names)[:4]:
        same = [each for each in uses if each in failing or is_same_slip(each, meant)]
        edits = tuple(each.replaced(meant) for each in same)
        support = 0.4 if _is_element(failing[0], meant) else likeness
        yield Reading(f"`{typed}` is a slip for `{meant}`", support, edits)


def _is_element(use: Code, name: str) -> bool:
    """In a loop over `orders`, `order` is one of them."""
    over = rf"\b(of|in|range) \W*{re.escape(name)}\b|\b{re.escape(name)}\.(each|map|forEach)"
    holders = (each for each in use.around() if each.parent)
    headings = (use.tree.text[each.start : use.start].partition("\n")[0] for each in holders)
    return name == f"{use.text}s" and any(re.search(over, each) for each in headings)


def _names(scene: Scene, use: Code) -> list[str]:
    statement = scene.statement
    names = [*use.visible, *scene.frame.variables, *_all(scene, "function.name")]
    is_in_function = use.enclosing("function") != statement.enclosing("function")
    if is_in_function or use.enclosing("statement") != statement:
        return names
    # What a statement is about to define cannot be what it uses.
    new = {
        name
        for name in texts(statement.direct("binding"))
        if scene.root.named(name, "binding")[0] in statement
    }
    return [name for name in names if name not in new]


def _members(scene: Scene, use: Code) -> list[str]:
    owner = scene.error.owner or scene.value(use.parent.child(0))
    return list(owner.members) if owner else _all(scene, "function.name", "member", "binding")


def _all(scene: Scene, *parts: str) -> list[str]:
    return [name for tree in scene.trees for part in parts for name in tree.by_text(part)]
