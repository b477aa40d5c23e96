"""Take a model's version of a unit into the file, keeping the file's comments and layout."""

import ast
import difflib
import re
import textwrap
from collections.abc import Sequence

from reknit import diffs
from reknit.case import Case
from reknit.languages.python import lexer, parser
from reknit.languages.python.lexer import Statement, Token
from reknit.languages.python.tree import FUNCTIONS, Tree, bound_name, first_line, names, tree_of
from reknit.records.repair import Unit


def merged(case: Case, unit: Unit, code: str) -> str:
    text, runtime = case.text(unit.path), case.failure.runtime
    lines = diffs.lines(text)
    head, old, tail = (
        "".join(part)
        for part in (lines[: unit.first - 1], lines[unit.first - 1 : unit.last], lines[unit.last :])
    )
    code = textwrap.dedent(code).strip("\n") + "\n"
    if unit.first == unit.last and old.rstrip().endswith(":") and not code.rstrip().endswith(":"):
        code = code.rstrip() + ":\n"  # asked for one line, a model often stops short of its colon
    if case.failure.kind == "syntax" or (unit.first == unit.last and code.count("\n") == 1):
        return head + _relaid(old, code, physical=True) + tail
    if parser.problem(code, runtime) and not _parses_inside(code, case):
        return text
    file = tree_of(unit.path, text, runtime)
    imports, helpers, code = _sorted_out(file, old, code, unit, case)
    if unit.missing:
        body = "".join(_relaid("", helper, False, _step(text)) + "\n\n" for helper in helpers)
    else:
        body = _relaid(old, code, False, _step(text))
        body += "".join(
            "\n\n" + _relaid("", each, False, _step(text))
            for each in helpers
            if not old[0].isspace()
        )
    text = head + body + tail
    for module, name in imports:
        if not parser.problem(text, runtime):
            edit = tree_of(unit.path, text, runtime).importing(module, name)
            text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def _parses_inside(code: str, case: Case) -> bool:
    """Statements from the middle of a function may hold `return`, `await` or `break`."""
    wrapped = "async def _():\n while 1:\n" + textwrap.indent(code, "  ")
    return not parser.problem(wrapped, case.failure.runtime)


def _sorted_out(
    file: Tree, old: str, code: str, unit: Unit, case: Case
) -> tuple[list[tuple[str, str | None]], list[str], str]:
    """Where one function was asked for: the imports and helpers that it needs, and itself."""
    asked = re.match(r"(?:\s*@.*\n)*\s*(?:async )?def (\w+)", old)
    name = unit.missing or (asked and asked[1])
    if not name or parser.problem(code, case.failure.runtime):
        return [], [], code
    reply = tree_of(unit.path, code, case.failure.runtime)
    wanted = [each for each in reply.bindings(name) if isinstance(each, FUNCTIONS)]
    if not wanted:
        return [], [], old
    used = names(wanted[0])

    def text_of(node: ast.stmt) -> str:
        return textwrap.dedent("".join(reply.lines[first_line(node) - 1 : node.end_lineno]))

    imports: list[tuple[str, str | None]] = []
    helpers = [text_of(wanted[0])] if unit.missing else []
    for node in reply.root.body:
        if (
            isinstance(node, FUNCTIONS)
            and node.name in used - {name}
            and not file.bindings(node.name)
        ):
            helpers.append(text_of(node))
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if (bound := bound_name(alias)) in used and not file.bindings(bound or ""):
                source = reply.source(alias)
                imports.append(
                    (node.module or "", source)
                    if isinstance(node, ast.ImportFrom)
                    else (source, None)
                )
    return imports, helpers, text_of(wanted[0])


def _step(text: str) -> str:
    found = re.search(r"^\S.*:\n+([ \t]+)\S", text, re.MULTILINE)
    return found[1] if found else "    "


def _plain(token: Token) -> str:
    return token.text.replace('"', "'") if token.kind == "string" else token.text


def _depths(statements: Sequence[Statement]) -> list[int]:
    levels: list[int] = []
    depths = []
    for statement in statements:
        width = len(statement.indent.expandtabs(8))
        levels = [level for level in levels if level < width] + [width]
        depths.append(len(levels) - 1)
    return depths


