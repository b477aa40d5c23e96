"""The sandbox of a script's trials: opened when first needed, and widened as they need more."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from reknit.project import Project, is_shared
from reknit.records.evidence import Error
from reknit.records.job import Job
from reknit.seams.sandbox import Enclosure, Session
from reknit.subjects import surroundings


class Stage:
    def __init__(
        self, job: Job, project: Project, enclose: Callable[[Sequence[str]], Enclosure]
    ) -> None:
        self._job, self._project, self._enclose = job, project, enclose
        self._session: Session | None = None
        self.also_shown: list[str] = []

    @property
    def enclosure(self) -> Enclosure:
        return self._enclose(self.also_shown)

    @property
    def session(self) -> Session:
        self._session = self._session or surroundings.session(
            self._job, self._project, self.enclosure
        )
        return self._session

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    @contextlib.contextmanager
    def offline(self) -> Iterator[bool]:
        """Keep the network shut, whoever opened it. Yields whether other trials are alike."""
        job = self._job
        self._job = job._replace(settings=surroundings.offline(job.settings))
        try:
            yield self._job == job
        finally:
            if self._job != job:
                self.close()
            self._job = job

    def widen_for(self, error: Error) -> bool:
        """Show a place outside home that the run has only now come to, if the error names one."""
        path = surroundings.hidden_place(error, self._job.cwd)
        if not path or path in self.also_shown or is_shared(path) or surroundings.is_private(path):
            return False
        self.also_shown.append(path)
        self.close()
        return True
