"""API drift that the installed library says nothing about, from the table beside this file."""

import ast
import os
import tomllib
from collections.abc import Iterator
from importlib import resources

from reknit.languages.python import inferred
from reknit.languages.python.calls import call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, find, method
from reknit.proposers.rules.python import _drift, _members
from reknit.proposers.rules.python.moved_name import moved
from reknit.records.repair import Edit, Reading

ERRORS = ("AttributeError", "ImportError", "TypeError", "ObjectNotExecutableError")


def read(scene: Scene) -> Iterator[Reading]:
    # The benchmark also reports how far Reknit gets from the installed library alone.
    if os.environ.get("REKNIT_KNOWN_REMOVALS") == "0":
        return
    file, owner, name = scene.file, scene.error.owner, scene.error.details.get("member", "")
    # PyYAML's wiki, "PyYAML yaml.load(input) Deprecation"
    for call in scene.suspects(ast.Call) if scene.matching("load.*missing .* 'Loader'") else ():
        if called(call) in ("yaml.load", "yaml.load_all"):
            new = called(call).replace("yaml.", "safe_")
            reason = f"PyYAML 6 has no default loader; plain data takes `{new}`"
            yield Reading(reason, 0.9, (file.rename(call.func, new),))
    if scene.matching("^Not an executable object: ['\"]"):
        yield from _plain_sql(scene)
    if not owner:
        return
    is_module = owner.type == "module"
    holder = owner.text.removeprefix("<module ").removesuffix(">") if is_module else owner.type
    table = tomllib.loads((resources.files(__package__) / "known_removals.toml").read_text())
    for source in table["source"]:
        for removal in source["removals"]:
            if removal["member"] == f"{holder}.{name}" and (mended := _mended(scene, removal)):
                yield Reading(f"`{name}` was removed (see {source['name']})", 0.9, mended)


def _plain_sql(scene: Scene) -> Iterator[Reading]:
    """See SQLAlchemy's "2.0 Migration Guide"."""
    file = scene.file
    for call in (each for each in scene.suspects(ast.Call) if each.args):
        bound = [getattr(file.parent(each), "module", "") for each in file.bindings("text", call)]
        if set(bound) <= {"sqlalchemy"}:
            added = [] if bound else [file.importing("sqlalchemy", "text")]
            edits = (*added, *file.wrap(call.args[0], "text("))
            # It no longer commits by itself either, so a write would be lost.
            calls = {method(each) for each in find(file.body_of(call), ast.Call)}
            is_whole = calls & {"begin", "commit"} or scene.matching(r"(?i): .(\\n|\s)*select\b")
            reason = "SQLAlchemy 2 takes SQL only in `text()`"
            yield Reading(reason, 0.9 if is_whole else 0.45, edits)


def _mended(scene: Scene, removal: dict[str, str]) -> tuple[Edit, ...]:
    if "builtin" in removal:
        return _to_builtin(scene, removal["builtin"])
    if "call" in removal:
        return tuple(_rewritten(scene, removal))
    if "module" in removal:
        return moved(scene, scene.error.details["member"], removal["module"])
    return _drift.renamed(scene, removal["now"])


def _to_builtin(scene: Scene, name: str) -> tuple[Edit, ...]:
    file, statement, old = scene.file, scene.statement, scene.error.details["member"]
    if scene.lacking:
        uses = _members.same_uses(scene, scene.lacking)
        return tuple(tree.replace(each, name) for tree, each in uses)
    if not isinstance(statement, ast.ImportFrom):
        return ()
    gone = next(each for each in statement.names if each.name == old)
    bound = gone.asname or old
    rest = [file.source(each) for each in statement.names if each is not gone]
    reads = file.reads(bound, gone)
    # What a file imports and does not use, it passes on. Its own `zip` would hide the built-in.
    if not reads or (bound != name and file.bindings(name)):
        return ()
    if rest:
        dropped = file.replace(statement, f"from {statement.module} import {', '.join(rest)}")
    else:
        dropped = file.splice(
            file.offset(statement.lineno), file.offset((statement.end_lineno or 0) + 1), ""
        )
    return dropped, *(file.replace(each, name) for each in reads)


def _rewritten(scene: Scene, removal: dict[str, str]) -> Iterator[Edit]:
    use, owner = scene.lacking, scene.error.owner
    failing = call_of(scene.file, use)
    if not use or not failing or not owner:
        return
    uses = _members.same_uses(scene, use)
    if "given" in removal:  # the type of an argument is known only at the call that failed
        fits = [inferred.kind(scene, each) for each in failing.args] == [removal["given"]]
        uses = [(scene.file, use)] * fits
    module, package = removal.get("module"), owner.module.partition(".")[0]
    for tree, each in uses:
        if not (call := call_of(tree, each)):
            continue
        if module and not tree.bindings(module):
            yield tree.importing(module)
        aliases = [alias.asname for alias in find(tree.root, ast.alias) if alias.name == package]
        text = removal["call"].format(
            self=tree.source(each.value),
            rest=", ".join(map(tree.source, call.args)),
            first="".join(map(tree.source, call.args[:1])),
            atom="".join(map(tree.atom, call.args[:1])),
            options="".join(f", {tree.source(keyword)}" for keyword in call.keywords),
            package=next(filter(None, aliases), package),
        )
        yield tree.replace(call, text)
