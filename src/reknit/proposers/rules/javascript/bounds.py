"""An index that goes one past either end of a list."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code, joined
from reknit.languages.javascript.flow import declaration, uses
from reknit.languages.shared.scene import Scene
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
            yield from _loop(counter, holder, found[2] or "", value.text if value else "")


def _loop(counter: Code, items: Code, offset: str, value: str) -> Iterator[Reading]:
    start = counter.parent["value"]
    loops = (each for each in items.around() if each.type in ("for_statement", "while_statement"))
    tests = (test for each in loops for test in each["condition"].find("binary_expression"))
    test = items.first(each for each in tests if each["left"].text == counter.text)
    sign, limit = test["operator"], test["right"]
    reason = "the loop goes one past the end"
    if not offset and start.name == "length":
        yield Reading("the last index is one less than the length", 0.85, start.suffixed(" - 1"))
    elif offset == "-" and value == "0" and start.text == "0":
        yield Reading(
            "the first element has none before it", _if_only_pairs(items), start.becomes("1")
        )
    elif sign.text == "<=" and offset != "-":
        # A loop from 1 to the length counts as people do, and it is the index that is off.
        if (
            start.text == "1"
            and not offset
            and not re.search(rf"\[{counter.text} ?- ?1\]", test.inside("for_statement").text)
        ):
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
            yield Reading(reason, 0.6, sign.becomes("<"))
        else:
            yield Reading(reason, 0.85, sign.becomes("<"))
    elif sign.text == "<" and offset == "+" and limit.name == "length":
        yield Reading(
            "the last element has none after it", _if_only_pairs(items), limit.suffixed(" - 1")
        )


def _if_only_pairs(items: Code) -> float:
    """A round that is cut off must have had no other work to do."""
    body = items.inside("for_statement", "while_statement")["body"]
    before = [each for each in body.children if each.end < items.start]
    return 0.75 if all(each.type == "lexical_declaration" for each in before) else 0.4
