"""The command line's grammar. Everything after the script is the script's."""

import argparse
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn

from reknit.records.job import UsageError
from reknit.settings import SANDBOXES

COMMANDS = ("log", "show", "apply", "undo", "forget", "fix")
# Commands with a module of their own, whose `run(words)` gives the exit status.
FACES = {
    "batch": "reknit.batch.command",
    "completion": "reknit.cli.completion",
    "doctor": "reknit.cli.doctor",
    "pal": "reknit.pal.command",
    "why": "reknit.why.command",
    "serve": "reknit.server.command",
}
Options = Mapping[str, tuple[str | None, str]]  # the name of each one's value, if any, and its help
OPTIONS: Options = {
    "--test": ("COMMAND", "run a test command, and repair what makes it fail"),
    "--bug": ("TEXT", "your description of the bug, to guide the search and the model"),
    "--model": ("A,B", "models to ask, cheapest first; `none` for no model"),
    "--debugger": (None, "as a last step, let the model use a debugger in the sandbox"),
    "--max-iter": ("N", "the most model rounds (default: 10)"),
    "--max-cost": ("DOLLARS", "the most to spend on models (default: 1)"),
    "--time-limit": ("S", "seconds to spend on a repair (default: 100)"),
    "--timeout": ("S", "a run that lasts longer has failed"),
    "--python": ("PATH", "the interpreter that runs the program"),
    "--editable": ("PATH", "a test, vendored or installed file or folder that may change too"),
    "--sandbox": ("NAME", f"{', '.join(SANDBOXES)} (default: the best here)"),
    "--image": ("IMAGE", "the container image for docker or podman"),
    "--allow-connect": ("HOST:PORT", "let trials reach this service; their effects there are real"),
    "--allow-network": (None, "let trials reach any service; their effects there are real"),
    "--confirm": (None, "show the diff and ask before writing it"),
    "--dry-run": (None, "prove and show a repair, but write no source"),
    "--rerun": (None, "run again even if that repeats an effect"),
    "--ci": (None, "never ask; any status but 0 becomes 1"),
    "--patch": ("FILE", "write the repair or suggestion as a diff for `git apply`"),
    "--report": ("FILE", "write the cause, diff, evidence and cost as Markdown"),
    "--json": (None, "print events as JSON lines on stderr"),
    "--json-file": ("FILE", "write events as JSON lines to a file"),
}
REPEATABLE = ("--editable", "--allow-connect")
ONE_RUN = ("--test", "--patch", "--report", "--json", "--json-file")
LAST = {"--last": (None, "take the last failure here, without running the program again")}


class Command(NamedTuple):
    arguments: str
    purpose: str
    example: str
    own: Options = MappingProxyType({})
    without: tuple[str, ...] = tuple(OPTIONS)


