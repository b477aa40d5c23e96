"""The code that a patch touches."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reknit.languages.python.tree import Function, Tree


@dataclass
class Side:
    """The statements that a patch touches, as they are before or after it."""

    tree: Tree
    nodes: list[ast.AST]

    def count(self, test: Callable[[ast.AST], object]) -> int:
        return sum(int(test(node) or 0) for node in self.nodes)  # type: ignore[call-overload]


def touched(tree: Tree, other: Tree, without: list[Function]) -> Side:
    unchanged = Counter((owners, other.source(part)) for owners, part in _parts(other.root))
    nodes: list[ast.AST] = []
    for owners, part in _parts(tree.root):
        key = owners, tree.source(part)
        unchanged[key] -= 1
        if unchanged[key] < 0:
            nodes += ast.walk(part)
    left_out = {node for function in without for node in ast.walk(function)}
    return Side(tree, [node for node in nodes if node not in left_out])


def _parts(holder: ast.AST, owners: str = "") -> Iterator[tuple[str, ast.AST]]:
    """The statements of a module and the members of its classes, since one class may be most."""
    for child in ast.iter_child_nodes(holder):
        if isinstance(child, ast.ClassDef):
            yield from _parts(child, f"{owners}.{child.name}")
        else:
            yield from ((owners, each) for each in (*getattr(child, "decorator_list", ()), child))
