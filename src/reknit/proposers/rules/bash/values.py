"""An assignment takes one word, as text: a sum, a command or several words need more round them."""

import re
import shutil
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import NAME, commands, functions
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Reading

ERRORS = ("ShellError", "CommandFailed")
TARGET = rf"^(\s*(?:local )?{NAME}=)"
TERM = r"(?:\$\{?\w+\}?|\d+)"


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if scene.matching(r"^[-+*/%]: command not found|\d[-+*]\d+: (integer|invalid number)"):
        # `$year-$month` and `$folder/$name` are text.
        total = rf"{TARGET}({TERM}(?:(?: [-+*/%] |[+*]){TERM})+)$"
        edits = on_lines(tree, all_lines(tree), total, r"\1$((\2))")
        yield from reading("a sum needs `$(( ))` round it", 0.9, edits)
    elif scene.matching("command not found|No such file|Permission denied|Is a directory"):
        yield from _several_words(scene)
    if scene.matching(r"\$\{?\w+.*: (No such file|integer)"):
        quoted = [
            each
            for each in scene.everywhere("raw_string")
            if each.matching(r"^'[\w/.]*\$\{?[a-zA-Z][\w/.}]*'$")
        ]
        edits = [each.replaced(f'"{each.text[1:-1]}"') for each in quoted]
        yield from reading("in single quotes, a variable is only text", 0.85, edits)
    if scene.matching(r"~/.*: No such file"):
        edits = on_lines(tree, all_lines(tree), r'"~/', r'"$HOME/')
        yield from reading("in quotes, `~` is only text", 0.85, edits)
    if scene.matching(r"\d+ \S+: (syntax error|integer|invalid number)|too many arguments"):
        counts = [
            each for each in commands(scene, "wc") if each.parent.type == "command_substitution"
        ]
        edits = [
            edit
            for each in counts
            for edit in each.substituted(r"^(wc -[lwcm]) (\S+)$", r"\1 < \2")
        ]
        yield from reading("`wc` prints the name of its file after the count", 0.9, edits)


def _several_words(scene: Scene) -> Iterator[Reading]:
    found = re.fullmatch(rf"({NAME})=(([^\s\"'(`]+) [^\"'(`#]+|(\w+) .+)", scene.frame.code)
    # In `NAME=value command` the variable is only for that command, and is not read later.
    later = scene.tree.text[scene.tree.offset(scene.frame.line + 1) :]
    if not found or not re.search(rf"\$\{{?{found[1]}\b", later) or found[1] == "IFS":
        return
    first = found[3] or found[4]
    is_command = first in functions(scene) or (
        first.isalnum() and first.islower() and shutil.which(first)
    )
    if is_command:
        edits = on_lines(scene.tree, [scene.frame.line], rf"{TARGET}(.*)", r"\1$(\2)")
        yield from reading("a command's output needs `$( )` round it", 0.8, edits)
    elif found[3]:
        edits = on_lines(scene.tree, [scene.frame.line], rf"{TARGET}(.*)", r'\1"\2"')
        yield from reading("a value with spaces needs quotes", 0.8, edits)
