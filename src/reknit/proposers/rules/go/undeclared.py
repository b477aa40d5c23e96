"""A variable that is assigned but never declared, or declared in a block and used after it."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("Undefined",)


def read(scene: Scene) -> Iterator[Reading]:
    name = scene.error.details["name"]
    function = scene.statement.inside(*scopes.FUNCTIONS)
    named = function.named(name)
    unknown = [each for each in named if not scopes.declaration(each)]
    if not unknown:
        return
    inner = [each for each in named if each.plays("binding") and each.end < unknown[0].start]
    if inner:
        yield from _hoisted(scene, inner, unknown[0])
    elif scopes.is_assigned(unknown[0]):
        yield from _declared(scene, unknown)


def _declared(scene: Scene, uses: list[Code]) -> Iterator[Reading]:
    statement, name = scopes.holder(uses[0]), uses[0].text
    if all(map(scopes.is_assigned, uses)):  # nothing reads it, so it is a slip for another
        return
    is_slip = any(
        not scopes.uses(binding) or likeness >= 0.7
        for other, likeness in spelling.near(name, uses[0].visible)
        if (binding := scopes.declaration(uses[0], other))
        if binding.parent.type not in ("function_declaration", "type_spec")
    )
    support = 0.4 if is_slip else 0.85
    is_first = statement["operator"].text == "=" and len(statement.named(name)) == 1
    others = [scopes.declaration(each) for each in statement["left"].children]
    scope = scopes.scope_of(uses[0])
    would_hide = any(each and scopes.scope_of(each) != scope for each in others)
    if is_first and not would_hide and all(each in scope for each in uses):
        edit = statement.token("=").replaced(":=")
        yield Reading(f"`{name}` is new here, so it needs `:=`", support, (edit,))
        return
    kind = "error" if name == "err" else Types(scene).of(scopes.value_of(uses[0]))
    kind = "int" if statement.type == "inc_statement" else kind
    if scopes.value_of(uses[0])["function"].text == "append":
        added = Types(scene).of(statement["right"].child(0)["arguments"].child(-1))
        kind = added and f"[]{added}"
    place = _common(uses[0], uses[-1])
    # A total starts before the loop that adds to it, and nothing shows where else or at what.
    is_sum = statement.matching(rf"^{name} *(\+\+|\+=|= *(append\(|{name} *\+|.*\+ *{name}$))")
    is_plain = is_first or (is_sum and not _doubts.has_own_start(statement))
    if kind and place and is_plain and (is_first or place.type == "for_statement"):
        edit = place.line_above(f"var {name} {kind}")
        yield Reading(f"`{name}` is never declared", support - 0.15, (edit,))


def _hoisted(scene: Scene, bindings: list[Code], use: Code) -> Iterator[Reading]:
    name = use.text
    kind, place = Types(scene).of(bindings[0]), _common(bindings[0], use)
    holders = [scopes.holder(each) for each in bindings]
    if not kind or not place or any(each.type != "short_var_declaration" for each in holders):
        return
    if any(len(each["left"].children) > 1 or not each.plays("statement") for each in holders):
        return
    if place.type == "for_statement" and scopes.statements(place).count(holders[0]):
        value = scopes.value_of(bindings[0]).text
        is_total = value in ("0", "0.0") and scopes.is_changed(bindings[0])
        moved = (holders[0].removed(), place.line_above(holders[0].text))
        yield Reading(f"`{name}` must start before the loop", 0.75 if is_total else 0.3, moved)
        return
    edits = [each.token(":=").replaced("=") for each in holders]
    edits.append(place.line_above(f"var {name} {kind}"))
    # Unless each way through sets it, the zero value stands in for the others.
    branches = [each for each in place.find("block") if each.parent.type == "if_statement"]
    is_whole = len(holders) > 1 and (len(holders) >= len(branches))
    is_factor = use.parent["operator"].text in ("*", "/", "*=", "/=")
    support = 0.85 if is_whole else 0.4 if is_factor else 0.55
    yield Reading(f"`{name}` ends with its block", support, tuple(edits))


def _common(first: Code, last: Code) -> Code:
    """The statement with the first use, in the innermost block that has both."""
    found = (each for each in first.around() if each.plays("statement"))
    return first.first(each for each in found if last in each.parent)
