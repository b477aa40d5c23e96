"""Slips of syntax, most of them habits from languages in which a line end means nothing."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
# What the compiler says; the slip, on the failing line or just before it; and what to write.
SLIPS = (
    (
        "unexpected (keyword )?else",
        r"\}\s*\n\s*else\b",
        "} else",
        "`else` goes on the line of its `}`",
    ),
    (
        r"newline.*\{|missing function body",
        r"(?<=\S)[ \t]*\n\s*\{",
        " {",
        "`{` goes on the line that it opens",
    ),
    ("elif|elseif|elsif", r"\bels?e?if\b", "else if", "Go writes `else if`"),
    (
        "syntax error",
        r"(?m)^([ \t]*)while\b( \(?true\)?(?= \{))?",
        r"\1for",
        "Go's `while` is `for`",
    ),
    ("syntax error", r"\bfor \((.*;.*;.*)\) \{", r"for \1 {", "a loop's clauses take no brackets"),
    (r"unexpected (name )?and\b", r" and ", " && ", "Go writes `and` as `&&`"),
    (r"unexpected (name )?or\b", r" or ", " || ", "Go writes `or` as `||`"),
    (
        "cannot use .*=.* as value",
        r"(\b(?:if|for) .*[^=!<>:]) = (?!.*;)",
        r"\1 == ",
        "`==` compares",
    ),
    ("unexpected :=", r"(\bvar \w+(?: \S+)?) :=", r"\1 =", "`var` takes `=`"),
    ("outside function body", r"(?m)^(\w+) :=", r"var \1 =", "outside a function, it takes `var`"),
    (r"unexpected (\+\+|--)", r"(?m)^(\s*)(\+\+|--)([\w.]+)$", r"\1\3\2", "`++` comes after"),
    (
        r"unexpected \.",
        r"(?<=[\w)])[ \t]*\n(\s*)\.",
        r".\n\1",
        "a line that goes on must end with its dot",
    ),
    (
        r"unexpected (&&|\|\|)|newline.*after if",
        r"[ \t]*\n(\s*)(&&|\|\|) ",
        r" \2\n\1",
        "a line that goes on must end with its operator",
    ),
    (
        "syntax error",
        r"(?m)^(\s*(?:\} else )?(?:if|for|switch) [^{\n]*[^{\s,|&(])$(?!\s*(\{|&&|\|\|))",
        r"\1 {",
        "the block has no `{`",
    ),
    (r"expect\w+ :", r"(?m)^(\s*(?:case .*[^:\s]|default))$", r"\1:", "a case ends with `:`"),
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
QUOTED = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|//.*|/\*(?s:.*?)\*/""")


def read(scene: Scene) -> Iterator[Reading]:
    tree, line = scene.tree, scene.frame.line
    start, end = tree.offset(line), tree.offset(line + 1)
    # Strings and comments are blanked, so that nothing in them is taken for code.
    code = QUOTED.sub(
        lambda found: re.sub(".", " " if found[0][0] == "/" else "_", found[0]), tree.text
    )
    for said, slip, meant, reason in SLIPS:
        for found in re.finditer(slip, code) if scene.matching(said) else ():
            if found.start() < end and found.end() >= start - 1:
                same = re.compile(slip).match(tree.text, found.start())
                if same and same.end() == found.end():
                    yield Reading(
                        reason, 0.9, (Edit(tree.path, *found.span(), same.expand(meant)),)
                    )
                    break
    if scene.matching("unexpected newline.*comma|missing ',' before newline"):
        yield from _line_end(tree, code, line)
    if scene.matching(
        r"unexpected (EOF|\w+|name \w+), expect\w+ [}(]|unexpected (keyword )?(else|case)"
    ):
        yield from _unclosed(tree, code)
    if scene.matching(r"unexpected \) (at end of|after)") and code[start:end].rstrip().endswith(
        "))"
    ):
        at = start + len(code[start:end].rstrip())
        yield Reading("there is one `)` too many", 0.65, (Edit(tree.path, at - 1, at, ""),))


def _line_end(tree: Tree, code: str, line: int) -> Iterator[Reading]:
    """A list goes on, if the next line is a part of it; else a bracket was left open."""
    start = tree.offset(line)
    text = code[start : tree.offset(line + 1)].rstrip()
    at, opened = start + len(text), []
    for sign in text:
        if sign in CLOSERS:
            opened.append(sign)
        elif opened and sign == CLOSERS[opened[-1]]:
            opened.pop()
    goes_on = len(tree.indent(line + 1)) > len(tree.indent(line))
    if not opened or goes_on or code[at:].lstrip().startswith(")"):
        yield Reading("each line of a list ends with a comma", 0.9, (Edit(tree.path, at, at, ","),))
    else:
        closer = CLOSERS[opened[-1]]
        # Where calls nest with several arguments, it may belong further in.
        is_plain = text.count("(") == 1 or "," not in text.rpartition("(")[2] or text.endswith(")")
        is_grouping = re.search(r"(?<![\w)])\([^()]*[-+][^()]*[*/]", text)  # `(a + b * c`
        yield Reading(
            f"a `{closer}` is missing",
            0.7 if is_plain and not is_grouping else 0.45,
            (Edit(tree.path, at, at, closer),),
        )


def _unclosed(tree: Tree, code: str) -> Iterator[Reading]:
    """The first block whose indentation ends with no `}`."""
    opened: list[str] = []
    last = 0
    for number, text in enumerate([*code.split("\n"), "end"], 1):
        words = text.strip()
        if not words:
            continue
        indent = text[: len(text) - len(text.lstrip())]
        is_label = words.startswith(("case ", "default:")) or re.fullmatch(r"\w+:", words)
        if opened and len(indent) + bool(is_label or words[0] in "})") <= len(opened[-1]):
            at = tree.offset(last + 1)
            closer = "\n" * (not tree.text[:at].endswith("\n")) + f"{opened[-1]}}}\n"
            yield Reading("a block is never closed", 0.8, (Edit(tree.path, at, at, closer),))
            return
        for sign in re.findall("[{}]", words):
            opened = [*opened, indent] if sign == "{" else opened[:-1]
        last = number
