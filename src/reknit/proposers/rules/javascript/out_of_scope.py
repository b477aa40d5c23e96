"""A variable that is never declared, or is used outside the block that declares it."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import BLOCKS, FUNCTIONS, Code
from reknit.languages.javascript.flow import bindings, free_uses, is_written
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("UnknownName",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    use = fault.unknown
    if not use:
        return
    inner = [
        each
        for each in bindings(use, use.text)
        if each.function == use.function and each.start < use.start and each.parent["name"] == each
    ]
    if inner and all(each.statement.children == [each.parent] for each in inner):
        yield from _hoisted(use, inner)
    elif use.parent.type == "for_in_statement" and use.parent["left"] == use:
        yield Reading(f"`{use.text}` is never declared", 0.9, use.wrapped("const "))
    elif use.parent.type == "array_pattern" and use.parent.parent.type == "for_in_statement":
        yield Reading(f"`{use.text}` is never declared", 0.9, use.parent.wrapped("const "))
    elif use.parent.type == "assignment_expression" and use.parent["left"] == use:
        yield from _declared(use)


def _hoisted(use: Code, inner: list[Code]) -> Iterator[Reading]:
    block = use.first(e for e in use.around() if e.type in BLOCKS and inner[0] in e)
    holder = use.first(each for each in block.children if inner[0] in each)
    loops = ("for_statement", "for_in_statement", "while_statement")
    # In a loop it would hold only the last round's value, which may not be what is meant.
    is_in_loop = inner[0].inside(*loops) in block
    edits = holder.preceded_by(f"let {use.text}{inner[0].parent['type'].text}{use.semicolon}")
    for each in inner:
        start, value = each.statement.start, each.parent["value"]
        edits += (Edit(use.tree.path, start, value.start, f"{use.text} = "),) if value else ()
    if all(each.parent["value"] and each.parent["value"].type not in FUNCTIONS for each in inner):
        yield Reading(f"`{use.text}` ends with its block", 0.4 if is_in_loop else 0.85, edits)
    first = inner[0]
    is_start = re.fullmatch(r"0|\[\]|\{\}|''|\"\"|new \w+\(\)", first.parent["value"].text)
    if is_in_loop and is_start and len(inner) == 1:
        edits = holder.preceded_by(first.statement.text) + first.statement.deleted()
        yield Reading(f"`{use.text}` must start before the loop", 0.75, edits)


def _declared(use: Code) -> Iterator[Reading]:
    assignment = use.parent
    free = free_uses(use.function or use.root, use.text)
    # An assignment that nothing reads is a slip for another name.
    if all(map(is_written, free)):
        return
    reason = f"`{use.text}` is never declared"
    holder = assignment.parent
    scope = holder if holder["initializer"] == assignment else holder.parent
    is_direct = holder["initializer"] == assignment or holder.type == "expression_statement"
    if is_direct and (scope.type == "for_statement" or all(each in scope for each in free)):
        is_changed = any(is_written(each) for each in free if each != use)
        yield Reading(reason, 0.8, use.wrapped("let " if is_changed else "const "))
        return
    block = use.first(e for e in use.around() if e.type in BLOCKS and all(f in e for f in free))
    first = use.first(each for each in block.children if free[0] in each)
    yield Reading(reason, 0.75, first.preceded_by(f"let {use.text}{use.semicolon}"))
