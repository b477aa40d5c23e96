"""Edits that many rules make."""

import itertools

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, results_of
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, ancestors, first_line, holds, last_line, walk
from reknit.records.repair import Edit

LATE = ("for_clause", "expression_case", "func_literal")


def wrapped(tree: Tree, node: Node, function: str) -> Edit:
    return tree.replace(node, f"{function}({tree.source(scopes.bare(node))})")


def sign(tree: Tree, statement: Node, old: str, new: str) -> Edit:
    return tree.replace(next(each for each in statement.children if each.type == old), new)


def above(tree: Tree, statement: Node, code: str) -> Edit:
    indent = tree.indent(first_line(statement))
    return tree.before(statement, code.replace("\n", f"\n{indent}"))


def below(tree: Tree, statement: Node, code: str) -> Edit:
    at = tree.offset(last_line(statement) + 1)
    return Edit(tree.path, at, at, above(tree, statement, code).text)


def statement_of(tree: Tree, node: Node) -> Node | None:
    return node if tree.plays("statement", node) else tree.enclosing("statement", node)


def importing(tree: Tree, *paths: str) -> tuple[Edit, ...]:
    """Each in the place that gofmt would give it."""
    present = {tree.text_of(each): parent(each) for each in tree.all("import")}
    wanted = sorted(set(paths) - set(present))
    if not wanted:
        return ()
    if not present:
        clause = next(walk(tree.root, "package_clause"))
        return (below(tree, clause, "\n" + _declared([f'"{path}"' for path in wanted])),)
    whole = scopes.around(next(iter(present.values())), "import_declaration") or tree.root
    specs = {path: spec for path, spec in present.items() if holds(whole, spec)}
    if first_line(whole) == last_line(whole):
        lines = [*map(tree.source, specs.values()), *(f'"{path}"' for path in wanted)]
        return (tree.replace(whole, _declared(sorted(lines))),)
    edits = []
    for path in wanted:
        later = [spec for other, spec in specs.items() if other > path]
        place = above if later else below
        edits.append(place(tree, (later or [*specs.values()][-1:])[0], f'"{path}"'))
    return tuple(edits)


def _declared(specs: list[str]) -> str:
    if len(specs) == 1:
        return f"import {specs[0]}"
    return "import (\n" + "".join(f"\t{spec}\n" for spec in specs) + ")"


def check(scene: Scene, node: Node) -> tuple[str, list[str]]:
    """Code that passes `err` on, as suits the function round a node; and what it imports."""
    tree = scene.tree
    results = results_of(tree, scopes.around(node, *scopes.FUNCTIONS))
    if results[-1:] == ["error"]:
        action = "return " + ", ".join([*map(Types(scene).zero, results[:-1]), "err"])
    elif "panic(err)" in tree.text or scopes.declaration(tree, node, "log"):
        action = "panic(err)"
    else:
        action = "log.Fatal(err)"
    return f"if err != nil {{\n\t{action}\n}}", ["log"] * action.startswith("log")


def checked(scene: Scene, node: Node, call: str, *imports: str) -> tuple[Edit, ...]:
    """Put in a node's place the result of a call that may fail, made and checked beforehand."""
    tree, statement = scene.tree, statement_of(scene.tree, node)
    if not statement or not can_hoist(tree, node, statement):
        return ()
    code, needed = check(scene, node)
    added = importing(tree, *imports, *needed)
    target = scopes.target_of(node)
    if target and statement.type == "short_var_declaration" and len(side(statement, "left")) == 1:
        taken = tree.replace(statement, f"{tree.source(target)}, err := {call}")
        return (taken, below(tree, statement, code), *added)
    name = fresh(tree, "value")
    ahead = above(tree, statement, f"{name}, err := {call}\n{code}")
    return (ahead, tree.replace(node, name), *added)


def can_hoist(tree: Tree, node: Node, statement: Node) -> bool:
    """Whether a part of a statement means the same on a line above it."""
    between = [each for each in ancestors(node) if holds(statement, each)]
    is_conditional = any(
        each.type in LATE
        or (scopes.operator(each) in ("&&", "||") and not holds(part(each, "left"), node))
        or (each.type == "if_statement" and each != statement)
        for each in between
    )
    bindings = (scopes.declaration(tree, each) for each in tree.all("name", node))
    is_first = tree.lines[first_line(statement) - 1].strip()[:20]
    return (
        not is_conditional
        and tree.source(statement).startswith(is_first[: len(tree.source(statement))])
        and (statement.type != "for_statement" or scopes.header(statement).type == "range_clause")
        and not any(each and holds(statement, each) for each in bindings)
    )


def fresh(tree: Tree, name: str) -> str:
    names = (f"{name}{number if number > 1 else ''}" for number in itertools.count(1))
    return next(each for each in names if not scopes.named(tree, each))
