"""The entry point. What only a failure needs is imported only after one."""

import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from reknit import collector, folders, languages, settings
from reknit.cli import options
from reknit.project import Project
from reknit.records.job import Job, ReknitError, Settings, UsageError
from reknit.subjects.first_run import run as run_once

if TYPE_CHECKING:
    from reknit.seams import Subject


@collector.calmed()
def main(face: Callable[[list[str]], int] | None = None) -> NoReturn:
    """`face` reads another tool's command line."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if a parent ignores it, every status reads 0
    try:
        status = (face or run)(sys.argv[1:])
    except ReknitError as error:
        print(f"reknit: error: {error}", file=sys.stderr)
        status = 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        status = -signal.SIGINT
    except BrokenPipeError:
        status = -signal.SIGPIPE
    except OSError as error:  # such as a full disk
        print(f"reknit: error: {error}", file=sys.stderr)
        status = 1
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
    if rest and rest[0] in options.FACES:
        import importlib

        return int(importlib.import_module(options.FACES[rest[0]]).run(own + rest[1:]))
    if rest and rest[0] in options.COMMANDS:
        from reknit.cli import commands

        return commands.run(rest[0], own + rest[1:])
    flags = options.parse(own)
    if flags.pop("version", False):
        from importlib.metadata import version

        print("reknit", version("reknit"))
        return 0
    return start(*job_of(rest, flags))


def start(job: Job, project: Project) -> int:
    if not (subject := first_run(job, project)):
        return 0
    from reknit.cli import healing

    return healing.heal(subject)


def first_run(job: Job, project: Project) -> "Subject | None":
    """None after a healthy run of which nothing is to be said."""
    if os.path.exists(folders.unfinished_write()):
        from reknit.journal import Journal

        Journal().close()

    is_reported = any((job.settings.json, job.settings.json_file, job.settings.report))
    start_afresh(job.settings)
    ran = run_once(job, project)
    return None if ran.is_clean and not is_reported else ran.subject()


def job_of(words: list[str], flags: dict[str, object]) -> tuple[Job, Project]:
    cwd = folder = os.getcwd()
    if "test" in flags:
        if words or not str(flags["test"]).strip():
            raise UsageError('give the test command as one word, as in --test "pytest -q"')
        job = Job(str(flags.pop("test")), (), "test", cwd, Settings())
    else:
        target, *arguments = words[words[:1] in (["-m"], ["--"]) :] or [""]
        job = Job(
            target, tuple(arguments), "module" if words[:1] == ["-m"] else "script", cwd, Settings()
        )
    if not job.target:
        raise UsageError("name a script to run; see reknit --help")
    if job.kind == "script":
        if not os.path.exists(job.target):
            raise UsageError(f"there is no script or command {job.target!r}; see reknit --help")
        path = os.path.realpath(job.target)
        folder = path if os.path.isdir(path) else os.path.dirname(path)
    root = Project.around(folder).root
    chosen = settings.load(flags, cwd, root)
    return job._replace(settings=chosen), Project(root, chosen.editable)


def start_afresh(chosen: Settings) -> None:
    """What an earlier run wrote must not pass for this one's."""
    paths = list(filter(None, (chosen.json_file, chosen.patch, chosen.report)))
    if "-" in map(os.path.basename, paths) or len(set(map(os.path.abspath, paths))) < len(paths):
        raise UsageError("--patch, --report and --json-file each need a file of their own")
    for path in paths:
        if languages.of_file(path):  # as where the option was taken for a switch
            raise UsageError(f"{path} is source code, and would be overwritten; name another file")
        try:
            open(path, "w").close()
        except OSError as error:
            raise UsageError(f"cannot write to {path}: {error.strerror}") from error
