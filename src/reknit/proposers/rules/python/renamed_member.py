"""API drift: a function, method or attribute that the installed library has under another name."""

import ast
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python.calls import accepts, call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import find
from reknit.proposers.rules.python import _drift, _members
from reknit.records.repair import Reading

ERRORS = ("AttributeError", "ImportError")
SHORT_LIST = 10
FILLERS = {"content", "contents", "data", "of", "the", "all"}
HINT = (
    r"(?i)(?:use|using|renamed to|replaced (?:by|with)|is now)"
    r"(?: the)?(?: builtin)?(?: call)? +[`'\"]*([\w.]+\w)"
)


def read(scene: Scene) -> Iterator[Reading]:
    name, catalog, use = scene.error.details.get("member", ""), scene.error.catalog, scene.lacking
    if not name:
        return
    call = call_of(scene.file, use)
    for hint in re.findall(HINT, scene.message):
        new = hint.rpartition(".")[2]
        if hint in ("int", "float", "bool", "str", "object", "complex") and use:
            edits = tuple(tree.replace(each, hint) for tree, each in _members.same_uses(scene, use))
            yield Reading(f"the library says to use the built-in `{hint}`", 0.95, edits)
            return
        if new in catalog and new != name:
            yield Reading(
                f"the library says to use `{new}` for `{name}`", 0.95, _drift.renamed(scene, new)
            )
            return
    successors = [each for each in _drift.documented(scene) if accepts(catalog[each], call)]
    for new in successors:
        yield Reading(
            f"the library's own notes say that `{name}` is now `{new}`",
            0.9,
            _drift.renamed(scene, new),
        )
    if successors or _drift.is_ours(scene) or not catalog or _drift.is_built_in(scene):
        return

    # A method that is now a function of the library, which the trial will show.
    package = scene.error.owner.module.partition(".")[0] if scene.error.owner else ""
    for alias in (each for each in find(scene.file.root, ast.alias) if each.name == package):
        if call and use:
            arguments = ", ".join(map(scene.file.source, (use.value, *call.args, *call.keywords)))
            text = f"{alias.asname or package}.{name}({arguments})"
            yield Reading(
                f"`{name}` is now a function of `{package}`", 0.6, (scene.file.replace(call, text),)
            )

    # No word of it. So match the name's words with each member's name and summary.
    wanted = spelling.senses(name)
    is_short_list = len(catalog) <= SHORT_LIST  # then each that fits is a rival to any guess
    is_statement = call and isinstance(scene.file.parent(call), ast.Expr)
    for new, value in catalog.items():
        theirs = spelling.senses(new)
        if accepts(value, call) and value.callable == bool(call or (not use and value.callable)):
            summary = spelling.senses(value.doc.partition("\n")[0])
            is_reworded = len(wanted) > 1 and (
                wanted == theirs or wanted - {"get"} == theirs - {"get"}
            )
            is_setter = is_statement and new == f"set_{name}"
            # `read_file` and `read_whole_file` do one thing; `add_row` and `add_row_style` do not.
            same_object = spelling.words(name)[-1] == spelling.words(new)[-1]
            is_extended = (
                len(wanted) > 1 and wanted < theirs and (same_object or theirs - wanted <= FILLERS)
            )
            is_described = len(wanted) > 1 and wanted & theirs and wanted <= theirs | summary
            is_rival = is_short_list and (use or wanted & theirs)
            signs = (
                (is_reworded or is_setter, 0.75),
                (is_extended, 0.55),
                (is_described, 0.4),
                (is_rival, 0.2),
            )
            support = next((worth for sign, worth in signs if sign), 0)
            if support:
                yield Reading(
                    f"`{name}` is gone, and `{new}` is the nearest that takes its arguments",
                    _drift.as_a_guess(scene, support),
                    _drift.renamed(scene, new),
                )
    # `get_width()` or `width()` that became a property.
    for new in (each for each in catalog if call and not call.args and not catalog[each].callable):
        if spelling.senses(new) == wanted - {"get"} and use:
            calls = [(tree, call_of(tree, each)) for tree, each in _members.same_uses(scene, use)]
            edits = tuple(
                tree.replace(each, f"{tree.source(each.func.value)}.{new}")
                for tree, each in calls
                if each and isinstance(each.func, ast.Attribute)
            )
            yield Reading(f"`{name}()` is gone, and `{new}` holds that value", 0.75, edits)
