"""Time every feature through every face, on a small and a large input. It needs a quiet machine.

Each line has Reknit's median, and that of the plain launcher on the same input in the same run.
The inputs are made from a seed, so a new seed gives ones that nothing was tuned to.
"""

import argparse
import importlib
import os
import random
import sys
import tempfile

FACES = ("scripts", "languages", "tests", "history", "debugger", "library", "batch", "web")


def main() -> None:
    parser = argparse.ArgumentParser("python bench/speed", description=__doc__)
    parser.add_argument("faces", nargs="*", help=f"some of {', '.join(FACES)} (default: all)")
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    parser.add_argument("--peer", help="another runner, such as wolverine, to time on Python")
    options = parser.parse_args()
    if unknown := set(options.faces) - set(FACES):
        parser.error(f"there is no face {min(unknown)!r}")

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    os.environ |= {"REKNIT_MODEL": "none", "PEER": options.peer or ""}
    print(f"seed {options.seed}")
    for face in options.faces or FACES:
        print(f"\n{face}", flush=True)
        with tempfile.TemporaryDirectory() as state:
            os.environ["XDG_STATE_HOME"] = state
            importlib.import_module(face).run(random.Random(options.seed))


main()
