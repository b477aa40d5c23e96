"""A closing bracket one term too early or too late."""

import ast
from collections.abc import Iterator

from reknit.languages.python import inferred
from reknit.languages.python.calls import call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError", "IndexError", "ProgrammingError")
CONVERTERS = ("len", "int", "float", "str")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    calls = scene.suspects(ast.Call)
    for call in (
        calls
        if scene.matching("is not iterable|expected at least|required (positional )?argument")
        else ()
    ):
        yield from _too_few(scene, call)

    # `len(rows - 1)`
    for node in scene.suspects((ast.BinOp, ast.Compare)) if scene.error.is_a("TypeError") else ():
        outer = file.parent(node)
        left = node.left if isinstance(node, ast.BinOp | ast.Compare) else node
        if isinstance(outer, ast.Call) and called(outer) in CONVERTERS and len(outer.args) == 1:
            takes = {"len": ("list", "str", "dict", "set", "tuple"), "str": inferred.NUMBERS}.get(
                called(outer), ("str",)
            )
            if inferred.kind(scene, left) in takes:
                rest = file.text[file.span(left)[1] : file.span(node)[1]]
                text = f"{called(outer)}({file.source(left)}){rest}"
                is_inner = isinstance(file.parent(outer), ast.BinOp | ast.Attribute)
                yield Reading(
                    f"`{called(outer)}(` closes too late",
                    0.75,
                    (file.replace(outer, f"({text})" if is_inner else text),),
                )

    # `print("{}").format(x)` and `print("%d") % x`
    for node in scene.within((ast.Attribute, ast.BinOp)) if "NoneType" in scene.message else ():
        inner = node.value if isinstance(node, ast.Attribute) else getattr(node, "left", None)
        if isinstance(inner, ast.Call) and called(inner) == "print" and len(inner.args) == 1:
            whole = call_of(file, node) or node
            end = file.span(inner)[1]
            yield Reading(
                "`print(` closes too early",
                0.9,
                (file.splice(end - 1, end, ""), file.wrap(whole, "")[1]),
            )

    # `"%s %s" % a, b`
    for node in (
        scene.suspects(ast.BinOp) if scene.matching("not enough arguments for format") else ()
    ):
        outer = file.parent(node)
        if isinstance(outer, ast.Call) and outer.args[0] is node and len(outer.args) > 1:
            edits = file.wrap(node.right, "(")[0], file.wrap(outer.args[-1], "")[1]
            yield Reading("the values after `%` must be one tuple", 0.85, edits)

    # `(site)` is no tuple
    for call in (
        calls if scene.matching("number of bindings|parameters are of unsupported type") else ()
    ):
        if len(call.args) == 2 and inferred.kind(scene, call.args[1]) not in (
            "tuple",
            "list",
            "dict",
        ):
            start, end = file.span(call.args[1])
            has_brackets = file.text[:start].rstrip().endswith("(")
            edits = (
                file.wrap(call.args[1], "", ",")
                if has_brackets
                else file.wrap(call.args[1], "(", ",)")
            )
            yield Reading("one parameter still needs a tuple, which takes a comma", 0.9, edits)

    # `days[i + 1 % 7]`
    for node in scene.suspects(ast.Subscript) if scene.error.is_a("IndexError") else ():
        index, size = node.slice, getattr(scene.value(node.value), "size", None)
        last = index.right if isinstance(index, ast.BinOp) else None
        if isinstance(last, ast.BinOp) and isinstance(last.op, ast.Mod):
            modulus = scene.value(last.right)
            if (modulus.text if modulus else file.source(last.right)) == str(size):
                edits = file.wrap(index, "(")[0], file.wrap(last.left, "")[1]
                yield Reading(
                    "`%` binds tighter than the sum that it is to wrap round", 0.85, edits
                )


def _too_few(scene: Scene, call: ast.Call) -> Iterator[Reading]:
    file = scene.file
    outer = file.parent(call)
    is_extreme = called(call) in ("min", "max") and len(call.args) == 1
    if (
        isinstance(outer, ast.Call)
        and call in outer.args[:-1]
        and (is_extreme or "iterable" not in scene.message)
    ):
        following, end = outer.args[outer.args.index(call) + 1], file.span(call)[1]
        edits = file.splice(end - 1, end, ""), file.wrap(following, "")[1]
        yield Reading(f"`{method(call)}(` closes before its last argument", 0.75, edits)
    elif (
        is_extreme
        and isinstance(pair := call.args[0], ast.BinOp)
        and isinstance(pair.op, ast.Add | ast.Sub)
    ):
        if isinstance(pair.left, ast.Name) and isinstance(pair.right, ast.Name):
            comma = file.splice(file.span(pair.left)[1], file.span(pair.right)[0], ", ")
            yield Reading(f"`{called(call)}` chooses between two values", 0.5, (comma,))
