"""`jrf_pdb_agent_lib`, for a program that `reknit pal` runs, and for those that it starts."""

import importlib
import os
import sys

if "_reknit_probe" not in sys.modules:
    package = sys.modules["_reknit_probe"] = type(sys)("_reknit_probe")
    package.__path__ = [os.path.dirname(os.path.dirname(os.path.dirname(__file__)))]
sys.modules[__name__] = importlib.import_module("_reknit_probe.pal.library")
