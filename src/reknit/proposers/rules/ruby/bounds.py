"""An index that goes one past the end of an array, where there is nil."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import LOOPS, ON_NIL, method, scope
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NoMethodError", "TypeError", "ArgumentError", "IndexError")
SIZE = r"[\w@.]+\.(?:size|length|count)"


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(ON_NIL) and not scene.error.is_a("IndexError"):
        return
    flow = Flow(scene)
    entries = [each for each in flow.suspects() if each.type == "element_reference"]
    for entry in entries:
        index = entry.child(1)
        if _is_size(flow, index):
            yield Reading(
                "the last index is one less than the size", 0.85, (index.followed(" - 1"),)
            )
        if not (found := index.matching(r"^(\w+)( *\+ *1)?$")):
            continue
        for loop in entry.around(*LOOPS):
            if loop["parameters"].matching(rf"\b{found[1]}\b") or found[1] in (
                loop["pattern"].text,
                loop["condition"]["left"].text,
            ):
                yield from _loop(flow, loop, found[1], bool(found[2]))
        for start in (each for each in flow.origins(index) if each.parent.type == "assignment"):
            is_falling = re.search(rf"\b{index} -= 1", entry.tree.text)
            if is_falling and re.fullmatch(SIZE, start.text):
                yield Reading(
                    "the last index is one less than the size", 0.85, (start.followed(" - 1"),)
                )


def _is_size(flow: Flow, code: Code) -> bool:
    if code.type == "identifier" and re.search(rf"\b{code} [-+]= ", code.tree.text):
        return False
    return any(re.fullmatch(SIZE, each.text) for each in flow.origins(code))


def _loop(flow: Flow, loop: Code, index: str, looks_ahead: bool) -> Iterator[Reading]:
    call = loop.parent
    head = loop["condition"] or loop["value"].child(0) or call["receiver"]
    head = head.child(0) if head.type == "parenthesized_statements" else head
    reason = "the loop goes one past the end"
    # One that starts at 1, and never looks back, may have meant to start at 0.
    starts = [head["begin"] or head, *flow.origins(head["left"])]
    body = loop["body"].children
    support = 0.4 if looks_ahead and _doubts.needs_every_round(body, index) else 0.8
    if "1" in texts(starts) and not re.search(
        rf"\[{index} *- *1\]|\[0\]|\.first\b", scope(loop).text
    ):
        indexes = [each.child(1) for each in loop.find("element_reference")]
        shifts = [each.followed(" - 1") for each in indexes if each.text == index]
        is_counting = f"#{{{index}}}" in loop.text
        yield from reading("an array's first index is 0", 0.75 if is_counting else 0.45, shifts)
        # Only of a file's lines is the first, a heading, often passed over.
        support = 0.55 if flow.scene.case.failure.inputs else 0.4
    edits: list[Edit] = []
    limit = head["end"] or head["right"]
    sign = head["operator"]
    if sign.text in ("..", "<="):
        if _is_size(flow, limit) or (looks_ahead and limit.matching(rf"{SIZE} *- *1")):
            edits = [sign.replaced("..." if sign.text == ".." else "<")]
    elif sign.text in ("...", "<") and looks_ahead and _is_size(flow, limit):
        edits = [limit.followed(" - 1")]
    elif method(call) == "upto" and _is_size(flow, call["arguments"].child(0)):
        edits = [call["arguments"].child(0).followed(" - 1")]
    elif method(call) == ("times" if looks_ahead else "downto") and _is_size(flow, head):
        edits = [head.replaced(f"({head} - 1)")]
    elif looks_ahead and method(call) in ("each_with_index", "each_index"):
        edits = [head.followed("[0...-1]")]
    yield from reading(reason, support, edits)
