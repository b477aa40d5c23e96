"""The packages that a program may import: the module's own, and the standard library's."""

import functools
import glob
import os
import re

from reknit import files
from reknit.languages.go import launcher
from reknit.languages.shared.scene import Scene
from reknit.subjects.surroundings import sources_in

ENTRY = re.compile(
    r"(?m)^pkg ([\w/]+), (?:method \(\*?(\w+)[^)]*\)|type (\w+) \w+,|func|type|var|const)"
    r" ([A-Z]\w*)([^#\n]*)"
)


def files_in(folder: str) -> list[str]:
    names = sorted(glob.glob("*.go", root_dir=folder))
    return [os.path.join(folder, name) for name in names if not name.endswith("_test.go")]


def folder_of(start: str, path: str) -> str | None:
    """Of a package, if it belongs to the module that holds `start`."""
    module = launcher.module_of(start)
    name = _name_of(module)
    return module + path[len(name) :] if name and f"{path}/".startswith(f"{name}/") else None


def own(scene: Scene) -> dict[str, str]:
    """The folders of the module's packages, by path."""
    module = launcher.module_of(scene.frame.path)
    name = _name_of(module)
    folders = set(map(os.path.dirname, sources_in(module).get("go", ()))) if name else ()
    return {name + folder[len(module) :]: folder for folder in sorted(folders)}


def _name_of(module: str) -> str:
    found = re.search(rb'(?m)^module\s+"?([^\s"]+)', files.read(f"{module}/go.mod") or b"")
    return found[1].decode(errors="replace") if found else ""


def packages(scene: Scene) -> dict[str, dict[str, str]]:
    """The standard ones by path, each one's `Name`s and `Type.Name`s with their signatures."""
    return _read(scene.case.failure.runtime.homes[0])


def members(scene: Scene, package: str, owner: str = "") -> dict[str, str]:
    """Of a package that the failing file imports, or of one of its types."""
    paths = (each.unquoted for each in scene.root.all("import"))
    path = next((each for each in paths if short(each) == package), package)
    entries = packages(scene).get(path, {}).items()
    return {
        name.rpartition(".")[2]: re.sub(r"(?<![\w.])(?=[A-Z])", f"{package}.", signature)
        for name, signature in entries
        if name.rpartition(".")[0] == owner
    }


def short(path: str) -> str:
    return re.sub(r"/v\d+$", "", path).rpartition("/")[2]


@functools.cache
def _read(root: str) -> dict[str, dict[str, str]]:
    """From the lists that Go ships."""
    found: dict[str, dict[str, str]] = {}
    for name in glob.glob("api/go1*.txt", root_dir=root):
        text = (files.read(os.path.join(root, name)) or b"").decode()
        for path, receiver, owner, member, signature in ENTRY.findall(text):
            if "//deprecated" not in signature:
                full = f"{receiver or owner}.{member}".lstrip(".")
                found.setdefault(path, {})[full] = signature.strip()
    return found
