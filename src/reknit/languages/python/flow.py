"""Follow a value back to where it was made, across functions and modules."""

import ast
import functools
from collections.abc import Iterator
from typing import NamedTuple

from reknit.languages.python.calls import positional
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import (
    FUNCTIONS,
    Function,
    Tree,
    called,
    find,
    literal,
    method,
    position,
)

MAX_STEPS = 60
SAME_ELEMENTS = ("list", "sorted", "tuple", "reversed", "iter", "set")


class Source(NamedTuple):
    """An expression that made the value, `depth` levels down in its elements."""

    file: Tree
    node: ast.AST
    depth: int = 0


def trail(scene: Scene, node: ast.AST, depth: int = 0) -> list[Source]:
    """Each expression that the value passed through, nearest first."""
    return trail_from(scene, Source(scene.file, node, depth))


def trail_from(scene: Scene, start: Source) -> list[Source]:
    return [source for source, _ in _walk(scene, start)]


def origins(scene: Scene, node: ast.AST, depth: int = 0) -> list[Source]:
    """The ends of the trail."""
    return [source for source, is_end in _walk(scene, Source(scene.file, node, depth)) if is_end]


@functools.lru_cache(maxsize=64)
def _walk(scene: Scene, start: Source) -> list[tuple[Source, bool]]:
    waiting = [start]
    seen = set(waiting)
    found: list[tuple[Source, bool]] = []
    while waiting and len(found) < MAX_STEPS:
        source = waiting.pop(0)
        earlier = list(_step(scene, source))
        found.append((source, not earlier))
        waiting += [each for each in dict.fromkeys(earlier) if each not in seen]
        seen.update(earlier)
    return found


def _step(scene: Scene, source: Source) -> Iterator[Source]:
    file, node, depth = source
    if isinstance(node, ast.Name):
        yield from _assigned(scene, source, node)
    elif isinstance(node, ast.Subscript):
        stored = list(_stored_under(scene, node, depth))
        yield from stored or [
            Source(file, node.value, depth + (not isinstance(node.slice, ast.Slice)))
        ]
    elif isinstance(node, ast.Attribute):
        yield from _attribute_values(scene, node.attr, depth)
    elif isinstance(node, ast.Await | ast.NamedExpr | ast.Starred):
        yield Source(file, node.value, depth)
    elif isinstance(node, ast.IfExp):
        yield from (Source(file, branch, depth) for branch in (node.body, node.orelse))
    elif isinstance(node, ast.Call):
        yield from _returned(scene, source, node)
    elif depth and isinstance(node, ast.ListComp | ast.GeneratorExp | ast.SetComp):
        yield Source(file, node.elt, depth - 1)
    elif depth and isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        yield from (Source(file, side, depth) for side in (node.left, node.right))
    elif depth and isinstance(node, ast.DictComp):
        yield Source(file, node.value, depth - 1)
    elif depth and isinstance(node, ast.List | ast.Tuple):
        yield from (Source(file, element, depth - 1) for element in node.elts[:10])


def reaching(file: Tree, name: ast.Name) -> list[ast.AST]:
    """The bindings that can give a name its value there: back to the last that surely ran."""
    bindings = file.bindings(name.id, name)
    if file.body_of(name) is not (file.body_of(bindings[0]) if bindings else None):
        return bindings
    around = {name, *file.ancestors(name)}
    found = []
    for binding in reversed(bindings):
        holder = file.parent(binding)
        statement = file.statement(binding)
        local = isinstance(
            file.enclosing(binding, (ast.comprehension, ast.stmt)), ast.comprehension
        )
        in_own_value = statement in around and isinstance(statement, ast.Assign | ast.AugAssign)
        in_own_loop = isinstance(statement, ast.For) and statement.iter in around
        if local or not (position(binding) > position(name) or in_own_value or in_own_loop):
            found.append(binding)
            certain = file.parent(statement) in around and not isinstance(holder, ast.AugAssign)
            if local or certain:
                break
    return found


def _assigned(scene: Scene, source: Source, name: ast.Name) -> Iterator[Source]:
    file, _, depth = source
    for binding in reaching(file, name):
        if isinstance(binding, ast.arg):
            yield from _passed(scene, file, binding, depth)
        else:
            yield from _bound_to(scene, file, binding, depth)
    for read in file.reads(name.id, name) if depth else ():
        holder = file.parent(read)
        user = holder and file.parent(holder)
        if isinstance(user, ast.Call) and method(user) in ("append", "add") and user.func is holder:
            yield from (Source(file, argument, depth - 1) for argument in user.args)
        elif (
            isinstance(holder, ast.Subscript)
            and isinstance(holder.ctx, ast.Store)
            and holder.value is read
        ):
            yield from _bound_to(scene, file, holder, depth - 1)


