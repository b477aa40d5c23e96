"""A number that is read with its unit, as in `85%`, and is then compared or added."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import arithmetic, variable_in
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("ShellError",)
# Not sizes or seconds: the next record may have another unit.
WITH_UNIT = r"^(?:\[+: |\(\(: )?\d+(%|ms|px): (integer|syntax error|value too great)"


def read(scene: Scene) -> Iterator[Reading]:
    if not (found := scene.matching(WITH_UNIT)):
        return
    tests = [
        each
        for each in scene.everywhere("binary_expression")
        if each["operator"].matching("^-[a-z]{2}$")
    ]
    operands = [side for test in tests for side in (test["left"], test["right"])]
    for region in arithmetic(scene):
        named = region.find("variable_name")
        operands += [each.parent if variable_in(each.parent) else each for each in named]
    used = {variable_in(each) for each in operands if each.line == scene.frame.line}
    held = {
        name
        for name, value in scene.frame.variables.items()
        if re.fullmatch(rf"'\d+{found[1]}'", value.text)
    }
    names = (held & used) or used - {""}
    edits = []
    for each in (each for each in operands if variable_in(each) in names):
        quote = '"' * each.text.startswith('"')
        unit = found[1].replace("%", r"\%")
        edits.append(each.replaced(f"{quote}${{{variable_in(each)}%{unit}}}{quote}"))
    yield from reading(f"the number is followed by `{found[1]}`", 0.88, edits)
