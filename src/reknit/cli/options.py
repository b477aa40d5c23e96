"""The command line's grammar. Everything after the script is the script's."""

import argparse
from typing import NoReturn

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
USAGE = """reknit [options] SCRIPT [ARGS...]
       reknit [options] -m MODULE [ARGS...]
       reknit [options] --test COMMAND
       reknit log | show ID | apply ID | undo [ID or FILE] | forget [ID]
       reknit fix --last [options]
       reknit why [options] SCRIPT [ARGS...] | --test COMMAND | --last
       reknit pal [options] SCRIPT [ARGS...]
       reknit batch [options] JOBS.jsonl
       reknit serve | doctor [options]
       reknit completion bash | zsh | fish"""
EXAMPLES = """examples:
  reknit report.py sales.csv                     run it, and repair it if it fails
  reknit --dry-run report.py sales.csv           prove and show a repair, but write nothing
  reknit --test "pytest -q"                      make the failing tests pass
  reknit fix --last --model ollama/qwen2.5-coder try the last failure again with a model
  reknit undo                                    take back this project's last repair
  reknit why report.py sales.csv                 name the cause, and change nothing
  reknit doctor                                  show what is set up, and how to fix the rest"""
# Each option with the name of its value, if it takes one.
OPTIONS = {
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


class Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            "reknit",
            USAGE,
            "Run a program. If it fails, repair it where the evidence supports that.",
            EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        for name, (value, text) in OPTIONS.items():
            if value:
                self.add_argument(
                    name,
                    metavar=value,
                    help=text,
                    action="append" if name in REPEATABLE else "store",
                )
            else:
                self.add_argument(name, help=text, action="store_true")
        self.add_argument("--version", help="show the version and exit", action="store_true")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see reknit --help")


def split(words: list[str]) -> tuple[list[str], list[str]]:
    """Reknit's options, and the rest: a command, or a program with its arguments."""
    index = 0
    while index < len(words) and words[index].startswith("-") and words[index] not in ("-m", "--"):
        index += 2 if OPTIONS.get(words[index], (None,))[0] else 1
    return words[:index], words[index:]


def parse(options: list[str]) -> dict[str, object]:
    return vars(Parser().parse_args(options)) if options else {}
