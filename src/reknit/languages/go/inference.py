"""The types of expressions, as far as declarations show them. An unknown type is ``""``."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import library, scopes
from reknit.languages.go.scopes import items, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, walk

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
    def __init__(self, scene: Scene, tree: Tree | None = None) -> None:
        self.scene, self.tree = scene, tree or scene.tree

    def of(self, node: Node | None) -> str:
        if not node:
            return ""
        tree, node = self.tree, scopes.bare(node)
        operand = node.child_by_field_name("operand")
        match node.type, scopes.operator(node):
            case "identifier", _:
                return self._of_name(node)
            case (
                "composite_literal" | "type_assertion_expression" | "type_conversion_expression",
                _,
            ):
                return tree.source(part(node, "type"))
            case "call_expression", _:
                return next(iter(self.results(node)), "")
            case "selector_expression", _:
                owner = self.of(operand)
                known = self.fields(owner) | self._library(owner or f"{tree.source(operand)}.")
                kind = known.get(tree.source(part(node, "field")), "")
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
                sides = [self.of(each) for each in items(node)]
                return "float64" if "float64" in sides else sides[items(node)[0].type in LITERALS]
        return LITERALS.get(node.type, "")

    def _of_name(self, node: Node) -> str:
        binding = scopes.declaration(self.tree, node)
        if not binding:
            return ""
        holder = scopes.holder(binding)
        if stated := holder.child_by_field_name("type"):
            return "[]" * holder.type.startswith("variadic") + self.tree.source(stated)
        if value := scopes.value_of(binding):
            is_circular = scopes.named(self.tree, self.tree.source(node), value) and (
                scopes.scope_of(binding) == self.tree.root
            )
            return "" if is_circular else self.of(value)
        if holder.type == "range_clause":
            given = self.ranged(self.of(part(holder, "right")))
        elif holder.type == "short_var_declaration":
            value = side(holder, "right")[0]
            is_call = value.type == "call_expression"
            given = self.results(value) if is_call else [self.of(value), "bool"]
        else:
            return ""
        return dict(zip(side(holder, "left"), given, strict=False)).get(binding, "")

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

    def definitions(self, name: str) -> Iterator[tuple[Tree, Node]]:
        """Of a type of the project's."""
        for tree in self.scene.trees:
            for spec in walk(tree.root, "type_spec"):
                if tree.source(part(spec, "name")) == plain(name):
                    yield tree, part(spec, "type")

    def underlying(self, name: str) -> str:
        found = self.definitions(name) if name.isidentifier() else ()
        return next((tree.source(node) for tree, node in found), name)

    def fields(self, name: str) -> dict[str, str]:
        return {
            tree.source(each): tree.source(part(field, "type"))
            for tree, definition in self.definitions(name)
            for field in walk(definition, "field_declaration")
            for each in field.children_by_field_name("name")
        }

    def functions(self, name: str = "", receiver: str | None = None) -> Iterator[tuple[Tree, Node]]:
        """The project's, by their name, the type that they are methods of, or both."""
        for tree in self.scene.trees:
            for function in tree.all("function"):
                owner = "".join(kind for _, kind in listed(tree, function, "receiver"))
                if name in ("", tree.name_of(function)) and receiver in (None, plain(owner)):
                    yield tree, function

    def members(self, name: str) -> list[str]:
        methods = [tree.name_of(each) for tree, each in self.functions(receiver=plain(name))]
        demanded = [
            tree.source(part(each, "name"))
            for tree, definition in self.definitions(name)
            for each in walk(definition, "method_elem")
        ]
        return [*self.fields(name), *methods, *demanded, *self._library(name)]

    def _library(self, name: str) -> dict[str, str]:
        package, dot, owner = name.lstrip("*").partition(".")
        is_named = dot and package.isidentifier()
        return library.members(self.scene, package, owner) if is_named else {}

    def called(self, call: Node) -> tuple[Tree, Node] | None:
        """The definition of what is called; for the standard library, just its heading."""
        function = part(call, "function")
        operand = function.child_by_field_name("operand")
        name = self.tree.source(function.child_by_field_name("field") or function)
        owner = self.of(operand)
        known = self._library(owner or f"{self.tree.source(operand)}.") if operand else {}
        if known.get(name, "").startswith("("):
            tree = self.scene.dialect.tree(self.tree.path, f"package p\nfunc f{known[name]}\n")
            return tree, items(tree.root)[-1]
        literal = scopes.source_of(self.tree, function)
        if literal.type == "func_literal":
            return self.tree, literal
        return next(self.functions(name, plain(owner) if owner or not operand else None), None)

    def parameters(self, call: Node) -> Parameters:
        found = self.called(call)
        return listed(*found, "parameters") if found else []

    def results(self, call: Node) -> list[str]:
        name, arguments = scopes.callee(self.tree, call), side(call, "arguments")
        if name in ("make", "new") and arguments:
            return ["*" * (name == "new") + self.tree.source(arguments[0])]
        if name in ("append", "min", "max") and arguments:
            return [self.of(arguments[0])]
        if name in ("len", "cap"):
            return ["int"]
        if INTEGER.fullmatch(name) or FLOAT.fullmatch(name) or name == "string":
            return [name]
        found = self.called(call)
        return results_of(*found) if found else []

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


def listed(tree: Tree, function: Node, field: str) -> Parameters:
    """Its `receiver`, `parameters` or `result`."""
    node = function.child_by_field_name(field)
    if node and node.type != "parameter_list":
        return [("", tree.source(node))]
    return [
        (name, "..." * each.type.startswith("variadic") + tree.source(part(each, "type")))
        for each in items(node)
        for name in [*map(tree.source, each.children_by_field_name("name"))] or [""]
    ]


def results_of(tree: Tree, function: Node | None) -> list[str]:
    return [kind for _, kind in listed(tree, function, "result")] if function else []
