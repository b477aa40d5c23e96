"""In Go the remainder of a negative number is negative, so it does not wrap round."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.scopes import part
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"index out of range \[-\d+\]"):
        return
    tree = scene.tree
    for node in scene.on_line("index_expression"):
        index, name = part(node, "index"), tree.source(part(node, "index"))
        function = scopes.around(node, *scopes.FUNCTIONS)
        values = (scopes.value_of(each) for each in scopes.named(tree, name, function))
        for value in filter(None, (index, *values)):
            if scopes.operator(value) == "%":
                size = tree.source(part(value, "right"))
                edit = tree.replace(value, f"({tree.source(value)} + {size}) % {size}")
                yield Reading("the remainder may be negative", 0.8, (edit,))
