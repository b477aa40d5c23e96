"""A Language by its name. Only a failure calls for one."""

import importlib
from typing import TYPE_CHECKING

from reknit import languages
from reknit.project import Project
from reknit.records.job import Job
from reknit.seams import Language

if TYPE_CHECKING:
    from reknit.languages.shared.language import Shared


def load(name: str, job: Job, project: Project) -> Language:
    if name != "python":
        return shared(name, job, project)
    from reknit.languages.python.language import Python

    return Python()


def shared(name: str, job: Job, project: Project) -> "Shared":
    from reknit.languages.shared.language import Shared

    module = importlib.import_module(f"reknit.languages.{languages.folder(name)}.dialect")
    return Shared(module.Dialect(name, job, project))
