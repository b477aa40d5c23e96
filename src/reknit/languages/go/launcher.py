"""Build a file or a package as `go run` does, and start the program itself.

`go run` would turn each status into 1, and keep signals from the program.
"""

import contextlib
import itertools
import os
import shlex
import tempfile

from reknit import folders
from reknit.languages import launching
from reknit.project import Project

OFFLINE = ["GOPROXY=off", "GONOPROXY=none"]


class Launcher(launching.Launcher):
    programs = ("go",)

    def command(self, is_trial: bool, stack: contextlib.ExitStack) -> list[str]:
        sources = sources_of(self.job.cwd, self.words)
        program = os.path.basename(self.script).removesuffix(".go")
        if is_trial or self.project.seal:  # a sandbox has a temporary folder of its own
            program = os.path.join(tempfile.gettempdir(), f"reknit-{program}")
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="reknit-"))
            program = os.path.join(folder, program)
        # With `-exec cp`, `go run` hands over what it has built or cached, and does not run it.
        build = [self.executable, "run", "-exec", "cp", *sources, program]
        settings = confined(self.project) if is_trial else OFFLINE
        line = (
            f"(cd {shlex.quote(module_of(sources[0]))} && "
            f"exec {shlex.join(['/usr/bin/env', *settings, *build])} </dev/null) || exit; "
            f"{'' if is_trial else 'unset REKNIT_ORDERS; '}"
            f'exec {shlex.quote(program)} "$@"'
        )
        return ["/bin/sh", "-c", line, "sh", *self.words[len(sources) :]]


def sources_of(cwd: str, words: list[str]) -> list[str]:
    """A package, or all the leading words that name Go files."""
    names = list(itertools.takewhile(lambda word: word.endswith(".go"), words)) or words[:1]
    return [os.path.realpath(os.path.join(cwd, name)) for name in names]


def module_of(source: str) -> str:
    folder = source if os.path.isdir(source) else os.path.dirname(source)
    return next(map(os.path.dirname, launching.upwards(folder, "go.mod")), folder)


def confined(project: Project) -> list[str]:
    return [*OFFLINE, f"GOCACHE={folders.build_cache(bool(project.seal))}/go"]
