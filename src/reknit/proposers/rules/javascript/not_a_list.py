"""An object, a Map, a Set or an iterator, used as if it were an array."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CALLS, Code, Edits
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import VISITING, declaration, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.evidence import Value
from reknit.records.repair import Reading

ERRORS = ("NotCallable", "NotIterable")
METHODS = (*VISITING, "reduce", "sort", "join", "slice", "reverse", "indexOf", "concat", "includes")
KEYS = r"(?i)^(k|key|name|id|word|label)$|(Key|Name|Id)$"
CHARACTERS = r"^(c|ch|char|letter|digit)$"


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    subject = fault.iterated or (fault.method.receiver if fault.name in METHODS else None)
    value = fault.value(subject) if subject else None
    if not subject or not value or subject.type == "array_pattern":
        return
    if value.type == "Object":
        yield from _inner_list(fault, subject, faults.fields(value))
        for part, support in _parts(subject):
            edits = subject.wrapped(f"Object.{part}(", ")") + _paired(subject, part)
            yield Reading(f"an object is no list, but its {part} are", support, edits)
    elif value.type == "Map":
        for part, support in _parts(subject):
            edits = subject.wrapped("[...", f".{part}()]") + _paired(subject, part)
            yield Reading(f"a Map is no array, but its {part} make one", support, edits)
    elif re.search(r"^Set$|Iterator$|Generator$|^Arguments$", value.type):
        # `includes` is `has`, which needs no copy.
        if fault.name != "includes" or value.type != "Set":
            yield Reading(f"a {value.type} is no array", 0.85, _spread(subject))
    elif value.type == "string":
        yield from _text(fault, subject, faults.text_in(value.text))


def _spread(subject: Code) -> Edits:
    # `sort` works in place, so on a copy it does something only if its result is used.
    is_in_place = subject.access.call.parent.type == "expression_statement"
    if is_in_place and subject.access.name in ("sort", "reverse"):
        subject = declaration(subject).parent["value"]
    return subject.wrapped("[...", "]") if subject else ()


def _inner_list(fault: Fault, subject: Code, fields: dict[str, Value]) -> Iterator[Reading]:
    """`{"orders": [...]}`, taken for the list in it."""
    lists = [key for key, each in fields.items() if each.type == "Array" and key.isidentifier()]
    if len(lists) == len(fields) > 1:  # a table of lists
        return
    for key in lists:
        is_named = any(spelling.senses(key) & spelling.senses(each.name) for each in fault.trail)
        # The whole is mended where it is read, unless its other fields are used too.
        origin = subject
        for each in fault.trail:
            if declaration(each) == each and any(use.access.name in fields for use in uses(each)):
                break
            origin = each if each.type in CALLS and each.name in ("parse", "require") else origin
        support = 0.9 if is_named else 0.75 if len(lists) == 1 else 0.45
        yield Reading(f"the list is under `{key}`", support, origin.suffixed(f".{key}"))


def _visitors(subject: Code) -> list[Code]:
    """The variables or patterns that take each element."""
    if subject.user.type == "for_in_statement":
        return [subject.user["left"]]
    call = subject.access.call
    parameters = [each.pattern for each in call.argument.parameters]
    return parameters[1:2] if call.name == "reduce" else parameters


def _parts(subject: Code) -> Iterator[tuple[str, float]]:
    """Which of keys, values and entries the code treats the elements as."""
    visitors = _visitors(subject)
    if not visitors:
        yield from (("keys", 0.45), ("values", 0.45))
        return
    first = visitors[0]
    found = [use for each in visitors if each.type == "identifier" for use in uses(each)]
    is_pair = any(each.access["index"].text in ("0", "1") for each in found)
    if first.type == "array_pattern" or is_pair or _takes_value_and_key(subject):
        yield "entries", 0.85
    elif any(_kin.is_key(each, subject) for each in found):
        yield "keys", 0.85
    elif (
        first.type == "object_pattern"
        or any(e.access.name != "length" and e.access and not e.access.call for e in found)
        or subject.access.name == "reduce"
    ):
        yield "values", 0.7
    else:
        is_key = bool(re.search(KEYS, first.text))
        yield from (("keys", 0.6 if is_key else 0.5), ("values", 0.45 if is_key else 0.6))


def _takes_value_and_key(subject: Code) -> bool:
    visitors = _visitors(subject)
    is_index = visitors[-1].text in ("i", "idx", "index")
    return subject.access.name in ("forEach", "map") and len(visitors) == 2 and not is_index


def _paired(subject: Code, part: str) -> Edits:
    """`(value, key) =>`, as for a Map, takes an entry as `([key, value]) =>`."""
    visitors = _visitors(subject)
    if part != "entries" or not _takes_value_and_key(subject):
        return ()
    names = [each.text for each in visitors]
    is_key_first = re.search(KEYS, names[0]) and not re.search(KEYS, names[1])
    pair = ", ".join(names if is_key_first else names[::-1])
    return subject.access.call.argument["parameters"].becomes(f"([{pair}])")


def _text(fault: Fault, subject: Code, text: str) -> Iterator[Reading]:
    read = [each for each in fault.trail if each.name in ("readFileSync", "readFile")]
    if read and text.lstrip()[:1] in "[{":
        return  # it is JSON that was never parsed
    named = [bool(each.matching(CHARACTERS)) for each in _visitors(subject)[:1]]
    if read and not any(named):
        edits = subject.suffixed(".trimEnd().split(" + subject.quoted("\\n") + ")")
        yield Reading("the text is not split into lines", 0.6, edits)
    elif all(named) and fault.name not in ("reverse", "join"):
        yield Reading("text is no array, but its characters make one", 0.7, _spread(subject))
