"""Where an exception arose. One that is raised on purpose needs no more of Reknit than this."""

import functools
import opcode
import os
from types import TracebackType

from reknit.folders import inside
from reknit.project import Project

OURS = os.path.dirname(os.path.dirname(os.path.dirname(os.path.realpath(__file__))))
STDLIB = os.path.dirname(os.path.realpath(os.__file__))
# An exception at a `yield` was thrown in by the generator's consumer.
DELIBERATE = (opcode.opmap["RAISE_VARARGS"], opcode.opmap["YIELD_VALUE"])


def stack(error: BaseException) -> list[TracebackType]:
    """From where it was caught, inwards."""
    entries, entry = [], error.__traceback__
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def project_of(entries: list[TracebackType]) -> Project | None:
    """That of the outermost code which is no library's."""
    for entry in entries:
        if project := _project_around(entry.tb_frame.f_code.co_filename):
            return project
    return None


@functools.lru_cache(maxsize=4096)
def _project_around(file: str) -> Project | None:
    path = os.path.realpath(file)
    project = Project.around(os.path.dirname(path))
    is_library = inside(path, STDLIB) or "-packages" + os.sep in path
    return project if not is_library and is_source(project, file) else None


@functools.lru_cache(maxsize=4096)
def is_source(project: Project, file: str) -> bool:
    """Whether code from this file is the project's own Python."""
    path = os.path.realpath(file)
    is_python = os.path.isfile(path) and not path.endswith((".so", ".pyc"))
    return is_python and project.owns(path) and not inside(path, OURS)


def is_raise(entry: TracebackType) -> bool:
    return entry.tb_frame.f_code.co_code[entry.tb_lasti] in DELIBERATE


def is_deliberate(error: BaseException) -> bool:
    """Whether the project's own `raise` or `assert` made it, or the step never began."""
    entries = stack(error)
    code = entries[-1].tb_frame.f_code
    if not is_raise(entries[-1]):
        return not entries[1:] and code.co_name != "<module>"
    project = project_of(entries)
    return not project or is_source(project, code.co_filename)
