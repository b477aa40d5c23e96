"""Build a file or a package as `go run` does, and start the program itself.

`go run` would turn each status into 1, and keep signals from the program.
"""

import contextlib
import itertools
import os
import shlex
import subprocess

from reknit import folders
from reknit.languages import launching
from reknit.project import Project

OFFLINE = ["GOPROXY=off", "GONOPROXY=none"]
# Go takes no notice of Reknit's alarm, but on SIGABRT it prints its stacks.
WATCHED = """
trap 'kill -ABRT $!; wait $!; exit' XCPU
exec 3<&0
{program} "$@" <&3 3<&- &
wait $!
"""
# The optimiser gives what it keeps of an idle loop another line, such as line 1.
PLAIN = ["-gcflags=./...=-N"]


class Launcher(launching.Launcher):
    programs = ("go",)

    def command(self, is_trial: bool, stack: contextlib.ExitStack) -> list[str]:
        sources = sources_of(self.job.cwd, self.words)
        program = self._program(is_trial, stack)
        is_watched = is_trial and bool(self.job.settings.timeout)
        # With `-exec cp`, `go run` hands over what it has built or cached, and does not run it.
        build = [self.executable, "run", *PLAIN * is_watched, "-exec", "/bin/cp", *sources, program]
        settings = confined(self.project) if is_trial else [*OFFLINE, *_anchored()]
        steps = (["cd", module_of(sources[0])], ["export", *settings], ["exec", *build])
        if not is_trial:
            start = 'unset REKNIT_ORDERS; exec {program} "$@"'
        else:
            start = WATCHED if is_watched else 'exec {program} "$@"'
        lines = [
            f"({' && '.join(map(shlex.join, steps))} </dev/null) || exit",
            start.format(program=shlex.quote(program)),
        ]
        return ["/bin/sh", "-c", "\n".join(lines), "sh", *self.words[len(sources) :]]

    def _program(self, is_trial: bool, stack: contextlib.ExitStack) -> str:
        name = os.path.basename(self.script).removesuffix(".go")
        temporary = os.path.abspath(os.environ.get("TMPDIR") or "/tmp")
        if is_trial or self.project.seal:  # a sandbox has a temporary folder of its own
            return os.path.join(temporary, f"reknit-{name}")
        # To import tempfile would add a tenth to what Reknit costs a healthy run.
        parent = os.environ.get("GOTMPDIR") or temporary  # set where /tmp may hold no programs
        folder = os.path.join(os.path.abspath(parent), f"reknit-{os.urandom(8).hex()}")
        os.mkdir(folder, 0o700)
        stack.callback(subprocess.run, ["/bin/rm", "-rf", folder])
        return os.path.join(folder, name)


def sources_of(cwd: str, words: list[str]) -> list[str]:
    """A package, or all the leading words that name Go files."""
    names = list(itertools.takewhile(lambda word: word.endswith(".go"), words)) or words[:1]
    return [os.path.realpath(os.path.join(cwd, name)) for name in names]


def module_of(source: str) -> str:
    folder = source if os.path.isdir(source) else os.path.dirname(source)
    return next(map(os.path.dirname, launching.upwards(folder, "go.mod")), folder)


def confined(project: Project) -> list[str]:
    return [*OFFLINE, *_anchored(), f"GOCACHE={folders.build_cache(bool(project.seal))}/go"]


def _anchored() -> list[str]:
    """`go` is run in the module's folder, from which a relative path would lead elsewhere."""
    given = {name: os.environ.get(name) or "/" for name in ("TMPDIR", "GOTMPDIR")}
    return [f"{name}={os.path.abspath(path)}" for name, path in given.items() if path[0] != "/"]
