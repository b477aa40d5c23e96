"""One driver on `pdb`, for a person at a prompt and for a model."""

import os
import sys

from .. import launch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def load(module: str, folder: str) -> "Any":
    """Import one of the probe's modules before a program from `folder` starts."""
    before = set(sys.modules)
    name = f"{__name__.rpartition('.')[0]}.{module}"
    __import__(name)
    # `pdb` brings in `code`, `cmd` and more, and a project's modules of those names must still win.
    for each in sys.modules.keys() - before:
        path = os.path.join(folder, each.partition(".")[0])
        if os.path.isfile(path + ".py") or os.path.isfile(os.path.join(path, "__init__.py")):
            del sys.modules[each]
    return sys.modules[name]


def attend_script(reporter: "Any", words: "list[str]") -> None:
    """In a replay, stop where the failure would be reported."""
    served = load("debugger.served", launch.folder_of(words)).Served(lambda: "")
    reporter.record = lambda describe: describe(served)


def attend_tests(recorder: "Any") -> None:
    served = load("debugger.served", os.getcwd()).Served(lambda: recorder.current)
    recorder.describe = lambda test, how, *_: served.is_wanted(test) and how(served)
