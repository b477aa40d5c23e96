"""An index that is off by one."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _loops
from reknit.records.repair import Edit, Reading

ERRORS = ("Panic",)
Mend = tuple[str, float, Edit]


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(r"index out of range \[(?:(-1)\]|(\d+)\] with length \2$)")
    if not found or found[2] == "0":
        return
    for node in scene.on_line("index_expression"):
        mends = _before_start(node) if found[1] else _past_end(scene, node, int(found[2]))
        yield from (Reading(reason, support, (edit,)) for reason, support, edit in mends)


def _length(node: Code) -> str:
    return scopes.squeezed(scopes.source_of(node))


def _less(node: Code) -> Edit:
    return node.replaced(f"{node}-1")


def _past_end(scene: Scene, node: Code, length: int) -> Iterator[Mend]:
    operand, index = node["operand"], node["index"]
    whole, at = scopes.squeezed(operand), scopes.squeezed(index)
    made = scopes.source_of(operand)
    sizes = made["arguments"].children[1:2] if made["function"].text == "make" else []
    ends = {f"len({whole})", *(_length(each) for each in sizes)}
    loops = [each for each in _loops.counted(node) if re.search(rf"\b{each.name}\b", at)]
    if sizes and (table := _table(scene, operand, sizes[0], loops)):
        yield table
    elif _length(index) in ends or at in ends:
        yield "the last index is one less than the length", 0.8, _less(index)
    elif loops:
        yield from _looped(scene, node, loops[0], ends)
    elif re.fullmatch(r"\w+\+1", at):
        yield from _ranged(node, at)
    elif made.type == "composite_literal" and index.type != "int_literal":
        is_calendar = length == 12 and re.search(r"(?i)jan|31, ?2[89]", made.text)
        yield "the table starts at 0", 0.8 if is_calendar else 0.4, _less(index)
    yield from _far_end(index, ends)


def _far_end(index: Code, ends: set[str]) -> Iterator[Mend]:
    """Of a search, or of a walk backwards: a variable that starts at the length."""
    for name in scopes.source_of(index).all("name"):
        binding = scopes.declaration(name)
        start = scopes.value_of(binding)
        if binding and start and (scopes.squeezed(start) in ends or _length(start) in ends):
            if scopes.is_changed(binding):
                yield "the last index is one less than the length", 0.8, _less(start)


def _table(scene: Scene, operand: Code, size: Code, loops: list[_loops.Counted]) -> Mend | None:
    """`make([]T, n)`, where entry n is wanted too."""
    count = scopes.squeezed(size)
    whole, function = operand.text, operand.inside(*scopes.FUNCTIONS) or scene.root
    is_read = any((name, at) == (whole, count) for _, name, at in scopes.indexes(function))
    runs_to = [e for e in loops if e.sign == "<=" and scopes.squeezed(e.limit) == count]
    edit = size.replaced(f"{size}+1")
    if runs_to and (is_read or runs_to[0].start.text != "0"):
        # From 1 to n, the entries may as well be meant to go in from 0.
        is_shifted = not is_read and runs_to[0].start.text == "1"
        return f"`{whole}` needs an entry {count} too", 0.4 if is_shifted else 0.8, edit
    if is_read and not loops and scopes.is_assigned(operand.parent):
        return f"`{whole}` needs an entry {count} too", 0.45, edit
    return None


def _looped(scene: Scene, node: Code, loop: _loops.Counted, ends: set[str]) -> Iterator[Mend]:
    operand = node["operand"]
    at, limit = scopes.squeezed(node["index"]), _length(loop.limit)
    is_end = limit in ends or (
        limit.startswith("len(") and limit.count("(") == 1 and limit[-1] == ")"
    )
    if at == loop.name and loop.sign == "<=" and (is_end or limit.isdigit()):
        start = loop.start.text
        has_earlier = any(each == f"{at}-1" for _, _, each in scopes.indexes(loop.loop))
        is_first_taken = f"{operand}[0]" in scene.tree.text
        if start == "1" and not has_earlier and not is_first_taken:
            yield ("the loop counts from 1, and indexes start at 0", 0.45, _less(node["index"]))
            yield "the loop goes one past the end", 0.45, loop.test.token("<=").replaced("<")
        else:
            yield "the loop goes one past the end", 0.85, loop.test.token("<=").replaced("<")
    elif at == f"{loop.name}+1" and loop.step == "++":
        support = 0.8 if _loops.is_neighbourly(loop.loop, loop.name) else 0.4
        if loop.sign == "<=":
            yield (
                "the last element has none after it",
                support,
                loop.test.token("<=").replaced("<"),
            )
        elif loop.sign == "<" and any(limit.startswith(end) for end in ends):
            yield "the last element has none after it", support, _less(loop.limit)
    elif at == loop.name and loop.sign == "<" and operand.type == "index_expression":
        grid = scopes.squeezed(operand["operand"])
        # If another loop counts the columns, it is the two indexes that are the wrong way round.
        is_turned = any(_length(e.limit).startswith(f"len({grid}[") for e in _loops.counted(node))
        if limit == f"len({grid})" and is_turned:
            cell = f"{grid}[{at}][{operand['index']}]"
            yield "the row and the column are swapped", 0.65, node.replaced(cell)
        elif limit == f"len({grid})":
            edit = loop.limit.replaced(f"len({operand})")
            yield "the loop counts the rows, and it walks along one", 0.65, edit
    elif re.fullmatch(rf"(.+)-{loop.name}", at) and loop.start.text == "0":
        if at.rpartition("-")[0] in ends or _length(node["index"].child(0)) in ends:
            yield ("the last index is one less than the length", 0.8, _less(node["index"]))


def _before_start(node: Code) -> Iterator[Mend]:
    at = scopes.squeezed(node["index"])
    for loop in _loops.counted(node):
        if at == f"{loop.name}-1" and loop.step == "++" and loop.start.text == "0":
            support = 0.8 if _loops.is_neighbourly(loop.loop, loop.name) else 0.4
            yield "the first element has none before it", support, loop.start.replaced("1")
            return
        if at == f"{loop.name}-1" and loop.sign == ">=" and loop.limit.text == "0":
            yield "the loop goes one past the start", 0.75, loop.test.token(">=").replaced(">")
            return
    yield from _ranged(node, at)


def _ranged(node: Code, at: str) -> Iterator[Mend]:
    """`for i := range xs` with a neighbour of `xs[i]`."""
    whole = node["operand"].text
    for loop in node.around("for_statement"):
        clause, name = scopes.header(loop), at[:-2]
        if scopes.squeezed(clause) == f"{name}:=range{whole}" and at[-2:] in ("+1", "-1"):
            start, end = (0, "-1") if at.endswith("+1") else (1, "")
            code = f"{name} := {start}; {name} < len({whole}){end}; {name}++"
            support = 0.8 if _loops.is_neighbourly(loop, name) else 0.4
            yield "an element at the end has no neighbour", support, clause.replaced(code)
