"""Where a value may have come from. Members are followed by name alone, so a trail may fork."""

import functools
import re
from collections.abc import Iterable, Iterator

from reknit.languages.javascript import modules
from reknit.languages.javascript.code import (
    BLOCKS,
    CALLS,
    CLASSES,
    FIELDS,
    FUNCTIONS,
    NAMES,
    WRAPPERS,
    Code,
)
from reknit.languages.shared.code import declared, grouped
from reknit.languages.shared.tree import Tree

MAX_TRAIL = 40
VISITING = ("map", "forEach", "filter", "find", "findIndex", "some", "every", "flatMap")
SIFTING = ("filter", "sort", "toSorted", "slice", "reverse", "toReversed", "concat")
PICKING = ("find", "at", "pop", "shift")
SCOPES = (*BLOCKS, "for_statement", "for_in_statement", "catch_clause")


def scope_of(binding: Code) -> Code:
    function = binding.function
    if function["name"] == binding:
        return function if function.type == "function_expression" else function.inside(*SCOPES)
    if function and binding not in function["body"]:
        return function
    if binding.statement.type == "variable_declaration":
        return function or binding.root
    return binding.inside(*SCOPES)


def bindings(code: Code, name: str) -> list[Code]:
    """All in its file."""
    return code.root.named(name, "binding")


def declaration(use: Code, name: str = "") -> Code:
    """Of a name, or of another name as seen from there."""
    found = declared(use.root, name or use.text, scope_of)
    return use.first(found[scope][0] for scope in (use, *use.around()) if scope in found)


def uses(binding: Code) -> list[Code]:
    named = scope_of(binding).named(binding.text)
    return [each for each in named if each != binding and declaration(each) == binding]


def free_uses(region: Code, name: str) -> list[Code]:
    """Those for which nothing declares the name."""
    return [each for each in region.named(name) if not declaration(each)]


def is_written(code: Code) -> bool:
    assigning = ("assignment_expression", "augmented_assignment_expression")
    holder = code.user
    if holder.type == "array_pattern":
        return True
    return holder.type == "update_expression" or (
        holder.type in assigning and holder["left"].bare == code
    )


def position(binding: Code) -> int | None:
    """Among its function's parameters."""
    patterns = [each.pattern for each in binding.function.parameters]
    return patterns.index(binding) if binding in patterns else None


def _name(code: Code) -> str:
    return code.name


def _argument_name(call: Code) -> str:
    return call.argument.name


def _title(function: Code) -> str:
    return function.inside(*CLASSES).name if function.name == "constructor" else function.name


