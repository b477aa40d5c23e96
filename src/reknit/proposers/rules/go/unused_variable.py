"""A variable that nothing reads. It may be left over, but it is often the sign of another slip."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import LITERALS, Types
from reknit.languages.go.scopes import parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, first_line
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)
PURE = r"len|cap|make|new|time\.Now|strings\.\w+|float64|int|string"


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(_compiler.UNUSED)
    if not found:
        return
    tree, name = scene.tree, found[1] or found[2]
    named = scopes.named(tree, name, scene.statement)
    binding = next((each for each in named if first_line(each) == scene.frame.line), None)
    if not binding:
        return
    holder = scopes.holder(binding)
    if holder.type == "type_switch_statement":
        edit = Edit(tree.path, tree.span(binding)[0], tree.span(part(holder, "value"))[0], "")
        yield Reading(f"no case uses `{name}`", 0.6, (edit,))
    elif Types(scene).of(binding) == "error" or name == "err":
        if tree.plays("statement", holder):
            code, needed = _edits.check(scene, holder)
            edits = (
                _edits.below(tree, holder, code.replace("err", name)),
                *_edits.importing(tree, *needed),
            )
            yield Reading(f"`{name}` is never checked", 0.8, edits)
    else:
        slips = list(_slips(scene, binding))
        yield from slips
        for support, edit in _removals(scene, binding):
            yield Reading(
                f"`{name}` is left over", min(support, 0.4) if slips else support, (edit,)
            )


def _slips(scene: Scene, binding: Node) -> Iterator[Reading]:
    """Later uses of another variable of its type, any of which may have been meant for it."""
    tree, types, holder = scene.tree, Types(scene), scopes.holder(binding)
    name, kind, value = tree.source(binding), types.of(binding), scopes.value_of(binding)
    later = [
        each
        for each in tree.all("name", scopes.scope_of(binding))
        if each.start_byte >= holder.end_byte and not tree.plays("binding", each)
    ]
    sources = {tree.source(each) for each in tree.all("name", value)} if value else set()
    for other in dict.fromkeys(map(tree.source, later)):
        uses = [each for each in later if tree.source(each) == other]
        known = scopes.declaration(tree, uses[0])
        if not known or other == name or (kind and types.of(known) not in ("", kind)):
            continue
        if other in sources:
            edits = tuple(tree.replace(each, name) for each in uses)
            yield Reading(f"`{other}` is used where `{name}` was made from it", 0.45, edits)
        elif _are_siblings(tree, binding, known) and (
            len(uses) > 1 or holder.type == "range_clause"
        ):
            for use in uses[-3:]:
                yield Reading(
                    f"this `{other}` may be meant for `{name}`", 0.4, (tree.replace(use, name),)
                )


def _are_siblings(tree: Tree, one: Node, other: Node) -> bool:
    """Made side by side in one way, or the indexes of nested loops."""
    ours, theirs = scopes.holder(one), scopes.holder(other)
    if ours.type == "range_clause":
        is_index = theirs.type == "range_clause" or parent(theirs).type == "for_clause"
        return is_index and ours != theirs
    forms = {getattr(scopes.value_of(each), "type", "") for each in (one, other)}
    return len(forms) == 1 and abs(first_line(one) - first_line(other)) <= 2


def _removals(scene: Scene, binding: Node) -> Iterator[tuple[float, Edit]]:
    tree, holder = scene.tree, scopes.holder(binding)
    targets = side(holder, "left")
    if holder.type == "range_clause":
        kept = [tree.source(each) for each in targets if each != binding]
        start, end = tree.span(holder)[0], tree.span(part(holder, "right"))[0]
        if kept in ([], ["_"]):
            is_repeat = not any(scopes.indexes(tree, parent(holder)))
            yield 0.55 if is_repeat else 0.4, Edit(tree.path, start, end, "range ")
        elif binding == targets[0]:
            # With a key of a map, or a rank to print, the loop has forgotten something.
            is_map = Types(scene).of(part(holder, "right")).startswith("map")
            yield 0.65 if is_map else 0.8, tree.replace(binding, "_")
        else:
            yield (
                _without_value(scene, targets[0]),
                Edit(tree.path, start, end, f"{kept[0]} := range "),
            )
    elif len(targets) > 1:
        yield 0.55, tree.replace(binding, "_")
    elif len(tree.all("binding", holder)) == 1 and not scopes.uses(tree, binding):
        whole = scopes.around(binding, "var_declaration") or holder
        is_pure = len(scopes.calls(tree, PURE, holder)) == len(tree.all("call", holder))
        if is_pure and tree.plays("statement", whole):
            surplus = whole if len(tree.all("binding", whole)) == 1 else holder
            yield _leftover(tree, scopes.value_of(binding)), tree.without(surplus)


def _without_value(scene: Scene, index: Node) -> float:
    """Sure only where the loop reaches the values by the index, or wants a map's keys."""
    tree, clause = scene.tree, scopes.holder(index)
    ranged = part(clause, "right")
    if any(whole == tree.source(ranged) for _, whole, _ in scopes.indexes(tree, parent(clause))):
        return 0.8
    is_map = Types(scene).of(ranged).startswith("map")
    return 0.7 if is_map and scopes.calls(tree, "append", parent(clause)) else 0.4


def _leftover(tree: Tree, value: Node | None) -> float:
    """A rate, a limit or a computed result was surely meant for something."""
    if not value or tree.source(value) in ("0", "0.0", '""', "false"):
        return 0.7
    return 0.4 if value.type in (*LITERALS, "binary_expression") else 0.6
