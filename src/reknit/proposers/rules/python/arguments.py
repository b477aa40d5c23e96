"""Too few or too many arguments, or a method without its `self`."""

import ast
import builtins
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import appended, in_brackets, positional, signature
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Function, Tree, dotted, find, literal, method, parameters
from reknit.records.repair import Reading

ERRORS = ("TypeError",)
COUNT = r"(\w+)\(\) (?:takes|missing)|^(\w+) expected at"


def read(scene: Scene) -> Iterator[Reading]:
    named = scene.matching(COUNT)
    for call in scene.suspects(ast.Call) if named else ():
        value, file = scene.value(call.func), scene.file
        if not scene.node and named and (named[1] or named[2]) not in (method(call), "__init__"):
            continue
        if "missing" in scene.message:
            yield from _missing(scene, call)
        elif found := scene.definition(value) or _only_method(scene, call):
            yield from _surplus(scene, call, *found)
        elif method(call) in ("append", "add") and len(call.args) > 1:
            held = inferred.plain_items(scene, call)
            if method(call) == "append" and held:
                # Unlike items may be the parts of one, as in `lines.append("Total:", total)`.
                support = (
                    0.7 if {inferred.kind(scene, each) for each in call.args} == {held} else 0.4
                )
                edits = file.rename(call.func, "extend"), *in_brackets(file, call, "[]")
                yield Reading("`append` takes one item, and `extend` several", support, edits)
            else:
                reason = f"`{method(call)}` takes one item, so these go as a tuple"
                yield Reading(reason, _as_records(scene, call), in_brackets(file, call, "()"))
        elif (
            method(call) == "replace"
            and len(call.args) == 1
            and isinstance(literal(call.args[0]), str)
        ):
            yield Reading(
                "`replace` needs the new text; with none, it removes",
                0.6,
                file.wrap(call.args[0], "", ', ""'),
            )


def _only_method(scene: Scene, call: ast.Call) -> tuple[Tree, Function] | None:
    """The probe runs no code, so it cannot say what the method of `Shop().total()` is."""
    found = flow.functions_named(scene, method(call))
    is_ours = not scene.value(call.func) and scene.matching(r"takes \d+ positional")
    return found[0] if is_ours and len(found) == 1 else None


def _as_records(scene: Scene, call: ast.Call) -> float:
    """A tuple is surely meant if some loop unpacks as many values."""
    loops = scene.everywhere((ast.For, ast.comprehension))
    widths = {len(getattr(vars(loop)["target"], "elts", ())) for _, loop in loops}
    return 0.85 if len(call.args) in widths else 0.55


def _surplus(scene: Scene, call: ast.Call, tree: Tree, function: Function) -> Iterator[Reading]:
    if call.args and dotted(call.args[0]) == "self" == getattr(
        getattr(call.func, "value", None), "id", ""
    ):
        start, end = scene.file.span(call.args[0])
        stop = scene.file.span(call.args[1])[0] if call.args[1:] else end
        yield Reading(
            "`self` is passed without being named", 0.9, (scene.file.splice(start, stop, ""),)
        )
    elif isinstance(tree.parent(function), ast.ClassDef) and parameters(function)[:1] not in (
        ["self"],
        ["cls"],
    ):
        opening = tree.text.index("(", tree.span(function)[0]) + 1
        text = "self, " if parameters(function) else "self"
        yield Reading(
            f"the method `{function.name}` lacks `self`",
            0.9,
            (tree.splice(opening, opening, text),),
        )
    elif not tree.function(function):
        # The body uses a name that it has no way to get, and the call passes one too many.
        unknown = [
            each.id
            for each in find(function, ast.Name)
            if not tree.bindings(each.id, each) and each.id not in dir(builtins)
        ]
        if (
            len(set(unknown)) == 1
            and function.args.args
            and not function.args.defaults
            and dotted(call.args[-1]) == unknown[0]
        ):
            yield Reading(
                f"`{function.name}` uses `{unknown[0]}` but does not take it",
                0.8,
                tree.wrap(function.args.args[-1], "", f", {unknown[0]}"),
            )


def _missing(scene: Scene, call: ast.Call) -> Iterator[Reading]:
    file = scene.file
    order = positional(signature(scene.value(call.func)))
    if order[:1] == ["self"] and isinstance(call.func, ast.Attribute):
        for tree, made, _ in flow.origins(scene, call.func.value):
            yield Reading(
                f"`{tree.source(made)}` is the class; an object needs `()`",
                0.8,
                tree.wrap(made, "", "()"),
            )
        return
    if not scene.matching("missing 1 required positional") or call.keywords:
        return
    given = [file.source(each) for each in call.args]
    # Where the other calls all end in the same variable, this one forgot it.
    others = [
        each
        for each in find(file.body_of(call), ast.Call)
        if dotted(each.func) == dotted(call.func)
    ]
    endings = {dotted(each.args[-1]) for each in others if len(each.args) == len(given) + 1}
    if len(endings) == 1 and (usual := endings.pop()) in scene.variables and usual not in given:
        yield Reading(f"the other calls also pass `{usual}`", 0.9, (appended(file, call, usual),))
    # Each place for the new argument, by how well the others then match their parameters' names.
    places = range(min(len(given) + 1, len(order)))
    matched = {at: sum(map(_is_named, given, order[:at] + order[at + 1 :])) for at in places}
    best = [at for at in places if matched[at] == max(matched.values())]
    options = [
        (at, text, support)
        for at in best
        for text, support in _holders(scene, order[at])
        if text not in given
    ]
    is_open = len({at for at, _, _ in options}) > 1
    for at, text, support in options:
        edit = (
            file.wrap(call.args[at], f"{text}, ")[0]
            if at < len(given)
            else appended(file, call, text)
        )
        yield Reading(f"the call leaves out `{order[at]}`", 0.4 if is_open else support, (edit,))


def _is_named(argument: str, parameter: str) -> bool:
    return set(spelling.words(parameter)) <= set(spelling.words(argument))


def _holders(scene: Scene, parameter: str) -> Iterator[tuple[str, float]]:
    """What goes by the parameter's name where the call is."""
    for name, value in scene.variables.items():
        if not value.callable and _is_named(name, parameter):
            yield name, 0.75 if name.lower() == parameter.lower() else 0.55
        if repr(parameter) in value.keys:
            yield (
                f"{name}[{parameter!r}]"
                if scene.file.enclosing(scene.node or scene.statement, ast.JoinedStr)
                else f'{name}["{parameter}"]',
                0.7,
            )
        if re.search(rf"^\w+\((.*, )?{parameter}=", value.text):
            yield f"{name}.{parameter}", 0.7