class Flow:
    def __init__(self, trees: Iterable[Tree]) -> None:
        self.roots = [Code(tree, tree.root) for tree in trees]
        self._found: dict[tuple[str, ...], list[Code]] = {}
        self._by = functools.cache(lambda key, *types: grouped(self.all(*types), key))
        self._following: set[Code] = set()

    def all(self, *types: str) -> list[Code]:
        if types not in self._found:
            self._found[types] = [each for root in self.roots for each in root.find(*types)]
        return self._found[types]

    def line_splits(self) -> list[Code]:
        splits = (each for each in self.all("call_expression") if each.name == "split")
        return [each for each in splits if re.search(r"\\n|EOL", each.argument.text)]

    def module(self, source: Code) -> Code:
        path = modules.resolved(source.tree.path, source.unquoted)
        return source.first(root for root in self.roots if root.tree.path == path)

    def functions(self, callee: Code) -> list[Code]:
        """The project's own that an expression may stand for. For a class, its constructor."""
        if callee.type in FUNCTIONS:
            return [callee]
        name, binding = callee.name, declaration(callee)
        imported = modules.import_of(binding)
        if imported and not self.module(imported.source):
            return []
        if imported and imported.name != modules.WHOLE:
            name = imported.name
        found = self._by(_title, *FUNCTIONS).get(name, []) if name else []
        if callee.type in NAMES and not imported:
            return [each for each in found if binding and each in binding.parent][:1]
        library = modules.import_of(declaration(callee.receiver))
        return [] if library and not self.module(library.source) else found

    def calls(self, function: Code) -> list[Code]:
        named = self._by(_name, *CALLS).get(_title(function), ())
        return [each for each in named if function in self.functions(each.callee)]

    def callbacks(self, call: Code) -> list[Code]:
        return self.functions(call.argument.bare)

    def takers(self, function: Code) -> list[Code]:
        """The calls to which a function is passed."""
        if function.passed_to:
            return [function.passed_to]
        named = self._by(_argument_name, *CALLS).get(function.name, ())
        return [each for each in named if function in self.callbacks(each)]

    def trail(self, code: Code, past_await: bool = True) -> list[Code]:
        """An expression and all that it may have its value from, nearest first."""
        found = [code] * bool(code)
        for each in found:
            if len(found) < MAX_TRAIL and (past_await or each.type != "await_expression"):
                known = set(found)
                found += [new for new in dict.fromkeys(self._sources(each)) if new not in known]
        return [each for each in found if each]

    def _sources(self, code: Code) -> Iterator[Code]:
        if code.type in (*WRAPPERS, "await_expression"):
            yield code.inner
        elif code.type == "ternary_expression":
            yield from (code["consequence"], code["alternative"])
        elif (binding := declaration(code)) == code:
            yield from self._bound(code)
        elif code.type in NAMES:
            yield binding
        elif code.type in ("object_pattern", "array_pattern"):
            yield from self._given(code)
        elif code.type == "member_expression":
            yield from self.stored(code.name)
        elif code.type == "call_expression":
            yield from (result for each in self.producers(code) for result in each.results)
            yield from code.arguments[1:] if code.name == "reduce" else ()
        if code.type == "subscript_expression" or (code.callee and code.name in PICKING):
            yield from self._elements(code.receiver)

    def producers(self, call: Code) -> list[Code]:
        """The functions whose result is a call's."""
        if call.type != "call_expression":
            return []
        is_relayed = call.name in ("reduce", "then")
        return self.callbacks(call) if is_relayed else self.functions(call.callee)

    def _bound(self, binding: Code) -> Iterator[Code]:
        if imported := modules.import_of(binding):
            exported = modules.exports(self.module(imported.source))
            yield from [exported[imported.name]] if imported.name in exported else ()
        elif "object_pattern" in (binding.parent.type, binding.parent.parent.type):
            yield from self.stored((binding.parent["key"] or binding).text)
        else:
            yield from self._given(binding)
        for use in uses(binding):
            if use.user.type == "assignment_expression" and is_written(use):
                yield use.user["right"]

    def _given(self, target: Code) -> Iterator[Code]:
        """What a name or a pattern starts as."""
        if target.parent.type == "variable_declarator":
            yield target.parent["value"]
        elif (index := position(target)) is not None:
            for call in self.calls(target.function):
                yield from call.arguments[index : index + 1]
            for call in self.takers(target.function) if index == 0 else ():
                if call.name == "reduce":
                    yield from (*call.arguments[1:], *target.function.results)
                elif call.name == "then":
                    yield call.receiver
        if target.parent.type != "array_pattern":
            yield from self._elements(self.container(target))

    def stored(self, name: str) -> list[Code]:
        """All that is put under a key."""
        found = [each["value"] for each in self.all("pair") if each["key"].unquoted == name]
        found += [each for each in self.all("shorthand_property_identifier") if each.text == name]
        found += [each["value"] for each in self.all(*FIELDS) if each.name == name]
        for each in self.all("assignment_expression"):
            if each["left"].type == "member_expression" and each["left"].name == name:
                found.append(each["right"])
        for each in self.all("required_parameter", "optional_parameter"):
            is_property = each.token("accessibility_modifier") or each.token("readonly")
            found += [each.pattern] * bool(is_property and each.pattern.text == name)
        return [each for each in found if each]

    def container(self, code: Code) -> Code:
        """The list of which it is an element, if it plainly is one."""
        if code.type == "subscript_expression":
            return code.receiver
        if code.parent.type == "array_pattern":
            return code.parent
        if code.parent.type == "for_in_statement" and code.parent["left"] == code:
            return code.parent["right"] if code.parent.token("of") else code.nothing
        index = position(code)
        places = {**dict.fromkeys(VISITING, (0,)), "reduce": (1,), "sort": (0, 1)}
        takers = self.takers(code.function) if index is not None else []
        return code.first(call.receiver for call in takers if index in places.get(call.name, ()))

    def lists(self, code: Code, past_await: bool = True) -> list[Code]:
        """A list's trail, on through the calls that keep its elements as they are."""
        if code in self._following:  # a list that is made of its own elements
            return []
        self._following.add(code)
        found = self.trail(code, past_await)
        for each in list(found):
            if each.callee and each.name in SIFTING:
                found += self.lists(each.receiver, past_await)
            elif past_await and each.callee.text == "Promise.all":
                found += self.lists(each.argument)
        self._following.remove(code)
        return found

    def _elements(self, code: Code) -> Iterator[Code]:
        for each in self.lists(code):
            if each.callee and each.name == "map":
                yield from (result for made in self.callbacks(each) for result in made.results)
            elif declaration(each) == each:
                adding = (use.access.call for use in uses(each) if use.access.name == "push")
                yield from (call.argument for call in adding)
