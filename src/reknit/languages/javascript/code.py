"""A piece of JavaScript or TypeScript, with its file: what the rules read and edit."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from reknit.languages.shared import code
from reknit.records.repair import Edit

Edits = tuple[Edit, ...]

FUNCTIONS = (
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
    *("generator_function_declaration", "generator_function"),
)
CLASSES = ("class_declaration", "abstract_class_declaration", "class")
FIELDS = ("field_definition", "public_field_definition")
CALLS = ("call_expression", "new_expression")
LOOKUPS = ("member_expression", "subscript_expression")
BLOCKS = ("program", "statement_block", "switch_case", "switch_default")
WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression")
NAMES = ("identifier", "shorthand_property_identifier")
ATOMS = (*NAMES, *CALLS, *LOOKUPS, "this", "string", "array", "parenthesized_expression")


class Code(code.Code):
    """Its edits come in groups, since one change may touch two places."""

    # Text

    @property
    def operand(self) -> str:
        """Its text, in a form that an operator or a dot cannot split."""
        return self.text if self.type in ATOMS else f"({self.text})"

    # Structure

    @property
    def inner(self) -> Code:
        return self.first(self.children)

    @property
    def bare(self) -> Code:
        """Without brackets and casts."""
        return self.inner.bare if self.type in WRAPPERS else self

    @property
    def user(self) -> Code:
        """The expression or statement that takes its value."""
        return self.parent.user if self.parent.type in WRAPPERS else self.parent

    def own(self, *types: str) -> list[Code]:
        """Those in a function, but not in a function within it."""
        return [each for each in self.find(*types) if each.function == self]

    @property
    def function(self) -> Code:
        return self.inside(*FUNCTIONS)

    @property
    def statement(self) -> Code:
        return self.first(each for each in (self, *self.around()) if each.parent.type in BLOCKS)

    # Calls and functions

    @property
    def callee(self) -> Code:
        return (self["function"] or self["constructor"]).bare

    @property
    def call(self) -> Code:
        """The call of it, if it is called."""
        return self.user if self and self.user.callee == self else self.nothing

    @property
    def arguments(self) -> list[Code]:
        return self["arguments"].children

    @property
    def argument(self) -> Code:
        return self.first(self.arguments)

    @property
    def passed_to(self) -> Code:
        return self.parent.parent if self.parent.type == "arguments" else self.nothing

    @property
    def receiver(self) -> Code:
        """The `a` of `a.b`, `a[b]` and `a.b()`."""
        return (self.callee or self)["object"].bare

    @property
    def access(self) -> Code:
        """The `a.b` or `a[b]` of which it is the `a`."""
        return self.user if self and self.user["object"].bare == self else self.nothing

    @property
    def name(self) -> str:
        """The `b` of `b`, `a.b`, `b()` and `a.b()`, or what a definition is known by."""
        if self.type in CALLS:
            return "" if self.callee.type in CALLS else self.callee.name
        if self.type in FUNCTIONS and not self["name"]:
            holder = self.parent
            return (holder["name"] or holder["key"] or holder["left"] or holder["property"]).name
        named = self["name"] or self["property"]
        return named.text or (self.text if "identifier" in self.type else "")

    @property
    def parameters(self) -> list[Code]:
        return self["parameters"].children or [self["parameter"]] * bool(self["parameter"])

    @property
    def pattern(self) -> Code:
        """A parameter without its type and default."""
        return self["pattern"] or self["left"] or self

    @property
    def required(self) -> list[Code]:
        """The parameters that a call must fill."""
        optional = ("assignment_pattern", "optional_parameter", "rest_pattern")
        return [
            each.pattern
            for each in self.parameters
            if not each["value"] and each.type not in optional and each.pattern.type not in optional
        ]

    def takes(self, call: Code) -> bool:
        """Whether a function has room for just that many arguments."""
        is_open = any(each.text.startswith("...") for each in (*self.parameters, *call.arguments))
        return is_open or len(self.required) <= len(call.arguments) <= len(self.parameters)

    @property
    def results(self) -> list[Code]:
        """What a function returns."""
        if self["body"].type != "statement_block":
            return [self["body"]] * bool(self["body"])
        return [each.inner for each in self.own("return_statement") if each.inner]

    # Edits

    def becomes(self, text: str) -> Edits:
        """`{ a }` keeps its key."""
        key = f"{self.text}: " * self.type.startswith("shorthand_property_identifier")
        return (Edit(self.tree.path, self.start, self.end, key + text),)

    def suffixed(self, text: str) -> Edits:
        return (Edit(self.tree.path, self.end, self.end, text),)

    def wrapped(self, before: str, after: str = "") -> Edits:
        if self.type == "shorthand_property_identifier":
            return self.becomes(before + self.text + after)
        return (Edit(self.tree.path, self.start, self.start, before), *self.suffixed(after))

    def preceded_by(self, lines: str) -> Edits:
        """For a statement."""
        text = "".join(f"{line}\n{self.indent}" for line in lines.split("\n"))
        return (Edit(self.tree.path, self.start, self.start, text),)

    def followed_by(self, statement: str) -> Edits:
        if self.parent.type != "program" and len(self.parent.lines) == 1:
            return self.suffixed(";" * (self.text[-1] not in ";}") + f" {statement}")
        end = self.tree.text.find("\n", self.end)  # after any comment
        end = len(self.tree.text) if end < 0 else end
        return (Edit(self.tree.path, end, end, f"\n{self.indent}{statement}"),)

    def deleted(self) -> Edits:
        return (self.removed(),) if self else ()

    # The file's style

    @functools.cached_property
    def semicolon(self) -> str:
        ended = self.root.find("expression_statement", "lexical_declaration")
        return ";" * (sum(each.text.endswith(";") for each in ended) * 2 >= len(ended))

    def quoted(self, text: str) -> str:
        mark = self.first(self.root.find("string")).text[:1] or "'"
        return mark + text + mark


def joined(edits: Iterable[Edits]) -> Edits:
    return tuple(edit for group in edits for edit in group)
