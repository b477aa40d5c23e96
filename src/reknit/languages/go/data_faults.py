"""Tell one bad record, or a bad argument, from code that misreads good ones."""

import ast
import re
from collections import Counter
from collections.abc import Mapping

from reknit import bad_data
from reknit.languages.go import scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.records.evidence import shown

MEND = "mend the data, or have the program check for it"
REFERENCE_DATE = re.compile(r"2006|15:04|Jan|\b0?2\b.*\b06\b|3:04")


def advice(scene: Scene) -> str | None:
    inputs = scene.case.failure.inputs
    if scene.matching('parsing ""|index out of range') and splits_at_one_space(scene):
        return None
    if (value := unparsed(scene)) is not None:
        return _of_value(scene, value)
    if field := scene.matching(r"cannot unmarshal (\w+) (\S* ?)into Go struct field \S*\.(\w+)"):
        place = bad_data.odd_field(field[3], False, inputs)
        return place and f"{place} has a {field[1]} for `{field[3]}`, unlike the rest; {MEND}"
    if found := scene.matching(r"interface \{\} is (nil|string), not"):
        return _of_field(scene, found[1] == "nil")
    if short := scene.matching(r"index out of range \[\d+\] with length ([1-9]\d*)"):
        is_fixed = any(at.isdigit() for _, _, at in scopes.indexes(scene.statement))
        place = _short_row(int(short[1]), inputs) if is_fixed else None
        return place and f"{place} has fewer fields than the rest; {MEND}"
    return None


def unparsed(scene: Scene) -> str | None:
    """The text that was no number or time."""
    found = scene.matching(r'^(?:strconv\.\w+: parsing|parsing time) ("(?:[^"\\]|\\.)*")')
    return str(ast.literal_eval(found[1])) if found else None


def has_blank_line(scene: Scene) -> bool:
    """In the data, or in what splitting it at each line end gives."""
    texts = scene.case.failure.inputs.values()
    splits = re.search(r'Split\(.*, "\\n"\)', scene.tree.text)
    return any(re.search(r"(?m)^\s*\n", text) or (splits and text.endswith("\n")) for text in texts)


def splits_at_one_space(scene: Scene) -> list[Code]:
    """The calls that do, if the data has longer runs of them or tabs."""
    is_wider = any(re.search(r"  |\t", text) for text in scene.case.failure.inputs.values())
    calls = scopes.calls(scene.root, r"strings\.Split") if is_wider else []
    return [call for call in calls if call.text.endswith(', " ")')]


def _of_value(scene: Scene, value: str) -> str | None:
    inputs, plain = scene.case.failure.inputs, value.strip()
    layout = scene.matching(r'^parsing time ".*" as "(.*)": cannot')
    if layout and not REFERENCE_DATE.search(layout[1]):
        return None
    if plain != value and (bad_data.NUMBER.fullmatch(plain) or layout):
        return None
    if not plain and has_blank_line(scene):
        return None
    if plain and plain in scene.case.failure.arguments:
        return f"the argument {plain!r} is not of the form that the program reads; give another"
    if place := bad_data.odd_value(plain, inputs):
        return f"{place} has {plain!r}, which is not of the form that the program reads; {MEND}"
    # With no fellows to compare it with, nothing shows that the code is at fault.
    if not bad_data.peers_of(plain, inputs):
        return f"the program's own check rejects its input: {scene.message[:300]}"
    return None


def _of_field(scene: Scene, is_nil: bool) -> str | None:
    inputs = scene.case.failure.inputs
    for assertion in scene.on_line("type_assertion_expression"):
        for key in (each.unquoted for each in assertion.all("string")[-1:]):
            if place := bad_data.odd_field(key, is_nil, inputs):
                return f"{place} has a `{key}` unlike the rest; {MEND}"
            if is_nil and (source := next((s for s in inputs if f'"{key}"' in inputs[s]), None)):
                if _is_sometimes_absent(key, inputs[source]):
                    return f"a record of {shown(source)} lacks `{key}`; {MEND}"
    return None


def _is_sometimes_absent(key: str, text: str) -> bool:
    records = [set(re.findall(r'"(\w+)"\s*:', each)) for each in re.findall(r"\{[^{}]*\}", text)]
    having = [keys for keys in records if key in keys]
    return any(keys < full and key not in keys for keys in records for full in having[:1] if keys)


def _short_row(length: int, inputs: Mapping[str, str]) -> bad_data.Place | None:
    for source, text in inputs.items():
        lines = text.split("\n")[: bad_data.MAX_PEERS]
        mark = max([",", "\t", ";", "|", "=", None], key=lambda each: text.count(each or " ") > 0)
        rows = {at: len(line.split(mark)) for at, line in enumerate(lines, 1) if line.strip()}
        counts = Counter(rows.values())
        if counts[length] and counts[length] * 2 <= sum(counts[n] for n in counts if n > length):
            return bad_data.Place(source, next(at for at in rows if rows[at] == length))
    return None
