"""A `for` over a number, or over the wrong view of a container."""

import ast
from collections.abc import Iterator

from reknit.languages.python import inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, dotted, find, literal, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "ValueError", "AttributeError")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    loops: list[ast.For | ast.comprehension] = [
        *scene.within(ast.For),
        *scene.within(ast.comprehension),
    ]
    for loop in loops:
        kind, source = inferred.kind(scene, loop.iter), file.source(loop.iter)
        if scene.matching("'int' object is not iterable") and kind == "int":
            is_count = (
                called(loop.iter) == "len"
                or _is_index(file, loop)
                or not (
                    file.reads(dotted(loop.target), loop.target) or dotted(loop.target) == "digit"
                )
            )
            yield Reading(
                f"`{source}` is a number; counting up to it takes `range`",
                0.85 if is_count else 0.45,
                file.wrap(loop.iter, "range("),
            )
        if (
            isinstance(loop.iter, ast.Call)
            and called(loop.iter) == "range"
            and scene.matching("cannot be interpreted as an integer")
        ):
            for given in loop.iter.args:
                if inferred.kind(scene, given) in ("list", "tuple", "str") and _is_index(
                    file, loop, file.source(given)
                ):
                    yield Reading(
                        f"`range` takes the length of `{file.source(given)}`",
                        0.85,
                        file.wrap(given, "len("),
                    )
        if scene.matching("unpack") and len(getattr(loop.target, "elts", ())) == 2:
            value = scene.value(loop.iter)
            if value and value.keys and value.size is not None:
                yield Reading(
                    "a dict gives its keys; pairs come from `.items()`",
                    0.9,
                    file.wrap(loop.iter, "", ".items()"),
                )
            elif (
                isinstance(loop.iter, ast.Call)
                and isinstance(loop.iter.func, ast.Attribute)
                and method(loop.iter) in ("keys", "values")
            ):
                yield Reading(
                    "pairs come from `.items()`", 0.8, (file.rename(loop.iter.func, "items"),)
                )
            elif kind == "list" and file.source(getattr(loop.target, "elts", [loop.target])[0]) in (
                "i",
                "idx",
                "index",
                "n",
                "pos",
                "position",
                "rank",
            ):
                yield Reading(
                    "an index with each item comes from `enumerate`",
                    0.55,
                    file.wrap(loop.iter, "enumerate("),
                )

    # A loop over a dict whose variable is then used as one of its records.
    for node in (
        inferred.of_kind(scene, "str")
        if scene.matching("string indices must be|'str' object has no attribute")
        else ()
    ):
        for binding in file.bindings(dotted(node), node):
            loop_of = file.parent(binding)
            value = (
                scene.value(loop_of.iter)
                if isinstance(loop_of, ast.For | ast.comprehension)
                else None
            )
            if value and value.keys and isinstance(loop_of, ast.For | ast.comprehension):
                if all(each.type == "dict" for each in value.items):
                    yield Reading(
                        "a dict gives its keys; its records come from `.values()`",
                        0.75,
                        file.wrap(loop_of.iter, "", ".values()"),
                    )
                wanted = repr(literal(getattr(file.parent(node), "slice", None)))
                for key, item in zip(value.keys, value.items, strict=False):
                    if item.type == "list" and item.items and wanted in item.items[0].text:
                        yield Reading(
                            f"the records are under {key}",
                            0.75,
                            file.wrap(loop_of.iter, "", f"[{key}]".replace("'", '"')),
                        )


def _is_index(file: Tree, loop: ast.For | ast.comprehension, of: str | None = None) -> bool:
    scope = loop if isinstance(loop, ast.For) else file.parent(loop) or loop
    entries = [each for each in find(scope, ast.Subscript) if of in (None, file.source(each.value))]
    return any(
        dotted(name) == dotted(loop.target)
        for each in entries
        for name in find(each.slice, ast.Name)
    )
