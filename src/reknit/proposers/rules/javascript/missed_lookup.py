"""A lookup that misses only by the type, the case or the padding of its key."""

import itertools
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.shared.scene import Scene
from reknit.records.evidence import Value
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for code in fault.trail if fault.absent else ():
        if code["index"] or (code.callee and code.name == "get"):
            yield from _in_table(fault, code["index"] or code.argument, code.receiver)
        elif code.callee and code.name == "find":
            yield from _in_list(fault, code)


def _in_table(fault: Fault, key: Code, table: Code) -> Iterator[Reading]:
    wanted, held = fault.value(key), fault.value(table)
    if wanted and held and key.type != "string":
        yield from _readings(key, wanted, list(held.keys))


def _in_list(fault: Fault, call: Code) -> Iterator[Reading]:
    held, test = fault.value(call.receiver), call.first(call.argument.results).bare
    if not held or test["operator"].text not in ("===", "=="):
        return
    element = call.first(call.argument.parameters).pattern.text
    for field, key in itertools.permutations((test["left"], test["right"])):
        wanted = fault.value(key)
        if wanted and field.receiver.text == element:
            values = (faults.fields(each).get(field.name) for each in held.items)
            yield from _readings(key, wanted, [each.text for each in values if each])


def _readings(key: Code, wanted: Value, views: list[str]) -> Iterator[Reading]:
    """A view of text is in quotes, and one of a number is not."""
    text = faults.text_in(wanted.text)
    texts = [faults.text_in(each) for each in views if each.startswith('"')]
    if wanted.type == "number" and text in texts:
        yield Reading("the keys are text", 0.85, key.wrapped("String(", ")"))
    if wanted.type != "string" or text in texts:
        return
    if text in views:
        yield Reading("the keys are numbers", 0.85, key.wrapped("Number(", ")"))
    elif text.strip() in texts:
        yield Reading("the key has space round it", 0.75, key.becomes(f"{key.operand}.trim()"))
    for method, change in (("toLowerCase", str.lower), ("toUpperCase", str.upper)):
        if change(text) in texts and all(each == change(each) for each in texts):
            edits = key.becomes(f"{key.operand}.{method}()")
            if key.name in ("toLowerCase", "toUpperCase"):
                edits = key.callee["property"].becomes(method)
            yield Reading("the keys are in another case", 0.7, edits)
