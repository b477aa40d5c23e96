"""Get the probe past a Makefile or tox, which set their own `PYTHONPATH` or drop the environment.

In the sandbox, the first module that each runner imports gets one more line.
"""

import glob
import os
from collections.abc import Iterable

from reknit import files
from reknit.languages.launching import PROBE
from reknit.subjects.suite.command import SITE

FIRST_MODULES = ("_pytest/__init__.py", "unittest/util.py")
ENVIRONMENTS = ".[tn]ox/*/lib/python3*/site-packages"
START = """
import os, sys
is_wanted = os.environ.setdefault("REKNIT_PROBE", {folder!r}) and sys.version_info >= (3, 9)
if is_wanted and "_reknit_probe" not in sys.modules:
    sys.modules["_reknit_probe"] = type(sys)("_reknit_probe")
    sys.modules["_reknit_probe"].__path__ = [{probe!r}]
    __import__("_reknit_probe.runners.recorder", fromlist=["install"]).install({site!r})
"""


def modules(search_path: Iterable[str], root: str, folder: str) -> dict[str, bytes]:
    """The files to put in place, so that the probe reports to `folder`."""
    line = f"\nexec({START.format(folder=folder, probe=PROBE, site=SITE)!a}, {{}})\n".encode()
    entries = [*search_path, *glob.glob(os.path.join(glob.escape(root), ENVIRONMENTS))]
    paths = (os.path.join(entry, name) for entry in entries for name in FIRST_MODULES)
    return {path: source + line for path in paths if (source := files.read(path))}
