"""`reknit pal SCRIPT [ARGS]`, which is also installed as `simplest-pal`."""

import argparse
import contextlib
import os
import shlex
import tempfile
from typing import NoReturn

from reknit import probe
from reknit.cli import main, options
from reknit.pal.helpdesk import Helpdesk
from reknit.pal.log import Log
from reknit.records.job import UsageError
from reknit.secrets import SECRET_NAME
from reknit.subjects.real_run import Program

LIBRARY = os.path.join(os.path.dirname(probe.__file__), "pal", "path")


class Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            "reknit pal",
            "reknit pal [options] SCRIPT [ARGS...]",
            "Run a Python program that stops to ask for help, with `pal.do` or `breakpoint()`.",
            "These work anywhere. Reknit's own options, such as --model to have orders answered"
            " and --python, go before the script; see reknit --help.",
            add_help=False,
            allow_abbrev=False,
        )
        add = self.add_argument
        add("--pal-log", metavar="FILE", default="pdb_session.log", help="default: %(default)s")
        add("--pal-quit-on-stop", action="store_true", help="quit instead of waiting at a prompt")
        add("--pal-yes", action="store_true", help="run a model's code without asking")
        add("--pal-save", action="store_true", help="save accepted code in the call's current_code")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see reknit pal --help")


def simplest_pal() -> NoReturn:
    main.main(run)


def run(words: list[str]) -> int:
    end = words.index("--") if "--" in words else len(words)
    choices, others = Parser().parse_known_args(words[:end])
    before, rest = options.split([*others, *words[end:]])
    if "--help" in before or "-h" in before:
        Parser().print_help()
        return 0
    # As under simplest-pal, an unknown flag reaches the script from either side of its name.
    known, unknown = options.Parser().parse_known_args(before)
    if "test" in known:
        raise UsageError("reknit pal runs a script, not a test command")
    job, project = main.job_of(rest, vars(known))
    job = job._replace(args=(*unknown, *job.args))
    if os.path.realpath(choices.pal_log) == os.path.realpath(job.target):
        raise UsageError(f"the log would overwrite {job.target}; name another with --pal-log")

    program = Program(job, project)
    if program.launcher.language != "python":
        raise UsageError(f"reknit pal runs only Python, and {job.target} is not")
    with contextlib.ExitStack() as stack:
        folder = os.path.realpath(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="reknit-"))
        )
        log = stack.enter_context(contextlib.closing(Log(choices.pal_log, shlex.join(job.words))))
        log.read_secrets_in(job.target)
        helpdesk = Helpdesk(program, folder, log, choices.pal_yes, choices.pal_save)
        stack.enter_context(contextlib.closing(helpdesk))
        plan = {
            "address": helpdesk.address,
            "file_names": helpdesk.file_names,
            "log": log.raw.fileno(),
            "secrets": log.secrets.fileno(),
            "secret_name": SECRET_NAME.pattern,
            "quit_on_stop": choices.pal_quit_on_stop or job.settings.ci,
            "has_model": bool(job.settings.model),
        }
        path = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), LIBRARY)))
        program.launcher.environment |= {"REKNIT_PAL": ascii(plan), "PYTHONPATH": path}
        ending = program.run().ending
    status = 124 if ending.timed_out else ending.status
    status = int(status != 0) if job.settings.ci else status
    if helpdesk.is_busy:  # llama.cpp crashes if the usual exit finds it at work
        os._exit(status if status >= 0 else 128 - status)
    return status
