"""A keyword or an option's value that is misspelt, or that the installed library has dropped."""

import ast
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python.calls import positional, signature
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import literal, method
from reknit.proposers.rules.python import _drift, _members
from reknit.records.repair import Edit, Reading

ERRORS = ("Exception",)
UNKNOWN = r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword"
# The old word, and then the new one, as a library's message gives them.
REPLACED = (
    r"(?is)[`'\"]({old})[`'\"].{{0,80}}?(?:remov|renam|deprecat|no longer|replac)"
    r".{{0,60}}?(?:use|to|by|with) +[`'\"]+(\w+)",
    r"(?s)Invalid \w+: '?({old})'?\..*Did you mean '?(\w+)'?\?",
)
SPELT_OUT = r"[(,]\s*(\w+)="  # native code may have its signature only in its docstring
SHORT_LIST = 6
BUILT_IN = {
    "print": ("sep", "end", "file", "flush"),
    "sort": ("key", "reverse"),
    "sorted": ("key", "reverse"),
}


def read(scene: Scene) -> Iterator[Reading]:
    for node in scene.within((ast.keyword, ast.Constant)):
        word = node.arg if isinstance(node, ast.keyword) else literal(node)
        if not isinstance(word, str) or not (old := word.lstrip("0123456789")).isidentifier():
            continue
        for hint in filter(None, (scene.matching(each.format(old=old)) for each in REPLACED)):
            if isinstance(node, ast.keyword):
                edits = _everywhere(scene, node, hint[2])
            else:
                edits = (scene.file.replace(node, scene.file.source(node).replace(old, hint[2])),)
            yield Reading(f"the library says to use `{hint[2]}` for `{old}`", 0.95, edits)
    unknown = scene.matching(UNKNOWN)
    for keyword in scene.within(ast.keyword) if unknown else ():
        call = scene.file.parent(keyword)
        if unknown and keyword.arg == (unknown[1] or unknown[2]) and isinstance(call, ast.Call):
            yield from _unknown(scene, call, keyword, keyword.arg or "")


def _unknown(scene: Scene, call: ast.Call, keyword: ast.keyword, old: str) -> Iterator[Reading]:
    function = scene.value(call.func)
    wanted = signature(function)
    names = (
        [each.arg for each in (*wanted.args, *wanted.kwonlyargs)]
        if wanted
        else [
            *BUILT_IN.get(method(call), ()),
            *re.findall(SPELT_OUT, function.doc if function else ""),
        ]
    )
    filled = positional(wanted)[: len(call.args)]
    free = [
        name
        for name in names
        if name not in filled and all(each.arg != name for each in call.keywords)
    ]
    if not wanted and (hint := scene.matching(r"Did you mean '(\w+)'")):
        free.append(hint[1])

    notes = function.doc.splitlines() if function else []
    if function and function.defined and not scene.case.workspace.project.owns(function.defined[0]):
        notes += _drift.passages(_drift.package_of(function.defined[0]), old)
    notes = [
        line for line in notes if _members.mentions(line, old) and _drift.SUCCESSION.search(line)
    ]
    documented = [name for name in free if any(_members.mentions(line, name) for line in notes)]
    # If the note speaks of units or of an opposite, the value has to change as well.
    same_value = not re.search(
        r"(?i)millisec|\bms\b|\bseconds\b|invert|opposite|negat|percent|fraction", " ".join(notes)
    )
    for name in documented:
        reason = f"the library's own notes say that `{old}` is now `{name}`"
        yield Reading(reason, 0.9 if same_value else 0.4, _everywhere(scene, keyword, name))
    for name in free if not documented else ():
        ours, theirs = set(spelling.words(old)), set(spelling.words(name))
        is_needed = bool(function and f"{name}=" not in (function.signature or f"{name}="))
        support = max(
            spelling.likeness(old, name),
            0.75 * is_needed,
            0.45 * bool(ours & theirs),
            0.55 * (name.startswith(old) or old.startswith(name)) * (len(ours) == len(theirs)),
        )
        if support >= 0.4 or len(free) <= SHORT_LIST:
            yield Reading(
                f"`{method(call)}` has no `{old}`; it takes `{name}`",
                max(support, 0.2),
                _everywhere(scene, keyword, name),
            )

    # The choice that the keyword made is now a method of its own: `fillna(method="ffill")`.
    choice = literal(keyword.value)
    if isinstance(choice, str) and choice.isidentifier() and isinstance(call.func, ast.Attribute):
        receiver = scene.value(call.func.value)
        if not receiver or choice in receiver.members:
            rest = ", ".join(
                scene.file.source(each)
                for each in (*call.args, *call.keywords)
                if each is not keyword
            )
            edit = scene.file.splice(
                scene.file.span(call.func)[1] - len(call.func.attr),
                scene.file.span(call)[1],
                f"{choice}({rest})",
            )
            yield Reading(
                f"`{old}={choice!r}` is gone, and `{choice}` is a method of its own", 0.8, (edit,)
            )


def _everywhere(scene: Scene, keyword: ast.keyword, new: str) -> tuple[Edit, ...]:
    function = method(scene.file.parent(keyword))
    return tuple(
        tree.rename(each, new)
        for tree, call in scene.calls(function)
        for each in call.keywords
        if each.arg == keyword.arg and scene.case.may_edit(tree.path)
    )
