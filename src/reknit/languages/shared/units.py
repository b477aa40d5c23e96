"""The pieces of code that a model rewrites, and how its version goes back into the file."""

import textwrap
from dataclasses import replace

from reknit import diffs
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, ancestors, first_line, last_line
from reknit.records.repair import Unit, merged_units

MAX_LINES = 45
MAX_SUSPECTS = 8


def of(scene: Scene) -> list[Unit]:
    case = scene.case
    stack = [(frame.path, frame.line) for frame in reversed(scene.error.own_frames)]
    ranked = case.suspects[:MAX_SUSPECTS]
    # The stack of a wrong answer shows only the test.
    places = (
        [*ranked, *stack]
        if scene.error.is_a("AssertionError")
        else [*stack[:1], *_origins(scene), *stack[1:], *ranked]
    )
    return merged_units(
        replace(_around(scene.tree_of(path), line), suspects=(line,))
        for path, line in places
        if case.may_edit(path)
    )


def _origins(scene: Scene) -> list[tuple[str, int]]:
    """Where the names on the failing line were last given their meaning."""
    if not scene.case.failure.frame or scene.tree.root.has_error:
        return []
    lines = {
        name.text: binding.line
        for name in scene.statement.direct("name")
        for binding in scene.root.named(name.text, "binding")
        if binding.line < scene.frame.line
    }
    return [(scene.frame.path, line) for line in sorted(lines.values(), reverse=True)[:3]]


def _around(tree: Tree, line: int) -> Unit:
    """The outermost function round a line that is short enough; else the statements near it."""
    statement = tree.statement_at(line)
    if not statement or tree.root.has_error:
        first = max(1, min(line - MAX_LINES // 2, len(tree.lines) - MAX_LINES + 1))
        return Unit(tree.path, first, min(len(tree.lines), first + MAX_LINES - 1))
    holders = [each for each in (statement, *ancestors(statement)) if each.parent]
    fitting = [
        each for each in holders if last_line(each) - first_line(each) < MAX_LINES
    ] or holders[:1]
    if functions := [
        each for each in fitting if tree.plays("function", each) and tree.name_of(each)
    ]:
        return Unit(tree.path, first_line(functions[-1]), last_line(functions[-1]))
    low = high = fitting[-1]

    def fits(first: int, last: int, added: object) -> bool:
        return last - first < MAX_LINES and added not in tree.all("function")

    while (earlier := low.prev_named_sibling) and fits(
        first_line(earlier), last_line(high), earlier
    ):
        low = earlier
    while (later := high.next_named_sibling) and fits(first_line(low), last_line(later), later):
        high = later
    return Unit(tree.path, first_line(low), min(last_line(high), first_line(low) + 2 * MAX_LINES))


def merged(scene: Scene, unit: Unit, code: str) -> str:
    """Lines that differ only in layout stay as they are, as do blank lines and comments."""
    tree = scene.tree_of(unit.path)
    old = tree.lines[unit.first - 1 : unit.last]
    reply = scene.dialect.tree(unit.path, textwrap.dedent(code).strip("\n") + "\n")
    new = _same_function(tree, unit, reply) or reply.lines
    remarks = {
        first_line(each) - unit.first
        for each in tree.all("comment")
        if tree.lines[first_line(each) - 1].strip() == tree.source(each).strip()
    }
    added = {reply.source(each).strip() for each in reply.all("comment")}
    ours = [index for index, line in enumerate(old) if line.strip() and index not in remarks]
    theirs = [line for line in new if line.strip() and line.strip() not in added]
    before, after = [old[index] for index in ours], theirs
    indents = {
        _indent(line): _indent(mine)
        for line in after
        for mine in before
        if _plain(line) == _plain(mine)
    }
    result = list(old)
    for hunk in reversed(diffs.hunks([*map(_plain, before)], [*map(_plain, after)])):
        start = (
            ours[hunk.old.start]
            if hunk.old
            else ours[hunk.old.start - 1] + 1
            if hunk.old.start
            else 0
        )
        lines = [
            indents.get(_indent(line), tree.indent(unit.first) + _indent(line))
            + line.strip()
            + "\n"
            for line in after[hunk.new.start : hunk.new.stop]
        ]
        for index in reversed(hunk.old):
            del result[ours[index]]
        result[start:start] = lines
    return "".join([*tree.lines[: unit.first - 1], *result, *tree.lines[unit.last :]])


def _same_function(tree: Tree, unit: Unit, reply: Tree) -> list[str]:
    """Asked for one function, a model may add imports and examples of its use."""
    lines = (unit.first, unit.last)
    asked = [each for each in tree.all("function") if (first_line(each), last_line(each)) == lines]
    for function in reply.all("function") if asked and tree.name_of(asked[0]) else ():
        if reply.name_of(function) == tree.name_of(asked[0]):
            return diffs.lines(
                textwrap.dedent(
                    "".join(reply.lines[first_line(function) - 1 : last_line(function)])
                )
            )
    return []


def _plain(line: str) -> str:
    return " ".join(line.split()).replace("'", '"').rstrip(";")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
