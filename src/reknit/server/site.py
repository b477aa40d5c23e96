"""The project that the server was started in, and what can be run there."""

import itertools
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from reknit import files, folders, settings
from reknit.languages.python import launcher
from reknit.project import TEST_FILE, Project
from reknit.records.evidence import shown
from reknit.records.job import Job, Settings
from reknit.server.schemas import Offers
from reknit.subjects import surroundings

MAX_SCRIPTS = 500
# A file in the project, what it must hold, and the command that it suggests.
SIGNS = (
    ("manage.py", rb"django", "python manage.py test"),
    ("package.json", rb'"test"\s*:', "npm test"),
    ("go.mod", rb"module", "go test ./..."),
    (".rspec", rb"\S", "rspec"),
    ("Rakefile", rb"[Tt]est", "rake test"),
    ("Makefile", rb"(?m)^test:", "make test"),
)


class Site(NamedTuple):
    cwd: str
    root: str
    flags: Mapping[str, object]  # the options that `reknit serve` was given
    test: str | None

    def settings(self, **flags: object) -> Settings:
        return settings.load({**self.flags, **flags}, self.cwd, self.root)

    def may_write(self, path: str) -> bool:
        places = (self.root, submissions(), *self.settings().editable)
        return any(folders.inside(os.path.realpath(path), place) for place in places)

    def offers(self) -> Offers:
        project = Project(self.root)
        sources = itertools.chain(*self._sources().values())
        scripts = itertools.islice(filter(project.may_edit, sources), MAX_SCRIPTS)
        return Offers(folder=self.cwd, scripts=sorted(map(shown, scripts)), tests=self.tests())

    def tests(self) -> list[str]:
        """The commands that run for real, as they would on the command line."""
        has_tests = any(map(is_test, self._sources().get("python", ())))
        commands = ["python -m pytest -q", "python -m unittest"] * has_tests
        for name, sign, command in SIGNS:
            if re.search(sign, files.read(os.path.join(self.cwd, name)) or b""):
                commands.append(command)
        commands = [re.sub("^python", lambda _: self._python(), each) for each in commands]
        return list(dict.fromkeys([self.test, *commands] if self.test else commands))

    def _python(self) -> str:
        job = Job("", (), "test", self.cwd, self.settings())
        path = launcher.interpreter(job, Project(self.root))
        name = os.path.basename(path)
        return shlex.quote(name if shutil.which(name) == path else shown(path))

    def _sources(self) -> dict[str, list[str]]:
        return surroundings.sources_in(self.cwd)


def is_test(path: str) -> bool:
    return bool(re.fullmatch(TEST_FILE, os.path.basename(path)))


def submissions() -> str:
    """Each job with submitted files has a folder in this one."""
    return os.path.realpath(os.path.join(folders.state(), "jobs"))
