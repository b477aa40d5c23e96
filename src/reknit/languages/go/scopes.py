"""Finding one's way in Go source: the parts of a statement, and what a name refers to."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code, declared

FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
SCOPES = (
    *(*FUNCTIONS, "function_type", "method_elem", "source_file", "statement_list"),
    *("for_statement", "if_statement", "expression_switch_statement", "communication_case"),
)
ASSIGNMENTS = ("assignment_statement", "short_var_declaration")


def statements(owner: Code) -> list[Code]:
    return owner["body"].child(0).children


def bare(node: Code) -> Code:
    return bare(node.child(0)) if node.type == "parenthesized_expression" else node


def calls(within: Code, pattern: str) -> list[Code]:
    return [call for call in within.all("call") if re.fullmatch(pattern, call["function"].text)]


def holder(node: Code) -> Code:
    """The statement, clause or parameter of which a listed name or value is a part."""
    return node.parent.parent if node.parent.type == "expression_list" else node.parent


def scope_of(binding: Code) -> Code:
    named = binding.parent if binding.parent.type == "function_declaration" else binding
    return named.inside(*SCOPES) or named


def declaration(use: Code, name: str = "") -> Code:
    """Where the file declares a name, as it is meant at the place of `use`."""
    bindings: dict[Code, list[Code]] = declared(use.root, name or use.text, scope_of)
    for scope in (use, *use.around(*SCOPES)):
        # As `:=` may name a variable again, the first of its scope counts.
        for binding in bindings.get(scope, ()):
            if binding == use or scope == use.root or holder(binding).end <= use.start:
                return binding
    return use.nothing


def uses(binding: Code) -> list[Code]:
    alike = scope_of(binding).named(binding.text)
    return [each for each in alike if each != binding and declaration(each) == binding]


def is_assigned(node: Code) -> bool:
    statement = holder(node)
    is_step = statement.type in ("inc_statement", "dec_statement")
    return is_step or (statement.type in ASSIGNMENTS and node in statement["left"].children)


def is_changed(binding: Code) -> bool:
    return any(map(is_assigned, uses(binding)))


def pairs(statement: Code) -> list[tuple[Code, Code]]:
    """Each target of an assignment or a declaration, with its value if it has one of its own."""
    if statement.type in ASSIGNMENTS:
        targets, values = statement["left"].children, statement["right"].children
    else:
        targets, values = statement.fields("name"), statement["value"].children
    return list(zip(targets, values, strict=True)) if len(targets) == len(values) else []


def value_of(target: Code) -> Code:
    return dict(pairs(holder(target))).get(target, target.nothing)


def target_of(value: Code) -> Code:
    return value.first(target for target, each in pairs(holder(value)) if each == value)


def source_of(node: Code) -> Code:
    """The expression that a variable stands for, if it is set just once; else the node."""
    binding = declaration(node)
    value = value_of(binding)
    return value if value and not is_changed(binding) else node


def header(loop: Code) -> Code:
    """A `range_clause`, a `for_clause`, a bare condition, or for want of any the body."""
    return loop.child(0)


def indexes(within: Code) -> Iterator[tuple[Code, str, str]]:
    """Each `a[b]`, with its `a`, and its `b` without spaces."""
    for each in within.find("index_expression"):
        yield each, each["operand"].text, squeezed(each["index"])


def squeezed(node: Code) -> str:
    return "".join(node.text.split())
