"""What Bash's rules ask of a script."""

import re

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared._code import everywhere

NAME = r"[A-Za-z_]\w*"
LOOPS = ("while_statement", "for_statement", "c_style_for_statement")
EXPANSIONS = ("simple_expansion", "expansion")


def commands(scene: Scene, *names: str) -> list[Code]:
    return [each for each in everywhere(scene, "command") if each["name"].text in names]


def arguments(command: Code) -> list[Code]:
    after = [each for each in command.children if each.start > command["name"].start]
    return [each for each in after if not each.type.endswith("redirect")]


def functions(scene: Scene) -> dict[str, Code]:
    return {each["name"].text: each for each in everywhere(scene, "function_definition")}


def function_of(code: Code) -> Code:
    return code.inside("function_definition")


def bindings(scene: Scene, name: str | None = None) -> list[Code]:
    found = (Code(tree, node) for tree in scene.trees for node in tree.all("binding"))
    return [each for each in found if name in (None, each.text)]


def variables(scene: Scene) -> set[str]:
    return {each.text for each in bindings(scene)}


def assignments(scene: Scene, name: str) -> list[Code]:
    return [each for each in everywhere(scene, "variable_assignment") if each["name"].text == name]


def unbound(scene: Scene) -> str:
    found = scene.matching(r"^(\S+): unbound variable")
    return found[1] if found else ""


def variable_in(code: Code) -> str:
    """The name, where the code is no more than a variable, with or without `$` and quotes."""
    found = re.fullmatch(r'"?(?:\$\{?)?(\w+)\}?"?', code.text)
    return found[1] if found and not code.text.isdigit() else ""


def arithmetic(scene: Scene) -> list[Code]:
    found = everywhere(scene, "arithmetic_expansion", "compound_statement")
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


def array_names(scene: Scene) -> set[str]:
    literal = {each.parent["name"].text for each in everywhere(scene, "array")}
    indexed = {each["name"].text for each in everywhere(scene, "subscript")}
    return literal | indexed


def sources_of(scene: Scene, names: set[str]) -> set[str]:
    """Those variables, and the ones that they are plain copies of."""
    found = set(names)
    for each in reversed(everywhere(scene, "variable_assignment")):
        if each["name"].text in found and each["value"].text.lstrip('"').startswith("$"):
            found.add(variable_in(each["value"]))
    return found - {""}
