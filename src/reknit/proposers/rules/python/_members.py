"""What the attribute rules share."""

import ast
import re

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, dotted
from reknit.records.repair import Edit


def same_uses(scene: Scene, use: ast.Attribute) -> list[tuple[Tree, ast.Attribute]]:
    """Every use of the missing attribute on what is surely the same kind of thing."""
    owner, receiver = scene.error.owner, scene.file.source(use.value)
    uses = [each for each in scene.attributes(use.attr) if scene.case.may_edit(each[0].path)]
    alike = [(tree, each) for tree, each in uses if tree.source(each.value) == receiver]
    is_set = any(isinstance(each.ctx, ast.Store) for _, each in uses)
    if owner and owner.type == "module" and not is_set:
        return [(tree, each) for tree, each in alike if each is use or _is_imported(tree, each)]
    # Unless something else has an attribute of that name, the receiver's own name does not matter.
    is_common = any(hasattr(kind, use.attr) for kind in (list, dict, str, set, bytes, float))
    if is_set or is_common or _is_bound(scene, use.attr):
        return [
            (tree, each) for tree, each in alike if tree.body_of(each) is scene.file.body_of(use)
        ]
    return [
        (tree, each)
        for tree, each in uses
        if each is use or not (isinstance(each.value, ast.Name) and _is_imported(tree, each))
    ]


def _is_bound(scene: Scene, name: str) -> bool:
    files = scene.files(name, r"\b{}\b")
    return any(tree.bindings(name) for tree in files if scene.case.may_edit(tree.path))


def _is_imported(tree: Tree, use: ast.Attribute) -> bool:
    """Whether the chain of attributes starts at an imported name."""
    start = dotted(use).partition(".")[0]
    return any(isinstance(each, ast.alias) for each in tree.bindings(start, use))


def renamed(scene: Scene, use: ast.Attribute, name: str) -> tuple[Edit, ...]:
    return tuple(tree.rename(each, name) for tree, each in same_uses(scene, use))


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
