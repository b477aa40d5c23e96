"""Numbers of different types, which Go never converts by itself."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import scopes
from reknit.languages.go.inference import FLOAT, INTEGER, Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler, _edits, _formats, _loops, _numbers
from reknit.proposers.rules.go._compiler import Mismatch
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)
FRACTIONAL = {"average", "ratio", "percent", "percentage", "pct", "rate", "share", "fraction"}
WIDTHS = (
    "byte",
    "rune",
    "int8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int",
    "uint",
    "int64",
    "uint64",
)


def read(scene: Scene) -> Iterator[Reading]:
    found = _compiler.mismatches(scene)
    constant = _compiler.about(scene, r"^(\S+) \(untyped float constant.*\) truncated to")
    if constant and constant.parent.type == "binary_expression":
        other = next(each for each in constant.parent.children if each != constant)
        found = [Mismatch(other, "int", "float64", constant)]
    elif constant:
        found = [Mismatch(constant, "float64", "int")]
    if index := _compiler.about(scene, r"index (.+) \(.*type float64\) must be integer"):
        found = [Mismatch(index, "float64", "int")]
    for each in found:
        # A loop's index that was taken for its element converts without complaint.
        cap = 0.45 if _loops.uses_lone_index(scene, each.node) else 1
        for support, edits in _conversions(scene, each):
            reason = f"`{each.node}` is {each.have}, where {each.want} is needed"
            yield Reading(reason, min(support, cap), tuple(edits))


def _conversions(scene: Scene, slip: Mismatch) -> Iterator[tuple[float, list[Edit]]]:
    types = Types(scene)
    have, want = types.underlying(slip.have), types.underlying(slip.want)
    whole = [_edits.wrapped(slip.node, slip.want)]
    if want == "time.Duration":
        yield from _duration(slip)
    elif INTEGER.fullmatch(have) and FLOAT.fullmatch(want):
        yield from _to_fraction(scene, slip)
    elif FLOAT.fullmatch(have) and INTEGER.fullmatch(want) and not slip.partner:
        if _numbers.is_whole(types, slip.node):
            yield 0.85, whole
        else:
            yield 0.4, whole
            yield from _retyped(scene, slip)
    elif INTEGER.fullmatch(have) and INTEGER.fullmatch(want):
        is_digit = have in WIDTHS[:2] and want not in WIDTHS[:2] and "'" not in _made_of(slip.node)
        if is_digit:  # its code, or the digit that it is?
            code = f"{slip.want}({slip.node} - '0')"
            yield from ((0.45, [slip.node.replaced(code)]), (0.4, whole))
        elif not slip.partner or _width(slip.have) < _width(slip.want):
            is_cut = want in ("int8", "int16", "uint16") and _width(want) < _width(have)
            yield 0.4 if is_cut else 0.75, whole
    elif FLOAT.fullmatch(have) and FLOAT.fullmatch(want):
        if not slip.partner or slip.want == "float64" or (have, want) == ("float64", slip.want):
            yield 0.75 if have != want or not slip.partner else 0.55, whole


def _made_of(node: Code) -> str:
    return scopes.source_of(node).text


def _width(kind: str) -> int:
    return WIDTHS.index(kind) if kind in WIDTHS else len(WIDTHS)


def _to_fraction(scene: Scene, slip: Mismatch) -> Iterator[tuple[float, list[Edit]]]:
    """An integer division has lost its fraction before any conversion of its result."""
    node = slip.node
    whole = [_edits.wrapped(node, slip.want)]
    origin = scopes.source_of(node)
    divisions = _numbers.divisions(origin)
    if not divisions or any(_numbers.is_floor_meant(each) for each in divisions):
        yield 0.75, whole
        return
    early = _numbers.widened(origin, slip.want)
    if origin == node:
        yield from ((0.8, early), (0.35, whole))
        return
    name = node.text
    is_fraction = spelling.senses(name) & FRACTIONAL or "f" in _formats.verbs(scene, name)
    is_whole = "d" in _formats.verbs(scene, name)
    yield from [(0.75 if is_fraction else 0.45, early)] * (not is_whole)
    yield 0.7 if is_whole else 0.4, whole


def _retyped(scene: Scene, slip: Mismatch) -> Iterator[tuple[float, list[Edit]]]:
    """What takes a fraction was declared as an integer, as by `total := 0`."""
    target = scopes.target_of(slip.node)
    while target.type == "index_expression":
        target = target["operand"]
    function = slip.node.inside(*scopes.FUNCTIONS)
    if scopes.holder(slip.node).type == "return_statement" and function:
        result = function["result"]
        if result.text == slip.want:
            is_shown = _formats.verbs(scene, function["name"].text) == {"f"}
            yield 0.75 if is_shown else 0.35, [result.replaced(slip.have)]
    binding = scopes.declaration(target)
    verbs = _formats.verbs(scene, binding.text) if binding else {"d"}
    if not binding or "d" in verbs:
        return
    holder, value, name = scopes.holder(binding), scopes.value_of(binding), binding.text
    stated = [each for each in holder.find("type_identifier") if each.text == slip.want]
    if len(holder.all("binding")) > 1 or holder.type == "parameter_declaration":
        return
    if stated:
        edit = stated[-1].replaced(slip.have)
    elif value.text == "0" and holder.plays("statement"):
        edit = holder.replaced(f"var {name} {slip.have}")
    elif value and not _numbers.divisions(value):
        edit = _edits.wrapped(value, slip.have)
    else:
        return
    yield 0.8 if "f" in verbs else 0.65 if value.text == "0" or stated else 0.45, [edit]


def _duration(slip: Mismatch) -> Iterator[tuple[float, list[Edit]]]:
    """Only a product with a unit says what the number counts."""
    product = slip.node.parent
    if not slip.partner or product["operator"].text not in ("*", "/"):
        return
    if INTEGER.fullmatch(slip.have):
        yield 0.85, [_edits.wrapped(slip.node, slip.want)]
    elif slip.have == "float64" and product["operator"].text == "*":
        code = f"time.Duration({slip.node} * float64({slip.partner}))"
        yield 0.85, [product.replaced(code)]
