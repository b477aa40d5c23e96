"""`import` or `export` in a file that is CommonJS."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import Code, Edits, joined
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"import statement outside a module|Unexpected token 'export'"):
        return
    root = faults.of(scene).root
    edits = joined(_required(each) for each in root.children if each.type == "import_statement")
    exported = [each for each in root.children if each.type == "export_statement"]
    if any(each["source"] or each.token("default") for each in exported):
        return
    for each in exported:
        declared = each["declaration"]
        edits += (
            (Edit(root.tree.path, each.start, declared.start, ""),) if declared else each.deleted()
        )
    if exported:
        names = modules.exports(root).items()
        entries = [f"{name}: {e.text}" if e.parent["alias"] else name for name, e in names]
        line = f"\nmodule.exports = {{ {', '.join(entries)} }}{root.semicolon}\n"
        edits += (Edit(root.tree.path, len(root.tree.text), len(root.tree.text), line),)
    yield Reading("the file is CommonJS, which has `require` and `module.exports`", 0.85, edits)


def _required(statement: Code) -> Edits:
    loading = f"require({statement['source'].text}){statement.semicolon}"
    parts = statement.token("import_clause").children
    targets = [each.text.removeprefix("* as ").replace(" as ", ": ") for each in parts]
    return statement.becomes("\n".join(f"const {each} = {loading}" for each in targets) or loading)
