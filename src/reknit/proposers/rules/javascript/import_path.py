"""An import that finds nothing, though its file or library is at hand."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.fault import Fault
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("UnknownModule",)
NO_MODULE = "ERR_MODULE_NOT_FOUND"


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for root in fault.flow.roots if scene.matching("needs an import") else [fault.root]:
        for source in root.all("import"):
            if source.type == "string" and _is_named(fault, source):
                yield from _readings(fault, source)


def _is_named(fault: Fault, source: Code) -> bool:
    """Node's message gives the name as written, or the path that it stands for."""
    places = modules.meant(source.tree.path, source.unquoted)[:1]
    return fault.name.rstrip("/") in (source.unquoted, source.unquoted.partition("/")[0], *places)


def _readings(fault: Fault, source: Code) -> Iterator[Reading]:
    scene, path, typed = fault.scene, source.tree.path, source.unquoted
    if scene.matching("needs an import"):
        word = "with" if scene.case.failure.runtime.version >= (18, 20) else "assert"
        edits = source.suffixed(f" {word} {{ type: {source.quoted('json')} }}")
        yield Reading("an import of JSON must say so", 0.9, edits)
        return
    # By itself, Node takes TypeScript with an `import` for a module, as loaders do not.
    is_module = modules.is_module(source.root) or scene.error.details.get("code") == NO_MODULE
    has_ending = is_module or typed.endswith(".js")
    if found := modules.resolved(path, typed if typed[0] in "./" else f"./{typed}"):
        files = [(found, 0.9)]
    elif typed[0] in "./":
        files = modules.lookalikes(scene.case.workspace.project.root, typed)
    else:
        files = []
        for name, likeness in modules.respellings(path, typed.removeprefix("node:")):
            yield _reading(source, "node:" * typed.startswith("node:") + name, likeness)
    for file, likeness in files:
        if file != path:
            yield _reading(source, modules.specifier(path, file, has_ending), likeness)


def _reading(source: Code, meant: str, support: float) -> Reading:
    return Reading(f"`{source.unquoted}` should be `{meant}`", support, source.inner.becomes(meant))
