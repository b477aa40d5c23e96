"""Python errors that bad input causes, and the line of the input that did."""

import ast
import re

from reknit import bad_data, spelling
from reknit.languages.python import flow
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, find, literal, method
from reknit.records.evidence import shown

QUOTED = r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
CONVERSIONS = (
    rf"invalid literal for int\(\) with base \d+: {QUOTED}",
    rf"could not convert string to float: {QUOTED}",
    rf"time data {QUOTED} does(?:n't| not) match",
    rf"Invalid isoformat string: {QUOTED}",
    rf"Unable to parse string {QUOTED}",
    rf"^{QUOTED} (?:is not a valid|is not in list|does not appear to be)",
)
MALFORMED = (
    *("JSONDecodeError", "TOMLDecodeError", "YAMLError", "ParseError", "ParserError"),
    *("EmptyDataError", "BadZipFile", "UnpicklingError", "UnicodeDecodeError"),
    *("ValidationError", "IntegrityError"),
)


def advice(scene: Scene) -> str | None:
    checks = (_malformed, _unconvertible, _unknown_key, _odd_field, _ragged_row, _empty)
    return next(filter(None, (check(scene) for check in checks)), None)


def unfilled_fields(scene: Scene) -> list[tuple[ast.Call, str]]:
    """What a Pydantic model requires and a call leaves out, where the code names every field."""
    return [
        (call, field)
        for field in re.findall(r"(?m)^(\w+)\n +Field required", scene.message)
        for call in scene.suspects(ast.Call)
        if call.keywords and not call.args and all(each.arg for each in call.keywords)
        if "BaseModel" in _bases(scene, method(call))  # settings come from outside as well
    ]


def _bases(scene: Scene, name: str) -> list[str]:
    return [
        tree.source(base).rpartition(".")[2]
        for tree, each in scene.classes(name)
        for base in each.bases
    ]


def _malformed(scene: Scene) -> str | None:
    error, inputs = scene.error, scene.case.failure.inputs
    if not (error.is_a(*MALFORMED) or error.module in ("_csv", "configparser")):
        return None
    # Given a file's name in place of its content, a parser fails at the first character.
    values = scene.frame.operands.values()
    if "(char 0)" in error.message and any(value.text.endswith(".json'") for value in values):
        if any(method(call) == "loads" for call in scene.suspects(ast.Call)):
            return None
    if unfilled_fields(scene):
        return None
    source = shown(next(iter(inputs), "the input"))
    whole_lines = [value.text[1:-1].removesuffix("\\n") for value in values if value.type == "str"]
    place = next(
        filter(None, (bad_data.place_of(line, inputs) for line in whole_lines if "{" in line)), None
    )
    what = " ".join(error.message.split())[:300]
    return f"{place or source} is not valid ({what}); correct it"


def _unconvertible(scene: Scene) -> str | None:
    failure = scene.case.failure
    if not scene.error.is_a("ValueError", "InvalidOperation") or scene.matching("to unpack"):
        return None
    quoted = next(filter(None, map(scene.matching, CONVERSIONS)), None)
    if quoted:
        texts = [quoted[1]]
    elif scene.matching(
        r"out of range|must be in \d|unconverted data|ConversionSyntax|badly formed"
    ):
        texts = [value.text for value in scene.frame.operands.values() if value.type == "str"]
    else:
        return _outside_domain(scene)
    for text in map(_unquoted, texts):
        if text in failure.arguments:
            return f"the argument {text!r} is not what the program expects: {scene.message}"
        is_character = len(text) == 1 and not text.isalnum()  # the code went through a string
        if not is_character and (place := bad_data.odd_value(text, failure.inputs)):
            return f"{place} has {text!r}, which the program cannot use; correct it"
    return None


def _outside_domain(scene: Scene) -> str | None:
    if not scene.matching("math domain error|expected a (positive|nonnegative)"):
        return None
    for value in scene.frame.operands.values():
        number = value.text.removesuffix(".0")
        if value.is_number and number in scene.case.failure.arguments:
            return f"the argument {number} is outside what `{scene.frame.code}` can take"
    return None