def _is_docstring(statement: Statement) -> bool:
    return [token.kind for token in statement.tokens] == ["string"]


def _relaid(old: str, new: str, physical: bool, step: str = "    ") -> str:
    """`old`, with only the changes of meaning that `new` makes."""
    before, after = (
        [each for each in lexer.statements(text, physical) if not _is_docstring(each)]
        for text in (old, new)
    )
    base = min((each.indent for each in before), key=len, default="")
    if physical:  # the depths are not to be trusted, so columns are compared
        after = [each._replace(indent=base + each.indent) for each in after]
    depths = [
        [len(each.indent.expandtabs(8)) for each in side] if physical else _depths(side)
        for side in (before, after)
    ]
    keys = [
        [(depth, *map(_plain, each.tokens)) for depth, each in zip(levels, side, strict=True)]
        for levels, side in zip(depths, (before, after), strict=True)
    ]
    indents = dict(zip(depths[0], (each.indent for each in before), strict=True))

    def written(index: int, like: Statement | None) -> str:
        statement, depth = after[index], depths[1][index]
        indent = indents.get(depth, statement.indent if physical else base + step * depth)
        if like:
            return indent + _retokened(old, like, new, statement)
        return indent + new[statement.tokens[0].start : statement.tokens[-1].end] + "\n"

    result = old
    for hunk in reversed(diffs.hunks(keys[0], keys[1])):
        pairs = _paired(hunk, keys[0], keys[1])
        texts = {
            index: written(index, before[pairs[index]] if index in pairs else None)
            for index in hunk.new
        }
        # Each new statement goes where its old one was, so that the comments between them stay.
        slots = dict.fromkeys(hunk.old, "")
        slot = hunk.old.start
        for index in hunk.new:
            slot = pairs.get(index, slot)
            slots[slot] = slots.get(slot, "") + texts[index]
        for slot in sorted(slots, reverse=True):
            if slot in hunk.old:
                start, end = before[slot].start, before[slot].end
            else:
                start = end = before[slot - 1].end if slot else before[0].start if before else 0
            gap = "\n" * (start > 0 and result[start - 1] != "\n")
            result = result[:start] + gap + slots[slot] + result[end:]
    return result


def _paired(
    hunk: diffs.Hunk, old: Sequence[tuple[object, ...]], new: Sequence[tuple[object, ...]]
) -> dict[int, int]:
    """For each new statement that is an edit of an old one, which."""
    pairs = {}
    start = hunk.old.start
    for index in hunk.new:
        likeness = {
            each: difflib.SequenceMatcher(None, old[each][1:], new[index][1:]).ratio()
            for each in range(start, hunk.old.stop)
        }
        best = max(likeness, key=lambda each: likeness[each], default=None)
        if best is not None and (likeness[best] >= 0.5 or len(hunk.old) == len(hunk.new) == 1):
            pairs[index], start = best, best + 1
    return pairs


def _retokened(old: str, before: Statement, new: str, after: Statement) -> str:
    """The old statement's text, comment included, with just the tokens that differ replaced."""
    result = old[: before.end]
    for hunk in reversed(
        diffs.hunks(*([_plain(each) for each in side.tokens] for side in (before, after)))
    ):
        start, end = _between(before.tokens, hunk.old)
        left, right = _between(after.tokens, hunk.new)
        text = new[left:right]
        if hunk.old and hunk.new and len(hunk.old) == len(hunk.new):
            start, end = before.tokens[hunk.old[0]].start, before.tokens[hunk.old[-1]].end
            inner = new[after.tokens[hunk.new[0]].start : after.tokens[hunk.new[-1]].end]
            same_kinds = all(
                before.tokens[a].kind == after.tokens[b].kind for a, b in zip(*hunk, strict=True)
            )
            start, end, text = (
                (start, end, inner) if same_kinds else (*_between(before.tokens, hunk.old), text)
            )
        result = result[:start] + text + result[end:]
    return result[before.tokens[0].start :]


def _between(tokens: Sequence[Token], indices: range) -> tuple[int, int]:
    """The span of some tokens together with the space on both sides."""
    start = tokens[indices.start - 1].end if indices.start else tokens[0].start
    end = tokens[indices.stop].start if indices.stop < len(tokens) else tokens[-1].end
    return start, end
