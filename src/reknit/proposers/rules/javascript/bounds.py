"""An index that goes one past either end of a list."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import declaration, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for holder, index in fault.misses:
        if index.parent["index"] != index:
            continue
        if index.text == f"{holder.text}.length":
            yield Reading(
                "the last index is one less than the length", 0.85, index.suffixed(" - 1")
            )
        elif re.fullmatch(r"-\d+", index.text):
            edits = index.parent.becomes(f"{holder.operand}.at({index.text})")
            yield Reading("brackets do not count from the end; `at` does", 0.85, edits)
        elif found := re.fullmatch(r"([\w$]+)(?: ?([-+]) ?1)?", index.text):
            counter = declaration(index, found[1])
            value = fault.value(index.first(index.find("identifier")))
            yield from _loop(fault, counter, holder, found[2] or "", value.text if value else "")


def _loop(fault: Fault, counter: Code, items: Code, offset: str, value: str) -> Iterator[Reading]:
    start = counter.parent["value"]
    loops = (each for each in items.around() if each.type in ("for_statement", "while_statement"))
    tests = (test for each in loops for test in each["condition"].find("binary_expression"))
    test = items.first(each for each in tests if each["left"].text == counter.text)
    sign, limit = test["operator"], test["right"]
    reason = "the loop goes one past the end"
    loop = items.inside("for_statement", "while_statement")
    body = loop["body"].children if loop["body"].type == "statement_block" else [loop["body"]]
    by_pairs = 0.4 if _doubts.needs_every_round(body, counter.text) else 0.75
    if not offset and start.name == "length":
        yield Reading("the last index is one less than the length", 0.85, start.suffixed(" - 1"))
    elif offset == "-" and value == "0" and start.text == "0":
        yield Reading("the first element has none before it", by_pairs, start.becomes("1"))
    elif sign.text == "<=" and offset == "+":
        yield Reading("the last element has none after it", by_pairs, sign.becomes("<"))
    elif sign.text == "<=" and not offset and not limit.matching(r"length *- *1$"):
        # A loop from 1 to the length counts as people do, and it is the index that is off.
        is_first_taken = f"{items}[0]" in items.tree.text
        if start.text == "1" and not loop.matching(rf"\[{counter} ?- ?1\]") and not is_first_taken:
            lookups = [
                e
                for e in uses(counter)
                if e.parent["index"] == e and e.parent.receiver.text == items.text
            ]
            yield Reading(
                "the loop counts from 1, and the list from 0",
                0.7,
                joined(e.suffixed(" - 1") for e in lookups),
            )
            # Only of a file's lines is the first, a heading, often passed over.
            has_heading = bool(fault.flow.line_splits())
            yield Reading(reason, 0.6 if has_heading else 0.4, sign.becomes("<"))
        else:
            yield Reading(reason, 0.85, sign.becomes("<"))
    elif sign.text == "<" and offset == "+" and limit.name == "length":
        yield Reading("the last element has none after it", by_pairs, limit.suffixed(" - 1"))
