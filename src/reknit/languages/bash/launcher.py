"""Start a script in Bash."""

import contextlib
import os

from reknit.languages import launching

HOOK = os.path.join(launching.PROBE, "bash", "probe.bash")


class Launcher(launching.Launcher):
    programs = ("bash",)

    def command(self, is_trial: bool, stack: contextlib.ExitStack) -> list[str]:
        # A script with no suffix is started by its `#!` line, whose options then hold.
        line = [] if os.path.splitext(self.script)[1] else launching.shebang(self.script)
        shells = [index for index, word in enumerate(line) if word.endswith("sh")]
        options = line[shells[0] + 1 :] if shells else []
        return [*hooked(), self.executable, *options, *self.words]


def hooked() -> list[str]:
    return [f"BASH_ENV={HOOK}", f"REKNIT_BASH_ENV={os.environ.get('BASH_ENV', '')}"]
