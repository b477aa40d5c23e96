"""`reknit pal` inside the program: the library that it calls, and the prompt at which it stops."""

import os
import sys

from .. import debugger, launch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..report import Reporter


def run(reporter: "Reporter", words: "list[str]") -> None:
    plan = eval(os.environ.pop("REKNIT_PAL"))  # Reknit wrote this itself
    # The finders of modules all hold this very list.
    vars(sys.modules["_frozen_importlib_external"])["SOURCE_SUFFIXES"].append(".apy")
    sys.path_importer_cache.clear()
    count, folder = 1 + (words[0] == "-m"), launch.folder_of(words)
    debugger.load("pal.library", folder)
    if reporter.orders["trial"]:
        desk = debugger.load("pal.rehearsal", folder).Rehearsal(plan, reporter)
    else:
        desk = debugger.load("pal.session", folder).Session(plan, reporter)
    desk.main(words[:count], words[count:])
