"""`reknit SCRIPT` in each language: a healthy run, and a repair by rule."""

import random
import shutil

import inputs
import timing
from inputs import LANGUAGES, LARGE, SMALL


def run(chance: random.Random) -> None:
    for name, language in LANGUAGES.items():
        plain, ours = f"{language.launcher} {language.script}", f"reknit --rerun {language.script}"
        if not shutil.which(plain.split()[0]):
            print(f"  {name}: not timed, as `{language.launcher}` is not on PATH")
            continue
        for what, verdict in (("healthy", ""), ("a repair", "repaired")):
            for lines in (SMALL, LARGE):
                files = inputs.program(language, lines, chance, is_broken=bool(verdict))
                timing.compare(f"{name}, {what}, {lines:,} lines", files, plain, ours, verdict)
