"""Well-known slips with the standard library."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, dotted, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError", "ValueError")
MAKERS = {"0": "int", "0.0": "float", "[]": "list", "{}": "dict", '""': "str", "''": "str"} | {
    f"{name}()": name for name in ("int", "float", "list", "dict", "set")
}


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    for call in scene.suspects(ast.Call):
        name, kind = method(call), inferred.kind(scene, call.args[0]) if call.args else ""
        if isinstance(call.func, ast.Attribute) and dotted(call.func.value) in (
            "json",
            "pickle",
            "tomllib",
        ):
            text = inferred.text_of(scene.value(call.args[0])) if call.args else None
            is_document = kind == "bytes" or (
                kind == "str" and not (text or "").endswith((".json", ".toml"))
            )
            sibling = {
                "loads": "load"
                * ("Wrapper" in kind or "Reader" in kind or "not TextIO" in scene.message),
                "load": "loads" * is_document,
                "dumps": "dump" * (len(call.args) == 2),
                "dump": "dumps" * (len(call.args) == 1),
            }.get(name)
            if sibling:
                yield Reading(
                    f"`{name.rstrip('s')}` is for a file, and `{name.rstrip('s')}s` for text",
                    0.9,
                    (file.rename(call.func, sibling),),
                )
    for node in (
        inferred.of_kind(scene, "list") if scene.matching("unhashable type: 'list'") else ()
    ):
        holder = file.parent(node)
        if isinstance(holder, ast.Call) and method(holder) == "add":
            if inferred.plain_items(scene, holder):
                edit = file.rename(holder.func, "update")
                yield Reading("`add` takes one item, and `update` several", 0.65, (edit,))
        if method(holder) == "add" or (isinstance(holder, ast.Subscript) and holder.slice is node):
            for tree, made, _ in flow.origins(scene, node)[:1]:
                edits = (
                    (tree.replace(made, f"({tree.source(made)[1:-1]})"),)
                    if len(getattr(made, "elts", ())) > 1
                    else tree.wrap(made, "tuple(")
                )
                yield Reading("a list cannot be a key; a tuple can", 0.65, edits)
    if scene.matching("(tuple|list) indices must be integers or slices, not str"):
        yield from _rows_by_name(scene)
    for call in scene.suspects(ast.Call) if scene.matching("Population must be a sequence") else ():
        for population in call.args[:1]:
            reason = "since Python 3.11, `sample` takes no set or dict"
            yield Reading(reason, 0.85, file.wrap(population, "sorted("))
    for call in (
        scene.suspects(ast.Call) if scene.matching("first argument must be callable") else ()
    ):
        if (
            method(call) == "defaultdict"
            and call.args
            and (maker := MAKERS.get(file.source(call.args[0])))
        ):
            reason = "`defaultdict` takes what makes the value, and not the value"
            yield Reading(reason, 0.9, (file.replace(call.args[0], maker),))
    if heading := scene.matching(r"(?:base 10|to float): '([A-Za-z][^']*)'"):
        yield from _heading(scene, heading[1])


def _rows_by_name(scene: Scene) -> Iterator[Reading]:
    for tree, call in scene.calls("connect") if "tuple" in scene.message else ():
        holder = tree.parent(call)
        if called(call) == "sqlite3.connect" and isinstance(holder, ast.Assign):
            code = f"{tree.source(holder.targets[0])}.row_factory = sqlite3.Row"
            reason = "rows go by column name only with `sqlite3.Row`"
            yield Reading(reason, 0.8, (tree.after(holder, code),))
    for tree, call in scene.calls("reader") if "list" in scene.message else ():
        if called(call) == "csv.reader":
            yield Reading(
                "rows go by column name only with `DictReader`",
                0.45 if "next(" in tree.text else 0.8,
                (tree.rename(call.func, "DictReader"),),
            )


def _heading(scene: Scene, word: str) -> Iterator[Reading]:
    if not any(word in text.partition("\n")[0] for text in scene.case.failure.inputs.values()):
        return
    for loop in scene.file.loops(scene.statement)[-1:]:
        if not isinstance(loop, ast.For):
            continue
        if inferred.kind(scene, loop.iter) in ("reader", "TextIOWrapper"):
            lines = loop.iter
        elif isinstance(loop.iter, ast.Call) and called(loop.iter) == "csv.reader":
            lines = loop.iter.args[0]
        else:
            continue
        skip = scene.file.before(loop, f"next({scene.file.source(lines)})")
        yield Reading("the first line is a heading", 0.75, (skip,))
