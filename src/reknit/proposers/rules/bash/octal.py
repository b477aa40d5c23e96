"""A number with a leading zero, such as an hour or a month, is read as octal."""

import functools
import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.bash._script import EXPANSIONS, NUMERIC, arguments, arithmetic, bindings
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError",)
# `10#` takes no minus sign.
SIGNED = re.compile("amount|balance|delta|diff|change|offset|temp")
ON_BITS = r"[^&]&[^&]|[^|]\|[^|]|~"  # a file's mode is meant to be octal


def read(scene: Scene) -> Iterator[Reading]:
    if scene.matching("value too great for base|invalid octal number"):
        yield from reading("a leading zero makes a number octal", 0.85, _in_base_ten(scene))


def _in_base_ten(scene: Scene) -> Iterator[Edit]:
    for region in (each for each in arithmetic(scene) if not each.matching(ON_BITS)):
        for operand in _operands(region):
            is_based = operand.tree.text.endswith("#", 0, operand.start)
            if not is_based and _may_be_padded(scene, operand):
                yield operand.replaced(_decimal(operand))
    for operand in _other_numbers(scene):
        if _may_be_padded(scene, operand):
            quote = '"' * operand.text.startswith('"')
            is_index = operand.parent.type == "subscript"
            number = _decimal(operand)
            yield operand.replaced(number if is_index else f"{quote}$(({number})){quote}")


def _operands(code: Code) -> Iterator[Code]:
    for each in code.children:
        is_target = each == code["left"] and re.fullmatch(r"[-+*/%]?=", code["operator"].text)
        if each.type in (
            *EXPANSIONS,
            "variable_name",
            "number",
            "command_substitution",
            "subscript",
        ):
            if not is_target and code.type != "postfix_expression":
                yield each
        elif each.type != "arithmetic_expansion":
            yield from _operands(each)


def _other_numbers(scene: Scene) -> Iterator[Code]:
    """An index, `[[` and printf read numbers as arithmetic does. `[` does not."""
    for entry in scene.everywhere("subscript"):
        is_keyed = re.search(rf"-\w*A\w* [^\n]*\b{entry['name']}\b", entry.tree.text)
        yield from [entry["index"]] if _script.variable_in(entry["index"]) and not is_keyed else ()
    for test in scene.everywhere("binary_expression"):
        if test["operator"].text in NUMERIC and test.inside("test_command").text.startswith("[["):
            yield from (test["left"], test["right"])
    for command in _script.commands(scene, "printf"):
        words = arguments(command)
        layout, *values = words[2:] if words[0].text == "-v" else words
        kinds = re.findall(r"%[-+ 0-9.]*([a-z])", layout.text.replace("%%", ""))
        yield from (value for kind, value in zip(kinds, values, strict=False) if kind in "di")


def _decimal(operand: Code) -> str:
    text = operand.text.strip('"')
    if text.isdigit():
        return str(int(text))
    if operand.type == "subscript":
        return f"10#${{{text}}}"
    return f"10#{text}" if text.startswith("$") else f"10#${text}"


def _may_be_padded(scene: Scene, operand: Code) -> bool:
    """Whether it comes from text. What arithmetic gave is not padded, and may be negative."""
    text = operand.text.strip('"')
    if text.isdigit():
        return bool(re.fullmatch(r"0\d+", text))
    if text.startswith(("$((", "${#", "$#")):
        return False
    if not (name := _script.variable_in(operand)) or name.isdigit():
        return operand.type != "subscript" or not _is_computed(scene, operand["name"].text)
    held = scene.frame.variables.get(name)
    if SIGNED.search(name) and not (held and re.match(r"'0\d", held.text)):
        return False
    return not _is_computed(scene, name)


@functools.lru_cache(maxsize=1000)
def _is_computed(scene: Scene, name: str, seen: tuple[str, ...] = ()) -> bool:
    def is_plain(binding: Code) -> bool:
        assignment = binding.inside("variable_assignment")
        if not assignment:
            return binding.parent.type == "declaration_command"
        value = assignment["value"]
        if copied := _script.variable_in(value):
            return not copied.isdigit() and (
                copied in seen or _is_computed(scene, copied, (*seen, name))
            )
        called = _script.functions(scene).get(value.child(0)["name"].text)
        if called:
            return bool(called.matching(r'echo "?\$\(\('))
        return bool(value.matching(r'^"?(\$\(\(|\$\{#|-?[1-9]\d*$|0$|\$\(.*\bwc )'))

    return all(map(is_plain, bindings(scene, name)))
