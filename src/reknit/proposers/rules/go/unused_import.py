"""An import that nothing uses. Any other error is mended first, as it may be the cause."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.scopes import part
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import first_line, walk
from reknit.records.repair import Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"imported .*and not used"):
        return
    tree = scene.tree
    for spec in walk(tree.root, "import_spec"):
        if (
            first_line(spec) == scene.frame.line
            and tree.source(part(spec, "path")) in scene.message
        ):
            whole = scopes.around(spec, "import_declaration") or spec
            surplus = spec if len(tree.all("import", whole)) > 1 else whole
            yield Reading(f"{tree.source(spec)} is not used", 0.9, (tree.without(surplus),))
