"""Edits that many rules make."""

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, results_of
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit

LATE = ("for_clause", "expression_case", "func_literal")


def wrapped(node: Code, function: str) -> Edit:
    return node.replaced(f"{function}({scopes.bare(node)})")


def statement_of(node: Code) -> Code:
    return node if node.plays("statement") else node.enclosing("statement")


def importing(root: Code, *paths: str) -> tuple[Edit, ...]:
    """Each in the place that gofmt would give it."""
    present = {each.unquoted: each.parent for each in root.all("import")}
    wanted = sorted(set(paths) - set(present))
    if not wanted:
        return ()
    if not present:
        clause = root.find("package_clause")[0]
        return (clause.line_below("\n" + _declared([f'"{path}"' for path in wanted])),)
    whole = next(iter(present.values())).inside("import_declaration") or root
    specs = {path: spec for path, spec in present.items() if spec in whole}
    if whole.line == whole.last_line:
        lines = [*texts(specs.values()), *(f'"{path}"' for path in wanted)]
        return (whole.replaced(_declared(sorted(lines))),)
    edits = []
    for path in wanted:
        later = [spec for other, spec in specs.items() if other > path]
        line = f'"{path}"'
        edits.append(later[0].line_above(line) if later else [*specs.values()][-1].line_below(line))
    return tuple(edits)


def _declared(specs: list[str]) -> str:
    if len(specs) == 1:
        return f"import {specs[0]}"
    return "import (\n" + "".join(f"\t{spec}\n" for spec in specs) + ")"


def check(scene: Scene, node: Code) -> tuple[str, list[str]]:
    """Code that passes `err` on, as suits the function round a node; and what it imports."""
    results = results_of(node.inside(*scopes.FUNCTIONS))
    if results[-1:] == ["error"]:
        action = "return " + ", ".join([*map(Types(scene).zero, results[:-1]), "err"])
    elif "panic(err)" in scene.tree.text or scopes.declaration(node, "log"):
        action = "panic(err)"
    else:
        action = "log.Fatal(err)"
    return f"if err != nil {{\n\t{action}\n}}", ["log"] * action.startswith("log")


def checked(scene: Scene, node: Code, call: str, *imports: str) -> tuple[Edit, ...]:
    """Put in a node's place the result of a call that may fail, made and checked beforehand."""
    statement = statement_of(node)
    if not statement or not can_hoist(node, statement):
        return ()
    code, needed = check(scene, node)
    added = importing(scene.root, *imports, *needed)
    target = scopes.target_of(node)
    if (
        target
        and statement.type == "short_var_declaration"
        and len(statement["left"].children) == 1
    ):
        taken = statement.replaced(f"{target}, err := {call}")
        return (taken, statement.line_below(code), *added)
    name = scene.root.free_name("value")
    ahead = statement.line_above(f"{name}, err := {call}\n{code}")
    return (ahead, node.replaced(name), *added)


def can_hoist(node: Code, statement: Code) -> bool:
    """Whether a part of a statement means the same on a line above it."""
    between = [each for each in node.around() if each in statement]
    is_conditional = any(
        each.type in LATE
        or (each["operator"].text in ("&&", "||") and node not in each["left"])
        or (each.type == "if_statement" and each != statement)
        for each in between
    )
    bindings = (scopes.declaration(each) for each in node.all("name"))
    is_first = node.tree.lines[statement.line - 1].strip()[:20]
    return (
        not is_conditional
        and statement.text.startswith(is_first[: len(statement.text)])
        and (statement.type != "for_statement" or scopes.header(statement).type == "range_clause")
        and not any(each in statement for each in bindings)
    )
