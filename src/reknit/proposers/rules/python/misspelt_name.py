"""A name that is not defined, beside one that is: a slip, or half of a rename."""

import ast
import builtins
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python import accumulators
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, names, position
from reknit.proposers.rules.python import _values
from reknit.records.repair import Reading

ERRORS = ("NameError",)


def read(scene: Scene) -> Iterator[Reading]:
    use = scene.undefined
    if not use:
        return
    file, name = scene.file, use.id
    # Where the name is bound later, the slip is in an earlier binding that nothing reads.
    is_bound = bool(file.bindings(name, use))
    known = [
        each
        for each in {*file.visible(use), *scene.variables}
        if each != name and _is_live(scene, each, use)
    ]
    known = [each for each in known if _values.fits(file, use, scene.variables.get(each))]
    idle = [each for each in known if _is_idle(file, each, use)]
    is_called = getattr(file.parent(use), "func", None) is use
    standard = (
        []
        if is_bound
        else [each for each in dir(builtins) if each.islower() and len(name) > 3 and is_called]
    )

    for other in {*known, *standard}:
        support, why = _support(name, other, other in idle, len(idle) == 1, is_called)
        if _makes_constant(file, use, other):
            support -= 0.3
        if is_bound and other in idle and not file.reads(other, use):
            edits = [file.rename(each, name) for each in file.bindings(other, use)]
            reason = f"`{other}` is set and never used, where `{name}` is used and never set"
        elif is_bound and not accumulators.growth(file, use):
            edits, support, reason = (
                [file.rename(use, other)],
                support - 0.1,
                f"`{name}` has no value yet; {why}",
            )
        else:
            edits = [file.rename(each, other) for each in file.mentions(name, use)]
            reason = f"`{name}` is not defined; {why}"
            support -= 0.3 * (is_bound and other not in idle and bool(file.reads(name, use)))
        if support > 0.1:
            yield Reading(reason, round(support, 2), tuple(edits))


def _support(
    name: str, other: str, is_idle: bool, is_only_idle: bool, is_called: bool
) -> tuple[float, str]:
    likeness = spelling.likeness(name, other)
    ours, theirs = set(spelling.words(name)), set(spelling.words(other))
    if likeness < 0.45 and not is_called:
        is_part = ours < theirs or theirs < ours
        is_affix = any(b.startswith(a) or b.endswith(a) for a, b in ((name, other), (other, name)))
        likeness = max(
            likeness, 0.45 if is_part else 0.4 if is_affix else 0.3 if ours & theirs else 0
        )
    if is_idle:
        # A function that nothing calls is commonplace; only its name can speak for it.
        alone = 0.3 if is_called and not ours & theirs else 0.55 if is_only_idle else 0.4
        return min(0.95, max(alone, likeness + 0.25)), f"`{other}` is set and otherwise unused"
    if likeness >= 0.5:
        return likeness, f"it is a slip for `{other}`"
    return max(likeness, 0.15), f"`{other}` could stand there"


def _is_live(scene: Scene, name: str, use: ast.Name) -> bool:
    # A comprehension's variables are gone by the time that the probe looks.
    is_local = any(
        isinstance(scene.file.parent(each), ast.comprehension | ast.Tuple)
        for each in scene.file.bindings(name, use)
    )
    return name != "_" and (name in scene.variables or is_local or not scene.variables)


def _is_idle(file: Tree, name: str, use: ast.Name) -> bool:
    """Whether the variable is there for a purpose that nothing else in the code serves."""
    bindings = file.bindings(name, use)
    if (
        not bindings
        or name in ("self", "cls")
        or any(isinstance(each, ast.alias) for each in bindings)
    ):
        return False
    if any(
        isinstance(file.parent(each), ast.For)
        and not set(file.ancestors(use)) >= {file.parent(each)}
        for each in bindings
    ):
        return False
    reads = file.reads(name, use)
    statement = file.statement(use)
    if accumulators.growth(file, use):
        # It starts at nothing and is reported, but only the undefined name ever grows.
        start = file.parent(bindings[0])
        return (
            len(bindings) == 1
            and isinstance(start, ast.Assign)
            and file.source(start.value) in accumulators.EMPTY
            and not any(accumulators.growth(file, each) for each in reads)
        )
    outside_itself = [each for each in reads if not accumulators.growth(file, each)]
    is_earlier = (
        position(bindings[0]) < position(statement)
        or file.body_of(bindings[0]) is not file.body_of(use)
        or file.statement(bindings[0]) is statement
    )
    return not outside_itself and is_earlier


def _makes_constant(file: Tree, use: ast.Name, other: str) -> bool:
    """As `a < a` or `a - a` would."""
    holder = file.parent(use)
    compares = isinstance(holder, ast.Compare) or (
        isinstance(holder, ast.BinOp)
        and isinstance(holder.op, ast.Sub | ast.Div | ast.Mod | ast.FloorDiv)
    )
    sides = (
        [each for each in ast.iter_child_nodes(holder) if isinstance(each, ast.Name)]
        if holder and compares
        else []
    )
    return any(other in names(side) for side in sides)
