"""Start a script in Node, and TypeScript through what the project uses for it."""

import contextlib
import functools
import os
import re
import subprocess

from reknit.languages import launching
from reknit.languages.launching import first_program, on_path, upwards

HOOK = os.path.join(launching.PROBE, "node", "probe.cjs")
MAX_SEED = 2**31 - 1


class Launcher(launching.Launcher):
    programs = ("node", "nodejs")

    def command(self, is_trial: bool, stack: contextlib.ExitStack) -> list[str]:
        seed = f"REKNIT_SEED={self.seed % MAX_SEED + 1}"
        start = (is_trial and self.in_one_process) or [self.loader or self.executable]
        return [seed, *start, "--require", HOOK, *self.words]

    @functools.cached_property
    def loader(self) -> str | None:
        if self.language != "typescript":
            return None
        folder = os.path.dirname(self.script)
        own = first_program(upwards(folder, "node_modules/.bin/tsx", "node_modules/.bin/ts-node"))
        shared = first_program(on_path("tsx"))
        return own or (None if not shared or strips_types(self.executable) else shared)

    @functools.cached_property
    def in_one_process(self) -> list[str]:
        """The command `tsx` starts Node, only to start it again like this and pass on signals."""
        from urllib.parse import quote  # a healthy run has no need of it

        folder, name = os.path.split(os.path.realpath(self.loader or self.executable))
        hooks = os.path.join(folder, "loader.mjs")
        if name != "cli.mjs" or not os.path.isfile(hooks) or version_of(self.executable) < (20, 6):
            return []
        return [self.executable, "--import", f"file://{quote(hooks)}"]


def strips_types(node: str) -> bool:
    """Node runs TypeScript unasked from 22.18 and 23.6."""
    version = version_of(node)
    return version >= (23, 6) or (22, 18) <= version < (23,)


@functools.cache
def version_of(node: str) -> tuple[int, ...]:
    said = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    return tuple(map(int, re.findall(rb"\d+", said.stdout)[:3]))
