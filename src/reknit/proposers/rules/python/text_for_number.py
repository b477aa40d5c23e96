"""Text that was read and never converted, used as a number. It is converted where it is read."""

import ast
import re
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import option
from reknit.languages.python.flow import Source
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, dotted, find, literal, method
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError", "ValueError")
SIGNS = (
    r"unsupported operand type.*'str'|not supported between.*'str'|can't multiply sequence"
    r"|'str' object cannot be interpreted as an integer"
    r"|(list|tuple|string) indices must be integers.*'?str'?$"
    r"|concatenate str \(not \"(int|float)\"\)"
    r"|real number(,| is required,) not str|not all arguments converted"
    r"|type str doesn't define|bad operand type.*'str'"
    r"|Unknown format code '[df%]' for object of type 'str'"
)
TEXT_MAKERS = ("input", "readline", "read", "strip", "rstrip", "getenv", "get", "group")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(SIGNS):
        return
    operands = inferred.operands(scene)
    texts = [each for each in operands if _is_numeral(scene, each)]
    sums = [
        each
        for each in operands
        if method(scene.file.parent(each)) == "sum" and inferred.kind(scene, each) == "list"
    ]
    others = [each for each in inferred.of_kind(scene, "str") if each not in texts]
    if not (texts or sums) or (others and "concatenate" in scene.message):
        return
    number = "float" if _has_fractions(scene, texts + sums) else "int"
    at_source = [list(_at_source(scene, each, number, each in sums)) for each in texts + sums]
    used = scene.file.source((texts + sums)[0])
    reason = f"`{used}` is still text as it was read, and is used as a number"
    # A number joined to digits could also be meant as text.
    support = 0.65 if "concatenate" in scene.message else 0.8
    if support < 0.8 and re.match(r"0\d", inferred.text_of(scene.value((texts + sums)[0])) or ""):
        support = 0.5  # a code, as likely as not
    if all(at_source):
        yield Reading(reason, support, tuple(edit for edits in at_source for edit in edits))
        support -= 0.2
    if not any(isinstance(getattr(each, "ctx", None), ast.Store) for each in texts):
        edits = [edit for each in texts for edit in scene.file.wrap(each, f"{number}(")]
        edits += [edit for each in sums for edit in scene.file.wrap(each, f"map({number}, ")]
        yield Reading(reason, support - 0.1, tuple(edits))


def _is_numeral(scene: Scene, node: ast.expr) -> bool:
    text = inferred.text_of(scene.value(node))
    if text is None:
        return method(node) in ("input", "readline")
    return bool(bad_data.NUMBER.fullmatch(text.strip()))


def _has_fractions(scene: Scene, nodes: list[ast.expr]) -> bool:
    """In this value, in the number that it meets, or in the input's like of it."""
    values = [value for node in nodes if (value := scene.value(node))]
    samples = [inferred.text_of(each) or "" for value in values for each in (value, *value.items)]
    samples += [
        peer
        for sample in samples[:1]
        for peer in bad_data.peers_of(sample, scene.case.failure.inputs)
    ]
    return "float" in scene.message or any(
        re.fullmatch(r"\s*-?\d*\.\d+\s*", each) for each in samples
    )


def _at_source(scene: Scene, node: ast.expr, number: str, in_elements: bool) -> Iterator[Edit]:
    """No edits unless each origin can be converted, and nothing needs the text as text."""
    trail = flow.trail(scene, node, int(in_elements))
    ends = flow.origins(scene, node, int(in_elements))
    ends = [each for each in ends if not isinstance(literal(each.node), int | float)]
    # A field of a record is converted as it is taken out: the record holds other text too.
    fields = [each for each in trail if isinstance(each.node, ast.Subscript) and not each.depth]
    if any(
        each.depth > 1 or (each.depth and not _is_all_numbers(scene, trail, each)) for each in ends
    ):
        ends = fields[-1:]
        trail = (
            trail[: trail.index(ends[0])] if ends else [each for each in trail if not each.depth]
        )
    if any(
        _is_used_as_text(scene, each)
        for each in trail
        if not (fields and each.depth and ends == fields[-1:])
    ):
        return
    edits = [_converted(scene, each, number) for each in ends]
    if edits and all(edits):
        yield from (edit for each in edits for edit in each)
    elif isinstance(node, ast.Name) and len(bound := flow.reaching(scene.file, node)) == 1:
        statement = scene.file.statement(bound[0])
        if isinstance(statement, ast.Assign):
            yield scene.file.after(statement, f"{node.id} = {number}({node.id})")


