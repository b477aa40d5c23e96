"""An import that nothing uses. Any other error is mended first, as it may be the cause."""

from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"imported .*and not used"):
        return
    for spec in scene.root.find("import_spec"):
        if spec.line == scene.frame.line and spec["path"].text in scene.message:
            whole = spec.inside("import_declaration") or spec
            surplus = spec if len(whole.all("import")) > 1 else whole
            yield Reading(f"{spec} is not used", 0.9, (surplus.removed(),))
