"""What a model is asked, and what is taken from its reply."""

import re
import textwrap
from importlib import resources
from string import Template

from reknit import diffs
from reknit.case import Case
from reknit.records.evidence import shown
from reknit.records.repair import Attempt, Unit

FENCED = re.compile(r"```[\w+-]*[ \t]*\n(.*?)(?:(^[ \t]*```)|\Z)", re.DOTALL | re.MULTILINE)
# Only at the start, as code may hold the tags too. Some chat templates open the tag themselves.
THINKING = re.compile(r"\A.*?\n</think>|\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
MAX_BACKGROUND = 12_000  # characters, which leaves room for the reply in a context of 8k tokens


def code_of(case: Case, unit: Unit) -> str:
    return compact("".join(diffs.lines(case.text(unit.path))[unit.first - 1 : unit.last]))


def compact(code: str) -> str:
    """Blank lines cost tokens, and the file keeps its own anyway."""
    return "\n".join(line for line in textwrap.dedent(code).split("\n") if line.strip())


def opening(case: Case) -> str:
    return f"```{case.language.name}\n"


def question(case: Case, unit: Unit, last: Attempt | None, is_brief: bool) -> str:
    """The code comes first: a model reuses its work on a prefix that stays the same."""
    error, frame = case.failure.error, case.failure.frame
    facts = []
    if not unit.missing:
        raises = f"raises {error.type}: {error.message[: 150 if is_brief else 1000]}"
        what = "never finishes" if case.failure.kind == "timeout" else raises
        if case.failure.compared:
            what = "fails: it compares " + " with ".join(
                side[:150] for side in case.failure.compared
            )
        facts.append(f"`{frame.code}` {what}" if frame else f"It {what}")
    if frame and frame.telling_values:
        facts.append("Values: " + ", ".join(map(" = ".join, frame.telling_values.items())))
    facts += case.language.hints(case)
    if case.bug:
        facts.append(f"The bug, in the user's words: {case.bug[:1000]}")
    if case.suspects and not is_brief:
        lines = diffs.lines(case.text(unit.path))
        facts.append(
            "Likeliest lines: "
            + ", ".join(f"`{lines[line - 1].strip()}`" for line in unit.suspects[:3])
        )
    if last:
        facts.append(f"This did not work: `{_added(case, last)}` ({last.note[:160]})")
    code = unit.context if unit.missing else code_of(case, unit)
    fields = {"opening": opening(case), "code": code, "facts": "\n".join(facts)}
    asked = filled("add.txt" if unit.missing else "fix.txt", missing=unit.missing, **fields)
    return asked if is_brief else _background(case, unit, code) + asked


def line_lead(line: str) -> str:
    return filled("line.txt", line=line)


def block_lead(case: Case, unit: Unit) -> str:
    """It skips the preamble. For a missing function it also keeps the rest from being copied."""
    return opening(case) + (f"{case.language.defining} {unit.missing}(" if unit.missing else "")


def _background(case: Case, unit: Unit, code: str) -> str:
    """For a large model: the files around the unit, as far as they fit."""
    room, parts = MAX_BACKGROUND, []
    for path in dict.fromkeys([unit.path, *case.sources]):
        text = compact(case.text(path))
        if len(text) <= room and text != code:
            room -= len(text)
            parts.append(f"{shown(path)}:\n{opening(case)}{text}\n```")
    stack = " -> ".join(frame.place for frame in case.failure.error.own_frames[-6:])
    return filled("background.txt", files="\n".join(parts), stack=stack) + "\n" if parts else ""


def filled(name: str, **fields: str | None) -> str:
    template = (resources.files("reknit.llm") / "prompts" / name).read_text()
    return Template(template).substitute(fields).strip()


def _added(case: Case, attempt: Attempt) -> str:
    added = []
    for path in case.changed(attempt.patch):
        lines = diffs.lines(attempt.patch.texts[path])
        for hunk in case.workspace.hunks(path, case.patch, attempt.patch):
            added += [lines[index].strip() for index in hunk.new]
    return "; ".join(filter(None, added))[:200]


def spoken(reply: str) -> str:
    """Without a reasoning model's thoughts."""
    return THINKING.sub("", reply.replace("\r\n", "\n"))


def code_in(reply: str) -> str | None:
    """The first whole code block."""
    block = FENCED.search(spoken(reply))
    return block[1] if block and block[2] else None


def line_in(reply: str) -> str | None:
    """What follows `line_lead`, once it has ended."""
    line = re.search(r"` with `([^`\n]*)[`\n]", reply)
    return line[1].strip() if line else None
