"""Two arguments in each other's place."""

import ast
import itertools
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import positional, signature
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, method
from reknit.records.repair import Reading

ERRORS = ("Exception",)


def read(scene: Scene) -> Iterator[Reading]:
    # The crash is often inside the function, so the calls that led there count too.
    at: Scene | None = scene
    for _ in range(3):
        for call in at.suspects(ast.Call) if at else ():
            assert at
            for one, other in itertools.combinations(range(len(call.args)), 2):
                if why := _crossed(at, call, one, other) or _mistyped(scene, at, call, one, other):
                    first, second = call.args[one], call.args[other]
                    edits = (
                        at.file.replace(first, at.file.source(second)),
                        at.file.replace(second, at.file.source(first)),
                    )
                    yield Reading(
                        f"the arguments of `{method(call)}` are swapped: {why}", 0.85, edits
                    )
        at = at and at.caller


def _crossed(scene: Scene, call: ast.Call, one: int, other: int) -> str | None:
    first, second = call.args[one], call.args[other]
    kinds = inferred.kind(scene, first), inferred.kind(scene, second)
    if called(call) == "isinstance" and "isinstance" in scene.message:
        return "the class comes second"
    if called(call) in ("map", "filter") and getattr(scene.value(second), "callable", False):
        return "the function comes first"
    if method(call) == "dump" and kinds[0] in ("TextIOWrapper", "BufferedWriter"):
        return "the file comes second"
    if method(call) == "strptime" and "%" in (
        inferred.text_of(scene.value(first)) or scene.file.source(first)
    ):
        return "the format comes second"
    if method(call) == "insert" and kinds[1] == "int" and kinds[0] not in ("", "int"):
        return "the index comes first"
    order = positional(signature(scene.value(call.func)))

    def likeness(argument: ast.AST, index: int) -> int:
        return len(
            set(spelling.words(scene.file.source(argument))) & set(spelling.words(order[index]))
        )

    if other < len(order):
        crossed = likeness(first, other), likeness(second, one)
        if sum(crossed) > likeness(first, one) + likeness(second, other) and (
            all(crossed) or scene.error.is_a("TypeError", "AttributeError")
        ):
            return f"it takes `{order[one]}`, then `{order[other]}`"
    return None


def _mistyped(inner: Scene, outer: Scene, call: ast.Call, one: int, other: int) -> str | None:
    """Whether the function that failed uses each parameter as only the other's value allows."""
    function = inner.file.function(inner.statement)
    if not function or outer is not inner.caller or method(call) != function.name:
        return None
    order = flow.own_parameters(inner.file, function)
    if other >= len(order):
        return None
    names = order[one], order[other]

    def fit(values: tuple[str, str]) -> bool:
        pairs = zip(names, values, strict=True)
        uses = [
            (use, inner.variables.get(value))
            for name, value in pairs
            for use in inner.file.reads(name, inner.statement)
        ]
        return all(inferred.fits(inner.file, *each) for each in uses)

    is_numeral = any(
        (inferred.text_of(inner.variables.get(name)) or "").strip().isdigit() for name in names
    )
    is_crossed = not is_numeral and not fit(names) and fit((names[1], names[0]))
    return f"`{names[0]}` and `{names[1]}` have each other's type" if is_crossed else None
