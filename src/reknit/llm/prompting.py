"""What a model is asked, and what is taken from its reply."""

import re
import textwrap
from importlib import resources
from string import Template

from reknit import diffs
from reknit.case import Case
from reknit.records.repair import Attempt, Unit

FENCED = re.compile(r"```[\w+-]*[ \t]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)


def code_of(case: Case, unit: Unit) -> str:
    lines = diffs.lines(case.text(unit.path))[unit.first - 1 : unit.last]
    return textwrap.dedent("".join(lines)).strip("\n")


def question(case: Case, unit: Unit, last: Attempt | None) -> str:
    """Short, and with the code first: a model can reuse its work on a prefix that stays the same."""
    error, frame = case.failure.error, case.failure.frame
    facts = []
    if not unit.missing:
        where = f"`{frame.code}` " if frame else "It "
        what = (
            "never finishes"
            if case.failure.kind == "timeout"
            else f"raises {error.type}: {error.message[:300]}"
        )
        facts.append(where + what)
    if frame and frame.telling_values:
        facts.append(
            "Values: "
            + ", ".join(f"{name} = {text}" for name, text in frame.telling_values.items())
        )
    if last:
        facts.append(f"This did not work: `{_added(case, last)}` ({last.note[:160]})")
    name = "add.txt" if unit.missing else "fix.txt"
    template = Template((resources.files("reknit.llm") / "prompts" / name).read_text())
    code = (
        unit.context
        if unit.missing
        else "\n\n".join(filter(None, (unit.context, code_of(case, unit))))
    )
    return template.substitute(
        language=case.language.name, code=code, facts="\n".join(facts), missing=unit.missing
    ).strip()


def _added(case: Case, attempt: Attempt) -> str:
    added = []
    for path in case.changed(attempt.patch):
        lines = diffs.lines(attempt.patch.texts[path])
        for hunk in case.workspace.hunks(path, case.patch, attempt.patch):
            added += [lines[index].strip() for index in hunk.new]
    return "; ".join(filter(None, added))[:200]


def code_in(reply: str) -> str | None:
    """The first whole code block, leaving out a reasoning model's thoughts."""
    block = FENCED.search(THINKING.sub("", reply))
    return block[1] if block else None
