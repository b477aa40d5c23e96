"""What Bash's rules ask of a script."""

import functools
import re

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene

NAME = r"[A-Za-z_]\w*"
LOOPS = ("while_statement", "for_statement", "c_style_for_statement")
NUMERIC = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
EXPANSIONS = ("simple_expansion", "expansion")


def commands(scene: Scene, *names: str) -> list[Code]:
    return [each for name in names for each in scene.having("name", name, "command")]


def arguments(command: Code) -> list[Code]:
    after = [each for each in command.children if each.start > command["name"].start]
    return [each for each in after if not each.type.endswith("redirect")]


@functools.lru_cache(maxsize=1)
def functions(scene: Scene) -> dict[str, Code]:
    return {each["name"].text: each for each in scene.everywhere("function_definition")}


def function_of(code: Code) -> Code:
    return code.inside("function_definition")


def bindings(scene: Scene, name: str) -> list[Code]:
    return [each for root in scene.roots for each in root.named(name, "binding")]


@functools.lru_cache(maxsize=1)
def variables(scene: Scene) -> set[str]:
    return {name for tree in scene.trees for name in tree.by_text("binding")}


def assignments(scene: Scene, name: str) -> list[Code]:
    return scene.having("name", name, "variable_assignment")


def unbound(scene: Scene) -> str:
    found = scene.matching(r"^(\S+): unbound variable")
    return found[1] if found else ""


def variable_in(code: Code) -> str:
    """The name, where the code is no more than a variable, with or without `$` and quotes."""
    found = re.fullmatch(r'"?(?:\$\{?)?(\w+)\}?"?', code.text)
    return found[1] if found and not code.text.isdigit() else ""


def arithmetic(scene: Scene) -> list[Code]:
    found = scene.everywhere("arithmetic_expansion", "compound_statement")
    return [each for each in found if each.text.startswith(("((", "$((", "$["))]


def with_redirects(statement: Code) -> Code:
    return statement.parent if statement.parent.type == "redirected_statement" else statement


def is_tested(code: Code) -> bool:
    """Whether something looks at its status, so that a failure is an answer and no error."""
    parent = code.parent
    if parent.type in ("redirected_statement", "pipeline", "command_substitution"):
        return is_tested(parent)
    if parent.type in ("variable_assignment", "string"):
        return is_tested(parent)
    if parent.type == "list":
        return code == parent.child(0) or is_tested(parent)
    if parent.type in ("if_statement", "elif_clause", "while_statement"):
        return code == parent.child(0)
    return parent.type == "negated_command"


@functools.lru_cache(maxsize=1)
def array_names(scene: Scene) -> set[str]:
    literal = {each.parent["name"].text for each in scene.everywhere("array")}
    indexed = {each["name"].text for each in scene.everywhere("subscript")}
    return literal | indexed
