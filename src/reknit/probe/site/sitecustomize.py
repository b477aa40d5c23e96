"""Python imports this at start-up in each process of a test command, and it starts the probe."""

import os
import sys

here = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != here]
if sys.version_info >= (3, 9) and "REKNIT_PROBE" in os.environ:
    package = sys.modules["_reknit_probe"] = type(sys)("_reknit_probe")
    package.__path__ = [os.path.dirname(here)]
    __import__("_reknit_probe.runners.recorder", fromlist=["install"]).install(here)

# This file hides any other of its name, which must still run.
this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = this
