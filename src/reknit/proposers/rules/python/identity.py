"""`is` with a literal, which does not compile where warnings are errors."""

import re
from collections.abc import Iterator

from reknit import diffs
from reknit.languages.python.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)


def read(scene: Scene) -> Iterator[Reading]:
    said = scene.matching(r'"(is|is not)" with .*literal. Did you mean "(..)"')
    if not said:
        return
    lines = diffs.lines(scene.text)
    start = sum(map(len, lines[: scene.frame.line - 1]))
    pattern = rf"\b{said[1]}\b(?! +(not|None|True|False)\b)"
    for word in re.finditer(pattern, lines[scene.frame.line - 1]):
        edit = Edit(scene.frame.path, start + word.start(), start + word.end(), said[2])
        yield Reading(f"a literal is compared with `{said[2]}`", 0.85, (edit,))
