"""One of the three forms of a function of `fs`, used as another: callback, promise or `Sync`."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import CALLS, Code, Edits, joined
from reknit.languages.javascript.flow import declaration, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _awaiting, _kin
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if scene.matching(r'"(cb|callback)" argument must be'):
        for call in fault.here("call_expression"):
            if _library(call) == "fs" and not call.name.endswith("Sync"):
                yield from _without_callback(call)
    elif _library(fault.callee.call) == "fs/promises" and fault.name.endswith("Sync"):
        yield from _from_plain_module(fault.callee)
    elif fault.method.name == "then" and _library(call := fault.method.receiver) == "fs":
        if call.name.endswith("Sync") and call.receiver:
            edits = call.callee["property"].becomes(f"promises.{call.name.removesuffix('Sync')}")
            yield Reading(f"`{call.name}` gives no promise", 0.8, edits)


def _library(call: Code) -> str:
    imported = modules.import_of(declaration(call.receiver or call.callee))
    if not imported:
        return ""
    is_promises = imported.name == "promises"
    return imported.source.unquoted.removeprefix("node:") + "/promises" * is_promises


def _without_callback(call: Code) -> Iterator[Reading]:
    name, callee = call.name, call.callee
    if not _awaiting.is_awaited(call) and call.passed_to.name != "all":
        is_relayed = call in call.function.results and any(
            _awaiting.is_awaited(each)
            for each in call.root.find(*CALLS)
            if each.name == call.function.name
        )
        if not is_relayed:
            edits = _in_form(callee, f"{name}Sync")
            yield Reading(f"`{name}` needs a callback; `{name}Sync` gives its result", 0.85, edits)
            return
    if callee.receiver:
        edits = callee["property"].wrapped("promises.")
    elif (imported := modules.import_of(declaration(callee))) and _is_alone(imported):
        edits = imported.source.inner.suffixed("/promises")
    else:
        edits = callee.wrapped("promises.") + modules.importing(call.root, "fs", "promises")
    yield Reading(f"the `{name}` that gives a promise is in `fs/promises`", 0.85, edits)


def _is_alone(imported: modules.Import) -> bool:
    """Whether nothing else from that import needs the plain module."""
    fellows = [e for e in modules.imports(imported.binding.root) if e.source == imported.source]
    return not any(re.search("Sync|Stream", each.name) for each in fellows)


def _in_form(callee: Code, name: str) -> Edits:
    if callee.receiver:
        return callee["property"].becomes(name)
    if len(uses(declaration(callee))) == 1 and not declaration(callee, name):
        return _kin.renamed(declaration(callee), name)
    return callee.becomes(name) + modules.importing(callee.root, "fs", name)


def _from_plain_module(callee: Code) -> Iterator[Reading]:
    name = callee.name
    edits = joined(each.becomes(name) for each in _kin.accesses(callee))
    if edits and not declaration(callee, name):
        edits += modules.importing(callee.root, "node:fs", name)
        yield Reading(f"`{name}` is in `fs`, and not in `fs/promises`", 0.85, edits)
