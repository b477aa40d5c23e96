"""Follow a value back to where it was made. It goes by names, so it may find too much."""

import functools
from collections.abc import Callable, Iterable, Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._program import (
    BLOCKS,
    CLASSES,
    METHODS,
    arguments,
    calls,
    key_of,
    method,
    scope,
)

MAX_STEPS = 200
LAST_COUNTS = ("parenthesized_statements", "begin", "then", "else", "body_statement", "block_body")
SAME_ELEMENTS = {
    *("select", "filter", "reject", "sort", "sort_by", "reverse", "uniq", "compact", "take"),
    *("drop", "each", "each_with_index", "with_index", "to_a", "values", "shuffle", "dup"),
}
ONE_ELEMENT = {"first", "last", "find", "detect", "min", "max", "min_by", "max_by", "pop", "shift"}
MAPPING = ("map", "collect", "filter_map")
FOLDING = ("inject", "reduce")


class Flow:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._steps: dict[Code, list[Code]] = {}
        self._added_to = functools.cache(self._additions)

    def origins(self, *starts: Code, until: Callable[[Code], bool] = lambda _: False) -> list[Code]:
        """The expressions themselves, and each that gave them their value. Nearest first."""
        found = list(dict.fromkeys(filter(None, starts)))
        for code in found:
            if len(found) < MAX_STEPS and not until(code):
                found += [each for each in self.steps(code)[:MAX_STEPS] if each not in found]
        return found

    def suspects(self) -> list[Code]:
        """The origins of the value that the error is about, or of the elements that it is among."""
        starts = _program.culprits(self.scene)
        lists = [each["receiver"] for each in self.scene.on_line("call") if not each["block"]]
        return self.origins(
            *starts, *(part for each in lists if each for part in self.elements(each))
        )

    def steps(self, code: Code) -> list[Code]:
        if code not in self._steps:
            self._steps[code] = []  # a value may go round in a circle
            self._steps[code] = list(dict.fromkeys(filter(None, self._step(code))))
        return self._steps[code]

    def _step(self, code: Code) -> Iterable[Code]:
        kind = code.type
        if kind in LAST_COUNTS:
            return [each for each in code.children if each.type not in ("rescue", "ensure")][-1:]
        if kind in ("if", "unless", "elsif", "conditional"):
            return code["consequence"], code["alternative"]
        if kind == "case":
            return [each["body"] or each for each in code.children if each.type in ("when", "else")]
        if kind == "return":
            return code.child(0).children
        if kind == "assignment":
            return [code["right"]]
        if kind == "binary" and code["operator"].text == "||":
            return code["left"], code["right"]
        if kind == "identifier":
            if _program.is_binding(code):
                return self._given(code)
            return self.bindings(code) or self._results(code.text)
        if kind in ("instance_variable", "constant", "global_variable", "class_variable"):
            return self._assigned(code.text)
        if kind == "element_reference":
            return self._stored(code["object"], code.child(1))
        return self._called(code) if kind == "call" else ()

    def bindings(self, use: Code) -> list[Code]:
        found: list[Code] = []
        for each in filter(_program.is_binding, _program.local_uses(scope(use), use.text)):
            block = each.inside(*BLOCKS)
            is_own = use in each.parent["right"] and each.parent.type == "assignment"
            if each.start < use.start and (not block or use in block) and not is_own:
                is_shadow = each in block["parameters"]
                found = [each] if is_shadow else [*found, each]
        return found

    def _given(self, binding: Code) -> Iterable[Code]:
        parent = binding.parent
        if parent.type == "assignment":
            return [parent["right"]]
        if parent.type == "left_assignment_list":
            return self._parts(self.origins(parent.parent["right"]), binding)
        if binding.inside("method_parameters"):
            return self._passed(binding)
        if parent.type == "for":
            return self.elements(parent["value"].child(0))
        if parent.type != "block_parameters":
            return ()
        call, place = parent.parent.parent, parent.children.index(binding)
        if method(call) in (*FOLDING, "each_with_object"):
            is_memo = (place == 0) == (method(call) in FOLDING)
            return arguments(call)[:1] if is_memo else self.elements(call["receiver"])
        elements = self.elements(call["receiver"])
        if len(parent.children) == 1 or call["method"].matching("with_index"):
            return elements if place == 0 else ()
        return self._parts(self.origins(*elements), binding) or (elements if place else ())

    def _parts(self, wholes: list[Code], binding: Code) -> list[Code]:
        lists = [each for each in wholes if each.type in ("array", "right_assignment_list")]
        return [each.child(binding.parent.children.index(binding)) for each in lists]

    def callers(self, definition: Code) -> list[Code]:
        name = definition["name"].text
        if name != "initialize":
            return calls(self.scene, name)
        made = definition.inside(*CLASSES)["name"].text
        heirs = [
            each
            for each in self.scene.everywhere("class")
            if each["superclass"].child(0).text == made
        ]
        names = (
            made,
            *(each["name"].text for each in heirs if not each.matching("def initialize")),
        )
        return [
            each
            for each in calls(self.scene, "new")
            if each["receiver"].text.split("::")[-1] in names
            or (not each["receiver"] and each in definition.parent)
        ]

    def _passed(self, parameter: Code) -> Iterator[Code]:
        definition = parameter.inside(*METHODS)
        place = next(
            at for at, each in enumerate(definition["parameters"].children) if parameter in each
        )
        for call in self.callers(definition):
            yield self._argument(call, place, parameter.text)

    def _argument(self, call: Code, place: int, name: str) -> Code:
        given = arguments(call)
        named = (each["value"] for each in given if each["key"].text == name)
        return next(named, call["arguments"].child(place))

    def _assigned(self, name: str) -> list[Code]:
        found = self.scene.having("left", name, "assignment", "operator_assignment")
        return [each["right"] for each in found if each["operator"].text in ("", "||=")]

    def _called(self, call: Code) -> Iterable[Code]:
        name, receiver = method(call), call["receiver"]
        if name in ("freeze", "dup", "clone"):
            return [receiver]
        if name == "fetch":
            return self._stored(receiver, call["arguments"].child(0))
        if name in FOLDING:
            return [call["block"]["body"]]
        if results := self._results(name):
            return results
        return self.elements(receiver) if name in ONE_ELEMENT and not arguments(call) else ()

    def _results(self, name: str) -> list[Code]:
        """What a method of the program gives, be it a `def`, an attribute or a Struct's member."""
        found = []
        for definition in _program.definitions(self.scene, name):
            found += [definition["body"], *definition.find("return")]
        for made in calls(self.scene, "new", "define"):
            members = [key_of(each) for each in arguments(made)]
            if made["receiver"].text in ("Struct", "Data") and f":{name}" in members:
                kind = made.parent["left"].text
                uses = [each for each in calls(self.scene, "new") if each["receiver"].text == kind]
                found += [self._argument(each, members.index(f":{name}"), name) for each in uses]
        return found or self._assigned(f"@{name}")

    def _stored(self, holder: Code, key: Code) -> list[Code]:
        if not key_of(key):
            return self.elements(holder)
        literals = [each for each in self.origins(holder) if each.type == "hash"]
        pairs = (pair for each in literals for pair in each.children)
        return [pair["value"] for pair in pairs if key_of(pair["key"]) == key_of(key)]

    def elements(self, collection: Code, depth: int = 0) -> list[Code]:
        """What was put into it. Of a hash, the values."""
        found: list[Code] = []
        origins = self.origins(collection) if depth < 8 else []
        for each in origins:
            name = method(each)
            if each.type in ("array", "hash"):
                found += [part["value"] if part.type == "pair" else part for part in each.children]
            elif name in MAPPING and each["block"]:
                found.append(each["block"]["body"])
            elif name in SAME_ELEMENTS or (name in ONE_ELEMENT and arguments(each)):
                found += self.elements(each["receiver"], depth + 1)
        names = (each.text for each in origins if each.type in ("identifier", "instance_variable"))
        return found + [each for name in dict.fromkeys(names) for each in self._added_to(name)]

    def _additions(self, name: str) -> list[Code]:
        having = self.scene.having
        shifts = (each for each in having("left", name, "binary") if each["operator"].text == "<<")
        found = [each["right"] for each in (*shifts, *having("left.object", name, "assignment"))]
        pushes = (each for each in having("receiver", name, "call") if method(each) == "push")
        return found + [argument for each in pushes for argument in arguments(each)]
