"""A function that works out its result and does not return it."""

import contextlib
import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import LOOKUPS, NAMES, Code, Edits, joined
from reknit.languages.javascript.flow import is_written, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _awaiting
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError",)
FILLING = ("push", "add", "set", "sort", "unshift")
EFFECTS = (*FILLING, "forEach", "log", "delete")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for call in fault.trail if fault.absent else ():
        if call.callee and call.name == "forEach" and call.argument.results:
            edits = call.callee["property"].becomes("map")
            yield Reading("`forEach` gives nothing; `map` gives the results", 0.8, edits)
    for function in fault.makers:
        if function["body"].type == "statement_block" and function["body"].children:
            yield from _readings(function)


def _readings(function: Code) -> Iterator[Reading]:
    what = f"`{function.name}`" if function.name else "the callback"
    last, reason = function["body"].children[-1], f"{what} does not return its result"
    for statement in function.own("return_statement"):
        word = statement.token("return")
        later = (each for each in statement.parent.children if each.start > statement.start)
        result = statement.inner or word.first(later if statement.text == "return" else ())
        if result.lines.start > word.lines.start:
            edit = Edit(word.tree.path, word.end, result.start, " ")
            yield Reading("a line break ends the `return`", 0.9, (edit,))
            return
    if function.passed_to.name == "reduce":
        yield Reading(reason, 0.9, _passing_on(function))
    elif last.inner.name == "forEach" and last.inner.argument.own("return_statement"):
        with contextlib.suppress(_awaiting.Impossible):
            edits = _awaiting.as_loop(last.inner, may_return=True)
            yield Reading("a `return` in `forEach` leaves only the callback", 0.85, edits)
    elif last.type != "return_statement":
        yield from _candidates(function, reason)


def _passing_on(reducer: Code) -> Edits:
    total, last = reducer.parameters[0].pattern.text, reducer["body"].children[-1]
    bare = (each for each in reducer.own("return_statement") if not each.inner)
    edits = joined(each.token("return").suffixed(f" {total}") for each in bare)
    if last.type == "return_statement":
        return edits
    if last.type == "expression_statement" and not _is_effect(last.inner):
        return edits + last.wrapped("return ")
    return edits + last.followed_by(f"return {total}{last.semicolon}")


def _candidates(function: Code, reason: str) -> Iterator[Reading]:
    last = function["body"].children[-1]
    dropped = [each for each in _endings(last) if not _is_effect(each.inner)]
    if dropped:
        yield Reading(reason, 0.8, joined(each.wrapped("return ") for each in dropped))
    if function.type == "method_definition" and not function.results:
        is_chained = re.search(rf"\.{function.name}\(.*\)\s*\.", function.tree.text)
        others = [e for e in function.parent.children if any(r.type == "this" for r in e.results)]
        if is_chained or others:
            yield Reading(reason, 0.75, last.followed_by(f"return this{last.semicolon}"))
    statements = function["body"].children
    declared = [e["name"] for e in function.own("variable_declarator") if e.statement in statements]
    for variable in (*declared, *(each.pattern for each in function.parameters)):
        if variable.type == "identifier" and (
            support := _as_result(variable, variable in declared)
        ):
            if _doubts.is_undivided(function, function.name) or _is_search(function, variable):
                support = min(support, 0.4)
            line = f"return {variable.text}{last.semicolon}"
            yield Reading(reason, support, last.followed_by(line))


def _is_search(function: Code, variable: Code) -> bool:
    """Whether a loop returns something else, so that to get past it is to have found nothing."""
    last = function["body"].children[-1]
    found = [each for each in function.results if each in last and not each.named(variable.text)]
    return bool(found) and last.type.startswith(("for", "while"))


def _as_result(variable: Code, is_local: bool) -> float:
    """A local that is only ever filled has no other purpose."""
    found = uses(variable)
    filled = [each for each in found if _is_filled(each)]
    if is_local and not found:
        return 0.85
    if filled:
        return 0.8 if is_local else 0.6
    return 0.3 * is_local


def _is_filled(use: Code) -> bool:
    while use.access and use.access.name not in FILLING:
        use = use.access
    return is_written(use) or bool(use.access)


def _endings(statement: Code) -> Iterator[Code]:
    """The expressions with which the paths through a statement end."""
    if statement.type == "expression_statement":
        yield statement
    elif statement.type in ("statement_block", "else_clause") and statement.children:
        yield from _endings(statement.children[-1])
    elif statement.type in ("if_statement", "try_statement"):
        for part in ("consequence", "alternative", "body"):
            yield from _endings(statement[part])


def _is_effect(code: Code) -> bool:
    is_filling = code.callee.receiver and code.name in EFFECTS
    if code.name == "sort" and code.receiver.type not in (*NAMES, *LOOKUPS):
        return False
    return bool(is_filling) or "assignment" in code.type or code.type == "update_expression"
