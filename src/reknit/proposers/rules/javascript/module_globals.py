"""What CommonJS provides, used in an ES module."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import NAMES, Code, Edits, joined
from reknit.languages.javascript.flow import bindings, declaration
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("ReferenceError", "CompileError")
OWN_PATH = "fileURLToPath(import.meta.url)"


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    root, name = fault.root, fault.name
    if scene.error.details.get("code") == "ERR_AMBIGUOUS_MODULE_SYNTAX":
        name = "require"
    free = [each for each in root.find("identifier") if each.text == name]
    if not free or bindings(root, name):
        return
    if name in ("__dirname", "__filename"):
        edits = _place(root, name)
    elif name == "require" and not modules.is_module(root):
        # It is a module only because it waits at its top level.
        edits = _imports(root, free) if root.find("await_expression") else ()
    elif name == "require":
        edits = _imports(root, free)
    elif name in ("module", "exports"):
        edits = joined(_export(each.statement) for each in free)
    else:
        return
    if edits:
        yield Reading(f"an ES module has no `{name}`", 0.9, edits)


def _place(root: Code, name: str) -> Edits:
    value, edits = OWN_PATH, modules.importing(root, "node:url", "fileURLToPath")
    if name == "__dirname" and declaration(root, "path"):
        value = f"path.dirname({value})"
    elif name == "__dirname":
        value = f"dirname({value})"
        edits += modules.importing(root, "node:path", "dirname")
    return edits + modules.at_top(root, f"const {name} = {value}{root.semicolon}")


def _imports(root: Code, requires: list[Code]) -> Edits:
    rewritten = [_import(each.call) if each.call else _main_check(each) for each in requires]
    if all(rewritten):
        return joined(rewritten)
    # `createRequire` does all that `require` did, so it serves for the forms that `import` lacks.
    heading = f"import {{ createRequire }} from {root.quoted('node:module')}{root.semicolon}"
    made = f"const require = createRequire(import.meta.url){root.semicolon}"
    first = root.first(each for each in root.children if each.type != "hash_bang_line")
    return first.preceded_by(f"{heading}\n{made}")


def _import(call: Code) -> Edits:
    declarator, source = call.parent, call.argument
    statement, target = declarator.statement, declarator["name"]
    is_plain = declarator["value"] == call and statement.children == [declarator]
    is_built_in = source.unquoted.removeprefix("node:") in modules.BUILT_IN
    if not is_plain or statement.parent != call.root or re.search(r"[=.]", target.text):
        return ()
    if not is_built_in:
        path = modules.resolved(call.tree.path, source.unquoted) or ""
        if not path.endswith((".js", ".mjs")):
            return ()
        place = call.quoted(modules.specifier(call.tree.path, path, has_ending=True))
    else:
        place = source.text
    names = re.sub(r"\s*:\s*", " as ", target.text)
    return statement.becomes(f"import {names} from {place}{call.semicolon}")


def _main_check(use: Code) -> Edits:
    test = use.access.user
    if not re.fullmatch(r"require\.main ===? module", test.text):
        return ()
    return (
        test.becomes(f"realpathSync(process.argv[1]) === {OWN_PATH}")
        + modules.importing(use.root, "node:fs", "realpathSync")
        + modules.importing(use.root, "node:url", "fileURLToPath")
    )


def _export(statement: Code) -> Edits:
    target, value = statement.inner["left"], statement.inner["right"]
    if statement.parent != statement.root or not target:
        return ()
    if target.text != "module.exports":
        start = f"export const {target.name} = "
        if value.text == target.name:
            return statement.inner.becomes(f"export {{ {target.name} }}")
    elif value.type == "object" and all(each.type in NAMES for each in value.children):
        start = "export "
    else:
        start = "export default "
    return (Edit(statement.tree.path, statement.start, value.start, start),)
