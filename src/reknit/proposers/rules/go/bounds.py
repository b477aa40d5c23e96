"""An index that is off by one."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.scopes import items, parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _edits, _loops
from reknit.records.repair import Edit, Reading

ERRORS = ("Panic",)
Mend = tuple[str, float, Edit]


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(r"index out of range \[(?:(-1)\]|(\d+)\] with length \2$)")
    if not found or found[2] == "0":
        return
    for node in scene.on_line("index_expression"):
        mends = _before_start(scene, node) if found[1] else _past_end(scene, node, int(found[2]))
        yield from (Reading(reason, support, (edit,)) for reason, support, edit in mends)


def _length(tree: Tree, node: Node) -> str:
    return scopes.squeezed(tree, scopes.source_of(tree, node))


def _less(tree: Tree, node: Node) -> Edit:
    return tree.replace(node, f"{tree.source(node)}-1")


def _past_end(scene: Scene, node: Node, length: int) -> Iterator[Mend]:
    tree, operand, index = scene.tree, part(node, "operand"), part(node, "index")
    whole, at = scopes.squeezed(tree, operand), scopes.squeezed(tree, index)
    made = scopes.source_of(tree, operand)
    sizes = side(made, "arguments")[1:2] if scopes.callee(tree, made) == "make" else []
    ends = {f"len({whole})", *(_length(tree, each) for each in sizes)}
    loops = [each for each in _loops.counted(tree, node) if re.search(rf"\b{each.name}\b", at)]
    if sizes and (table := _table(scene, operand, sizes[0], loops)):
        yield table
    elif _length(tree, index) in ends or at in ends:
        yield "the last index is one less than the length", 0.8, _less(tree, index)
    elif loops:
        yield from _looped(scene, node, loops[0], ends)
    elif re.fullmatch(r"\w+\+1", at):
        yield from _ranged(scene, node, at)
    elif made.type == "composite_literal" and index.type != "int_literal":
        is_calendar = length == 12 and re.search(r"(?i)jan|31, ?2[89]", tree.source(made))
        yield "the table starts at 0", 0.8 if is_calendar else 0.4, _less(tree, index)
    yield from _far_end(tree, index, ends)


def _far_end(tree: Tree, index: Node, ends: set[str]) -> Iterator[Mend]:
    """Of a search, or of a walk backwards: a variable that starts at the length."""
    for name in tree.all("name", scopes.source_of(tree, index)):
        binding = scopes.declaration(tree, name)
        start = scopes.value_of(binding)
        if (
            binding
            and start
            and (scopes.squeezed(tree, start) in ends or _length(tree, start) in ends)
        ):
            if any(map(scopes.is_assigned, scopes.uses(tree, binding))):
                yield "the last index is one less than the length", 0.8, _less(tree, start)


def _table(scene: Scene, operand: Node, size: Node, loops: list[_loops.Counted]) -> Mend | None:
    """`make([]T, n)`, where entry n is wanted too."""
    tree, count = scene.tree, scopes.squeezed(scene.tree, size)
    whole, function = tree.source(operand), scopes.around(operand, *scopes.FUNCTIONS) or tree.root
    is_read = any((name, at) == (whole, count) for _, name, at in scopes.indexes(tree, function))
    runs_to = [e for e in loops if e.sign == "<=" and scopes.squeezed(tree, e.limit) == count]
    edit = tree.replace(size, f"{tree.source(size)}+1")
    if runs_to and (is_read or tree.source(runs_to[0].start) != "0"):
        # From 1 to n, the entries may as well be meant to go in from 0.
        is_shifted = not is_read and tree.source(runs_to[0].start) == "1"
        return f"`{whole}` needs an entry {count} too", 0.4 if is_shifted else 0.8, edit
    if is_read and not loops and scopes.is_assigned(parent(operand)):
        return f"`{whole}` needs an entry {count} too", 0.45, edit
    return None


def _looped(scene: Scene, node: Node, loop: _loops.Counted, ends: set[str]) -> Iterator[Mend]:
    tree, operand = scene.tree, part(node, "operand")
    at, limit = scopes.squeezed(tree, part(node, "index")), _length(tree, loop.limit)
    is_end = limit in ends or (
        limit.startswith("len(") and limit.count("(") == 1 and limit[-1] == ")"
    )
    if at == loop.name and loop.sign == "<=" and (is_end or limit.isdigit()):
        start = tree.source(loop.start)
        has_earlier = any(each == f"{at}-1" for _, _, each in scopes.indexes(tree, loop.loop))
        is_first_taken = f"{tree.source(operand)}[0]" in tree.text
        if start == "1" and not has_earlier and not is_first_taken:
            yield (
                "the loop counts from 1, and indexes start at 0",
                0.45,
                _less(tree, part(node, "index")),
            )
            yield "the loop goes one past the end", 0.45, _edits.sign(tree, loop.test, "<=", "<")
        else:
            yield "the loop goes one past the end", 0.85, _edits.sign(tree, loop.test, "<=", "<")
    elif at == f"{loop.name}+1" and loop.step == "++":
        support = 0.8 if _loops.is_neighbourly(tree, loop.loop, loop.name, at) else 0.4
        if loop.sign == "<=":
            yield (
                "the last element has none after it",
                support,
                _edits.sign(tree, loop.test, "<=", "<"),
            )
        elif loop.sign == "<" and any(limit.startswith(end) for end in ends):
            yield "the last element has none after it", support, _less(tree, loop.limit)
    elif at == loop.name and loop.sign == "<" and operand.type == "index_expression":
        if limit == f"len({scopes.squeezed(tree, part(operand, 'operand'))})":
            edit = tree.replace(loop.limit, f"len({tree.source(operand)})")
            yield "the loop counts the rows, and it walks along one", 0.65, edit
    elif re.fullmatch(rf"(.+)-{loop.name}", at) and tree.source(loop.start) == "0":
        if at.rpartition("-")[0] in ends or _length(tree, items(part(node, "index"))[0]) in ends:
            yield (
                "the last index is one less than the length",
                0.8,
                _less(tree, part(node, "index")),
            )


def _before_start(scene: Scene, node: Node) -> Iterator[Mend]:
    tree, at = scene.tree, scopes.squeezed(scene.tree, part(node, "index"))
    for loop in _loops.counted(tree, node):
        if at == f"{loop.name}-1" and loop.step == "++" and tree.source(loop.start) == "0":
            support = 0.8 if _loops.is_neighbourly(tree, loop.loop, loop.name, at) else 0.4
            yield "the first element has none before it", support, tree.replace(loop.start, "1")
            return
        if at == f"{loop.name}-1" and loop.sign == ">=" and tree.source(loop.limit) == "0":
            yield "the loop goes one past the start", 0.75, _edits.sign(tree, loop.test, ">=", ">")
            return
    yield from _ranged(scene, node, at)


def _ranged(scene: Scene, node: Node, at: str) -> Iterator[Mend]:
    """`for i := range xs` with a neighbour of `xs[i]`."""
    tree, whole = scene.tree, scene.tree.source(part(node, "operand"))
    for loop in scopes.loops_round(node):
        clause, name = scopes.header(loop), at[:-2]
        if scopes.squeezed(tree, clause) == f"{name}:=range{whole}" and at[-2:] in ("+1", "-1"):
            start, end = (0, "-1") if at.endswith("+1") else (1, "")
            code = f"{name} := {start}; {name} < len({whole}){end}; {name}++"
            support = 0.8 if _loops.is_neighbourly(tree, loop, name, at) else 0.4
            yield "an element at the end has no neighbour", support, tree.replace(clause, code)
