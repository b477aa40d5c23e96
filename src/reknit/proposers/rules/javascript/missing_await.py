"""A promise, used as if it were its result."""

import contextlib
import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import CALLS, LOOKUPS, NAMES, Code, Edits, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import Flow, declaration, is_written, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _awaiting
from reknit.records.repair import Reading

ERRORS = ("TypeError", "CompileError", "ParseError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    is_passed = scene.matching(r"instance of Promise|\[object Promise\]")
    for holder in fault.passed if is_passed else fault.holders:
        if fault.type_of(holder) in ("Promise", ""):
            with contextlib.suppress(_awaiting.Impossible):
                yield from _readings(fault, holder)
    if fault.absent:
        with contextlib.suppress(_awaiting.Impossible):
            yield from _not_yet_done(fault)


def _readings(fault: Fault, holder: Code) -> Iterator[Reading]:
    flow = fault.flow
    trail = flow.trail(holder, past_await=False)
    for each in trail:
        for made in flow.lists(flow.container(each), past_await=False):
            is_async = any(function.token("async") for function in flow.callbacks(made))
            if made.name == "map" and is_async:
                yield Reading("`map` gives a list of promises", 0.85, _all_awaited(flow, made))
                return
    promises = [each for each in trail if _is_promise(fault, each)]
    if not promises and fault.type_of(holder) == "Promise":
        promises = [each for each in trail if each.type in CALLS][-1:]
    # What an async function returns is part of its own promise, which is the one to wait for.
    for call in promises[:1]:
        same = [call, *(each for made in flow.producers(call) for each in _like(flow, made, call))]
        edits = joined(_awaiting.awaited(flow, each) for each in dict.fromkeys(same))
        yield Reading(f"`{call.name}` gives a promise, which must be awaited", 0.85, edits)


def _is_promise(fault: Fault, code: Code) -> bool:
    if code.type not in CALLS:
        return False
    library = modules.import_of(declaration(code.receiver or code.callee))
    return bool(
        any(each.token("async") for each in fault.flow.producers(code))
        or (library and library.source.unquoted.endswith("/promises"))
        or re.search(r"^Promise\b|\.promises\.|^fetch$|\.(then|catch|json)$", code.callee.text)
        or any(
            each.name == "Promise" for made in fault.flow.producers(code) for each in made.results
        )
    )


def _like(flow: Flow, function: Code, failing: Code) -> Iterator[Code]:
    """Other calls whose result is plainly not used as a promise."""
    for call in flow.calls(function) if failing.function.token("async") else ():
        if call.function.token("async") and call.parent.type == "variable_declarator":
            found = uses(call.parent["name"])
            if found and all(each.access and not _awaiting.is_awaited(each) for each in found):
                yield call


def _all_awaited(flow: Flow, call: Code) -> Edits:
    if call.user.type == "await_expression":
        return call.wrapped("Promise.all(", ")")
    return _awaiting.awaited(flow, call, "Promise.all(", ")")


def _not_yet_done(fault: Fault) -> Iterator[Reading]:
    """The value is to be stored by async work that was started, and never waited for."""
    flow = fault.flow
    names = {each.name for holder in fault.holders for each in flow.lists(holder)} - {""}
    for statement in flow.all("expression_statement"):
        call = statement.inner
        workers = flow.callbacks(call) if call.name == "forEach" else flow.producers(call)
        for worker in workers:
            filling = [each for each in worker.find(*NAMES, *LOOKUPS) if _is_filled(each)]
            is_cause = any(each.name in names for each in filling) and not fault.is_on_stack(worker)
            if not (worker.token("async") and is_cause):
                continue
            if call.name == "forEach":
                edits = _awaiting.as_loop(call) + _awaiting.allowed(flow, call)
            else:
                edits = _awaiting.awaited(flow, call)
            yield Reading(f"nothing waits for `{call.name}` to finish", 0.8, edits)


def _is_filled(code: Code) -> bool:
    return is_written(code) or is_written(code.access) or code.access.name in ("push", "set", "add")
