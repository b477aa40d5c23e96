"""Run a script or module as `python` would, and report on it if it fails.

Usage: python boot.py REPORT_FD (SCRIPT | -m MODULE) [ARGS...]

Until the program fails, nothing is imported that Python has not loaded already: a module of
the project may share its name with a standard one, and must win as it would in a plain run.
"""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("reknit: this is Python " + sys.version.split()[0] + "; choose 3.9+ with --python")

import os

# Siblings load under a private name, so that they clash with none of the program's.
__package__ = "_reknit_probe"
package = sys.modules[__package__] = type(sys)(__package__)
package.__path__ = [os.path.dirname(__file__)]
if not getattr(sys.flags, "safe_path", False):
    del sys.path[0]

from . import launch, report  # noqa: E402

reporter = report.Reporter(int(sys.argv[1]))
try:
    if "REKNIT_PAL" in os.environ:
        from . import pal

        pal.run(reporter, sys.argv[2:])
    else:
        if "REKNIT_REPLAY_PLAN" in os.environ:
            from . import debugger

            debugger.attend_script(reporter, sys.argv[2:])
        # Run from here and not from a function, to put the fewest frames under the program.
        exec(*launch.prepare(sys.argv[2:]))
except BaseException as error:
    reporter.main_raised(error)
    raise
