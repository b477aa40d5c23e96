"""A method such as `uniq!` gives nil when it has nothing to change."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import MAPPING, Flow
from reknit.proposers.rules.ruby._program import ON_NIL, calls, method
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NoMethodError", "TypeError", "ArgumentError")
CHANGING = """
    uniq compact flatten reject select filter strip lstrip rstrip chomp chop sub gsub tr delete
    squeeze upcase downcase capitalize swapcase delete_prefix delete_suffix
"""
NAMES = [f"{name}!" for name in CHANGING.split()]
USING = ("argument_list", "assignment", "pair", "array", "interpolation", "element_reference")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(ON_NIL):
        return
    suspects = Flow(scene).suspects()
    blamed = [each for each in suspects if method(each) in NAMES]
    passed = [
        each["arguments"].child(0) for each in suspects if each["arguments"].text[3:-1] in NAMES
    ]
    passed += [
        each["arguments"].child(0)
        for each in calls(scene, *MAPPING)
        if each["arguments"].text[3:-1] in NAMES
    ]
    if not blamed and not passed:
        return
    edits = [each.replaced(each.text[:-1]) for each in passed]
    for call in dict.fromkeys([*blamed, *filter(_is_used, calls(scene, *NAMES))]):
        if _is_read_later(call["receiver"], call):  # then the change itself is wanted too
            block = f" {{ |each| each.{call.text[len(call['receiver'].text) + 1 :]} }}"
            tapped = block if call["arguments"] or call["block"] else f"(&:{method(call)})"
            edits.append(call.replaced(f"{call['receiver']}.tap{tapped}"))
        else:
            edits.append(call["method"].replaced(method(call)[:-1]))
    yield from reading("a method with `!` gives nil when it changes nothing", 0.85, edits)


def _is_used(call: Code) -> bool:
    is_result = call == call.parent.child(-1) and method(call.parent.parent.parent) in MAPPING
    return call.parent.type in USING or call == call.parent["receiver"] or is_result


def _is_read_later(receiver: Code, call: Code) -> bool:
    if call.inside("assignment")["left"].text == receiver.text:
        return False
    holder = call.inside(*_program.BLOCKS) or _program.scope(call)
    later = (each for each in holder.find("identifier") if each.start > call.end)
    return receiver.type == "instance_variable" or any(each.text == receiver.text for each in later)
