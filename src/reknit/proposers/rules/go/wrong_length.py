"""A slice that is made or walked by a length other than its own."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _loops
from reknit.records.repair import Reading

ERRORS = ("Panic", "ReturnedError", "AssertionError")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("index out of range"):
        yield from _padded(scene)
        return
    for node in scene.on_line("index_expression"):
        operand = part(node, "operand")
        if operand.type == "index_expression":
            yield from _turned(scene.tree, node, operand)
        elif operand.type == "identifier":
            yield from _in_bytes(scene.tree, node)


def _in_bytes(tree: Tree, node: Node) -> Iterator[Reading]:
    """Runes that are indexed by the length of the string that they were made from."""
    runes, index = part(node, "operand"), part(node, "index")
    text = re.fullmatch(r"\[\]rune\((\w+)\)", tree.source(scopes.source_of(tree, runes)))
    if not text:
        return
    bindings = filter(None, (scopes.declaration(tree, each) for each in tree.all("name", index)))
    origins = [index, *map(scopes.holder, bindings), *map(scopes.header, scopes.loops_round(node))]
    measures = [
        each
        for origin in origins
        for each in scopes.named(tree, text[1], origin)
        if scopes.callee(tree, parent(parent(each))) == "len" or parent(each).type == "range_clause"
    ]
    if measures:
        edits = tuple(tree.replace(each, tree.source(runes)) for each in measures)
        yield Reading("a string is measured in bytes, not in runes", 0.8, edits)


def _turned(tree: Tree, cell: Node, row: Node) -> Iterator[Reading]:
    """A grid that is made with its two sizes the wrong way round."""
    grid = part(row, "operand")
    limits = {each.name: tree.source(each.limit) for each in _loops.counted(tree, cell)}
    wanted = [limits.get(tree.source(part(each, "index"))) for each in (row, cell)]
    sizes = [
        side(call, "arguments")[1]
        for call in scopes.calls(tree, "make", scopes.around(cell, *scopes.FUNCTIONS))
        if tree.source(scopes.target_of(call)).partition("[")[0] == tree.source(grid)
    ]
    if scopes.is_assigned(cell) and [*map(tree.source, sizes)] == wanted[::-1] != wanted:
        edits = tuple(map(tree.replace, sizes, map(tree.source, sizes[::-1])))
        yield Reading("the grid is made with its sizes swapped", 0.75, edits)


def _padded(scene: Scene) -> Iterator[Reading]:
    """`make([]T, n)` and then `append`, which leaves n zero values in front."""
    for tree in scene.trees:
        for call in scopes.calls(tree, "make"):
            target, arguments = scopes.target_of(call), side(call, "arguments")
            if not target or len(arguments) != 2 or tree.source(arguments[1]) in ("0", "1"):
                continue
            uses = scopes.uses(tree, target) if tree.plays("binding", target) else []
            # Its first use would show any intent to fill the places that it was made with.
            if uses and scopes.callee(tree, scopes.value_of(uses[0])) == "append":
                edit = tree.replace(arguments[1], f"0, {tree.source(arguments[1])}")
                yield Reading("`append` adds after the zero values that `make` gave", 0.7, (edit,))
