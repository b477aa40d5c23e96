"""A sum with no start, and other slips in building up a collection."""

from collections.abc import Iterator

from reknit.languages.shared.code import texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._flow import FOLDING, Flow
from reknit.proposers.rules.ruby._program import BLOCKS, ON_NIL, arguments, method
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NoMethodError", "TypeError", "RuntimeError", "ArgumentError")


def read(scene: Scene) -> Iterator[Reading]:
    here = scene.statement
    loops = [*scene.on_line("call"), *(each.parent for each in here.around(*BLOCKS))]
    for call in (each for each in loops if method(each) in FOLDING and not arguments(each)):
        memo = call["block"]["parameters"].child(0)
        if memo and call["block"]["body"].matching(rf"\b{memo} \+=? "):
            edits = [call["method"].followed("(0)")]
            yield from reading("with no start, the first element is taken as the sum", 0.85, edits)
    for call in Flow(scene).suspects() if scene.matching(ON_NIL) else ():
        if method(call) in FOLDING and call["arguments"].text in ("(:+)", "(&:+)"):
            edits = [call["arguments"].replaced("(0, :+)")]
            yield from reading("with no start, the sum of nothing is nil", 0.75, edits)
    if scene.matching(r"no implicit conversion of (?!nil)\w+ into Array"):
        added = [
            each
            for each in scene.on_line("operator_assignment", "binary")
            if each["operator"].text in ("+=", "+")
        ]
        edits = [each["right"].replaced(f"[{each['right']}]") for each in added[:1]]
        # A number may be meant for the elements, unless the array is built up from nothing.
        is_built = "[]" in texts(Flow(scene).origins(*(each["left"] for each in added[:1])))
        support = 0.4 if scene.matching("Integer|Float") and not is_built else 0.7
        yield from reading("`+` joins an array only to an array", support, edits)
    if scene.matching("add a new key into hash during iteration"):
        going = [
            each["receiver"]
            for each in loops
            if each["block"] and each["receiver"].text in here.text
        ]
        edits = [each.followed(".dup") for each in going[:1] if each]
        yield from reading("a hash cannot grow while a loop goes through it", 0.7, edits)
