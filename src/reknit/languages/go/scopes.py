"""Finding one's way in Go source: the parts of a node, and what a name refers to."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.shared.tree import Tree, ancestors, holds, walk

FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
SCOPES = (
    *(*FUNCTIONS, "function_type", "method_elem", "source_file", "statement_list"),
    *("for_statement", "if_statement", "expression_switch_statement", "communication_case"),
)
ASSIGNMENTS = ("assignment_statement", "short_var_declaration")


def part(node: Node, field: str) -> Node:
    """One that the grammar requires."""
    found = node.child_by_field_name(field)
    assert found
    return found


def parent(node: Node) -> Node:
    return node.parent or node


def items(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def side(statement: Node, field: str) -> list[Node]:
    """The expressions on the `left` or `right` of an assignment, or a call's `arguments`."""
    return items(statement.child_by_field_name(field))


def statements(owner: Node, field: str = "body") -> list[Node]:
    return [each for listed in side(owner, field) for each in items(listed)]


def around(node: Node, *types: str) -> Node | None:
    return next((each for each in ancestors(node) if each.type in types), None)


def bare(node: Node) -> Node:
    return bare(items(node)[0]) if node.type == "parenthesized_expression" else node


def operator(node: Node) -> str:
    sign = node.child_by_field_name("operator")
    return sign.type if sign else ""


def callee(tree: Tree, node: Node | None) -> str:
    return tree.source(node.child_by_field_name("function")) if node else ""


def calls(tree: Tree, pattern: str, within: Node | None = None) -> list[Node]:
    return [call for call in tree.all("call", within) if re.fullmatch(pattern, callee(tree, call))]


def holder(node: Node) -> Node:
    """The statement, clause or parameter of which a listed name or value is a part."""
    return parent(parent(node)) if parent(node).type == "expression_list" else parent(node)


def scope_of(binding: Node) -> Node:
    named = parent(binding) if parent(binding).type == "function_declaration" else binding
    return around(named, *SCOPES) or named


def declaration(tree: Tree, use: Node, name: str = "") -> Node | None:
    """Where the file declares a name, as it is meant at the place of `use`."""
    name = name or tree.source(use)
    found = [
        binding
        for binding in tree.all("binding")
        if tree.source(binding) == name and holds(scope_of(binding), use)
        if binding == use
        or scope_of(binding) == tree.root
        or holder(binding).end_byte <= use.start_byte
    ]
    # The innermost; and as `:=` may name a variable again, the first of its scope.
    return min(found, key=lambda binding: -scope_of(binding).start_byte, default=None)


def named(tree: Tree, name: str, within: Node | None = None) -> list[Node]:
    return [each for each in tree.all("name", within) if tree.source(each) == name]


def uses(tree: Tree, binding: Node) -> list[Node]:
    alike = named(tree, tree.source(binding), scope_of(binding))
    return [each for each in alike if each != binding and declaration(tree, each) == binding]


def is_assigned(node: Node) -> bool:
    statement = holder(node)
    is_step = statement.type in ("inc_statement", "dec_statement")
    return is_step or (statement.type in ASSIGNMENTS and node in side(statement, "left"))


def pairs(statement: Node) -> list[tuple[Node, Node]]:
    """Each target of an assignment or a declaration, with its value if it has one of its own."""
    if statement.type in ASSIGNMENTS:
        targets, values = side(statement, "left"), side(statement, "right")
    else:
        targets = [each for each in statement.children_by_field_name("name") if each.is_named]
        values = side(statement, "value")
    return list(zip(targets, values, strict=True)) if len(targets) == len(values) else []


def value_of(target: Node | None) -> Node | None:
    return dict(pairs(holder(target))).get(target) if target else None


def target_of(value: Node) -> Node | None:
    return next((target for target, each in pairs(holder(value)) if each == value), None)


def source_of(tree: Tree, node: Node) -> Node:
    """The expression that a variable stands for, if it is set just once; else the node."""
    binding = declaration(tree, node) if node.type == "identifier" else None
    value = value_of(binding)
    return value if binding and value and not any(map(is_assigned, uses(tree, binding))) else node


def header(loop: Node) -> Node:
    """A `range_clause`, a `for_clause`, a bare condition, or for want of any the body."""
    return items(loop)[0]


def loops_round(node: Node) -> Iterator[Node]:
    return (each for each in ancestors(node) if each.type == "for_statement")


def indexes(tree: Tree, within: Node) -> Iterator[tuple[Node, str, str]]:
    """Each `a[b]`, with its `a`, and its `b` without spaces."""
    for each in walk(within, "index_expression"):
        yield each, tree.source(part(each, "operand")), squeezed(tree, part(each, "index"))


def squeezed(tree: Tree, node: Node | None) -> str:
    return "".join(tree.source(node).split())
