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
        return [seed, self.loader or self.executable, "--require", HOOK, *self.words]

    @functools.cached_property
    def loader(self) -> str | None:
        if self.language != "typescript":
            return None
        folder = os.path.dirname(self.script)
        own = first_program(upwards(folder, "node_modules/.bin/tsx", "node_modules/.bin/ts-node"))
        shared = first_program(on_path("tsx"))
        return own or (None if not shared or strips_types(self.executable) else shared)


def strips_types(node: str) -> bool:
    """Node runs TypeScript unasked from 22.18 and 23.6."""
    version = version_of(node)
    return version >= (23, 6) or (22, 18) <= version < (23,)


def version_of(node: str) -> tuple[int, ...]:
    said = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    return tuple(map(int, re.findall(rb"\d+", said.stdout)[:3]))
