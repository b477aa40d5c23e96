"""What other languages write: `null`, `xs.length`, `s.ToUpper()`, `if count {`."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import library, scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code, texts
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
    name = scene.error.details.get("name", "")
    if name in NAMES and not spelling.near(name, scene.statement.visible):
        uses = [each for each in scene.root.named(name) if not scopes.declaration(each)]
        if name != "str" or all(each.type == "type_identifier" for each in uses):
            edits = tuple(each.replaced(NAMES[name]) for each in uses)
            yield Reading(f"Go writes `{name}` as `{NAMES[name]}`", 0.85, edits)
    found = scene.matching(r"^(.+) undefined \(type (string|\[\d*\]\S+|map\[\S+) has no")
    if found and (selector := _compiler.quoted(scene, found[1], "selector_expression")):
        yield from _method(scene, selector, found[2])
    if package := _compiler.about(scene, r"^(string)\.[A-Z]\w+ undefined", "identifier"):
        edits = (package.replaced("strings"), *_edits.importing(scene.root, "strings"))
        yield Reading("the package is `strings`", 0.9, edits)
    test = scene.statement["condition"]
    if scene.matching("^non-boolean condition") and test:
        kind = Types(scene).of(test)
        if test["operator"].text in ("", "%") and re.match(r"u?int|string|error|\*", kind):
            zero = Types(scene).zero(kind)
            edit = test.replaced(f"{test} != {zero}")
            yield Reading("a condition must be true or false", 0.7, (edit,))


def _method(scene: Scene, selector: Code, kind: str) -> Iterator[Reading]:
    owner, name = (each.text for each in selector.children)
    is_called = selector.parent["function"] == selector
    whole = selector.parent if is_called else selector
    arguments = ", ".join([owner, *texts(whole["arguments"].children)])
    functions = {each.lower(): each for each in library.members(scene, "strings")} | STRINGS
    imports: tuple[Edit, ...] = ()
    if name.lower() in ("length", "len", "size") and arguments == owner:
        code = f"len({owner})"
    elif name.lower() in ("append", "push", "add") and kind.startswith("[]") and is_called:
        code = f"append({arguments})"
        code = f"{owner} = {code}" if whole.parent.type == "expression_statement" else code
    elif kind == "string" != owner and name.lower() in functions and is_called:
        code = f"strings.{functions[name.lower()]}({arguments})"
        imports = _edits.importing(scene.root, "strings")
    else:
        return
    yield Reading(f"Go writes that as `{code}`", 0.85, (whole.replaced(code), *imports))
