"""Text or a number, used as a Date."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import FIELDS, Code, Edits, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import declaration
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Reading

ERRORS = ("NotCallable",)
METHOD = (
    r"[gs]et(UTC)?(Time|FullYear|Month|Date|Day|Hours|Minutes|Seconds)"
    r"|to(ISO|UTC|Date|Time|LocaleDate|LocaleTime)String"
)
DATED = r"\d{4}-\d\d|[A-Z][a-z]{2} \d|^\d{12,13}$"


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    subject = fault.method.receiver
    value = fault.value(subject)
    if not re.fullmatch(METHOD, fault.name) or not value or not re.search(DATED, value.text):
        return
    reason = f"`{subject.text}` is a {value.type}, and not yet a Date"
    for each in fault.trail:
        if each.text in ("Date()", "Date.now()"):
            yield Reading(f"`{each.text}` gives no Date", 0.9, each.becomes("new Date()"))
            return
    if edits := _where_it_is_read(fault):
        yield Reading(reason, 0.85, edits)
        return
    # The text has other uses, so it is converted wherever it is taken for a Date.
    holders = [each for each in fault.flow.all(subject.type) if each.name == subject.name]
    same = holders if subject.type == "member_expression" else _kin.alike(subject)
    dated = [each for each in same if _is_used_as_date(each)]
    if not any(each.access.name.startswith("set") for each in dated):
        yield Reading(reason, 0.8, joined(each.wrapped("new Date(", ")") for each in dated))
    elif start := declaration(subject).parent["value"]:
        yield Reading(reason, 0.7, start.wrapped("new Date(", ")"))


def _is_used_as_date(code: Code) -> bool:
    return bool(re.fullmatch(METHOD, code.access.name)) or code.user["operator"].text == "-"


def _where_it_is_read(fault: Fault) -> Edits:
    """For a field that is declared as a Date."""
    flow = fault.flow
    signatures = flow.all("property_signature", *FIELDS)
    dates = [each.name for each in signatures if re.match(r": Date\b", each["type"].text)]
    field = next((each.name for each in fault.trail if each.name in dates), None)
    if not field:
        return ()
    if stored := [each for each in flow.stored(field) if "new Date" not in each.text]:
        return joined(each.wrapped("new Date(", ")") for each in stored)
    parsing = [each for each in flow.all("call_expression") if each.callee.text == "JSON.parse"]
    keys = [fault.root.quoted(name) for name in dict.fromkeys(dates)]
    test = f"key === {keys[0]}" if len(keys) == 1 else f"[{', '.join(keys)}].includes(key)"
    reviver = f", (key, value) => ({test} && value ? new Date(value) : value)"
    return joined(each.argument.suffixed(reviver) for each in parsing if len(each.arguments) == 1)
