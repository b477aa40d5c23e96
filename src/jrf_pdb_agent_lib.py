"""`jrf_pdb_agent_lib`, for plain Python where Reknit is installed. See docs/debugger.md."""

import sys

from reknit.probe.pal import library

sys.modules[__name__] = library
