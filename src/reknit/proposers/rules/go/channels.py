"""A deadlock on a channel: it is never closed, or nobody reads it yet."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("all goroutines are asleep"):
        return
    statement = scene.statement
    function = statement.inside(*scopes.FUNCTIONS) or scene.root
    for clause in function.find("range_clause"):
        channel = clause["right"]
        binding = scopes.declaration(channel)
        if binding and _is_channel(scene, binding):
            if clause.parent == statement:
                yield from _closed(scene, binding)
            elif _is_wait(statement) and clause.start > statement.end:
                yield from _waiting_aside(scene, channel.text)
    for binding in function.all("binding") if _is_wait(statement) else ():
        if _is_channel(scene, binding) and any(_ranges(scene, binding)):
            yield from _closed(scene, binding)
    if statement.type == "for_statement" and scopes.header(statement).type == "range_clause":
        source = scopes.source_of(scopes.header(statement)["right"])
        called = Types(scene).called(source) if source.type == "call_expression" else source.nothing
        for binding in called.all("binding") if called in scene.root else ():
            yield from _closed(scene, binding) if _is_channel(scene, binding) else ()


def _is_channel(scene: Scene, binding: Code) -> bool:
    return Types(scene).of(binding).startswith("chan") and bool(scopes.value_of(binding))


def _is_wait(statement: Code) -> bool:
    return bool(re.fullmatch(r"[\w.]+\.Wait\(\)", statement.text))


def _aliases(scene: Scene, binding: Code) -> Iterator[tuple[Code, Code]]:
    """Each use of a channel, in its function or one that it is passed to; and its use here."""
    for use in scopes.uses(binding):
        yield use, use
        if use.parent.type != "argument_list":
            continue
        if (called := Types(scene).called(use.parent.parent)) in scene.root:
            parameters = called["parameters"].all("binding")
            for parameter in parameters[use.parent.children.index(use) :][:1]:
                yield from ((inner, use) for inner in scopes.uses(parameter))


def _ranges(scene: Scene, binding: Code) -> Iterator[bool]:
    """For each loop over the channel, whether a goroutine runs it."""
    for use, here in _aliases(scene, binding):
        if use.parent.type == "range_clause":
            yield bool(here.inside("go_statement"))


def _closed(scene: Scene, binding: Code) -> Iterator[Reading]:
    name = binding.text
    aliases = list(_aliases(scene, binding))
    sends = [pair for pair in aliases if pair[0].parent["channel"] == pair[0]]
    if not sends or any(use.parent.parent["function"].text == "close" for use, _ in aliases):
        return
    reason, (use, here) = f"`{name}` is never closed, so the loop over it never ends", sends[-1]
    starts = {each.inside("go_statement") for _, each in sends}
    block = scopes.scope_of(binding)
    top = next(each for each in here.around() if each.parent == block)
    start = next(iter(starts))
    if not any(starts):
        yield Reading(reason, 0.8, (top.line_below(f"close({name})"),))
    elif len(starts) == 1 and start == top:
        sender = use.inside(*scopes.FUNCTIONS) or top
        edit = scopes.statements(sender)[0].line_above(f"defer close({use})")
        yield Reading(reason, 0.8, (edit,))
    elif waits := scopes.calls(block, r"[\w.]+\.Wait"):
        yield Reading(reason, 0.8, (waits[-1].parent.line_below(f"close({name})"),))
    elif groups := scopes.calls(top, r"[\w.]+\.Add"):
        wait = f"{groups[0]['function'].text.removesuffix('.Add')}.Wait()"
        yield Reading(reason, 0.8, (top.line_below(_closing(wait, name)),))


def _closing(wait: str, channel: str) -> str:
    return f"go func() {{\n\t{wait}\n\tclose({channel})\n}}()"


def _waiting_aside(scene: Scene, channel: str) -> Iterator[Reading]:
    """The workers cannot send until their results are read, which comes after the wait."""
    wait = scene.statement
    following = wait.next
    is_closed = following.text == f"close({channel})"
    code = _closing(wait.text, channel).replace("\n", "\n" + wait.indent)
    edits = [wait.replaced(code), *([following.removed()] if is_closed else [])]
    yield Reading(f"nothing reads `{channel}` until the wait is over", 0.65, tuple(edits))
