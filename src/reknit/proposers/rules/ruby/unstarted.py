"""A total, a list or a hash's entry that is added to while it is still nil."""

import re
from collections.abc import Iterator

from reknit import bad_data, spelling
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import (
    CLASSES,
    LOOPS,
    local_uses,
    method,
    scope,
    statement,
)
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NameError",)


def read(scene: Scene) -> Iterator[Reading]:
    if _program.owner(scene) == "NilClass":
        targets = _program.culprits(scene)
    elif scene.error.is_a("UnknownName"):
        targets = local_uses(scope(scene.statement), _program.missing_name(scene))
    else:
        return
    flow = Flow(scene)
    for target in targets[:3]:
        if not (start := start_of(scene, target)):
            continue
        if target.type == "element_reference":
            yield from _entry(flow, target, start)
        elif target.type == "identifier":
            yield from _local(flow, target, start)


def start_of(scene: Scene, target: Code) -> str:
    """The value that it must start with, by the way that it is changed."""
    parent = target.parent
    sign = parent["operator"].text if target == parent["left"] else method(parent)
    is_stored = parent.parent["left"].text == target.text
    # What only ever goes down, as a stock does, did not start at 0.
    is_balance = sign == "-=" and re.search(r"\+=", (target.inside(*CLASSES) or target.root).text)
    if sign == "+=" or is_balance or (sign == "+" and is_stored):
        return _zero(scene, parent["right"])
    if sign in ("<<", "push", "append"):
        # `<<` builds up text too.
        is_text = parent["right"].type == "string" and target.type != "element_reference"
        is_listed = re.search(rf"{re.escape(target.text)}\.(join|each|map)", target.tree.text)
        return "" if is_text and not is_listed else "[]"
    if target == parent["object"] and parent == parent.parent["left"]:
        return default_hash(start_of(scene, parent))
    return "1" if sign == "*=" else ""


def _zero(scene: Scene, added: Code) -> str:
    held = _program.value_of(scene, added)
    if held and bad_data.NUMBER.fullmatch(held.text.strip('"').removesuffix("\\n")):
        return "0"  # even where it is still text, which is a second fault
    return {"string": "''", "array": "[]"}.get(held.type.lower() if held else added.type, "0")


def default_hash(start: str) -> str:
    if start in ("", "0", "1"):
        return f"Hash.new({start})" if start else "{}"
    return f"Hash.new {{ |hash, key| hash[key] = {start} }}"


def _entry(flow: Flow, entry: Code, start: str) -> Iterator[Reading]:
    holder, reason = entry["object"], f"`{entry}` is added to before it has a value"
    origins = flow.origins(holder)
    made = [each for each in origins if each.text in ("{}", "Hash.new", "Hash.new()")]
    # With a default, a test of whether an entry is there would always say yes.
    any_entry = re.escape(holder.text) + r"\[[^\]]*\]"
    is_asked = re.search(rf"(?m)(if|unless) {any_entry}$|{any_entry}\.nil\?", entry.tree.text)
    if made and is_asked:
        yield Reading(reason, 0.7, (statement(entry).preceded(f"{entry} ||= {start}; "),))
    elif made:
        yield from reading(reason, 0.8, [each.replaced(default_hash(start)) for each in made])
    sized = [each for each in origins if each.matching(r"^Array\.new\([^,]+\)$") and start == "0"]
    yield from reading(reason, 0.8, [each["arguments"].child(0).followed(", 0") for each in sized])


def _local(flow: Flow, name: Code, start: str) -> Iterator[Reading]:
    holder = scope(name)
    if any(each.parent.type != "operator_assignment" for each in flow.bindings(name)):
        return
    known = [each.text for each in holder.find("identifier") if _program.is_binding(each)]
    for other, likeness in spelling.near(name.text, known)[:2]:
        edits = [each.replaced(other) for each in local_uses(holder, name.text)]
        yield from reading(f"`{name}` is a slip for `{other}`", min(0.95, likeness + 0.1), edits)
        return
    outer = holder.inside(*CLASSES, "program")
    if name.inside(*CLASSES).matching(rf"[@:]{name}\b") or local_uses(outer, name.text):
        return  # it has a start, which this code cannot see
    loops = [each for each in name.around(*LOOPS) if each in holder]
    uses = local_uses(holder, name.text)
    # It must outlive each of its uses.
    inner = next((each for each in loops if all(use in each for use in uses)), None)
    loops = loops[: loops.index(inner)] if inner else loops
    if loops:
        edit = statement(loops[-1]).line_above(f"{name} = {start}")
        support = 0.4 if start == "0" and _doubts.has_own_start(name) else 0.75
        yield Reading(f"`{name}` is added to, but never started", support, (edit,))