def _unknown_key(scene: Scene) -> str | None:
    failure = scene.case.failure
    if not scene.error.is_a("KeyError"):
        return None
    key = _unquoted(scene.message)
    for node in scene.suspects(ast.Subscript):
        record = scene.value(node.value)
        keys = [_unquoted(each) for each in record.keys] if record else []
        if isinstance(node.slice, ast.Constant):
            place = bad_data.record_without(key, keys, failure.inputs)
            if place:
                return f"the record at {place} has no {key!r}, as others do; correct it"
            continue
        # Another type or stray spaces are the code's doing, and so is a tally that never began.
        if key.strip() in keys or is_tally(scene, node) or not record or not record.size:
            continue
        if key in failure.arguments:
            return f"the argument {key!r} is not one of {', '.join(record.keys[:8])}"
        in_other_case = [each for each, likeness in spelling.near(key, keys) if likeness >= 0.9]
        if not in_other_case and (place := bad_data.place_of(key, failure.inputs)):
            known = scene.file.source(node.value)
            return f"{place} has {key!r}, which is not in `{known}`; correct it or add it"
    return None


def is_tally(scene: Scene, node: ast.Subscript) -> bool:
    """Whether the statement adds to this very entry, as a count or a group does."""
    statement, holder = scene.statement, scene.file.parent(node)
    if isinstance(statement, ast.AugAssign):
        return statement.target is node and isinstance(statement.op, ast.Add)
    if isinstance(statement, ast.Assign):
        return scene.file.source(statement.targets[0]) == scene.file.source(node)
    return isinstance(holder, ast.Attribute) and holder.attr in ("append", "add", "extend")


def _odd_field(scene: Scene) -> str | None:
    is_null = "NoneType" in scene.message
    if not scene.error.is_a("TypeError", "AttributeError") or not (
        is_null or "str" in scene.message
    ):
        return None
    for node in scene.within(ast.expr):
        value = scene.value(node)
        for _, made, _ in (
            flow.trail(scene, node) if value and value.type in ("NoneType", "str") else ()
        ):
            key = literal(made.slice) if isinstance(made, ast.Subscript) else None
            if isinstance(key, str) and value and is_null == (value.type == "NoneType"):
                if place := bad_data.odd_field(key, is_null, scene.case.failure.inputs):
                    return f"{place} has {value.text} for {key!r}, unlike the others; correct it"
    return None


def _ragged_row(scene: Scene) -> str | None:
    if not (scene.error.is_a("IndexError") or scene.matching("values to unpack|NoneType")):
        return None
    # Only the values that the statement uses: any other row is beside the point.
    used = {name.id for name in scene.within(ast.Name)}
    seen = [value.text for name, value in scene.variables.items() if name in used]
    place = bad_data.ragged_row(seen, scene.case.failure.inputs)
    return place and f"{place} has not as many fields as the others; correct it"


def _empty(scene: Scene) -> str | None:
    failure = scene.case.failure
    if scene.error.is_a("ZeroDivisionError"):
        for node in scene.suspects(ast.BinOp):
            made = [each.node for each in flow.trail(scene, node.right)]
            if any(
                called(call) in ("int", "float")
                for each in made
                for call in find(each, ast.Call)[:1]
            ):
                divisor = scene.file.source(node.right)
                return f"`{divisor}` is 0 in this input, at {scene.frame.place}; correct the input"
    if scene.error.is_a(
        "ZeroDivisionError", "StopIteration", "StatisticsError", "IndexError"
    ) or scene.matching("empty"):
        for source, text in list(failure.inputs.items())[:1]:
            is_heading = source.endswith(("csv", "tsv")) and "\n" not in text.strip()
            if is_heading or text.strip() in ("", "[]", "{}"):
                return f"{shown(source)} has no records; give the program some"
    return None


def _unquoted(text: str) -> str:
    try:
        return str(ast.literal_eval(text)) if re.fullmatch(QUOTED, text) else text
    except (SyntaxError, ValueError):
        return text
