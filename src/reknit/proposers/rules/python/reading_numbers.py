"""Turning a line of input into numbers: a missing `split` or `map`, or `int` for `float`."""

import ast
import re
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import appended
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, dotted, literal, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "ValueError")
CONVERTERS = ("int", "float")
ONE_AMOUNT = r"\s*-?(\d{1,3}(,\d{3})+(\.\d+)?|\d+,\d\d?)\s*"  # with thousands, or a decimal comma


def read(scene: Scene) -> Iterator[Reading]:
    file, statement = scene.file, scene.statement
    is_unpacked = isinstance(statement, ast.Assign) and isinstance(
        statement.targets[0], ast.Tuple | ast.List
    )
    failed = scene.matching(r"(?:for int\(\) with base 10|to float): (['\"].*['\"])$")
    text = str(ast.literal_eval(failed[1])) if failed else None
    fields = re.split(r"[,\s]+", text.strip()) if text else []
    is_several = len(fields) > 1 and all(map(bad_data.NUMBER.fullmatch, fields))
    split = '.split(",")' if text and "," in text else ".split()"

    for call in scene.within(ast.Call):
        name, first = called(call), call.args[0] if call.args else None
        is_suspect = call in scene.suspects(ast.Call)
        if name in CONVERTERS and first and is_suspect:
            is_list = scene.matching("not 'list'") and inferred.kind(scene, first) == "list"
            is_whole_value = getattr(statement, "value", None) is call
            if is_list or (is_several and is_whole_value):
                mapped = f"map({name}, {file.source(first)}{split * is_several})"
                is_consumed = (is_unpacked and is_whole_value) or called(file.parent(call)) in (
                    "list",
                    "map",
                    "sorted",
                    "sum",
                )
                inner = file.parent(call)
                target = (
                    inner
                    if isinstance(inner, ast.Call)
                    and called(inner) == "map"
                    and len(inner.args) == 1
                    else call
                )
                edit = file.replace(target, mapped if is_consumed else f"list({mapped})")
                yield Reading(
                    f"`{name}` takes one value, and here are several",
                    0.85 if is_consumed else 0.4 if re.fullmatch(ONE_AMOUNT, text or "") else 0.6,
                    (edit,),
                )
            elif name == "int" and text and _is_fraction(text):
                yield Reading(
                    f"{text!r} has a fraction, so it is a `float`",
                    0.6,
                    (file.rename(call.func, "float"),),
                )
        elif (
            name == "map"
            and len(call.args) == 1
            and first
            and is_suspect
            and method(first) == "split"
        ):
            for converter, support in (("int", 0.6), ("str", 0.6)):
                yield Reading(
                    "`map` lacks the function to apply",
                    support,
                    file.wrap(first, f"{converter}, ", ""),
                )
        elif (
            name == "map"
            and len(call.args) == 2
            and dotted(first) in CONVERTERS
            and text is not None
        ):
            yield from _mapped(scene, call, text)

    if (
        is_unpacked
        and isinstance(statement, ast.Assign)
        and scene.matching("values to unpack")
        and inferred.kind(scene, statement.value) == "str"
    ):
        yield Reading(
            "the line is unpacked letter by letter, as it is never split",
            0.75,
            file.wrap(statement.value, "", ".split()"),
        )
    for node in inferred.of_kind(scene, "str") if text == "\n" else ():
        for tree, made, _ in flow.origins(scene, node):
            if method(made) in ("input", "readline"):
                yield Reading(
                    "the line still has its line end", 0.75, tree.wrap(made, "", ".strip()")
                )


def _is_fraction(text: str) -> bool:
    return bool(re.fullmatch(r"\s*-?\d*\.\d+\s*", text))


def _mapped(scene: Scene, call: ast.Call, text: str) -> Iterator[Reading]:
    file, (converter, source) = scene.file, call.args
    if _is_fraction(text):
        yield Reading(
            f"{text!r} has a fraction, so these are `float`s",
            0.6,
            (file.replace(converter, "float"),),
        )
    elif text in (" ", ",", "\n") and inferred.kind(scene, source) == "str":
        ending = {" ": ".split()", ",": '.split(",")', "\n": ".strip()"}[text]
        yield Reading(
            "the line is converted letter by letter, as it is never split",
            0.85,
            file.wrap(source, "", ending),
        )
    elif isinstance(source, ast.Call) and method(source) == "split":
        given = source.args[0] if source.args else None
        if given and literal(given) in (" ", ",") and (not text.strip() or " " in text.strip()):
            yield Reading(
                "the values are separated by white space", 0.8, (file.replace(given, ""),)
            )
        elif not given and "," in text:
            yield Reading(
                "the values are separated by commas",
                0.75,
                (appended(file, source, '","'),),
            )
