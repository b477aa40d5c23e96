"""Which text of each file this process runs. Other processes and people change the same files."""

import os
import time
from collections.abc import Mapping

from reknit import files
from reknit.journal import Journal
from reknit.probe.runners.swap import functions_in
from reknit.records.repair import Patch
from reknit.subjects.step import heard, instructions, swap
from reknit.subjects.step.call import Call
from reknit.subjects.step.pickling import Spaces
from reknit.subjects.step.snapshot import spaces_of
from reknit.workspace import Workspace

RECENT = 200

_taken: list[tuple[float, swap.Texts]] = []


def take(spaces: Spaces, texts: swap.Texts, call: Call | None = None) -> None:
    """Swap new texts into the program, and into the instructions that a call was given."""
    swap.into(spaces, texts)
    if code := {path: pair for path, pair in texts.items() if not instructions.is_json(path)}:
        _taken.append((time.monotonic(), code))
    if call and len(code) < len(texts) and call.values:  # noted before its arguments change
        call.args, call.kwargs = instructions.into(call.args, call.kwargs, texts)
        call.followed |= {path: pair[0] for path, pair in texts.items() if path not in code}


def outdated(call: Call) -> dict[str, str]:
    """The texts that a call ran on, of the files that the program has had repaired since."""
    then: dict[str, str] = {}
    now: dict[str, str] = {}
    for when, texts in _taken:
        for path, (before, after) in texts.items() if when > call.started else ():
            then.setdefault(path, before)
            now[path] = after
    return {path: text for path, text in then.items() if text != now[path]} | call.followed


def catch_up(call: Call, workspace: Workspace, journal: Journal) -> list[str]:
    """Take the repairs that are on disk but not yet in this process, and name their files."""
    spaces = spaces_of(workspace.project, [call])
    loaded = {os.path.realpath(space["__file__"]) for space in spaces.values()}
    editable = instructions.files_in(workspace.project.editable) if call.named_by_data else []
    texts: dict[str, tuple[str, str]] = {}
    for path, earlier in _earlier(journal, workspace, {*loaded, *editable}).items():
        now = workspace.text(path)
        if path in loaded:
            old = _running(path, now, earlier)
        else:
            name = call.named_by_data or ""
            count = len(instructions.naming(now, name))
            old = next(
                (each for each in earlier if len(instructions.naming(each, name)) > count), now
            )
        texts |= {path: (old, now)} if old != now else {}
    _renew(call, spaces)
    take(spaces, texts, call)
    return [path for path in texts if path in loaded]


def _renew(call: Call, spaces: Spaces) -> None:
    """Code that was running at a repair, such as a script's top level, still defines old code."""
    codes = [entry.tb_frame.f_code for entry in call.own]
    for path in call.paths:
        pairs = [texts[path] for _, texts in _taken if path in texts]
        own = [code for code in codes if os.path.realpath(code.co_filename) == path]
        for before, _ in pairs if path not in outdated(call) else ():
            now = pairs[-1][1]
            if any(swap.runs(path, before, each) > swap.runs(path, now, each) for each in own):
                swap.into(spaces, {path: (before, now)})
                call.followed[path] = before


def edited(call: Call, workspace: Workspace, then: Patch) -> str | None:
    """A file on the call's stack that does not hold the code that ran."""
    for code in (entry.tb_frame.f_code for entry in call.own):
        path = os.path.realpath(code.co_filename)
        if code.co_name != "<module>" and workspace.project.may_edit(path):
            if not swap.runs(path, workspace.text(path, then), code):
                return path
    return None


def _earlier(journal: Journal, workspace: Workspace, paths: set[str]) -> Mapping[str, list[str]]:
    """Each file's former texts, latest first, for as long as repairs alone have changed it."""
    found: dict[str, list[str]] = {}
    reached: dict[str, bytes] = {}
    for entry in journal.entries(RECENT):
        if entry.state == "applied" and entry.project == workspace.project.root:
            for path, (before, after) in journal.contents(entry.id).items():
                if path in paths and after == reached.get(path, workspace.source(path).data):
                    reached[path] = before
                    text = before.decode(workspace.source(path).encoding, "replace")
                    found.setdefault(path, []).append(
                        text.replace("\r\n", "\n").replace("\r", "\n")
                    )
    return found


def _running(path: str, now: str, earlier: list[str]) -> str:
    if known := [texts[path][1] for _, texts in _taken if path in texts]:
        return known[-1] if known[-1] in earlier else now
    codes = {function.__code__ for _, function in functions_in(path.__eq__)}
    # A changed import or default leaves the functions as they were, so time settles a tie.
    texts = [*earlier, now] if files.changed_since(path, heard.STARTED) else [now, *earlier]
    return max(texts, key=lambda text: sum(swap.runs(path, text, code) for code in codes))
