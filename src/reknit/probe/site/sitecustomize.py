"""Python imports this at start-up in a test command or a trial's worker. It starts the probe."""

import os
import sys

here = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != here]
if sys.version_info >= (3, 9) and {"REKNIT_PROBE", "REKNIT_LINES"} & set(os.environ):
    package = sys.modules["_reknit_probe"] = type(sys)("_reknit_probe")
    package.__path__ = [os.path.dirname(here)]
    if "REKNIT_PROBE" in os.environ:
        __import__("_reknit_probe.runners.recorder", fromlist=["install"]).install(here)
    else:
        __import__("_reknit_probe.lines", fromlist=["join"]).join(os.environ["REKNIT_LINES"])

# This file hides any other of its name, which must still run.
this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = this
