"""A number joined to, or written as, text."""

import ast
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.python import inferred
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, literal, method
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    joined = scene.matching(r'concatenate str \(not "(\w+)"\)|for \+=?: \'(\w+)\' and \'str\'')
    kind = joined and (joined[1] or joined[2])
    if kind in (*inferred.NUMBERS, "bool", "date", "datetime", "Decimal", "PosixPath"):
        for node in scene.suspects((ast.BinOp, ast.AugAssign)):
            terms = _terms(scene, node)
            texts = [each for each in terms if inferred.kind(scene, each) == "str"]
            numbers = [each for each in terms if inferred.kind(scene, each) == kind] or [
                each
                for each in terms[1:]
                if not inferred.kind(scene, each) and each is getattr(node, "right", None)
            ]
            # Digits alone could as well be a number that was never converted.
            words = [
                each
                for each in texts
                if not bad_data.NUMBER.fullmatch(
                    (literal(each) or inferred.text_of(scene.value(each)) or "0").strip()
                )
                or isinstance(each, ast.JoinedStr)
            ]
            is_start = any(inferred.text_of(scene.value(each)) == "" for each in texts)
            if numbers and not any(
                isinstance(getattr(each, "ctx", None), ast.Store) for each in numbers
            ):
                edits = tuple(edit for each in numbers for edit in file.wrap(each, "str("))
                support = (
                    0.45 if not words and not is_start else 0.85 if kind != "PosixPath" else 0.6
                )
                if is_start and called(numbers[0]) in inferred.NUMBERS:
                    support = 0.45  # it was made a number on purpose, so the start is at fault
                yield Reading(
                    f"`{file.source(numbers[0])}` must become text to be joined to text",
                    support,
                    edits,
                )
    for call in scene.suspects(ast.Call):
        if len(call.args) != 1:
            continue
        if method(call) == "join" and scene.matching(r"expected str instance, (int|float) found"):
            items = file.source(call.args[0])
            text = (
                f"(map(str, {items}))"
                if isinstance(call.args[0], ast.GeneratorExp)
                else f"map(str, {items})"
            )
            yield Reading(
                "`join` takes text, and these are numbers", 0.9, (file.replace(call.args[0], text),)
            )
        if method(call) == "write" and scene.matching(r"must be str, not (int|float)"):
            yield Reading("`write` takes text", 0.7, file.wrap(call.args[0], "str("))


def _terms(scene: Scene, node: ast.AST) -> list[ast.expr]:
    """All of the chain of `+` that the node is in."""
    while isinstance(outer := scene.file.parent(node), ast.BinOp) and isinstance(outer.op, ast.Add):
        node = outer

    def flat(part: ast.expr) -> list[ast.expr]:
        return (
            [*flat(part.left), part.right]
            if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add)
            else [part]
        )

    if isinstance(node, ast.AugAssign):
        return [node.target, node.value]
    return flat(node) if isinstance(node, ast.expr) else []
