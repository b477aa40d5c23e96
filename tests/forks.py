"""Work in a fork of the warm test process, which may be killed or capped."""

import os
import resource
import traceback


def forked(work, seconds=60):
    """`seconds` is processor time, to which the machine's load adds nothing."""
    if child := os.fork():
        return child
    try:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        os._exit(work() or 0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(99)


def status_of(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
