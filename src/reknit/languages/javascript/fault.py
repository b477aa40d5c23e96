"""Which expression a crash is about, what its value was, and where that came from."""

import functools
import json
import re
from typing import NamedTuple

from reknit.languages.javascript.code import CALLS, LOOKUPS, NAMES, Code
from reknit.languages.javascript.flow import Flow, declaration, position, scope_of
from reknit.languages.shared.scene import Scene
from reknit.records.evidence import Value

NOTHING = ("undefined", "null")
READING = r"Cannot (?:read|set) properties of (undefined|null) \((?:reading|setting) '(.*)'\)"
LITERALS = {"array": "Array", "object": "Object", "string": "string", "number": "number"}
RESULTS = {
    "Array": "filter flat flatMap map sort split",
    "string": "join padEnd padStart replace toFixed toLowerCase toUpperCase trim",
}


class Lookup(NamedTuple):
    """`holder.key`, `holder['key']` or `{ key } = holder`, in which the holder is the pattern."""

    holder: Code
    key: Code


class Fault:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.flow = Flow(scene.trees)
        self.root = self.flow.roots[scene.case.sources.index(scene.frame.path)]
        self.name = scene.error.details.get("name", "")

    def here(self, *types: str) -> list[Code]:
        """Those that touch the failing line, smallest first."""
        found = [each for each in self.root.find(*types) if self.scene.frame.line in each.lines]
        return sorted(found, key=lambda each: (len(each.lines), each.start, each.end))

    def is_on_stack(self, code: Code) -> bool:
        frames = self.scene.error.own_frames
        return any(each.path == code.tree.path and each.line in code.lines for each in frames)

    @functools.cached_property
    def unknown(self) -> Code:
        """The use of a name that the error is about."""
        named = (each for each in self.here(*NAMES) if each.text == self.name)
        return self.root.first(each for each in named if declaration(each) != each)

    @functools.cached_property
    def callee(self) -> Code:
        """What was called, and is no function."""
        if not self.scene.error.is_a("NotCallable"):
            return self.root.nothing
        named = [each.callee for each in self.here(*CALLS) if each.name == self.name]
        known = [each for each in named if self.value(each)]
        failing = [each for each in known if self.type_of(each) != "function"]
        return self.root.first(failing or [each for each in named if each not in known] or named)

    @functools.cached_property
    def method(self) -> Code:
        """The callee, if it is a member."""
        return self.callee if self.callee.type == "member_expression" else self.root.nothing

    @functools.cached_property
    def absent(self) -> Code:
        """What was used, and is `undefined` or `null`."""
        scene = self.scene
        if found := scene.matching(READING):
            lookups = self.here(*LOOKUPS)
            keyed = [each for each in lookups if each.name == found[2] or each["index"]]
            options = [each.receiver for each in keyed if not each["optional_chain"]]
            options = options or self.here("object_pattern")  # one that starts with a default
        elif scene.matching(r"Cannot destructure|^undefined is not iterable"):
            options = self.here("object_pattern", "array_pattern") + self._iterated()
        elif scene.matching(r'Received (undefined|null)|convert undefined or null|^"undefined" is'):
            options = self.passed
        elif scene.error.is_a("NotIterable") and self.type_of(self.iterated) in (*NOTHING, ""):
            options = [self.iterated]
        else:
            options = []
        known = [each for each in options if self.type_of(each) in NOTHING]
        return self.root.first(known or [each for each in options if not self.type_of(each)])

    @property
    def passed(self) -> list[Code]:
        return [each.bare for call in reversed(self.here(*CALLS)) for each in call.arguments]

    def _iterated(self) -> list[Code]:
        loops = [each["right"] for each in self.here("for_in_statement") if each.token("of")]
        spread = [each.inner for each in self.here("spread_element")]
        return [each.bare for each in (*spread, *loops) if self.scene.frame.line in each.lines]

    @functools.cached_property
    def iterated(self) -> Code:
        """What was iterated over, and cannot be. It may be the pattern that took it apart."""
        options = self._iterated() + self.here("array_pattern")
        options *= self.scene.error.is_a("NotIterable")
        iterable = ("Array", "string", "Map", "Set")
        return self.root.first(each for each in options if self.type_of(each) not in iterable)

    @property
    def culprit(self) -> Code:
        """The expression whose value the failing code could not use."""
        return self.absent or self.method.receiver or self.iterated or self.callee

    @functools.cached_property
    def trail(self) -> list[Code]:
        return self.flow.trail(self.culprit)

    @functools.cached_property
    def misses(self) -> list[Lookup]:
        """The lookups that may have given the absent value."""
        found = []
        for each in self.trail if self.absent else ():
            if each.type in LOOKUPS:
                found.append(Lookup(each.receiver, each["property"] or each["index"]))
            elif each.parent.type == "object_pattern":
                found.append(Lookup(each.parent, each))
            elif each.parent.type == "pair_pattern":
                found.append(Lookup(each.parent.parent, each.parent["key"]))
        return found

    @property
    def makers(self) -> list[Code]:
        """The functions whose result may be the absent value."""
        found: list[Code] = []
        for each in self.trail if self.absent else ():
            found += self.flow.producers(each)
            for source in self.flow.lists(self.flow.container(each)):
                found += self.flow.callbacks(source) if source.name == "map" else []
            if position(each) == 0 and each.function.passed_to.name == "reduce":
                found.append(each.function)
            elif each.callee and each.name == "find":
                found += [test for test in self.flow.callbacks(each) if not test.results]
        return list(dict.fromkeys(found))

    @property
    def holders(self) -> list[Code]:
        """The culprit, and whatever it was looked for in: any may be of the wrong type."""
        return [self.culprit, *(each.holder for each in self.misses)] * bool(self.culprit)

    def value(self, code: Code) -> Value | None:
        code = code.bare
        if code.type.endswith("_pattern") and code.parent["value"]:
            return self.value(code.parent["value"])
        for frame in reversed(self.scene.error.own_frames):
            if frame.path != code.tree.path:
                continue
            if frame.line in code.statement.lines and code.text in frame.operands:
                return frame.operands[code.text]
            if frame.line in scope_of(declaration(code)).lines and code.text in frame.variables:
                return frame.variables[code.text]
        if code.type == "member_expression":
            return fields(self.value(code.receiver)).get(code.name)
        # A function that has returned was given what its caller still holds.
        binding = declaration(code)
        index, calls = position(binding), self.flow.calls(binding.function) if binding else []
        if binding and index is not None and len(calls) == 1 and calls[0] not in binding.function:
            return self.value(code.first(calls[0].arguments[index:]))
        return None

    def type_of(self, code: Code) -> str:
        """As seen in the run, else as the source plainly says, else empty."""
        if value := self.value(code):
            return value.type
        if code.type == "new_expression":
            return code.name
        if code.callee.receiver and not self.flow.producers(code):
            return next((kind for kind, names in RESULTS.items() if code.name in names.split()), "")
        return LITERALS.get(code.type, "")

    @property
    def seen(self) -> list[Value]:
        """The variables on the stack."""
        return [each for frame in self.scene.error.own_frames for each in frame.variables.values()]

    @property
    def texts(self) -> list[str]:
        """Those in the variables on the stack, and in their fields."""
        values = [*self.seen, *(item for each in self.seen for item in fields(each).values())]
        return [text_in(each.text) for each in values if each.type == "string"]


@functools.lru_cache(maxsize=1)
def of(scene: Scene) -> Fault:
    return Fault(scene)


def keys(value: Value | None) -> list[str]:
    return [text_in(key) for key in value.keys] if value else []


def fields(value: Value | None) -> dict[str, Value]:
    return dict(zip(keys(value), value.items, strict=False)) if value else {}


def text_in(view: str) -> str:
    """The text that a view of a string shows. A long one is cut short."""
    if not view.startswith('"'):
        return view
    try:
        return str(json.loads(view))
    except ValueError:
        return re.sub(r'\\(")', r"\1", view[1:])