def _is_all_numbers(scene: Scene, trail: list[Source], end: Source) -> bool:
    file, node, _ = end
    holder = file.parent(node)
    if method(node) not in ("split", "map", "readlines", "splitlines"):
        return False
    targets = find(holder.targets[0], ast.Name) if isinstance(holder, ast.Assign) else []
    if any(_is_used_as_text(scene, Source(file, each, int(len(targets) == 1))) for each in targets):
        return False
    values = [
        scene.variables.get(dotted(each)) for each in (*targets, *(step.node for step in trail))
    ]
    texts = [inferred.text_of(each) for value in values if value for each in (value, *value.items)]
    return all(bad_data.NUMBER.fullmatch(text.strip()) for text in texts if text is not None)


def _is_used_as_text(scene: Scene, source: Source) -> bool:
    file, node, depth = source
    for read in file.reads(node.id, node) if isinstance(node, ast.Name) else ():
        use: ast.AST | None = read
        for _ in range(depth):
            use = use and file.parent(use)
            use = use if isinstance(use, ast.Subscript) else None
        holder = use and file.parent(use)
        beside = (
            [each for each in ast.iter_child_nodes(holder) if isinstance(literal(each), str)]
            if isinstance(holder, ast.BinOp | ast.Compare)
            else []
        )
        is_sequence = (
            isinstance(holder, ast.Attribute | ast.For)
            or called(holder) in ("len", "list", "reversed")
            or (getattr(holder, "value", None) is use and isinstance(holder, ast.Subscript))
        )
        if holder and (beside or is_sequence or _is_looked_for(scene, holder, use)):
            return True
    return False


def _is_looked_for(scene: Scene, holder: ast.AST, use: ast.AST | None) -> bool:
    """Among other text, where a number would silently not be found."""
    if isinstance(holder, ast.Compare) and isinstance(holder.ops[0], ast.In | ast.NotIn):
        among = holder.comparators[0]
    elif (
        isinstance(holder, ast.Call)
        and isinstance(holder.func, ast.Attribute)
        and method(holder) in ("get", "count")
        and use in holder.args[:1]
    ):
        among = holder.func.value
    else:
        return False
    if value := scene.variables.get(dotted(among)):
        return value.text[1:2] in ("'", '"')
    return any(isinstance(literal(each), str) for each in getattr(among, "elts", ()))


def _converted(scene: Scene, source: Source, number: str) -> tuple[Edit, ...]:
    file, node, depth = source
    if (
        depth == 1
        and isinstance(node, ast.Call)
        and called(node) == "map"
        and dotted(node.args[0]) == "str"
    ):
        return (file.replace(node.args[0], number),)
    if depth == 1 and method(node) in ("split", "readlines", "splitlines"):
        holder = file.parent(node)
        is_unpacked = isinstance(holder, ast.Assign) and isinstance(holder.targets[0], ast.Tuple)
        return (
            file.wrap(node, f"map({number}, ")
            if is_unpacked
            else file.wrap(node, f"list(map({number}, ", "))")
        )
    if depth:
        return ()
    if isinstance(node, ast.Attribute):
        return tuple(_typed_option(scene, node.attr, number))
    if isinstance(node, ast.Subscript) or method(node) in TEXT_MAKERS:
        return file.wrap(node, f"{number}(")
    return ()


def _typed_option(scene: Scene, name: str, number: str) -> Iterator[Edit]:
    for file, call in scene.calls("add_argument"):
        flags = [str(literal(each)).lstrip("-").replace("-", "_") for each in call.args]
        if name in flags and not option(call, "type"):
            kind = "float" if isinstance(literal(option(call, "default")), float) else number
            yield file.wrap(call.args[-1], "", f", type={kind}")[1]
