"""What the attribute rules share."""

import ast
import re

from reknit.languages.python.calls import appended as appended
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, dotted
from reknit.records.repair import Edit


def same_uses(scene: Scene, use: ast.Attribute) -> list[tuple[Tree, ast.Attribute]]:
    """Every use of the missing attribute on what is surely the same kind of thing."""
    owner = scene.error.owner
    files = [tree for tree in scene.files(use.attr) if scene.case.may_edit(tree.path)]
    uses = [(tree, each) for tree, each in scene.attributes(use.attr) if tree in files]
    # Unless something else has an attribute of that name, the receiver's own name does not matter.
    is_ours = any(tree.bindings(use.attr) for tree in files) or any(
        isinstance(each.ctx, ast.Store) for _, each in uses
    )
    is_common = any(hasattr(kind, use.attr) for kind in (list, dict, str, set, bytes, float))
    receiver = scene.file.source(use.value)
    if is_ours or is_common:
        scope = scene.file.body_of(use)
        return [
            (tree, each)
            for tree, each in uses
            if tree.body_of(each) is scope and tree.source(each.value) == receiver
        ]
    if owner and owner.type == "module":
        return [(tree, each) for tree, each in uses if dotted(each.value) == receiver]
    return [
        (tree, each) for tree, each in uses if each is use or not _is_imported(tree, each.value)
    ]


def _is_imported(tree: Tree, node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and any(
        isinstance(each, ast.alias) for each in tree.bindings(node.id)
    )


def renamed(scene: Scene, use: ast.Attribute, name: str) -> tuple[Edit, ...]:
    return tuple(tree.rename(each, name) for tree, each in same_uses(scene, use))


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
