"""A variable that starts as one kind of collection, and is used throughout as another."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, NAMES
from reknit.languages.javascript.flow import VISITING
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("NotCallable",)
MEMBERS = {
    "new Map()": {"get", "set", "has", "delete", "keys", "values", "entries", "size", "forEach"},
    "new Set()": {"add", "has", "delete", "values", "size", "forEach"},
    "[]": {"push", "length", "join", "sort", "slice", "includes", "reduce", *VISITING},
}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    if not fault.method:
        return
    names = {each.name for each in fault.trail if each.type not in CALLS} - {""}
    named = [each for each in fault.flow.all(*NAMES, "member_expression") if each.name in names]
    used = {each.access.name for each in named if each.access}
    is_enumerated = any(each.passed_to.receiver.text in ("Object", "JSON") for each in named)
    # One method alone, such as `add`, is as likely another language's word for this kind's own.
    support = 0.95 if len(used - {"", "forEach", "length"}) > 1 else 0.75
    for start in fault.trail:
        if not re.fullmatch(r"\{\}|\[\]|new (Map|Set)(<.*>)?\(\)", start.text):
            continue
        for form, members in MEMBERS.items():
            is_fit = used <= members | ({""} if form == "[]" else set())
            if is_fit and form != start.text and (form == "[]" or not is_enumerated):
                yield Reading(f"it is used as `{form}` would be", support, start.becomes(form))
