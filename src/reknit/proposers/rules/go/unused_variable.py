"""A variable that nothing reads. It may be left over, but it is often the sign of another slip."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import LITERALS, Types
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)
PURE = r"len|cap|make|new|time\.Now|strings\.\w+|float64|int|string"


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(_compiler.UNUSED)
    if not found:
        return
    name = found[1] or found[2]
    named = scene.statement.named(name)
    binding = next((each for each in named if each.line == scene.frame.line), None)
    if not binding:
        return
    holder = scopes.holder(binding)
    if holder.type == "type_switch_statement":
        edit = Edit(scene.tree.path, binding.start, holder["value"].start, "")
        yield Reading(f"no case uses `{name}`", 0.6, (edit,))
    elif Types(scene).of(binding) == "error" or name == "err":
        if holder.plays("statement"):
            code, needed = _edits.check(scene, holder)
            edits = (
                holder.line_below(code.replace("err", name)),
                *_edits.importing(scene.root, *needed),
            )
            yield Reading(f"`{name}` is never checked", 0.8, edits)
    else:
        slips = list(_slips(scene, binding))
        yield from slips
        for support, edit in _removals(scene, binding):
            yield Reading(
                f"`{name}` is left over", min(support, 0.4) if slips else support, (edit,)
            )


def _slips(scene: Scene, binding: Code) -> Iterator[Reading]:
    """Later uses of another variable of its type, any of which may have been meant for it."""
    types, holder = Types(scene), scopes.holder(binding)
    name, kind, value = binding.text, types.of(binding), scopes.value_of(binding)
    later = [
        each
        for each in scopes.scope_of(binding).all("name")
        if each.start >= holder.end and not each.plays("binding")
    ]
    sources = {each.text for each in value.all("name")}
    for other in dict.fromkeys(texts(later)):
        uses = [each for each in later if each.text == other]
        known = scopes.declaration(uses[0])
        if not known or other == name or (kind and types.of(known) not in ("", kind)):
            continue
        if other in sources:
            edits = tuple(each.replaced(name) for each in uses)
            yield Reading(f"`{other}` is used where `{name}` was made from it", 0.45, edits)
        elif _are_siblings(binding, known) and (len(uses) > 1 or holder.type == "range_clause"):
            for use in uses[-3:]:
                yield Reading(
                    f"this `{other}` may be meant for `{name}`", 0.4, (use.replaced(name),)
                )


def _are_siblings(one: Code, other: Code) -> bool:
    """Made side by side in one way, or the indexes of nested loops."""
    ours, theirs = scopes.holder(one), scopes.holder(other)
    if ours.type == "range_clause":
        is_index = theirs.type == "range_clause" or theirs.parent.type == "for_clause"
        return is_index and ours != theirs
    forms = {scopes.value_of(each).type for each in (one, other)}
    return len(forms) == 1 and abs(one.line - other.line) <= 2


def _removals(scene: Scene, binding: Code) -> Iterator[tuple[float, Edit]]:
    holder = scopes.holder(binding)
    targets = holder["left"].children
    if holder.type == "range_clause":
        kept = [each.text for each in targets if each != binding]
        start, end = holder.start, holder["right"].start
        if kept in ([], ["_"]):
            is_repeat = not any(scopes.indexes(holder.parent))
            yield 0.55 if is_repeat else 0.4, Edit(scene.tree.path, start, end, "range ")
        elif binding == targets[0]:
            # With a key of a map, or a rank to print, the loop has forgotten something.
            is_map = Types(scene).of(holder["right"]).startswith("map")
            yield 0.65 if is_map else 0.8, binding.replaced("_")
        else:
            yield (
                _without_value(scene, targets[0]),
                Edit(scene.tree.path, start, end, f"{kept[0]} := range "),
            )
    elif len(targets) > 1:
        is_check = binding.text in ("ok", "found", "exists")  # one that was to be made
        yield 0.4 if is_check else 0.55, binding.replaced("_")
    elif len(holder.all("binding")) == 1 and not scopes.uses(binding):
        whole = binding.inside("var_declaration") or holder
        is_pure = len(scopes.calls(holder, PURE)) == len(holder.all("call"))
        if is_pure and whole.plays("statement"):
            surplus = whole if len(whole.all("binding")) == 1 else holder
            yield _leftover(scopes.value_of(binding)), surplus.removed()


def _without_value(scene: Scene, index: Code) -> float:
    """Sure only where the loop reaches the values by the index, or wants a map's keys."""
    clause = scopes.holder(index)
    ranged = clause["right"]
    if any(whole == ranged.text for _, whole, _ in scopes.indexes(clause.parent)):
        return 0.8
    is_map = Types(scene).of(ranged).startswith("map")
    return 0.7 if is_map and scopes.calls(clause.parent, "append") else 0.4


def _leftover(value: Code) -> float:
    """A rate, a limit or a computed result was surely meant for something."""
    if not value or value.text in ("0", "0.0", '""', "false"):
        return 0.7
    return 0.4 if value.type in (*LITERALS, "binary_expression") else 0.6
