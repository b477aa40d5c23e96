"""A loop that goes one past the end."""

from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import ancestors
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"index out of range \[(\d+)\] with length \1$"):
        return
    tree = scene.tree
    for loop in (each for each in ancestors(scene.statement) if each.type == "for_statement"):
        for sign in tree.all("operator", loop.named_children[0]):
            if tree.source(sign) == "<=" and tree.source(sign.next_sibling).startswith("len("):
                yield Reading("the loop goes one past the end", 0.85, (tree.replace(sign, "<"),))
