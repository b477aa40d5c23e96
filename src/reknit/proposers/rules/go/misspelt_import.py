"""An import's path that is misspelt, or that lacks its folder, as "json" does."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import library
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
UNKNOWN = r'package (\S+) is not in |(?:provides|cannot find) package "?([^\s;:"]+)'


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(UNKNOWN)
    if not found:
        return
    typed = found[1] or found[2]
    paths = [*library.own(scene), *library.packages(scene)]
    meant = dict(spelling.near(typed, paths))
    meant |= {path: 0.8 for path in paths if library.short(path) == library.short(typed)}
    for node in (each for each in scene.root.all("import") if each.unquoted == typed):
        for path, support in meant.items():
            is_used = f"{library.short(path)}." in scene.tree.text
            support += 0.15 * (is_used + (path == "math/rand") - 1)
            edit = node.replaced(f'"{path}"')
            yield Reading(f"`{typed}` is a slip for `{path}`", support, (edit,))
