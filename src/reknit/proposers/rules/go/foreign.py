"""What other languages write: `null`, `xs.length`, `s.ToUpper()`, `if count {`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit import spelling
from reknit.languages.go import library, scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import items, parent, side
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)
NAMES = {
    **dict.fromkeys(("null", "NULL", "None"), "nil"),
    **dict.fromkeys(("float", "double"), "float64"),
    **dict.fromkeys(("String", "str"), "string"),
    "True": "true",
    "False": "false",
    "boolean": "bool",
}
STRINGS = {
    **dict.fromkeys(("trim", "strip"), "TrimSpace"),
    **dict.fromkeys(("upper", "touppercase"), "ToUpper"),
    **dict.fromkeys(("lower", "tolowercase"), "ToLower"),
    "startswith": "HasPrefix",
    "endswith": "HasSuffix",
    "includes": "Contains",
    "indexof": "Index",
}


def read(scene: Scene) -> Iterator[Reading]:
    tree, name = scene.tree, scene.error.details.get("name", "")
    if name in NAMES and not spelling.near(name, tree.visible(scene.statement)):
        uses = [each for each in scopes.named(tree, name) if not scopes.declaration(tree, each)]
        if name != "str" or all(each.type == "type_identifier" for each in uses):
            edits = tuple(tree.replace(each, NAMES[name]) for each in uses)
            yield Reading(f"Go writes `{name}` as `{NAMES[name]}`", 0.85, edits)
    found = scene.matching(r"^(.+) undefined \(type (string|\[\d*\]\S+|map\[\S+) has no")
    if found and (selector := _compiler.quoted(scene, found[1], "selector_expression")):
        yield from _method(scene, selector, found[2])
    if package := _compiler.about(scene, r"^(string)\.[A-Z]\w+ undefined", "identifier"):
        edits = (tree.replace(package, "strings"), *_edits.importing(tree, "strings"))
        yield Reading("the package is `strings`", 0.9, edits)
    test = scene.statement.child_by_field_name("condition")
    if scene.matching("^non-boolean condition") and test:
        kind = Types(scene).of(test)
        if scopes.operator(test) in ("", "%") and re.match(r"u?int|string|error|\*", kind):
            zero = Types(scene).zero(kind)
            edit = tree.replace(test, f"{tree.source(test)} != {zero}")
            yield Reading("a condition must be true or false", 0.7, (edit,))


def _method(scene: Scene, selector: Node, kind: str) -> Iterator[Reading]:
    tree = scene.tree
    owner, name = (tree.source(each) for each in items(selector))
    is_called = parent(selector).child_by_field_name("function") == selector
    whole = parent(selector) if is_called else selector
    arguments = ", ".join([owner, *map(tree.source, side(whole, "arguments"))])
    functions = {each.lower(): each for each in library.members(scene, "strings")} | STRINGS
    imports: tuple[Edit, ...] = ()
    if name.lower() in ("length", "len", "size") and arguments == owner:
        code = f"len({owner})"
    elif name.lower() in ("append", "push", "add") and kind.startswith("[]") and is_called:
        code = f"append({arguments})"
        code = f"{owner} = {code}" if parent(whole).type == "expression_statement" else code
    elif kind == "string" != owner and name.lower() in functions and is_called:
        code = f"strings.{functions[name.lower()]}({arguments})"
        imports = _edits.importing(tree, "strings")
    else:
        return
    yield Reading(f"Go writes that as `{code}`", 0.85, (tree.replace(whole, code), *imports))
