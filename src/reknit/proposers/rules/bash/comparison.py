"""A test with an operator that is not for those operands, or not for those brackets."""

import re
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import NUMERIC, functions, unbound, variable_in, variables
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError", "SyntaxError")
FOR_TEXT = {"-eq": "=", "-ne": "!="}
FOR_NUMBERS = {">=": "-ge", "<=": "-le", "=>": "-ge", ">": "-gt", "<": "-lt"}
MISSPELT = {"-gte": "-ge", "-lte": "-le", "-neq": "-ne", "-eg": "-eq", "===": "==", "<>": "!="}


def read(scene: Scene) -> Iterator[Reading]:
    if re.search(r"\[ .* \]", scene.frame.code):
        yield from _foreign_operators(scene)
    if scene.error.is_a("SyntaxError"):
        return
    if scene.matching(r"\[: missing `\]'|=~: binary operator expected"):
        yield from reading("`&&`, `||` and `=~` work only in `[[ ]]`", 0.8, _doubled(scene))
    yield from _command_or_test(scene)
    found = scene.matching(r"\[: (.*): integer (expression )?expected")
    value = found[1] if found else unbound(scene)
    if not value or bad_data.NUMBER.fullmatch(value):
        return
    tests = [
        each for each in scene.everywhere("binary_expression") if each["operator"].text in NUMERIC
    ]
    sides = [side for test in tests for side in (test["left"], test["right"])]
    names = variables(scene)
    if found and value in names:
        bare = [side for side in sides if side.text in names]
        edits = [side.replaced(f'"${side}"') for side in bare]
        yield from reading(f"`{value}` lacks its `$`", 0.9, edits)
    elif any(test.line == scene.frame.line for test in tests):
        textual = [
            test
            for test in tests
            if test["operator"].text in FOR_TEXT and _is_of_text(scene, test, value)
        ]
        edits = [test["operator"].replaced(FOR_TEXT[test["operator"].text]) for test in textual]
        yield from reading("`-eq` and `-ne` compare numbers, and these are text", 0.8, edits)


def _is_of_text(scene: Scene, test: Code, value: str) -> bool:
    sides = (test["left"], test["right"])
    if any(side.matching(r'^"?(-?\d+|\$#|\$\?|\$\{#.*|\$\(\(.*)"?$') for side in sides):
        return False
    words = [side.text.strip("\"'") for side in sides if "$" not in side.text]
    if any(
        word not in variables(scene) or side.type != "word" for word in words for side in sides[1:]
    ):
        return True
    return test.line == scene.frame.line and all(map(variable_in, sides)) and value not in words


def _foreign_operators(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    # In `[[`, a bare `<` or `>` is sound: it compares text.
    edits: list[Edit] = []
    here: list[Edit] = []
    for typed, meant in (FOR_NUMBERS | MISSPELT).items():
        opener = r"(?<!\[)\[" if typed in "<>" else r"\["
        pattern = (
            rf"({opener} (?:[^\]$]|\$\{{[^}}]*\}}|\$(?![({{])|\$\([^)]*\))*? ){typed}(?= .* \])"
        )
        edits += on_lines(tree, all_lines(tree), pattern, rf"\1{meant}")
        here += on_lines(tree, [scene.frame.line], pattern, "")
    if here:
        yield from reading("a test compares numbers with `-lt`, `-ge` and their like", 0.9, edits)


def _command_or_test(scene: Scene) -> Iterator[Reading]:
    tree, line = scene.tree, [scene.frame.line]
    names = "|".join(["grep", *functions(scene)])
    edits = on_lines(tree, line, rf"(?<!\[)\[ ((?:! )?(?:{names}) [^\]]*?) \]", r"\1")
    yield from reading("a command is a condition by itself, with no brackets", 0.9, edits)
    bare = rf"\b(if|elif|while) \(? *(\S+ (?:{'|'.join(NUMERIC)}|[=!]?=) [^\s;)]+) *\)?(?=;|$)"
    if scene.matching("command not found"):
        edits = on_lines(tree, line, bare, r"\1 [[ \2 ]]")
        yield from reading("a comparison needs its brackets", 0.9, edits)


def _doubled(scene: Scene) -> Iterator[Edit]:
    for test in scene.everywhere("test_command"):
        if test.matching(r"^\[ .* (&&|\|\||=~) .* \]$"):
            yield test.replaced(f"[{test}]")
