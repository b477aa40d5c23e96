"""The loops that give an index its values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree


class Counted(NamedTuple):
    """`for name := start; name <sign> limit; ...`"""

    loop: Node
    name: str
    start: Node
    test: Node
    sign: str
    limit: Node
    step: str


def counted(tree: Tree, node: Node) -> Iterator[Counted]:
    """Those round a node, innermost first."""
    for loop in scopes.loops_round(node):
        first, test, step = map(
            scopes.header(loop).child_by_field_name, ("initializer", "condition", "update")
        )
        if first and test and test.type == "binary_expression":
            for target, start in scopes.pairs(first):
                name = tree.source(target)
                if tree.source(part(test, "left")) == name:
                    stride = scopes.squeezed(tree, step).removeprefix(name)
                    limit = part(test, "right")
                    yield Counted(loop, name, start, test, scopes.operator(test), limit, stride)


def lone_index(scene: Scene, node: Node) -> Node | None:
    """The only variable of a `range`, if a node uses it and nothing is indexed by it."""
    tree = scene.tree
    for name in tree.all("name", node):
        binding = scopes.declaration(tree, name)
        clause = binding and scopes.holder(binding)
        if clause and clause.type == "range_clause" and len(side(clause, "left")) == 1:
            ranged, kind = (
                tree.source(part(clause, "right")),
                Types(scene).of(part(clause, "right")),
            )
            indexed = (whole for _, whole, _ in scopes.indexes(tree, parent(clause)))
            if ranged not in indexed and not re.match(r"(<-)?chan|u?int", kind):
                return binding
    return None


def is_neighbourly(tree: Tree, loop: Node, name: str, neighbour: str) -> bool:
    """Whether all that a loop does involves a neighbour, so that a turn with none is needless."""
    derived = {neighbour}
    for statement in scopes.statements(loop):
        mentioned = {at for _, _, at in scopes.indexes(tree, statement)}
        mentioned |= set(map(tree.source, tree.all("name", statement)))
        if mentioned & derived:
            derived |= {tree.source(target) for target, _ in scopes.pairs(statement)} - {name}
        elif statement.type != "short_var_declaration":
            return False
    return True
