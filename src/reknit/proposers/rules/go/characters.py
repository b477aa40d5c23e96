"""Strings, runes and bytes, which are three types in Go."""

import re
from collections.abc import Iterator

from reknit.languages.go.inference import COMPARISONS
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)
CHARACTERS = ("rune", "byte")
ONE_CHARACTER = re.compile(r'"([^"\\]|\\[ntr\\"])"')


def read(scene: Scene) -> Iterator[Reading]:
    for slip in _compiler.mismatches(scene):
        source = slip.node.text
        is_compared = slip.partner and slip.node.parent["operator"].text in COMPARISONS
        other = slip.partner.text if slip.partner else ""
        if slip.want in CHARACTERS and ONE_CHARACTER.fullmatch(source):
            if slip.partner and slip.node.parent["operator"].text == "+":
                continue
            inner = source[1:-1].replace('\\"', '"').replace("'", "\\'")
            code = f"'{inner}'"
        elif slip.want == "string" and slip.node.type == "rune_literal":
            code = _as_string(source)
        elif slip.want == "string" and slip.have in (*CHARACTERS, "[]byte", "[]rune"):
            if is_compared and ONE_CHARACTER.fullmatch(other):
                continue
            code = f"string({source})"
        elif slip.have == "string" and slip.want in ("[]byte", "[]rune") and not slip.partner:
            code = f"{slip.want}({source})"
        elif source == "nil" and slip.want == "string" and is_compared:
            code = '""'
        else:
            continue
        reason = f"`{source}` is {slip.have}, where {slip.want} is needed"
        yield Reading(reason, 0.8, (slip.node.replaced(code),))
    if scene.matching("more than one character in rune literal|empty rune literal"):
        start = scene.tree.offset(scene.frame.line)
        line = scene.tree.lines[scene.frame.line - 1]
        edits = tuple(
            Edit(scene.tree.path, start + found.start(), start + found.end(), _as_string(found[0]))
            for found in re.finditer(r""""(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'""", line)
            if found[1] is not None and not re.fullmatch(r"\\?.", found[1])
        )
        yield Reading("a string takes double quotes", 0.9, edits)


def _as_string(rune: str) -> str:
    inner = rune[1:-1].replace("\\'", "'").replace('"', '\\"')
    return f'"{inner}"'
