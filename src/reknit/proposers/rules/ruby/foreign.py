"""A name from another language, from Rails, or from a Ruby of the past."""

import os
import tomllib
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._program import arguments, bracketed
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NameError", "ArgumentError", "TypeError")

with open(os.path.join(os.path.dirname(__file__), "foreign.toml"), "rb") as table:
    FORMS: dict[str, dict[str, str]] = tomllib.load(table)


def read(scene: Scene) -> Iterator[Reading]:
    name, held = _program.missing_name(scene), scene.error.owner
    if scene.error.is_a("UnknownName"):
        kinds = ["bare"]
    else:
        kinds = [held.text, held.type, "any"] if held and held.type != "NilClass" else []
    form = next((FORMS[kind][name] for kind in kinds if name in FORMS.get(kind, ())), None)
    uses = [each for each in scene.everywhere("identifier", "constant") if each.text == name]
    if form and not _program.definitions(scene, name):
        edits = [edit for each in uses for edit in _rewritten(each, form)]
        yield from reading(f"Ruby has no `{name}`", 0.92, edits)
    elif held and scene.error.is_a("UnknownMember"):
        # Ruby's own spelling of `isEmpty`, `startsWith` or `include` is in snake case, with a `?`.
        plain = "_".join(word for word in spelling.words(name) if word != "is")
        for meant in {plain, f"{plain}?", f"{plain.removesuffix('s')}?"} & {*held.members} - {name}:
            same = [each.replaced(meant) for each in uses if each == each.parent["method"]]
            yield from reading(f"Ruby spells `{name}` as `{meant}`", 0.95, same)
    yield from _as_a_block(scene, form)
    if scene.matching("no implicit conversion of Array into String") or name == "join":
        for call in scene.on_line("call"):
            if _program.method(call) == "join" and call["receiver"].type == "string":
                edit = call.replaced(f"{bracketed(arguments(call)[0])}.join({call['receiver']})")
                yield Reading("`join` is a method of the array", 0.95, (edit,))


def _as_a_block(scene: Scene, form: str | None) -> Iterator[Reading]:
    """As in `map(&:trim)`."""
    name, held = _program.missing_name(scene), scene.error.owner
    uses = [each for each in scene.everywhere("block_argument") if each.text == f"&:{name}"]
    near = spelling.near(name, held.members) if held and uses else []
    for meant, likeness in [(form, 0.92)] if form and "{" not in form else near[:3]:
        edits = [each.replaced(f"&:{meant}") for each in uses]
        yield from reading(f"`{name}` is a slip for `{meant}`", likeness, edits)


def _rewritten(name: Code, form: str) -> Iterator[Edit]:
    """A form is a new name, or a whole call with `{self}` and `{0}` for its parts."""
    call = name.parent if name == name.parent["method"] else name
    given = arguments(call)
    if "{" not in form:
        yield name.replaced(form)
    elif (
        all(f"{{{index}}}" in form for index in range(len(given)))
        and f"{{{len(given)}}}" not in form
    ):
        is_receiver = form.startswith("{0}.")
        parts = [bracketed(each) if is_receiver else each.text for each in given]
        yield call.replaced(form.format(*parts, self=call["receiver"]))
