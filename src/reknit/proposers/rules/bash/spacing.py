"""A space where Bash allows none, or none where it needs one."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import NAME, functions
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Reading

ERRORS = ("ShellError", "SyntaxError", "CommandFailed")
DECLARING = r"(?:local|export|readonly|declare)(?: -\w+)* +"
START = rf"((?:^|;|\bthen|\bdo|\belse|&&|\|\||^\s*[\w*|\"-]+\))\s*(?:{DECLARING})?)"
TARGET = rf"({NAME}(?:\[[^\]]*\])?)"
TEST_START = r"((?:^|\b(?:if|elif|while|until)|&&|\|\||!)\s*)"
ASSIGNMENTS = (
    (rf"{START}\$?{TARGET} +(\+?=)(?![=~]) *", r"\1\2\3"),
    (rf"{START}(?!IFS\b){TARGET}(\+?=) +(?=[^\s#;])", r"\1\2\3"),
    (rf"{START}\$\{{?{TARGET}\}}?(\+?=)", r"\1\2\3"),
    (rf"(\bfor +)\$({NAME})( +in\b)", r"\1\2\3"),
)
BRACKETS = (
    (r"\b(if|elif|while|until)(?=\[)", r"\1 "),
    (rf"{TEST_START}(\[\[?)(?=[-$\"!\w])(?=.*\]\s*(?:;|&&|\|\||$))", r"\1\2 "),
    (r"(?<=[\w\"'})])(\]\]?)(?=\s*(?:;\s*(?:then|do)\b|&&|\|\||$))", r" \1"),
)


def read(scene: Scene) -> Iterator[Reading]:
    tree, line = scene.tree, scene.frame.line
    # In awk programs and here-documents such spaces are right.
    quoted = {
        row + 1
        for node in tree.all("verbatim")
        for row in range(node.start_point[0] + (node.type != "heredoc_body"), node.end_point[0] + 1)
    }
    lines = [each for each in all_lines(tree) if each not in quoted]
    calls = functions(scene)
    plain = [
        each
        for each in lines
        if (tree.lines[each - 1].split() or [""])[0] not in calls
        and not re.search(r"^[^=]*(\(\(|\[ |awk )", tree.lines[each - 1])
    ]
    edits = [edit for slip in ASSIGNMENTS for edit in on_lines(tree, plain, *slip)]
    if not scene.error.is_a("CommandFailed") and _touches(scene, [each.start for each in edits]):
        yield from reading("an assignment has no `$` and no space round its `=`", 0.9, edits)

    tests = [each for each in lines if re.search(rf"{TEST_START}\[", tree.lines[each - 1])]
    edits = [edit for slip in BRACKETS[:2] for edit in on_lines(tree, tests, *slip)]
    unclosed = [each for each in tests if _lacks_a_closing_space(tree.lines[each - 1])]
    edits += on_lines(tree, unclosed, *BRACKETS[2])
    if scene.error.is_a("SyntaxError") or _touches(scene, [each.start for each in edits]):
        yield from reading("a test needs a space on each side of its brackets", 0.9, edits)
    if scene.error.is_a("SyntaxError"):
        edits = on_lines(tree, lines, r"(\(\)\s*\{)(?=\w)", r"\1 ")
        edits += on_lines(tree, lines, r"((?:\(\)|\|\||&&)\s*\{ .*[^;&\s])(?= +\}\s*$)", r"\1;")
        yield from reading("braces need a space after `{` and a `;` before `}`", 0.85, edits)
    elif scene.matching("command not found"):
        edits = on_lines(tree, [line], r"\\[ \t]+$", r"\\")
        yield from reading("a space follows the `\\` that was to join two lines", 0.85, edits)


def _touches(scene: Scene, offsets: list[int]) -> bool:
    start, end = (scene.tree.offset(scene.frame.line + step) for step in (0, 1))
    return any(start <= offset < end for offset in offsets)


def _lacks_a_closing_space(line: str) -> bool:
    opened = re.findall(rf"{TEST_START}\[", line)
    return len(opened) > len(re.findall(r"\s\]\]?(?=[\s;]|$)", line))
