"""The types of expressions, as far as declarations show them. An unknown type is ``""``."""

import re
from collections.abc import Iterator

from reknit.languages.go import library, scopes
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene

INTEGER = re.compile(r"u?int\d*|byte|rune")
FLOAT = re.compile(r"float\d*")
LITERALS = {
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal"), "string"),
    **dict.fromkeys(("true", "false"), "bool"),
    "int_literal": "int",
    "float_literal": "float64",
    "rune_literal": "rune",
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||")
CONTAINER = re.compile(r"(?:map\[((?:\[\w*\])?[^\]]*)\]|\[[^\]]*\]|\.\.\.|(?:<-)?chan(?:<-)? )(.+)")

Parameters = list[tuple[str, str]]  # each one's name, if it has one, and type


class Types:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def of(self, node: Code) -> str:
        node = scopes.bare(node)
        operand = node["operand"]
        match node.type, node["operator"].text:
            case "identifier", _:
                return self._of_name(node)
            case (
                "composite_literal" | "type_assertion_expression" | "type_conversion_expression",
                _,
            ):
                return node["type"].text
            case "call_expression", _:
                return next(iter(self.results(node)), "")
            case "selector_expression", _:
                owner = self.of(operand)
                known = self.fields(owner) | self._library(owner or f"{operand}.")
                kind = known.get(node["field"].text, "")
                return "" if kind.startswith(("(", "=", "ideal-")) else kind
            case ("index_expression", _) | ("unary_expression", "<-"):
                return self.element(self.of(operand))
            case "unary_expression", "&":
                return f"*{self.of(operand)}"
            case "unary_expression" | "slice_expression", _:
                return self.of(operand).removeprefix("*")
            case "binary_expression", sign if sign in COMPARISONS:
                return "bool"
            case "binary_expression", _:
                sides = [self.of(each) for each in node.children]
                return "float64" if "float64" in sides else sides[node.child(0).type in LITERALS]
        return LITERALS.get(node.type, "")

    def _of_name(self, node: Code) -> str:
        binding = scopes.declaration(node)
        holder = scopes.holder(binding)
        if stated := holder["type"]:
            return "[]" * holder.type.startswith("variadic") + stated.text
        if value := scopes.value_of(binding):
            is_circular = value.named(node.text) and (scopes.scope_of(binding) == node.root)
            return "" if is_circular else self.of(value)
        if holder.type == "range_clause":
            given = self.ranged(self.of(holder["right"]))
        elif holder.type == "short_var_declaration":
            value = holder["right"].child(0)
            is_call = value.type == "call_expression"
            given = self.results(value) if is_call else [self.of(value), "bool"]
        else:
            return ""
        return dict(zip(holder["left"].children, given, strict=False)).get(binding, "")

    def ranged(self, container: str) -> list[str]:
        """What `range` gives."""
        if container == "string":
            return ["int", "rune"]
        found = CONTAINER.fullmatch(self.underlying(container))
        if not found:
            return []
        return [found[2]] if re.match("(<-)?chan", found[0]) else [found[1] or "int", found[2]]

    def element(self, container: str) -> str:
        return "byte" if container == "string" else ["", *self.ranged(container)][-1]

    def definitions(self, name: str) -> Iterator[Code]:
        """Of a type of the project's."""
        for root in self.scene.roots:
            for spec in root.find("type_spec"):
                if spec["name"].text == plain(name):
                    yield spec["type"]

    def underlying(self, name: str) -> str:
        found = self.definitions(name) if name.isidentifier() else ()
        return next((node.text for node in found), name)

    def fields(self, name: str) -> dict[str, str]:
        return {
            each.text: field["type"].text
            for definition in self.definitions(name)
            for field in definition.find("field_declaration")
            for each in field.fields("name")
        }

    def functions(self, name: str = "", receiver: str | None = None) -> Iterator[Code]:
        """The project's, by their name, the type that they are methods of, or both."""
        for root in self.scene.roots:
            for function in root.all("function"):
                owner = "".join(kind for _, kind in listed(function, "receiver"))
                if name in ("", function["name"].text) and receiver in (None, plain(owner)):
                    yield function

    def members(self, name: str) -> list[str]:
        methods = [each["name"].text for each in self.functions(receiver=plain(name))]
        demanded = [
            each["name"].text
            for definition in self.definitions(name)
            for each in definition.find("method_elem")
        ]
        return [*self.fields(name), *methods, *demanded, *self._library(name)]

    def _library(self, name: str) -> dict[str, str]:
        package, dot, owner = name.lstrip("*").partition(".")
        is_named = dot and package.isidentifier()
        return library.members(self.scene, package, owner) if is_named else {}

    def called(self, call: Code) -> Code:
        """The definition of what is called; for the standard library, just its heading."""
        function = call["function"]
        operand = function["operand"]
        name = (function["field"] or function).text
        owner = self.of(operand)
        known = self._library(owner or f"{operand}.") if operand else {}
        if known.get(name, "").startswith("("):
            heading = self.scene.dialect.tree(call.tree.path, f"package p\nfunc f{known[name]}\n")
            return Code(heading, heading.root).child(-1)
        literal = scopes.source_of(function)
        if literal.type == "func_literal":
            return literal
        return call.first(self.functions(name, plain(owner) if owner or not operand else None))

    def parameters(self, call: Code) -> Parameters:
        return listed(self.called(call), "parameters")

    def results(self, call: Code) -> list[str]:
        name, arguments = call["function"].text, call["arguments"].children
        if name in ("make", "new") and arguments:
            return ["*" * (name == "new") + arguments[0].text]
        if name in ("append", "min", "max") and arguments:
            return [self.of(arguments[0])]
        if name in ("len", "cap"):
            return ["int"]
        if INTEGER.fullmatch(name) or FLOAT.fullmatch(name) or name == "string":
            return [name]
        return results_of(self.called(call))

    def zero(self, name: str) -> str:
        kind = self.underlying(name)
        if INTEGER.fullmatch(kind) or FLOAT.fullmatch(kind) or kind == "time.Duration":
            return "0"
        if re.match(r"struct\b|\[\w+\]|time\.Time$", kind):
            return f"{name}{{}}"
        return {"string": '""', "bool": "false"}.get(kind, "nil")


def plain(name: str) -> str:
    """A type's name, with no `*`, package or type arguments."""
    return re.sub(r"^\*?(\w+\.)?|(?<=\w)\[.*", "", name)


def listed(function: Code, field: str) -> Parameters:
    """Its `receiver`, `parameters` or `result`."""
    node = function[field]
    if node and node.type != "parameter_list":
        return [("", node.text)]
    return [
        (name, "..." * each.type.startswith("variadic") + each["type"].text)
        for each in node.children
        for name in texts(each.fields("name")) or [""]
    ]


def results_of(function: Code) -> list[str]:
    return [kind for _, kind in listed(function, "result")]