HELP = {
    "": Command(
        "[options] SCRIPT [ARGS...] | -m MODULE [ARGS...] | --test COMMAND",
        "run a program, and if it fails, repair it where the evidence supports that",
        """reknit report.py sales.csv            run it, and repair it if it fails
  reknit --dry-run report.py sales.csv  prove and show a repair, but write nothing
  reknit -m shop.export                 the same for a Python module
  reknit --test "pytest -q"             make the failing tests pass
  reknit undo                           take back this project's last repair""",
        {"--version": (None, "show the version and exit")},
        (),
    ),
    "log": Command("", "list the latest failures and repairs", "reknit log"),
    "show": Command("ID", "show a repair's diff and evidence", "reknit show 12"),
    "apply": Command("ID", "write a suggestion, or a repair that was undone", "reknit apply 12"),
    "undo": Command(
        "[ID or FILE]",
        "take back a repair, by default this project's last",
        "reknit undo report.py",
    ),
    "forget": Command(
        "[ID]", "erase the recorded input and values of one run, or of all", "reknit forget 12"
    ),
    "fix": Command(
        "--last [options]",
        "try the last failure again, with other options",
        "reknit fix --last --model ollama/qwen2.5-coder",
        LAST,
        ("--test",),
    ),
    "why": Command(
        "[options] SCRIPT [ARGS...] | --test COMMAND | --last",
        "name the cause of a failure, and change nothing",
        "reknit why report.py sales.csv",
        LAST,
        ("--patch", "--report"),
    ),
    "pal": Command(
        "[options] SCRIPT [ARGS...]",
        "run a Python program that asks for help by `pal.do` or `breakpoint()`",
        "reknit pal --model ollama/qwen2.5-coder agent.py",
        {
            "--pal-log": ("FILE", "the session's log (default: pdb_session.log)"),
            "--pal-quit-on-stop": (None, "quit instead of waiting at a prompt"),
            "--pal-yes": (None, "run a model's code without asking"),
            "--pal-save": (None, "save accepted code in the call's current_code"),
        },
        ("--test", "--patch", "--report"),
    ),
    "batch": Command(
        "[options] JOBS.jsonl",
        "heal many scripts or repositories, and resume after a kill",
        """reknit batch --timeout 60 jobs.jsonl

Each line is a job, such as {"run": "a.py b.csv"} or {"test": "pytest", "cwd": "shop"}.""",
        {
            "--workers": ("N", "jobs at once (default: one a core)"),
            "--scheduler": ("ADDRESS", "run the jobs on this Dask cluster"),
            "--json": (None, "print each job's result as a line of JSON"),
        },
        (*ONE_RUN, "--confirm", "--rerun"),
    ),
    "serve": Command(
        "[options]",
        "start the web workbench and its API for the project in this folder",
        "reknit serve --port 8000 --model ollama/qwen2.5-coder",
        {
            "--port": ("N", "default: 7356, or if that is taken a free one"),
            "--workers": ("N", "jobs at once (default: 2)"),
            "--test": ("COMMAND", "offer this test command, to be run for real"),
        },
        ONE_RUN,
    ),
    "doctor": Command(
        "[options]",
        "show what is set up, and how to fix the rest",
        "reknit doctor --model gpt-4o",
        {},
        ("--test",),
    ),
    "completion": Command(
        "bash | zsh | fish",
        "print a script that completes commands and options",
        'eval "$(reknit completion bash)"',
    ),
}


def options_of(command: str) -> Options:
    *_, own, without = HELP[command]
    return {**own, **{name: OPTIONS[name] for name in OPTIONS if name not in without}}


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str = "") -> None:
        about, name = HELP[command], f"reknit {command}".rstrip()
        usage, closing = f"{name} {about.arguments}", f"example:\n  {about.example}"
        if not command:
            rows = [f"  {each:<12}{HELP[each].purpose}" for each in HELP if each]
            usage += "\n       reknit COMMAND [--help]"
            closing = "\n".join(["commands:", *rows, "", "examples:", f"  {about.example}"])
        super().__init__(
            name,
            usage,
            f"{about.purpose[0].upper()}{about.purpose[1:]}.",
            closing,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        for flag, (value, text) in options_of(command).items():
            if not value:
                self.add_argument(flag, help=text, action="store_true")
            elif value == "N":
                self.add_argument(flag, help=text, metavar=value, type=int)
            else:
                action = "append" if flag in REPEATABLE else "store"
                self.add_argument(flag, help=text, metavar=value, action=action)

    def flags(self, words: list[str]) -> dict[str, Any]:
        """Those that are given."""
        known, unknown = self.parse_known_args(words)
        for word in unknown:
            if (flag := word.partition("=")[0]) in OPTIONS:
                self.error(f"{flag} is not an option of {self.prog}")
        if unknown and "test" in known:
            self.error('give the test command as one word, as in --test "pytest -q"')
        return vars(self.parse_args(words))

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def split(words: list[str]) -> tuple[list[str], list[str]]:
    """Reknit's options, and the rest: a command, or a program with its arguments."""
    index = 0
    while index < len(words) and words[index].startswith("-") and words[index] not in ("-m", "--"):
        index += 2 if OPTIONS.get(words[index], (None,))[0] else 1
    return words[:index], words[index:]


def parse(words: list[str], command: str = "") -> dict[str, Any]:
    return Parser(command).flags(words) if words else {}
