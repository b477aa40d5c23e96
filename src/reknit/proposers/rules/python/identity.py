"""`is` with a literal, which does not compile where warnings are errors."""

import re
from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.proposers.rules.python import _syntax
from reknit.records.repair import Reading

ERRORS = ("SyntaxError",)


def read(scene: Scene) -> Iterator[Reading]:
    said = scene.matching(r'"(is|is not)" with .*literal. Did you mean "(..)"')
    if not said:
        return
    start = _syntax.line_start(scene)
    pattern = rf"\b{said[1]}\b(?! +(not|None|True|False)\b)"
    for word in re.finditer(pattern, _syntax.line_text(scene)):
        edit = _syntax.edit(scene, start + word.start(), start + word.end(), said[2])
        yield Reading(f"a literal is compared with `{said[2]}`", 0.85, (edit,))
