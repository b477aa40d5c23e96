"""A None from an in-place method, a forgotten `return` or a regex anchored by mistake."""

import ast
import re
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import option
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import FUNCTIONS, Function, Tree, called, dotted, find, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "AttributeError")
IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "update", "add", "shuffle")


def read(scene: Scene) -> Iterator[Reading]:
    if not re.search(r"\bNone", scene.message):
        return
    for node in inferred.of_kind(scene, "NoneType") or inferred.of_kind(scene, ""):
        for file, call, depth in flow.trail(scene, node):
            if isinstance(call, ast.Call) and not depth:
                functions = flow.functions_named(scene, method(call))
                if len(functions) == 1:
                    for each in (*functions, *_wrappers(scene, functions[0][1])):
                        yield from _forgotten_return(*each)
                else:
                    yield from _library_call(file, call)


def _wrappers(scene: Scene, function: Function) -> Iterator[tuple[Tree, Function]]:
    """What the project's decorators put in a function's place."""
    for decorator in function.decorator_list:
        name = method(decorator) or dotted(decorator).rpartition(".")[2]
        for tree, outer in flow.functions_named(scene, name):
            for inner in find(outer, ast.stmt):
                if isinstance(inner, FUNCTIONS) and inner is not outer:
                    yield tree, inner


def _library_call(file: Tree, call: ast.Call) -> Iterator[Reading]:
    name, statement = method(call), file.parent(call)
    if not isinstance(call.func, ast.Attribute):
        return
    receiver = file.source(call.args[0] if name == "shuffle" and call.args else call.func.value)
    reason = f"`{name}` works in place and returns None"
    inplace = option(call, "inplace")
    is_reassigned = (
        isinstance(statement, ast.Assign) and file.source(statement.targets[0]) == receiver
    )
    if name == "sort":
        options = "".join(f", {file.source(each)}" for each in call.keywords)
        yield Reading(reason, 0.9, (file.replace(call, f"sorted({receiver}{options})"),))
    elif name == "reverse":
        yield Reading(reason, 0.9, (file.replace(call, f"{receiver}[::-1]"),))
    elif (name in IN_PLACE or inplace) and is_reassigned and statement:
        yield Reading(reason, 0.9, (file.replace(statement, file.source(call)),))
    elif (
        (name in IN_PLACE or inplace)
        and isinstance(statement, ast.Assign)
        and dotted(call.func.value)
    ):
        edits = file.before(statement, file.source(call)), file.replace(call, receiver)
        yield Reading(reason, 0.7, edits)
    elif name == "match":
        yield Reading(
            "`match` looks only at the start of the text; `search` looks throughout",
            0.55,
            (file.rename(call.func, "search"),),
        )


def _forgotten_return(file: Tree, function: Function) -> Iterator[Reading]:
    if find(function, (ast.Yield, ast.YieldFrom)):
        return
    reason = f"`{function.name}` works out a result but does not return it"
    ends = list(flow.open_ends(function.body))
    values = [
        each
        for each in ends
        if isinstance(each, ast.Expr)
        and called(each.value) != "print"
        and method(each.value) not in (*IN_PLACE, "write")
    ]
    if values:
        yield Reading(reason, 0.85, tuple(file.wrap(each, "return ", "")[0] for each in values))
    if not ends:
        return
    # What the function builds and then never uses is what it was to return.
    built = {
        each.id
        for each in find(function, ast.Name)
        if isinstance(each.ctx, ast.Store)
        and isinstance(file.parent(each), ast.Assign | ast.AugAssign | ast.AnnAssign)
    }
    for name in sorted(built):
        last = file.mentions(name, function.body[-1])[-1]
        holder = file.parent(last)
        is_filled = isinstance(holder, ast.Subscript) and isinstance(holder.ctx, ast.Store)
        is_filled = is_filled or (
            isinstance(holder, ast.Attribute) and holder.attr in (*IN_PLACE, "setdefault")
        )
        if is_filled or isinstance(getattr(last, "ctx", None), ast.Store):
            yield Reading(reason, 0.75, (file.after(function.body[-1], f"return {name}"),))
