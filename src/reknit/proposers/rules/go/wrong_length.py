"""A slice that is made or walked by a length other than its own."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _loops
from reknit.records.repair import Reading

ERRORS = ("Panic", "ReturnedError", "AssertionError")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("index out of range"):
        yield from _padded(scene)
        return
    for node in scene.on_line("index_expression"):
        operand = node["operand"]
        if operand.type == "index_expression":
            yield from _turned(node, operand)
        elif operand.type == "identifier":
            yield from _in_bytes(node)


def _in_bytes(node: Code) -> Iterator[Reading]:
    """Runes that are indexed by the length of the string that they were made from."""
    runes, index = node["operand"], node["index"]
    text = re.fullmatch(r"\[\]rune\((\w+)\)", scopes.source_of(runes).text)
    if not text:
        return
    bindings = filter(None, (scopes.declaration(each) for each in index.all("name")))
    origins = [
        index,
        *map(scopes.holder, bindings),
        *map(scopes.header, node.around("for_statement")),
    ]
    measures = [
        each
        for origin in origins
        for each in origin.named(text[1])
        if each.parent.parent["function"].text == "len" or each.parent.type == "range_clause"
    ]
    if measures:
        edits = tuple(each.replaced(runes.text) for each in measures)
        yield Reading("a string is measured in bytes, not in runes", 0.8, edits)


def _turned(cell: Code, row: Code) -> Iterator[Reading]:
    """A grid that is made with its two sizes the wrong way round."""
    grid = row["operand"]
    limits = {each.name: each.limit.text for each in _loops.counted(cell)}
    wanted = [limits.get(each["index"].text) for each in (row, cell)]
    sizes = [
        call["arguments"].child(1)
        for call in scopes.calls(cell.inside(*scopes.FUNCTIONS), "make")
        if scopes.target_of(call).text.partition("[")[0] == grid.text
    ]
    if scopes.is_assigned(cell) and texts(sizes) == wanted[::-1] != wanted:
        edits = tuple(map(Code.replaced, sizes, texts(sizes[::-1])))
        yield Reading("the grid is made with its sizes swapped", 0.75, edits)


def _padded(scene: Scene) -> Iterator[Reading]:
    """`make([]T, n)` and then `append`, which leaves n zero values in front."""
    for root in scene.roots:
        for call in scopes.calls(root, "make"):
            target, arguments = scopes.target_of(call), call["arguments"].children
            if not target or len(arguments) != 2 or arguments[1].text in ("0", "1"):
                continue
            uses = scopes.uses(target) if target.plays("binding") else []
            # Its first use would show any intent to fill the places that it was made with.
            if uses and scopes.value_of(uses[0])["function"].text == "append":
                edit = arguments[1].replaced(f"0, {arguments[1]}")
                yield Reading("`append` adds after the zero values that `make` gave", 0.7, (edit,))
