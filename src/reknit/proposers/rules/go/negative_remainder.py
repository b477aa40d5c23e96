"""In Go the remainder of a negative number is negative, so it does not wrap round."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"index out of range \[-\d+\]"):
        return
    for node in scene.on_line("index_expression"):
        index, name = node["index"], node["index"].text
        function = node.inside(*scopes.FUNCTIONS)
        values = (scopes.value_of(each) for each in function.named(name))
        for value in filter(None, (index, *values)):
            if value["operator"].text == "%":
                size = value["right"].text
                edit = value.replaced(f"({value} + {size}) % {size}")
                yield Reading("the remainder may be negative", 0.8, (edit,))