def _bound_to(scene: Scene, file: Tree, target: ast.AST, depth: int) -> Iterator[Source]:
    holder = file.parent(target)
    if isinstance(holder, ast.Assign | ast.AnnAssign | ast.NamedExpr) and holder.value:
        yield Source(file, holder.value, depth)
    elif isinstance(holder, ast.For | ast.comprehension):
        yield Source(file, holder.iter, depth + 1)
    elif isinstance(holder, ast.withitem):
        yield Source(file, holder.context_expr, depth)
    elif isinstance(holder, ast.Starred) and (unpacking := file.parent(holder)):
        yield from _bound_to(scene, file, unpacking, depth)
    elif isinstance(holder, ast.Tuple | ast.List) and isinstance(target, ast.expr):
        index = holder.elts.index(target)
        for whole in _bound_to(scene, file, holder, 0):
            yield from _part(scene, whole, index, len(holder.elts), depth)


def _part(scene: Scene, whole: Source, index: int, count: int, depth: int) -> Iterator[Source]:
    """One of the values that are unpacked together."""
    file, node, level = whole
    if isinstance(node, ast.Tuple | ast.List) and not level and len(node.elts) == count:
        yield Source(file, node.elts[index], depth)
    elif isinstance(node, ast.Call) and level == 1 and called(node) in ("zip", "enumerate"):
        sequences = node.args if called(node) == "zip" else [None, *node.args[:1]]
        if index < len(sequences) and (sequence := sequences[index]):
            yield Source(file, sequence, depth + 1)
    elif isinstance(node, ast.Call) and level == 1 and method(node) == "items":
        if index and isinstance(node.func, ast.Attribute):
            yield Source(file, node.func.value, depth + 1)
    else:
        tuples = [
            each
            for each in _step(scene, whole)
            if isinstance(each.node, ast.Tuple) and not each.depth
        ]
        for each in tuples:
            yield from _part(scene, each, index, count, depth)
        if not tuples:
            yield Source(file, node, level + depth + 1)


def _calls_of(scene: Scene, file: Tree, function: Function) -> list[tuple[Tree, ast.Call]]:
    owner = file.parent(function)
    if function.name == "__init__" and isinstance(owner, ast.ClassDef):
        return scene.calls(owner.name)
    return scene.calls(function.name)


def own_parameters(file: Tree, function: Function) -> list[str]:
    """Those that a call gives by position: without `self`."""
    decorators = {getattr(each, "id", "") for each in function.decorator_list}
    bound = isinstance(file.parent(function), ast.ClassDef) and "staticmethod" not in decorators
    return positional(function.args)[bound:]


def _passed(scene: Scene, file: Tree, parameter: ast.arg, depth: int) -> Iterator[Source]:
    function = file.scope(parameter)
    if isinstance(function, FUNCTIONS):
        order = own_parameters(file, function)
        for tree, call in _calls_of(scene, file, function):
            given = dict(zip(order, call.args, strict=False)) | {
                each.arg or "": each.value for each in call.keywords
            }
            if parameter.arg in given:
                yield Source(tree, given[parameter.arg], depth)


def functions_named(scene: Scene, name: str) -> list[tuple[Tree, Function]]:
    files = scene.files(name, r"def\s+{}\b") if name else []
    found = [(tree, each) for tree in files for each in tree.bindings(name)]
    return [(tree, each) for tree, each in found if isinstance(each, FUNCTIONS)]


def _returned(scene: Scene, source: Source, call: ast.Call) -> Iterator[Source]:
    file, _, depth = source
    if depth and called(call) in SAME_ELEMENTS and call.args:
        yield Source(file, call.args[0], depth)
    elif depth and method(call) == "values" and isinstance(call.func, ast.Attribute):
        yield Source(file, call.func.value, depth)
    elif len(found := functions_named(scene, method(call))) == 1:
        tree, function = found[0]
        for node in find(function, (ast.Return, ast.Yield)):
            level = depth - isinstance(node, ast.Yield)
            if (
                isinstance(node, ast.Return | ast.Yield)
                and node.value
                and level >= 0
                and tree.function(node) is function
            ):
                yield Source(tree, node.value, level)


def _stored_under(scene: Scene, subscript: ast.Subscript, depth: int) -> Iterator[Source]:
    """For `record["key"]`: what the project's code puts under that key in its own records."""
    key = literal(subscript.slice)
    for tree, record in scene.everywhere(ast.Dict, key) if isinstance(key, str) else ():
        for name, value in zip(record.keys, record.values, strict=True):
            if literal(name) == key and subscript not in ast.walk(value):
                yield Source(tree, value, depth)


def _attribute_values(scene: Scene, name: str, depth: int) -> Iterator[Source]:
    for tree, target in scene.attributes(name):
        if isinstance(target.ctx, ast.Store):
            yield from _bound_to(scene, tree, target, depth)


def open_ends(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements after which a function runs off its end."""
    last = block[-1]
    if isinstance(last, ast.If):
        yield from open_ends(last.body)
        yield from open_ends(last.orelse) if last.orelse else [last]
    elif isinstance(last, ast.With):
        yield from open_ends(last.body)
    elif not isinstance(last, ast.Return | ast.Raise):
        yield last
