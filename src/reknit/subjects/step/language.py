"""Python in a running program, where nobody watches and a call may be stored as JSON."""

import json
import keyword
import os
from collections.abc import Collection, Iterator
from dataclasses import replace

from reknit.case import Case
from reknit.languages.python.language import Python
from reknit.records.evidence import Failure, Frame
from reknit.records.repair import SURE, Edit, Patch, Reading, Unit
from reknit.seams import Line
from reknit.subjects.step import instructions, steering

NAMED = 0.7  # below this a rule goes by which members the code never uses, and data uses them all


class Live(Python):
    """`named` is the missing method's name, where data gave it."""

    def __init__(self, named: str | None) -> None:
        self._named = named

    def triage(self, case: Case) -> str | None:
        if self._named and not case.patch.changes and not _instructions(case):
            return (
                "the method's name comes from data; if that is a JSON instruction for Reknit to "
                "correct, name its file or folder in editable="
            )
        return Python.triage(case)

    def readings(self, case: Case) -> Iterator[Reading]:
        if groups := _instructions(case):
            for group in groups:
                yield from self._renamings(case, group)
        else:
            yield from super().readings(case)

    def _renamings(
        self, case: Case, group: list[tuple[str, instructions.Field]]
    ) -> Iterator[Reading]:
        """Put the instruction to the rules as the call that it stands for."""
        path, field = group[0]
        source = os.path.join(case.workspace.project.root, "<instruction>.py")
        code = f"it.{field.value}({_parameters(case.text(path)[slice(*field.holder)])})\n"
        error = replace(case.failure.error, frames=(Frame(source, 1, "", code=code, own=True),))
        patch = Patch({**case.patch.texts, source: code})
        as_code = replace(case, failure=replace(case.failure, error=error), patch=patch)
        for reading in super().readings(as_code):
            names = [edit.text for edit in reading.edits if edit.path == source]
            if names and names[0] in error.catalog:
                text = json.dumps(names[0], ensure_ascii=False)
                edits = tuple(Edit(path, each.start, each.end, text) for path, each in group)
                support = reading.support if reading.support >= NAMED else reading.support * SURE
                yield Reading(reading.reason, support, edits)

    def units(self, case: Case) -> list[Unit]:
        return [] if _instructions(case) else Python.units(case)

    def latent(self, case: Case) -> Iterator[Failure]:
        return iter(())  # a caller is waiting

    def syntax_error(self, case: Case, path: str, text: str) -> str | None:
        return None if instructions.is_json(path) else super().syntax_error(case, path, text)

    def is_executable(self, case: Case, path: str, text: str, line: int) -> bool:
        return not instructions.is_json(path) and super().is_executable(case, path, text, line)

    def masking(self, case: Case, patch: Patch) -> str | None:
        return None if _instructions(case) else Python.masking(case, patch)

    def new_errors(self, case: Case, patch: Patch, ran: Collection[Line]) -> list[str]:
        # A patch that cannot be tried is still suggested, so it is checked here as well.
        if reach := steering.reach(case.workspace, case.patch, patch):
            return [reach]
        texts = {path: text for path, text in patch.texts.items() if not instructions.is_json(path)}
        return Python.new_errors(case, replace(patch, texts=texts), ran) if texts else []


def _instructions(case: Case) -> list[list[tuple[str, instructions.Field]]]:
    """The places in the editable files that name the missing method, grouped by their module."""
    error, frame = case.failure.error, case.failure.frame
    name = error.details.get("member", "") if error.is_a("AttributeError") else ""
    if not name.isidentifier() or not frame or name in frame.code:
        return []
    groups: dict[tuple[str, str], list[tuple[str, instructions.Field]]] = {}
    for path in instructions.files_in(case.workspace.project.editable):
        for field in instructions.naming(case.text(path), name):
            groups.setdefault((field.key, field.module), []).append((path, field))
    return list(groups.values())


def _parameters(instruction: str) -> str:
    try:
        given = [each for each in json.loads(instruction).values() if isinstance(each, dict)]
    except ValueError:
        given = []
    if len(given) != 1 or not all(
        key.isidentifier() and not keyword.iskeyword(key) for key in given[0]
    ):
        return "*unknown"
    return ", ".join(f"{key}=0" for key in given[0])
