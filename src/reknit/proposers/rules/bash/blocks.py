"""A block that lacks one of its words, or has another language's."""

import itertools
import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.shared._code import on_lines, reading
from reknit.proposers.rules.shared._layout import Block, Line, code_lines, mismatches
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
CLOSERS = ("fi", "done", "esac", "}", "end", "endif", "endfor")
BLOCKS = {
    r"^if\b(?!.*\bfi\b)": Block("fi", ("then", "elif", "else")),
    r"(^|\|\s*)(for|while|until|select)\b(?!.*\bdone\b)": Block("done", ("do",)),
    r"^case\b(?!.*\besac\b)": Block("esac", ("pattern", ";;")),
    r"(^|\s|\))\{$": Block("}"),
}
QUOTED = re.compile(
    r"""\\.|(?<!\S)\#[^\n]*|'[^']*'|"(?:\\.|\$\([^()]*\)|[^"\\])*"
    |(?<!<)<<-?\s*['"]?(?P<end>[A-Za-z_]\w*).*?\n\t*(?P=end)$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
WORDS = {
    "the word is `elif`": (r"^(\s*)(?:else if|elseif|elsif)\b", r"\1elif"),
    "`else` takes no `then`": (r"^(\s*else)\b\s*(?::|;?\s*then)$", r"\1"),
    "a `;` must come before `then` or `do`": (
        r"^(\s*(?:if|elif|while|until|for)\b.*[^;\s]) +(then|do)\s*$",
        r"\1; \2",
    ),
    "a loop takes `do`": (r"^(\s*(?:while|until|for)\b.*; *)then\s*$", r"\1do"),
    "an `if` takes `then`": (r"^(\s*(?:if|elif)\b.*; *)do\s*$", r"\1then"),
    "a `case` needs its `in`": (r"^(\s*case +\S+)\s*$", r"\1 in"),
    "no `;` follows `then`, `do` or `else`": (r"((?:^\s*|; *)(?:then|do|else));", r"\1"),
}


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    lines = code_lines(tree, QUOTED)
    numbers = [line.number for line in lines]
    for reason, slip in WORDS.items():
        yield from reading(reason, 0.86, on_lines(tree, numbers, *slip))
    yield from reading("a block lacks its `then` or `do`", 0.85, _unopened(tree, lines))
    yield from reading("a branch of the `case` lacks its `;;`", 0.85, _unended(tree, lines))
    yield from mismatches(tree, lines, _opened, _first_word, CLOSERS)


def _opened(line: Line) -> Block | None:
    return next((block for start, block in BLOCKS.items() if re.search(start, line.code)), None)


def _first_word(line: Line) -> str:
    if re.match(r"\(?[^\s()=]+( *\| *[^\s()]+)*\)", line.code):
        return "pattern"
    found = re.match(r"\w+\b(?!=)|\}|;;", line.code)
    return found[0] if found else ""


def _end_of(tree: Tree, line: Line, text: str) -> list[Edit]:
    return on_lines(tree, [line.number], r"^(.*?[^;\s]);?(?=\s+# |\s*$)", rf"\1{text}")


def _unopened(tree: Tree, lines: list[Line]) -> Iterator[Edit]:
    for line, following in itertools.pairwise(lines):
        for start, word in ((r"^(el)?if\b", "then"), (r"(^|\| *)(for|while|until)\b", "do")):
            is_open = re.search(r"\b(then|do)\b|(&&|\|)$", line.code)
            if re.search(start, line.code) and not is_open and _first_word(following) != word:
                yield from _end_of(tree, line, f"; {word}")


def _unended(tree: Tree, lines: list[Line]) -> Iterator[Edit]:
    for line, following in itertools.pairwise(lines):
        is_ended = re.search(r"(;;|;&|\bin)$", line.code)
        if _first_word(following) == "pattern" and not is_ended and "case " in tree.text:
            is_inline = _first_word(line) == "pattern"
            yield from _end_of(tree, line, " ;;" if is_inline else rf"\n{line.indent};;")
