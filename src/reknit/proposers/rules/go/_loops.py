"""The loops that give an index its values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared import _doubts


class Counted(NamedTuple):
    """`for name := start; name <sign> limit; ...`"""

    loop: Code
    name: str
    start: Code
    test: Code
    sign: str
    limit: Code
    step: str


def counted(node: Code) -> Iterator[Counted]:
    """Those round a node, innermost first."""
    for loop in node.around("for_statement"):
        header = scopes.header(loop)
        first, test, step = header["initializer"], header["condition"], header["update"]
        if test.type == "binary_expression":
            for target, start in scopes.pairs(first):
                name = target.text
                if test["left"].text == name:
                    stride = scopes.squeezed(step).removeprefix(name)
                    limit = test["right"]
                    yield Counted(loop, name, start, test, test["operator"].text, limit, stride)


def uses_lone_index(scene: Scene, node: Code) -> bool:
    """Whether it uses the only variable of a `range`, by which nothing is indexed."""
    for name in node.all("name"):
        binding = scopes.declaration(name)
        clause = scopes.holder(binding)
        if clause.type == "range_clause" and len(clause["left"].children) == 1:
            ranged, kind = (clause["right"].text, Types(scene).of(clause["right"]))
            indexed = (whole for _, whole, _ in scopes.indexes(clause.parent))
            if ranged not in indexed and not re.match(r"(<-)?chan|u?int", kind):
                return True
    return False


def is_neighbourly(loop: Code, name: str) -> bool:
    """Whether all that a loop does involves a neighbour, so that a turn with none is needless."""
    return not _doubts.needs_every_round(scopes.statements(loop), name)
