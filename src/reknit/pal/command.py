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


class _Anywhere(argparse.ArgumentParser):
    """For pal's own flags, which may follow the script too."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        for flag, (value, _) in options.HELP["pal"].own.items():
            self.add_argument(flag, action="store" if value else "store_true")
        self.set_defaults(pal_log="pdb_session.log")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see reknit pal --help")


def simplest_pal() -> NoReturn:
    main.main(run)


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """At the script. A flag of the script's own may stand before it, with its values."""
    before, rest = options.split(words)
    has_own = any(word[:1] == "-" and word.split("=")[0] not in options.OPTIONS for word in before)
    while has_own and rest and not _is_script(rest[0]) and any(map(_is_script, rest[1:])):
        more, later = options.split(rest[1:])
        before, rest = [*before, rest[0], *more], later
    return before, rest


def _is_script(word: str) -> bool:
    suffix = os.path.splitext(word)[1]
    return (
        word in ("-m", "--") or suffix in (".py", ".apy") or (not suffix and os.path.isfile(word))
    )


def run(words: list[str]) -> int:
    end = words.index("--") if "--" in words else len(words)
    choices, others = _Anywhere().parse_known_args(words[:end])
    before, rest = _split([*others, *words[end:]])
    # As under simplest-pal, an unknown flag reaches the script from either side of its name.
    known, unknown = options.Parser("pal").parse_known_args(before)
    if "--test" in unknown:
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
    if ending.timed_out:
        print("pal: the run did not finish in time; allow it more --timeout", flush=True)
    status = 124 if ending.timed_out else ending.status
    status = int(status != 0) if job.settings.ci else status
    if helpdesk.is_busy:  # llama.cpp crashes if the usual exit finds it at work
        os._exit(status if status >= 0 else 128 - status)
    return status
