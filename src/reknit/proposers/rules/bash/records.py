"""A loop that reads a table as it is not: with no heading, or split at spaces."""

import re
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import arguments, unbound
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("ShellError",)
SEPARATORS = {",": ",", ":": ":", ";": "';'", "|": "'|'", "\t": "$'\\t'"}


def read(scene: Scene) -> Iterator[Reading]:
    here = scene.statement
    loops = [*here.around("while_statement")] or scene.everywhere("while_statement")
    loops = [each for each in loops if each["condition"].matching(r"\bread\b")]
    if len(loops) != 1:
        return
    command = next(each for each in loops[0].find("command") if each["name"].text == "read")
    if "\r" in scene.message and (last := arguments(command)[-1:]):
        edit = loops[0]["body"].child(0).line_above(f"{last[0]}=${{{last[0]}%$'\\r'}}")
        yield Reading("`read` keeps the carriage return of a Windows line end", 0.8, (edit,))
    for text in scene.case.failure.inputs.values():
        rows = text.splitlines()
        if len(rows) > 1:
            yield from _heading(scene, loops[0], rows)
            yield from _separator(command, rows)


def _heading(scene: Scene, loop: Code, rows: list[str]) -> Iterator[Reading]:
    found = scene.matching(r"(?:\[|printf): (.+): (?:integer|invalid number)")
    word = found[1] if found else unbound(scene)
    first, second = (
        re.split(r"[,;:|\t]" if re.search(r"[,;:|\t]", row) else " +", row) for row in rows[:2]
    )
    if word not in first[: len(second)] or not bad_data.NUMBER.fullmatch(second[first.index(word)]):
        return
    if any(map(bad_data.NUMBER.fullmatch, first)):
        return  # a record with one bad field
    source = loop.parent["redirect"]["destination"]
    if source and source.type != "process_substitution":
        edit = source.replaced(f"<(tail -n +2 {source})")
        yield Reading("the first line is a heading, not a record", 0.8, (edit,))


def _separator(command: Code, rows: list[str]) -> Iterator[Reading]:
    fields = [each for each in arguments(command) if not each.text.startswith("-")]
    given = command.matching(r"^IFS=(\S*) ")
    for mark, written in SEPARATORS.items():
        fits = len(fields) > 1 and all(row.count(mark) == len(fields) - 1 for row in rows if row)
        is_used = given and (mark in given[1] or (mark == "\t" and "$'\\t'" in given[1]))
        if fits and not is_used and not re.search(r"(?m)^\s*IFS=\S+$", command.tree.text):
            edits = command.substituted(r"^(IFS=\S* )?", f"IFS={written} ".replace("\\", "\\\\"))
            yield from reading(f"the fields are separated by {mark!r}", 0.8, edits)
