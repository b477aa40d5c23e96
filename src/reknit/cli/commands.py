"""`log`, `show`, `apply`, `undo`, `forget` and `fix`."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from reknit import settings
from reknit.cli import options, wording
from reknit.cli.main import start_afresh
from reknit.journal import Entry, Journal
from reknit.records.evidence import shown
from reknit.records.job import ReknitError, UsageError
from reknit.seams import Subject

LOG_LENGTH = 30


def run(command: str, words: list[str]) -> int:
    if command == "fix":
        return _fix(words)
    options.Parser(command).parse_known_args(words)  # for --help
    wanted = options.HELP[command].arguments
    is_id = all(word.isascii() and word.isdecimal() for word in words)
    if (
        len(words) > bool(wanted)
        or (wanted == "ID" and not words)
        or (command != "undo" and not is_id)
    ):
        raise UsageError(f"usage: reknit {command} {wanted}".rstrip())
    number = int(words[0]) if words and is_id else None
    with contextlib.closing(Journal()) as journal:
        if command == "log":
            content = [*map(_headline, journal.entries(LOG_LENGTH))] or [
                ("nothing has failed yet", "")
            ]
        elif command == "show":
            content = list(_details(journal.entry(number or 0)))
        elif command == "apply":
            paths = _names(journal.apply(number or 0))
            content = [(f"applied {number} to {paths}; to undo: reknit undo {number}", "")]
        elif command == "undo":
            number = _last_applied(journal, words) if number is None else number
            content = [(f"undid {number} in {_names(journal.undo(number))}", "")]
        else:
            count = journal.forget(None if number is None else journal.entry(number).id)
            content = [
                (f"erased the recorded input and values of {count} run{'s' * (count != 1)}", "")
            ]
    wording.write(sys.stdout, content)
    return 0


def _names(paths: list[str]) -> str:
    return ", ".join(map(shown, paths))


def _last_applied(journal: Journal, words: list[str]) -> int:
    entry = journal.last_applied(os.path.realpath(words[0] if words else "."))
    if not entry:
        raise ReknitError(
            f"no repair is applied {f'to {words[0]}' if words else 'here'}; see `reknit log`"
        )
    return entry.id


def _headline(entry: Entry) -> wording.Line:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.created))
    usual = {"repaired": "applied", "verified": "applied", "suggested": "saved"}.get(
        entry.verdict, "none"
    )
    verdict = entry.verdict + f", {entry.state}" * (entry.state != usual)
    return f"{entry.id:>4}  {when}  {verdict:<18}  {entry.command}  ({entry.failure})", ""


def _details(entry: Entry) -> Iterator[wording.Line]:
    yield _headline(entry)[0].strip(), "bold"
    yield f"  in {entry.project}", "dim"
    if entry.diff:
        yield from wording.patch(entry.diff, entry.changes, entry.proof)
    if entry.message:
        yield f"  {entry.verdict}: {entry.message}", ""


def _fix(words: list[str]) -> int:
    from reknit.cli import healing

    flags = options.parse(words, "fix")
    if not flags.pop("last", False):
        raise UsageError("usage: reknit fix --last [options]")
    return healing.heal(last_failure(flags))


def last_failure(flags: dict[str, object]) -> Subject:
    from reknit.subjects.script import Script

    with contextlib.closing(Journal()) as journal:
        last = journal.last_failure(os.getcwd())
    if not last:
        raise ReknitError("no failure is on record here; run the program with reknit first")
    entry, description, recorded = last
    if entry.state == "applied":
        raise ReknitError(
            f"the last failure is repaired already; `reknit undo {entry.id}` reopens it"
        )
    if isinstance(description, str):
        raise ReknitError(f"the last failure cannot be taken up, as {description}; run it again")
    chosen = settings.load(flags, os.getcwd(), entry.project)
    start_afresh(chosen)
    if "test" in description:
        from reknit.subjects.suite.subject import Suite

        return Suite.recorded(description, entry.project, chosen)
    return Script.recorded(description, recorded, entry.project, chosen)
