"""API drift that the installed library says nothing about, from the table beside this file."""

import ast
import os
import tomllib
from collections.abc import Iterator
from importlib import resources

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, find
from reknit.proposers.rules.python import _drift, _members, _values
from reknit.proposers.rules.python.moved_name import moved
from reknit.records.repair import Reading

ERRORS = ("AttributeError", "ImportError", "TypeError")


def read(scene: Scene) -> Iterator[Reading]:
    # The benchmark also reports how far Reknit gets from the installed library alone.
    if os.environ.get("REKNIT_KNOWN_REMOVALS") == "0":
        return
    file, owner, name = scene.file, scene.error.owner, scene.error.details.get("member", "")
    for call in scene.suspects(ast.Call) if scene.matching("load.*missing .* 'Loader'") else ():
        if called(call) in (
            "yaml.load",
            "yaml.load_all",
        ):  # PyYAML's wiki, "yaml.load(input) Deprecation"
            new = called(call).replace("yaml.", "safe_")
            yield Reading(
                f"PyYAML 6 has no default loader; plain data takes `{new}`",
                0.9,
                (file.rename(call.func, new),),
            )
    if not owner:
        return
    holder = (
        owner.text.removeprefix("<module ").removesuffix(">")
        if owner.type == "module"
        else owner.type
    )
    table = tomllib.loads((resources.files(__package__) / "known_removals.toml").read_text())
    for source in table["source"]:
        for removal in (
            each for each in source["removals"] if each["member"] == f"{holder}.{name}"
        ):
            reason = f"`{name}` was removed ({source['name']})"
            if "call" in removal:
                yield from _rewritten(scene, removal, reason)
            elif "module" in removal:
                yield Reading(reason, 0.9, moved(scene, name, removal["module"]))
            elif "now" in removal:
                yield Reading(reason, 0.9, _drift.renamed(scene, removal["now"]))


def _rewritten(scene: Scene, removal: dict[str, str], reason: str) -> Iterator[Reading]:
    file, use, owner = scene.file, scene.lacking, scene.error.owner
    call = _members.call_of(file, use)
    if not use or not call or not owner:
        return
    if "given" in removal and [_values.kind(scene, each) for each in call.args] != [
        removal["given"]
    ]:
        return
    module = removal.get("module")
    edits = [file.importing(module)] if module and not file.bindings(module) else []
    package = owner.module.partition(".")[0]
    alias = next((each.asname for each in find(file.root, ast.alias) if each.name == package), None)
    # The type of an argument is known only at the call that failed.
    for tree, each in [(file, use)] if "given" in removal else _members.same_uses(scene, use):
        if found := _members.call_of(tree, each):
            given = [tree.source(argument) for argument in found.args]
            text = removal["call"].format(
                self=tree.source(each.value),
                rest=", ".join(given),
                first="".join(given[:1]),
                options="".join(f", {tree.source(option)}" for option in found.keywords),
                package=alias or package,
            )
            edits.append(tree.replace(found, text))
    yield Reading(reason, 0.9, tuple(edits))
