"""A name that is not there, and is nearly one that is.

A dialect marks the error as `UnknownName` or `UnknownMember`, with the `name` in its details, and
with any `corrections` that its runtime offers.
"""

from collections.abc import Iterator

from tree_sitter import Node

from reknit import spelling
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import first_line
from reknit.records.repair import Reading

ERRORS = ("UnknownName", "UnknownMember")


def read(scene: Scene) -> Iterator[Reading]:
    tree, typed = scene.tree, scene.error.details["name"]
    is_member = scene.error.is_a("UnknownMember")
    uses = [
        node for node in tree.all("member" if is_member else "name") if tree.source(node) == typed
    ]
    failing = [node for node in uses if first_line(node) == scene.frame.line] or [
        node
        for node in uses
        if node in tree.all("member" if is_member else "name", scene.statement)
    ]
    if not failing:
        return
    names = _members(scene, failing[0]) if is_member else _names(scene, failing[0])
    names += scene.error.details.get("corrections", "").split()
    # The same slip elsewhere is mended too, unless the name has a meaning there.
    same = [
        node
        for node in uses
        if node in failing
        or (
            tree.source(node.parent) == tree.source(failing[0].parent)
            if is_member
            else typed not in tree.visible(node)
        )
    ]
    for meant, likeness in spelling.near(typed, names)[:4]:
        renamed = [
            node for node in same if is_member or node in failing or meant in tree.visible(node)
        ]
        edits = tuple(tree.replace(node, meant) for node in renamed)
        yield Reading(f"`{typed}` is a slip for `{meant}`", likeness, edits)


def _names(scene: Scene, node: Node) -> list[str]:
    tree = scene.tree
    functions = [each.source(name) for each in scene.trees for name in each.all("function.name")]
    # What a statement is about to define cannot be what it uses.
    defined = {tree.source(each) for each in tree.own("binding", scene.statement)}
    earlier = {
        tree.source(each)
        for each in tree.all("binding")
        if each.end_byte <= scene.statement.start_byte
    }
    is_inside = tree.enclosing("statement", node) != scene.statement or tree.enclosing(
        "function", node
    ) != tree.enclosing("function", scene.statement)
    names = [*tree.visible(node), *scene.frame.variables, *functions]
    return [name for name in names if is_inside or name in earlier or name not in defined]


def _members(scene: Scene, node: Node) -> list[str]:
    receiver = node.parent.named_children[0] if node.parent else None
    owner = scene.error.owner or scene.value(receiver)
    if owner:
        return list(owner.members)
    parts = ("function.name", "member", "binding")
    return [each.source(name) for each in scene.trees for part in parts for name in each.all(part)]
