"""`Integer` or `Float` is given text of another form than it takes."""

import re
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._program import arguments, calls, method
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ArgumentError",)
DECIMAL_COMMA = re.compile(r"(?<![\w,.])(0,\d+|\d+,\d\d?)(?![\w,.])")


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(r'invalid value for (\w+)\(\): "(.*?)(\\n)?"')
    if not found:
        return
    name, value = found[1], found[2].strip()
    here = [each for each in scene.on_line("call") if method(each) == name]
    inputs = scene.case.failure.inputs
    if re.fullmatch(r"0\d+", value):
        bare = [each for each in calls(scene, name) if len(arguments(each)) == 1]
        # A base is allowed only with text.
        bare = [
            each for each in bare if each in here or not each.matching(r"ARGV|ENV|\|\||[*/+]|\(.0")
        ]
        edits = [arguments(each)[0].followed(", 10") for each in bare]
        yield from reading("a leading zero makes a number octal", 0.9, edits)
    elif bad_data.NUMBER.fullmatch(value) and len(here) == 1:
        edit = here[0].replaced(f"Float({arguments(here[0])[0]})")
        yield Reading("the values have fractions", 0.7, (edit,))
    elif re.fullmatch(r"\$?\d{1,3}(,\d{3})*(\.\d+)?%?", value) and len(here) == 1:
        marks = "$," if "$" in value else "%" if "%" in value else ","
        edit = arguments(here[0])[0].followed(f".delete('{marks}')")
        # The comma of `0,375` is a decimal point, and `5%` may be wanted as 0.05.
        is_point = "," in value and any(map(DECIMAL_COMMA.search, inputs.values()))
        is_unscaled = marks == "%" and not re.search(r"100|%[^%]*%|[<>] *\d", scene.tree.text)
        support = 0.4 if is_point or is_unscaled else 0.65
        yield Reading(f"the values are written with {marks!r}", support, (edit,))
    elif (place := bad_data.place_of(value, inputs)) and place.line == 1:
        if not re.search(r"(?<!\w)\d", inputs[place.source].partition("\n")[0]):
            readers = calls(scene, "readlines", "foreach", "each_line", "lines", "read", "parse")
            edits = [edit for each in readers for edit in _past_heading(each)]
            yield from reading(
                "the first line is a heading", 0.8 if len(edits) == 1 else 0.4, edits
            )


def _past_heading(reader: Code) -> Iterator[Edit]:
    if method(reader) in ("read", "parse") and reader["receiver"].text != "CSV":
        return
    last = reader["arguments"] or reader["method"]
    if last.type != "argument_list" or last.text.startswith("("):
        yield last.followed(".drop(1).each" if reader["block"] else ".drop(1)")
