"""Tell one bad record from code that misreads them all, by comparing it with the others."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from reknit.records.evidence import shown

MAX_PEERS = 2000
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
JSON_PAIR = r'"({key})"\s*:\s*("[^"\n]*"|[^,\]}}\s]+)'


class Place(NamedTuple):
    source: str
    line: int

    def __str__(self) -> str:
        return f"line {self.line} of {shown(self.source)}"


def odd_value(value: str, inputs: Mapping[str, str]) -> Place | None:
    """Where a value that would not convert stands, if its fellows are of another form."""
    value = value.strip()
    parts = re.split(r"[\s,;]+", value)
    if len(parts) > 1 and not re.fullmatch(r"\d+,\d+", value) and all(map(NUMBER.fullmatch, parts)):
        return None  # several values that the code did not split
    for source, text in inputs.items():
        found = _in_json(value, text) or _in_table(value, text)
        if not found:
            continue
        line, peers = found
        alike = sum(_form(peer) == _form(value) for peer in peers)
        if NUMBER.fullmatch(value):
            is_odd = len(peers) - alike >= 3 and alike * 3 <= len(peers)
        else:
            is_heading = line == 1 and len(peers) > 0 and not _in_json(value, text)
            is_odd = not is_heading and (not peers or alike * 2 < len(peers))
        return Place(source, line) if is_odd else None
    return None


def peers_of(value: str, inputs: Mapping[str, str]) -> list[str]:
    """The values in the same column, or under the same key."""
    found = (_in_json(value, text) or _in_table(value, text) for text in inputs.values())
    return next((peers for _, peers in filter(None, found)), [])


def odd_field(key: str, is_null: bool, inputs: Mapping[str, str]) -> Place | None:
    """Where a JSON field is null, or a word, among numbers or other real values."""
    for source, text in inputs.items():
        pairs = list(re.finditer(JSON_PAIR.format(key=re.escape(key)), text))
        odd = [pair for pair in pairs if (pair[2] == "null" if is_null else pair[2][0] == '"')]
        if odd and len(odd) * 2 <= len(pairs):
            return Place(source, _line_at(text, odd[0].start()))
    return None


def record_without(key: str, present: Iterable[str], inputs: Mapping[str, str]) -> Place | None:
    """Where a JSON record lacks a field that others with the same fields have."""
    wanted = set(present)
    for source, text in inputs.items():
        records = [(start, keys) for start, keys in _json_records(text) if wanted <= keys]
        if wanted and any(key in keys for _, keys in records):
            lacking = next((start for start, keys in records if keys == wanted), None)
            return None if lacking is None else Place(source, _line_at(text, lacking))
    return None


def ragged_row(seen: Iterable[str], inputs: Mapping[str, str]) -> Place | None:
    """A row with too few or too many fields that shows in one of the `seen` values."""
    views = list(seen)
    for source, text in inputs.items():
        rows = [] if text.lstrip()[:1] in "[{" else _rows(text)
        usual, count = (Counter(map(len, rows)).most_common(1) or [(0, 0)])[0]
        if usual < 2 or count < 2 or count * 3 < len(rows) * 2:
            continue
        odd = [(line, row) for line, row in enumerate(rows, 1) if len(row) != usual and line > 1]
        for line, row in odd[:MAX_PEERS]:
            whole = (
                r"['\"]"
                + r".{1,40}?".join(re.escape(field.strip()) for field in row)
                + r"(\\n)?['\"]"
            )
            if len(rows[line - 2]) == usual and any(re.search(whole, view) for view in views):
                return Place(source, line)
    return None


def place_of(value: str, inputs: Mapping[str, str]) -> Place | None:
    for source, text in inputs.items():
        if value and (found := re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text)):
            return Place(source, _line_at(text, found.start()))
    return None


def _form(value: str) -> str:
    return re.sub(r"\d+(,\d{3})*", "9", re.sub(r"[^\W\d]+", "a", value.strip().lstrip("-")))


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _rows(text: str) -> list[list[str]]:
    lines = text.replace("\0", "").removesuffix("\n").split("\n")
    delimiter = max(",\t;|", key=lambda mark: sum(mark in line for line in lines[:MAX_PEERS]))
    if delimiter not in lines[0] + lines[-1]:
        return [line.split() for line in lines]
    return [next(csv.reader([line[:100_000]], delimiter=delimiter), []) for line in lines]


def _in_table(value: str, text: str) -> tuple[int, list[str]] | None:
    rows = _rows(text)
    for number, row in enumerate(rows):
        fields = [field.strip() for field in row] or [""]
        if value in fields:
            column = fields.index(value)
            others = [
                each for each in rows[1:MAX_PEERS] if each is not row and len(each) == len(row)
            ]
            return number + 1, [each[column] for each in others if each]
    found = place_of(value, {"": text}) if len(value) > 1 and not NUMBER.fullmatch(value) else None
    if not found:
        return None
    # Part of a field, as in a log line: its fellows are whatever else has its form.
    form = re.sub(r"\d+", r"\\d+", re.escape(value))
    lines = [line for line in text.split("\n")[:MAX_PEERS] if line and value not in line]
    return found.line, [value if re.search(form, line) else "" for line in lines]


def _in_json(value: str, text: str) -> tuple[int, list[str]] | None:
    found = re.search(rf'"([^"\n]+)"\s*:\s*"{re.escape(value)}"', text) if value in text else None
    if not found:
        return None
    pairs = re.finditer(JSON_PAIR.format(key=re.escape(found[1])), text)
    peers = [pair[2].strip('"') for pair in pairs if pair.start() != found.start()]
    return _line_at(text, found.start()), peers


def _json_records(text: str) -> Iterable[tuple[int, set[str]]]:
    """The offset and keys of each object."""
    open_records: list[tuple[int, set[str]]] = []
    for token in re.finditer(r'"((?:\\.|[^"\\\n])*)"(\s*:)?|[{}]', text):
        if token[0] == "{":
            open_records.append((token.start(), set()))
        elif open_records and token[0] == "}":
            yield open_records.pop()
        elif open_records and token[2]:
            open_records[-1][1].add(token[1])
