"""A missing comma or quote, a wrong sign, or a keyword that is misspelt or foreign."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _layout
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
INSTEAD = {
    ";": (",",),
    ",": (";",),
    "=": (":",),
    ":": ("=",),
    "->": ("=>",),
    "=<": ("<=",),
    "<>": ("!==",),
    "and": ("&&",),
    "or": ("||",),
    "elif": ("else if",),
    "elseif": ("else if",),
    "def": ("function",),
    "foreach": ("for",),
}
KEYWORDS = (
    "async",
    "await",
    "class",
    "const",
    "else",
    "export",
    "extends",
    "function",
    "import",
    "return",
    "switch",
    "throw",
    "while",
)
QUOTES = "'\"`"


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.tree.root.has_error:
        return
    for reason, support, edit in (*_by_tokens(scene), *_by_line(scene)):
        if (root := _layout.parsed(scene, edit)) and _sequences(root) <= _sequences(
            faults.of(scene).root
        ):
            yield Reading(reason, support, (edit,))


def _sequences(root: Code) -> int:
    """The comma operator makes almost anything parse."""
    return sum(each.parent.type != "for_statement" for each in root.find("sequence_expression"))


def _by_tokens(scene: Scene) -> Iterator[tuple[str, float, Edit]]:
    path, line = scene.frame.path, scene.frame.line
    for token, following in _layout.near_error(scene):
        if following.line < line:
            continue
        slips = [name for name, _ in spelling.near(token.text, KEYWORDS)]
        for meant in (*INSTEAD.get(token.text, ()), *slips):
            yield (
                f"`{token.text}` should be `{meant}`",
                0.8,
                Edit(path, token.start, token.end, meant),
            )
        if token.text == "function" or token.text == following.text == ",":
            yield f"`{token.text}` is surplus", 0.75, Edit(path, token.start, following.start, "")
        is_last = following.line > token.line
        yield "a comma is missing", 0.8 if is_last else 0.6, Edit(path, token.end, token.end, ",")
        if not is_last and (token.text[-1] in QUOTES or following.text[:1] in QUOTES):
            is_joining = "+" in scene.frame.code
            yield (
                "a `+` is missing",
                0.75 if is_joining else 0.55,
                Edit(path, token.end, token.end, " +"),
            )
        if token.text == ")" and following.text == "{":
            yield "`=>` is missing", 0.8, Edit(path, token.end, token.end, " =>")
        if token.text.isidentifier() and not is_last:
            yield "a colon is missing", 0.6, Edit(path, token.end, token.end, ":")


def _by_line(scene: Scene) -> Iterator[tuple[str, float, Edit]]:
    tree = scene.tree
    start = tree.offset(scene.frame.line)
    text = tree.lines[scene.frame.line - 1].rstrip()

    def rewritten(new: str) -> Edit:
        return Edit(tree.path, start, start + len(text), new)

    yield (
        "its quotes are curly",
        0.85,
        rewritten(re.sub("[\u201c\u201d]", '"', re.sub("[\u2018\u2019]", "'", text))),
    )
    yield (
        "a condition needs brackets",
        0.85,
        rewritten(re.sub(r"\b(if|while) (.*) \{$", r"\1 (\2) {", text)),
    )
    yield "an apostrophe ends the text", 0.8, rewritten(re.sub(r"(?<=\w)'(?=[a-z])", r"\\'", text))
    yield "an object needs brackets here", 0.8, rewritten(re.sub(r"=> (\{.*\})", r"=> (\1)", text))
    stray = [each for each in _layout.tokens(text) if each.text in tuple(QUOTES)]
    for opening in stray[:1]:
        rest, mark = text[opening.end :], opening.text
        if other := re.search(f"[{QUOTES}]", rest):
            at = opening.end + other.start()
            yield "its quotes do not match", 0.8, rewritten(text[:at] + mark + text[at + 1 :])
        for ending in re.finditer(r"(?=[)\];,]| \+ )|$", rest):
            at = opening.end + ending.start()
            is_last = not text[at:].strip(")];,")
            yield (
                "a quote is missing",
                0.6 if is_last else 0.55,
                rewritten(text[:at] + mark + text[at:]),
            )
