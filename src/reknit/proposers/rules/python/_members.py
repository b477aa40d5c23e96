"""What the attribute rules share."""

import ast
import re

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, dotted, position
from reknit.records.evidence import Value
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


def call_of(tree: Tree, function: ast.AST | None) -> ast.Call | None:
    holder = function and tree.parent(function)
    return holder if isinstance(holder, ast.Call) and holder.func is function else None


def signature(value: Value | None) -> ast.arguments | None:
    try:
        function = (
            ast.parse(f"def _{value.signature}: ...").body[0] if value and value.signature else None
        )
    except SyntaxError:
        return None
    return function.args if isinstance(function, ast.FunctionDef) else None


def accepts(value: Value, call: ast.Call | None) -> bool:
    """Whether a member can be used as the missing one is. What is not known can."""
    if not call:
        return True
    wanted = signature(value)
    if not wanted or any(isinstance(each, ast.Starred) for each in call.args):
        return value.callable
    positional = [each.arg for each in (*wanted.posonlyargs, *wanted.args)]
    keywords = {each.arg for each in call.keywords}
    known = {*positional, *(each.arg for each in wanted.kwonlyargs), None}
    required = positional[len(call.args) : len(positional) - len(wanted.defaults)]
    fits_count = bool(wanted.vararg) or len(call.args) <= len(positional)
    return fits_count and set(required) <= keywords and (bool(wanted.kwarg) or keywords <= known)


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def appended(tree: Tree, call: ast.Call, argument: str) -> Edit:
    """One more argument at the end of a call, on a line of its own if the others are."""
    given = [*call.args, *call.keywords]
    if not given:
        return tree.splice(tree.span(call)[1] - 1, tree.span(call)[1] - 1, argument)
    last = max(given, key=position)
    start, end = tree.span(last)
    lead = tree.text[tree.offset(position(last)[0]) : start]
    return tree.splice(end, end, f",\n{lead}{argument}" if lead.isspace() else f", {argument}")
