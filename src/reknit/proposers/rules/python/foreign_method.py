"""A method that another container, another language or Python 2 has."""

import ast
from collections.abc import Iterator

from reknit.languages.python.calls import call_of, in_brackets
from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _members
from reknit.records.repair import Reading

ERRORS = ("AttributeError",)
SYNONYMS = {
    "append": ("add",),
    "add": ("append",),
    "push": ("append", "add"),
    "push_back": ("append",),
    "extend": ("update",),
    "trim": ("strip",),
    "toLowerCase": ("lower",),
    "toUpperCase": ("upper",),
    "lowercase": ("lower",),
    "uppercase": ("upper",),
    "indexOf": ("index",),
    "iteritems": ("items",),
    "iterkeys": ("keys",),
    "itervalues": ("values",),
    "entries": ("items",),
}
# `{0}` is the receiver and `{1}` the one argument.
FORMS = {
    "length": "len({0})",
    "len": "len({0})",
    "size": "len({0})",
    "next": "next({0})",
    "sum": "sum({0})",
    "max": "max({0})",
    "min": "min({0})",
    "sorted": "sorted({0})",
    "toString": "str({0})",
    "has_key": "{1} in {0}",
    "contains": "{1} in {0}",
    "includes": "{1} in {0}",
    "join": "{1}.join({0})",
}


def read(scene: Scene) -> Iterator[Reading]:
    use, owner, file = scene.lacking, scene.error.owner, scene.file
    if (
        not use
        or not owner
        or owner.module not in ("builtins", "collections", "_io", "_csv", "itertools")
        or owner.type in ("NoneType", "module")
    ):
        return
    call = call_of(file, use)
    if call and (owner.type, use.attr) == ("list", "push") and call.args[1:]:
        spread = file.rename(use, "extend"), *in_brackets(file, call, "[]")
        yield Reading("a list takes several items with `extend`, not `push`", 0.8, spread)
        return
    for other in SYNONYMS.get(use.attr, ()):
        if other in owner.members:
            yield Reading(
                f"a {owner.type} has `{other}`, not `{use.attr}`",
                0.8,
                _members.renamed(scene, use, other),
            )
    arguments = [file.atom(each) for each in call.args] if call else []
    form = FORMS.get(use.attr)
    if form and ("{1}" in form) == (len(arguments) == 1) and len(arguments) < 2:
        text = form.format(file.atom(use.value), *arguments)
        if " in " in form and isinstance(
            file.parent(call or use), ast.BinOp | ast.Compare | ast.Attribute
        ):
            text = f"({text})"
        yield Reading(
            f"a {owner.type} has no `{use.attr}`; Python writes `{text}`",
            0.8,
            (file.replace(call or use, text),),
        )
    if owner.type == "dict" and repr(use.attr) in owner.keys and not call:
        edits = tuple(
            tree.replace(each, f"{tree.source(each.value)}[{_quoted(scene, each)}]")
            for tree, each in _members.same_uses(scene, use)
        )
        yield Reading(f"`{use.attr}` is a key of the dict, not an attribute", 0.85, edits)
    if call and (owner.type, use.attr) in (("str", "decode"), ("bytes", "encode")):
        yield Reading(
            f"it is {owner.type} already", 0.8, (file.replace(call, file.source(use.value)),)
        )


def _quoted(scene: Scene, use: ast.Attribute) -> str:
    return repr(use.attr) if scene.file.enclosing(use, ast.JoinedStr) else f'"{use.attr}"'
