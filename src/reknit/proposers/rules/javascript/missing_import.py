"""A name from Node or from another file, which this file never imports."""

import os
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import FUNCTIONS, Code, Edits
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import bindings
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _awaiting
from reknit.records.repair import Reading

ERRORS = ("UnknownName",)
MEMBERS = {
    "fs": "readFileSync writeFileSync appendFileSync existsSync readdirSync statSync mkdirSync "
    "createReadStream createWriteStream",
    "fs/promises": "readFile writeFile appendFile readdir stat mkdir",
    "path": "join resolve basename dirname extname relative",
    "url": "fileURLToPath pathToFileURL",
    "util": "promisify inspect parseArgs isDeepStrictEqual",
    "events": "EventEmitter once",
    "readline": "createInterface",
    "crypto": "createHash createHmac randomUUID randomBytes randomInt",
    "child_process": "execSync execFileSync spawnSync spawn",
    "stream": "Readable Writable Transform",
    "os": "EOL homedir tmpdir",
    "process": "argv stdin stdout",
}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    name, root, use = fault.name, fault.root, fault.unknown
    if not use or bindings(root, name):
        return
    prefix = "node:" * ("node:" in root.tree.text)
    if name in modules.BUILT_IN and (use.access or name == "assert"):
        source = name + "/promises" * _awaits_files(use)
        is_typed = root.tree.path.endswith(".ts") and "require(" not in root.tree.text
        whole = f"* as {name}" if is_typed and not use.call else name
        yield _reading(name, source, 0.9, modules.importing(root, prefix + source, whole=whole))
    for source in (source for source, names in MEMBERS.items() if name in names.split()):
        source = "fs" if source == "fs/promises" and _has_callback(use.call) else source
        yield _reading(name, source, 0.75, modules.importing(root, prefix + source, name))
    for other in _other_files(fault):
        exported, path = modules.exports(other), other.tree.path
        source = _specifier(fault, other)
        if name in exported:
            yield _reading(name, source, 0.9, modules.importing(root, source, name))
        elif exported.get(modules.WHOLE, root).name == name or (
            use.access.name in exported and os.path.basename(path).startswith(f"{name}.")
        ):
            is_namespace = modules.WHOLE not in exported and modules.has_module_syntax(other)
            whole = f"* as {name}" if is_namespace else name
            edits = modules.importing(root, source, whole=whole)
            yield _reading(name, source, 0.9, edits)


def _reading(name: str, source: str, support: float, edits: Edits) -> Reading:
    return Reading(f"`{name}` must be imported from {source}", support, edits)


def _has_callback(call: Code) -> bool:
    return any(each.type in FUNCTIONS for each in call.arguments)


def _awaits_files(use: Code) -> bool:
    calls = [each.access.call for each in use.root.find("identifier") if each.text == use.text]
    waits = (_awaiting.is_awaited(call) and not call.name.endswith("Sync") for call in calls)
    return use.text in ("fs", "readline") and all(waits)


def _other_files(fault: Fault) -> Iterator[Code]:
    """Those that the program loads, and those that are named for the missing name."""
    scene = fault.scene
    named = modules.lookalikes(scene.case.workspace.project.root, fault.name)
    for path in dict.fromkeys([*scene.case.sources, *(path for path, _ in named)]):
        if path != scene.frame.path:
            tree = scene.tree_of(path)
            yield Code(tree, tree.root)


def _specifier(fault: Fault, other: Code) -> str:
    for each in modules.imports(fault.root):
        if fault.flow.module(each.source) == other:
            return each.source.unquoted
    return modules.specifier(fault.root.tree.path, other.tree.path, modules.is_module(fault.root))
