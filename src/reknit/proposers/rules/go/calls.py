"""A call with arguments missing or out of order, a missing `()` or `...`, or a surplus `()`."""

import itertools
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
from reknit.proposers.rules.go._compiler import Mismatch
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
# By function and number of arguments, what nearly every program passes besides.
USUAL = {
    ("strconv.ParseFloat", 1): "64",
    ("strconv.ParseInt", 1): "10, 64",
    ("strconv.ParseInt", 2): "64",
    ("strconv.FormatInt", 1): "10",
    ("strings.Replace", 3): "-1",
    ("make", 1): "0",
}


def read(scene: Scene) -> Iterator[Reading]:
    short = scene.matching(r"^not enough arguments in call to (\S+)|(make)\(.*\) expects 2")
    if short:
        for call in scopes.calls(scene.statement, re.escape(short[1] or short[2])):
            yield from _completed(scene, call)
    for slip in _compiler.mismatches(scene):
        source = slip.node.text
        if slip.have.startswith("func() ") and not slip.want.startswith("func"):
            yield Reading(f"`{source}` is not called", 0.85, (slip.node.replaced(f"{source}()"),))
        elif slip.node.parent.type == "argument_list":
            yield from _spread(scene, slip)
            yield from _swapped(scene, slip.node.parent.parent)
    value = _compiler.about(scene, r"cannot call (?:non-function )?(\S+\.\w+) \(")
    if value and not value.parent["arguments"].children:
        edit = value.parent.replaced(value.text)
        yield Reading(f"`{value}` is a field, not a method", 0.85, (edit,))


def _completed(scene: Scene, call: Code) -> Iterator[Reading]:
    types = Types(scene)
    name, arguments = call["function"].text, call["arguments"].children
    given = texts(arguments)

    def passing(values: list[str], support: float) -> Reading:
        edit = call["arguments"].replaced(f"({', '.join(values)})")
        return Reading(f"`{name}` takes another argument", support, (edit,))

    if name == "strconv.ParseInt" and given[1:] == ["64"]:
        yield passing([given[0], "10", "64"], 0.8)
    elif usual := USUAL.get((name, len(given))):
        yield passing([*given, usual], 0.8)
    parameters = types.parameters(call)
    for at, (missing, kind) in enumerate(parameters * (len(parameters) == len(given) + 1)):
        others = [each for _, each in parameters[:at] + parameters[at + 1 :]]
        if missing in given or any(
            types.of(a) not in ("", b) for a, b in zip(arguments, others, strict=True)
        ):
            continue
        for visible in set(call.visible) - set(given):
            binding = scopes.declaration(call, visible)
            if binding and missing and types.of(binding) == kind:
                is_meant = spelling.senses(missing) <= spelling.senses(visible)
                is_idle = not scopes.uses(binding)
                support = 0.8 if is_meant else 0.6 if is_idle else 0.3
                yield passing([*given[:at], visible, *given[at:]], support)


def _spread(scene: Scene, slip: Mismatch) -> Iterator[Reading]:
    call = slip.node.parent.parent
    parameters = Types(scene).parameters(call)
    is_open = call["function"].text == "append" or any("..." in kind for _, kind in parameters)
    if is_open and slip.have == f"[]{slip.want}" and slip.node == call["arguments"].child(-1):
        edit = slip.node.replaced(f"{slip.node}...")
        yield Reading("`...` passes a slice's elements", 0.85, (edit,))


def _swapped(scene: Scene, call: Code) -> Iterator[Reading]:
    types, arguments = Types(scene), call["arguments"].children
    wanted = [kind for _, kind in types.parameters(call)]
    wrong = [
        (a, kind)
        for a, kind in zip(arguments, wanted, strict=False)
        if types.of(a) not in ("", kind)
    ]
    for (one, first), (other, second) in itertools.combinations(wrong, 2):
        if (types.of(one), types.of(other)) == (second, first):
            edits = (one.replaced(other.text), other.replaced(one.text))
            yield Reading("two arguments are the wrong way round", 0.95, edits)
