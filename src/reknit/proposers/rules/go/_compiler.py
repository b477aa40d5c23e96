"""From the compiler's words to the nodes that they are about. Go 1.19 and later differ in them."""

import re
from typing import NamedTuple

from reknit.languages.go import scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene

DESCRIBED = r" \((?:untyped (?P<untyped>\w+)[^()]*|[\w, ]+? of (?:\w+ )?type (?P<have>.+?))\)"
MISUSED = re.compile(
    rf"^cannot (?:use|convert(?=.*\(untyped)) (?P<code>.+?){DESCRIBED} (?:as|to) (?:type )?"
    r"(?P<want>.+?)(?: value)?(?: in |$)"
)
UNUSED = r"^(\w+) declared (?:and|but) not used|^declared and not used: (\w+)"
MISMATCHED = re.compile(r"^invalid operation: (.+) \(mismatched types (.+) and (.+)\)")


class Mismatch(NamedTuple):
    node: Code
    have: str
    want: str
    partner: Code | None = None  # the other operand, either of which may be the wrong one


def quoted(scene: Scene, code: str, *types: str) -> Code:
    """The node that the compiler quotes, in its own layout and with long literals left out."""
    pattern = re.escape("".join(code.split())).replace("…", ".*")
    nodes = (each for each in scene.on_line(*types) if each.node and each.node.is_named)
    found = [each for each in nodes if re.fullmatch(pattern, scopes.squeezed(each))]
    line = scene.tree.offset(scene.frame.line)
    column = int(scene.error.details["column"]) - 1
    # In a trial, a marker may have stood before the statement.
    shifted = column - len(scene.dialect.marker(scene.tree.path, 1) or "")
    return min(
        reversed(found),  # of nodes with one text, the innermost
        key=lambda each: min(abs(each.start - line - at) for at in (column, shifted)),
        default=scene.root.nothing,
    )


def about(scene: Scene, pattern: str, *types: str) -> Code:
    """The node that a pattern's first group quotes."""
    found = scene.matching(pattern)
    return quoted(scene, found[1], *types) if found else scene.root.nothing


def mismatches(scene: Scene) -> list[Mismatch]:
    said = scene.message.partition("\n")[0]
    if found := MISUSED.match(said):
        node = quoted(scene, found["code"])
        have = found["have"] or found["untyped"]
        return [Mismatch(node, _named(have), _named(found["want"]))] if node else []
    found = MISMATCHED.match(said)
    whole = found and quoted(scene, found[1], "binary_expression", "assignment_statement")
    if not found or not whole:
        return []
    ours, theirs = _named(found[2]), _named(found[3])
    if whole.type == "assignment_statement":
        return [Mismatch(whole["right"].child(0), theirs, ours)]
    left, right = whole["left"], whole["right"]
    return [Mismatch(left, ours, theirs, right), Mismatch(right, theirs, ours, left)]


def _named(kind: str) -> str:
    kind = re.sub(r"\bany\b", "interface{}", kind.removeprefix("untyped "))
    return {"float": "float64", "uint8": "byte"}.get(kind, kind)
