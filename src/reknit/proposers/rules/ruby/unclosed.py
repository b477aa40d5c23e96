"""One sign is missing or surplus: a bracket, a quote or a comma. The parser says where it fits."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
PAIRS = ("()", "[]", "{}")
MAX_LINES = 12
WORD_END = re.compile(r"""(?<=[\w)\]}"'?!])(?![\w(\[?!])""")

Change = tuple[float, int, int, str]  # its support, a span of the line, and the new text


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    lines = sorted(range(1, len(tree.lines) + 1), key=lambda line: abs(line - scene.frame.line))
    suspects = [
        (line, found) for line in lines if (found := list(_changes(tree.lines[line - 1].rstrip())))
    ]
    for line, changes in suspects[:MAX_LINES]:
        at = tree.offset(line)
        for support, start, end, sign in changes:
            edit = Edit(tree.path, at + start, at + end, sign)
            if tree.mended(edit):
                what = f"lacks a `{sign}`" if sign else f"has a `{tree.text[edit.start]}` too many"
                yield Reading(f"line {line} {what}", support, (edit,))
    for line in lines[: 2 * MAX_LINES]:  # a newer Ruby blames the line that opens the list
        end = tree.offset(line) + len(tree.lines[line - 1].rstrip())
        edit = Edit(tree.path, end, end, ",")
        is_listed = line > 1 and tree.lines[line - 2].rstrip().endswith((",", "{", "[", "("))
        if is_listed and tree.mended(edit):
            yield Reading(f"line {line} lacks a `,`", 0.8, (edit,))


def _changes(text: str) -> Iterator[Change]:
    if text.lstrip().startswith("#"):
        return
    ends = [each.start() for each in WORD_END.finditer(text)]
    unquoted = re.sub(r'"[^"]*"', "", text)
    for quote, count in (('"', text.count('"')), ("'", unquoted.count("'"))):
        if count % 2:
            yield from _quoted(text, quote)
            return
    for opener, closer in map(tuple, PAIRS):
        surplus = text.count(opener) - text.count(closer)
        if surplus == 1 and not text.endswith((",", opener, "|")):
            yield from _closed(text, opener, closer, ends)
        elif surplus == -1 and not text.lstrip().startswith(closer):
            doubled = text.find(closer * 2) if closer * 2 in text else text.rindex(closer)
            # In `a + b) * c`, it is the opening one that is lost.
            is_grouping = re.match(r"\)+ *[*/%]", text[doubled:])
            yield 0.4 if is_grouping else 0.6, doubled, doubled + 1, ""


def _quoted(text: str, quote: str) -> Iterator[Change]:
    key = rf"(?<=[\[(]){quote}[\w ,]+(?=[\])](?!{quote}))"
    layout = rf"(?<=format\(){quote}[^{quote}]*%[-\d.]*[a-z](?=, )"
    for found in re.finditer(f"{key}|{layout}", text):
        yield 0.85, found.end(), found.end(), quote
    # Brackets that were opened before the text are closed after it.
    before, _, after = text.rpartition(quote)
    tail = re.search(r"( \}|\)+)?( (if|unless) .*)?$", after)
    is_inside = tail and ("(" in before or "{ " in before or tail[2])
    end = len(before) + 1 + tail.start() if tail and is_inside else len(text)
    yield (0.45 if tail and tail[2] else 0.7), end, end, quote


def _closed(text: str, opener: str, closer: str, ends: list[int]) -> Iterator[Change]:
    stack = []
    for at, sign in enumerate(text):
        stack += [at] * (sign == opener)
        stack = stack[:-1] if sign == closer else stack
    start = stack[-1] if stack else 0
    for name in (
        re.finditer(r"#\{[\w@.\[\]:]+(?=[ ,:\"])(?! [-+*/?])", text) if opener == "{" else ()
    ):
        if "}" not in text[name.end() :].partition("#{")[0]:
            yield 0.8, name.end(), name.end(), closer
    # Brackets round all the rest of a line group nothing, so those give no lead to the last place.
    is_call = re.match(r"[\w?!]", text[start - 1 : start]) or opener != "("
    has_sums = re.search(r" [-+*/<>] ", text[start:]) and opener != "{" and "," not in text[start:]
    last = len(re.sub(r"( do( \|.*\|)?| (if|unless) .*)$", "", text))
    for end in (each for each in ends if each > start + 1):
        is_likely = end == last and is_call and not has_sums
        yield (0.7 if is_likely else 0.5), end, end, closer
