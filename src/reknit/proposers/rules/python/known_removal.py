"""API drift that the installed library says nothing about, from the table beside this file."""

import ast
import os
import tomllib
from collections.abc import Iterator
from importlib import resources

from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called
from reknit.proposers.rules.python import _drift, _members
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
            if "call" in removal and scene.lacking:
                edits = (
                    [file.importing(removal["module"])]
                    if "module" in removal and not file.bindings(removal["module"])
                    else []
                )
                for tree, use in _members.same_uses(scene, scene.lacking):
                    if found := _members.call_of(tree, use):
                        rest = ", ".join(map(tree.source, found.args))
                        edits.append(
                            tree.replace(
                                found,
                                removal["call"].format(self=tree.source(use.value), rest=rest),
                            )
                        )
                yield Reading(reason, 0.9, tuple(edits))
            elif "module" in removal:
                yield Reading(reason, 0.9, moved(scene, name, removal["module"]))
            elif "now" in removal:
                yield Reading(reason, 0.9, _drift.renamed(scene, removal["now"]))
