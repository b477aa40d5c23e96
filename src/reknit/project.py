"""Which files are the project's, and which of those Reknit may change."""

import os
import re
from typing import NamedTuple

from reknit.folders import home, inside

ROOT_MARKERS = (
    *(".git", ".hg", ".jj", "reknit.toml", "pyproject.toml", "setup.py", "setup.cfg"),
    *("package.json", "Gemfile", "go.mod"),
)
FOREIGN_FOLDERS = frozenset(
    ("site-packages", "dist-packages", "node_modules", "__pypackages__", "vendor", "_vendor")
) | {"vendored", "third_party", "third-party", "thirdparty", "3rdparty", "extern", "external"}
PROTECTED_FOLDERS = frozenset(
    (
        "test",
        "tests",
        "testing",
        "__tests__",
        "fixtures",
        "testdata",
        "snapshots",
        "migrations",
        "alembic",
        "migrate",
        "__mocks__",
        "__snapshots__",
    )
)
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
TEST_FILE = (
    r"(test_.*|.*_tests?|tests|conftest)\.\w+"
    r"|(test|test-.*|.*[.-](test|spec)|.*\.(config|d)|(jest|vitest)\..*|setupTests)\.[cm]?[jt]sx?"
    r"|(.*_spec|(spec|rails)_helper)\.rb|Rakefile|.*\.bats"
)


class Seal(NamedTuple):
    """For code that is not trusted. Its runs may report anything, so these are fixed beforehand."""

    python: str
    visible: tuple[str, ...]  # besides the project
    hidden: tuple[str, ...] = ()  # the user's folders, which may lie in /opt or /usr


class Project(NamedTuple):
    root: str
    editable: tuple[str, ...] = ()
    tests: frozenset[str] = frozenset()  # files that turned out to hold tests, whatever their names
    seal: Seal | None = None

    @classmethod
    def around(cls, folder: str, editable: tuple[str, ...] = ()) -> "Project":
        """The nearest repository or package root, else `folder` itself."""
        start = candidate = os.path.realpath(folder)
        while not is_shared(candidate):
            if any(os.path.exists(os.path.join(candidate, name)) for name in ROOT_MARKERS):
                return cls(candidate, editable)
            candidate = os.path.dirname(candidate)
        while os.path.exists(os.path.join(start, "__init__.py")) and not is_shared(start):
            start = os.path.dirname(start)
        return cls(start, editable)

    @property
    def is_loose(self) -> bool:
        """Whether the root is a folder such as home, of which only what ran is the project."""
        return is_shared(self.root)

    def owns(self, path: str) -> bool:
        """Whether a file that ran is the project's own code, tests included."""
        if self._named(path):
            return True
        beside = os.path.dirname(os.path.dirname(path))  # of `ENVIRONMENT/bin/tool`
        if not inside(path, self.root) or (
            beside != self.root
            and any(os.path.exists(os.path.join(beside, name)) for name in ENVIRONMENT_MARKERS)
        ):
            return False
        folders = self._folders(path)
        hidden = self.is_loose and any(name.startswith(".") for name in folders)
        standard = re.search(r"/lib(64)?/python3[\d.t]*/", path[len(self.root) :])
        return not (hidden or standard or FOREIGN_FOLDERS.intersection(folders))

    def may_edit(self, path: str) -> bool:
        is_test = re.fullmatch(TEST_FILE, os.path.basename(path))
        protected = (
            is_test or path in self.tests or PROTECTED_FOLDERS.intersection(self._folders(path))
        )
        return self._named(path) or (self.owns(path) and not protected)

    def may_see(self, path: str) -> bool:
        return not self.seal or any(
            inside(os.path.realpath(path), each) for each in (self.root, *self.seal.visible)
        )

    def _named(self, path: str) -> bool:
        return any(inside(path, each) for each in self.editable)

    def _folders(self, path: str) -> list[str]:
        return os.path.relpath(path, self.root).split(os.sep)[:-1]


def is_shared(folder: str) -> bool:
    """Home, a folder above it, or the temporary folder: too wide to be anyone's project."""
    return inside(home(), folder) or folder in ("/tmp", "/var/tmp", "/private/tmp")
