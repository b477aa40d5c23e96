"""The entry point. What only a failure needs is imported only after one."""

import os
import signal
import sys
from typing import NoReturn

from reknit import folders, settings
from reknit.cli import options
from reknit.project import Project
from reknit.records.job import Job, ReknitError, UsageError


def main() -> NoReturn:
    try:
        status = run(sys.argv[1:])
    except ReknitError as error:
        print(f"reknit: error: {error}", file=sys.stderr)
        status = 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        status = -signal.SIGINT
    except BrokenPipeError:
        status = -signal.SIGPIPE
    if status < 0:  # die as the program did, so that a shell or a parent sees the same
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)


def run(words: list[str]) -> int:
    if sys.platform == "win32":
        raise UsageError("native Windows is not supported; run Reknit under WSL")
    own, rest = options.split(words)
    if rest and rest[0] in options.COMMANDS:
        from reknit.cli import commands

        return commands.run(rest[0], own + rest[1:])
    flags = options.parse(own)
    if flags.pop("version", False):
        from importlib.metadata import version

        print("reknit", version("reknit"))
        return 0
    if os.path.exists(folders.unfinished_write()):
        from reknit.journal import Journal

        Journal().close()

    from reknit.subjects.real_run import Program

    program = Program(*_job(rest, flags))
    chosen = program.job.settings
    if chosen.json_file:
        _start_afresh(chosen.json_file)
    outcome = program.run()
    if outcome.is_clean and not (chosen.json or chosen.json_file):
        return 0

    from reknit.cli import healing

    return healing.after(program, outcome)


def _job(words: list[str], flags: dict[str, object]) -> tuple[Job, Project]:
    is_module = words[:1] == ["-m"]
    target, *arguments = words[words[:1] in (["-m"], ["--"]) :] or [""]
    if not target:
        raise UsageError("name a script to run; see reknit --help")
    if not is_module and not os.path.exists(target):
        raise UsageError(f"there is no script or command {target!r}; see reknit --help")
    cwd = os.getcwd()
    folder = (
        cwd
        if is_module
        else target
        if os.path.isdir(target)
        else os.path.dirname(os.path.realpath(target))
    )
    root = Project.around(folder).root
    chosen = settings.load(flags, cwd, root)
    return Job(target, tuple(arguments), is_module, cwd, chosen), Project(root, chosen.editable)


def _start_afresh(path: str) -> None:
    try:
        open(path, "w").close()
    except OSError as error:
        raise UsageError(f"cannot write events to {path}: {error.strerror}") from error
