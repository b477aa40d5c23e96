"""An attribute or an imported name that is a slip for one that is there, or its old name."""

import ast
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python.calls import accepts, call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, dotted, literal
from reknit.proposers.rules.python import _drift
from reknit.records.repair import Reading

ERRORS = ("AttributeError", "ImportError")
NAMED_TUPLE = ("_asdict", "_fields", "_make", "_replace")  # public, in spite of their looks


def read(scene: Scene) -> Iterator[Reading]:
    owner, name = scene.error.owner, scene.error.details.get("member", "")
    if not owner or _drift.documented(scene) or _drift.borrowed(scene):
        return
    if isinstance(literal(getattr(scene.lacking, "value", None)), int | float):
        return  # a method of a bare number: the brackets are at fault as well
    call = call_of(scene.file, scene.lacking)
    catalog = scene.error.catalog
    members = [
        each for each in owner.members if each not in catalog or accepts(catalog[each], call)
    ]
    # A library does not rename `add_row` to `add_rows`: so near a name is a slip, or another thing.
    is_ours = _drift.is_ours(scene)
    if not is_ours and name[:1] != "_":  # what a library keeps private is no successor
        members = [each for each in members if each[0] != "_" or each in NAMED_TUPLE]
    for other, likeness in spelling.near(name, members):
        if not (is_ours or _drift.is_built_in(scene)) and _is_sibling(name, other):
            likeness = 0.45
        if _drift.is_built_in(scene) and name == f"r{other}" and hasattr(str, name):
            likeness = 0.3  # from the right, which only text can do
        yield Reading(
            f"there is no `{name}`; it is a slip for `{other}`",
            _drift.as_a_guess(scene, likeness),
            _drift.renamed(scene, other),
        )
    if not is_ours:
        return
    # In the project's own class, a member that nothing reads may be the other half of a rename.
    kinds = (ast.Attribute, ast.Name) if owner.type == "module" else ast.Attribute
    uses: list[tuple[Tree, ast.Attribute | ast.Name]] = scene.everywhere(kinds)
    read_names = {
        dotted(each).rpartition(".")[2] for _, each in uses if isinstance(each.ctx, ast.Load)
    }
    idle = [
        each
        for each in members
        if each in catalog and catalog[each].callable == bool(call)
        if each not in read_names
    ]
    # A word that several members share, such as a common prefix, points at none of them.
    senses = {each: spelling.senses(f"{each} {catalog[each].doc}") for each in catalog}
    telling = {
        word for word in spelling.senses(name) if sum(word in each for each in senses.values()) == 1
    }
    shared = spelling.senses(name) if not any(telling & senses[each] for each in idle) else telling
    related = [each for each in idle if shared & senses[each]]
    for other in idle:
        support = 0.6 if other in related else 0.5 if len(idle) == 1 else 0.3
        if spelling.are_opposites(name, other):
            support = 0.3
        yield Reading(
            f"there is no `{name}`, and nothing else uses `{other}`",
            support,
            _drift.renamed(scene, other),
        )


def _is_sibling(name: str, other: str) -> bool:
    """Fingers seldom miss the first letter, but it often sets a library's names apart."""
    name, other = name.lower(), other.lower()
    return name[0] != other[0] and name[1:] in (other, other[1:])
