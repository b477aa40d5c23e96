"""The code that a patch touches."""

import ast
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from reknit.languages.python.tree import (
    Function,
    Tree,
)


@dataclass
class Side:
    """The statements that a patch touches, as they are before or after it."""

    tree: Tree
    nodes: list[ast.AST]

    def count(self, test: Callable[[ast.AST], object]) -> int:
        return sum(int(test(node) or 0) for node in self.nodes)  # type: ignore[call-overload]


def touched(tree: Tree, other: Tree, without: list[Function]) -> Side:
    unchanged = Counter(map(other.source, other.root.body))
    nodes: list[ast.AST] = []
    for statement in tree.root.body:
        unchanged[tree.source(statement)] -= 1
        if unchanged[tree.source(statement)] < 0:
            nodes += ast.walk(statement)
    left_out = {node for function in without for node in ast.walk(function)}
    return Side(tree, [node for node in nodes if node not in left_out])
