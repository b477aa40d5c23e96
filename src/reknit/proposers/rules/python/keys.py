"""A key or column that is nearly right, or is one level down."""

import ast
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python import data_faults, inferred
from reknit.languages.python.calls import appended, option
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import find, literal
from reknit.records.evidence import Value
from reknit.records.repair import Reading

ERRORS = ("KeyError",)


def read(scene: Scene) -> Iterator[Reading]:
    # A library such as pandas may meet the key in a call, or in a list of them.
    for node in scene.within(ast.Constant):
        if isinstance(node.value, str) and (
            repr(node.value) in scene.message
            or scene.message.strip("'").endswith(f": {node.value}")
        ):
            yield from _literal(scene, node, node.value)
    for entry in scene.suspects(ast.Subscript):
        table, key = scene.value(entry.value), scene.value(entry.slice)
        if table and key and key.text == scene.message:
            yield from _computed(scene, entry, table, key)


def _names(value: Value) -> list[str]:
    return [ast.literal_eval(key) for key in value.keys if re.fullmatch(data_faults.QUOTED, key)]


def _literal(scene: Scene, node: ast.Constant, key: str) -> Iterator[Reading]:
    file, entry = scene.file, scene.file.parent(node)
    record = scene.value(entry.value) if isinstance(entry, ast.Subscript) else None
    tables = [record] if record else [each for each in scene.frame.operands.values() if each.keys]
    present = [name for table in tables for name in _names(table)]
    entries = scene.everywhere(ast.Subscript)
    written = {literal(each.slice) for _, each in entries if isinstance(each.ctx, ast.Load)}
    for other in present:
        likeness = spelling.likeness(key, other.lstrip("\ufeff"))
        ours, theirs = set(spelling.words(key)), set(spelling.words(other))
        # An unused `unit_price` may be the `price`; but `amount_cents` is not the `amount`.
        if likeness < 0.5 and other not in written and ours & theirs:
            likeness = 0.55 if theirs > ours and spelling.words(other)[-1] in ours else 0.4
        if other.startswith("\ufeff"):
            yield from _byte_order_mark(scene)
        elif likeness >= 0.4:
            same = [
                each
                for each in find(file.root, ast.Constant)
                if each.value == key
                and not isinstance(file.parent(each), ast.Dict | ast.JoinedStr)
                and _is_alike(scene, each, node)
            ]
            edits = tuple(
                file.replace(each, file.source(each).replace(key, other)) for each in same
            )
            yield Reading(f"there is no {key!r}; it is {other!r}", likeness, edits)
    if not record or not isinstance(entry, ast.Subscript):
        return
    quote = file.source(node)[0]
    for name, inner in zip(_names(record), record.items, strict=False):
        if repr(key) in inner.keys:
            yield Reading(
                f"{key!r} is one level down, under {name!r}",
                0.75,
                file.wrap(entry.value, "", f"[{quote}{name}{quote}]"),
            )


def _is_alike(scene: Scene, one: ast.AST, other: ast.AST) -> bool:
    holders = [scene.file.parent(each) for each in (one, other)]
    receivers = {
        scene.file.source(each.value) if isinstance(each, ast.Subscript) else None
        for each in holders
    }
    return one is other or (
        len(receivers) == 1
        and None not in receivers
        and scene.file.body_of(one) is scene.file.body_of(other)
    )


def _byte_order_mark(scene: Scene) -> Iterator[Reading]:
    for call in find(scene.file.root, ast.Call):
        if getattr(call.func, "id", "") == "open" and not (
            call.args[1:] and "r" not in str(literal(call.args[1]))
        ):
            given = option(call, "encoding")
            edit = (
                scene.file.replace(given, '"utf-8-sig"')
                if given
                else appended(scene.file, call, 'encoding="utf-8-sig"')
            )
            yield Reading(
                "the file starts with a byte order mark, which `utf-8-sig` drops", 0.85, (edit,)
            )


def _computed(scene: Scene, entry: ast.Subscript, table: Value, key: Value) -> Iterator[Reading]:
    file, text = scene.file, inferred.text_of(key)
    fits = {
        "str({})": repr(key.text) in table.keys,
        "int({})": text is not None and text.strip() in table.keys,
        "{}.strip()": text is not None and repr(text.strip()) in table.keys,
        "{}.lower()": text is not None and repr(text.lower()) in table.keys,
        "{}.upper()": text is not None and repr(text.upper()) in table.keys,
    }
    forms = [form for form, does in fits.items() if does]
    if forms:
        source = file.source(entry.slice)
        same = [
            each
            for each in find(file.body_of(entry), ast.Subscript)
            if file.source(each) == file.source(entry)
        ]
        edits = tuple(
            file.replace(each.slice, forms[0].format(file.atom(each.slice))) for each in same
        )
        yield Reading(
            f"`{source}` is {key.text}, and the keys are like {table.keys[0]}", 0.7, edits
        )
