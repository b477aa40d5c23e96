"""A real copy of what a trial may write, for back ends that cannot copy on write."""

import os
import shutil
from collections.abc import Mapping

from reknit.folders import inside
from reknit.project import ENVIRONMENT_MARKERS
from reknit.sandbox.layout import Layout, within
from reknit.seams.sandbox import Enclosure, SandboxError

LARGE_FILE = 16 << 20
MAX_BYTES = 1 << 30
MAX_FILES = 50_000
BULKY_FOLDERS = (".git", ".hg", ".jj", "node_modules", "site-packages")


def layout(enclosure: Enclosure) -> Layout:
    """A run may have listed a folder of its interpreter's. That is no reason to copy it."""
    readable = set(map(os.path.realpath, enclosure.readable))

    def can_copy(path: str) -> bool:
        is_library = os.path.basename(path) in BULKY_FOLDERS or within(path, [*readable - {path}])
        return inside(enclosure.cwd, path) or not is_library

    return Layout.of(enclosure, can_copy)


def fill(root: str, layout: Layout, patched: Mapping[str, str]) -> list[str]:
    """Copy each path to its place under `root`. Gives those that are too bulky, and left out."""
    folders, files, left_out = _choose(layout.copies, patched)
    for folder in (*layout.empty, *map(os.path.dirname, layout.copies), *folders):
        os.makedirs(root + folder, exist_ok=True)
    for path in files:
        shutil.copy2(patched.get(path, path), root + path, follow_symlinks=False)
    return left_out


def _choose(paths: list[str], patched: Mapping[str, str]) -> tuple[list[str], list[str], list[str]]:
    folders: list[str] = []
    files: list[str] = []
    left_out: list[str] = []
    waiting, total = list(paths), 0
    while waiting:
        path = waiting.pop()
        if os.path.islink(path) or path in patched:
            files.append(path)
        elif not os.access(path, os.R_OK):
            continue
        elif os.path.isdir(path):
            names = os.listdir(path)
            is_bulky = os.path.basename(path) in BULKY_FOLDERS or {*ENVIRONMENT_MARKERS} & {*names}
            if is_bulky and path not in paths:
                left_out.append(path)
            else:
                folders.append(path)
                waiting += (os.path.join(path, name) for name in names)
        elif os.path.isfile(path):
            size = os.path.getsize(path)
            (files if size <= LARGE_FILE else left_out).append(path)
            total += size * (size <= LARGE_FILE)
        if total > MAX_BYTES or len(files) + len(folders) > MAX_FILES:
            raise SandboxError(
                f"this sandbox copies the project for each trial, and it is over {MAX_FILES} files "
                f"or {MAX_BYTES >> 30} GB"
            )
    return folders, files, left_out
