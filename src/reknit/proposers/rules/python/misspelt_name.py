"""A name that is not defined, beside one that is: a slip, or half of a rename."""

import ast
import builtins
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python import accumulators, inferred
from reknit.languages.python.calls import call_of
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import COMPREHENSIONS, Tree, called, position
from reknit.records.evidence import Value
from reknit.records.repair import Reading

ERRORS = ("NameError",)


def read(scene: Scene) -> Iterator[Reading]:
    use = scene.undefined
    if not use:
        return
    file, name = scene.file, use.id
    is_called = bool(call_of(file, use))
    known = sorted({*file.visible(use), *scene.variables} - {name})
    known = [each for each in known if _is_live(scene, each, use)]
    uses = [each for each in file.mentions(name, use) if isinstance(each, ast.Name)]
    is_bound = bool(file.bindings(name, use))
    fitting = [
        other
        for other in known
        if all(
            inferred.fits(file, each, _value(scene, other))
            for each in ([use] if is_bound else uses)
        )
    ]
    idle = {each for each in fitting if _is_idle(file, each, use)}
    if is_called and not is_bound and len(name) > 2:
        for other, likeness in spelling.near(name, set(dir(builtins)) - set(known), 0.35):
            support = max(likeness, 0.55 * (name[0] == other[0]))
            edits = tuple(file.rename(each, other) for each in uses)
            yield Reading(f"`{name}` is not defined; it is a slip for `{other}`", support, edits)

    if called(file.parent(use)) == "print" and not is_called and name.isalpha() and len(name) > 1:
        yield Reading(
            f"`{name}` may be text that lacks its quotes", 0.3, (file.replace(use, f'"{name}"'),)
        )
    for other in fitting:
        support, why = _by_name(name, other)
        # A function that nothing calls is commonplace, and any would run: only its name can speak.
        if is_called and support < 0.45:
            continue
        if spelling.are_opposites(name, other):
            support = 0.3
        elif other in idle:
            alone = 0.55 if len(idle) == 1 else 0.4
            support, why = (
                max(alone, min(0.95, support + 0.25)),
                f"`{other}` is set and otherwise unused",
            )
        elif len(fitting) == 1 < len(known) and not is_called and support < 0.5:
            support, why = 0.5, f"`{other}` is the only value whose type fits"
        if any(_makes_constant(file, each, other) for each in uses):
            continue
        if is_bound and other in idle and not file.reads(other, use):
            # The slip is in an earlier binding, which nothing reads.
            edits = tuple(file.rename(each, name) for each in file.bindings(other, use))
        else:
            edits = tuple(file.rename(each, other) for each in _until_bound(file, use))
            support -= 0.1 * (is_bound and support < 0.5)
        if support > 0.1:
            yield Reading(f"`{name}` is not defined; {why}", round(support, 2), edits)


def _value(scene: Scene, name: str) -> Value | None:
    """The probe views only so many variables. Of the rest, the source shows which are functions."""
    is_function = name in scene.unviewed and scene.file.definition(name)
    return Value("function", "", "", callable=True) if is_function else scene.variables.get(name)


def _by_name(name: str, other: str) -> tuple[float, str]:
    likeness = spelling.likeness(name, other)
    if likeness >= 0.5:
        return likeness, f"it is a slip for `{other}`"
    if spelling.senses(name) == spelling.senses(other):
        return 0.6, f"`{other}` says the same in other words"
    ours, theirs = spelling.words(name), spelling.words(other)
    if (set(ours) < set(theirs) or set(theirs) < set(ours)) and min(len(name), len(other)) > 2:
        # Of `net_total`, the word that sets it apart from other totals is `net`.
        return 0.55 if ours[0] == theirs[0] else 0.45, f"`{other}` is nearly its name"
    is_affix = any(b.startswith(a) or b.endswith(a) for a, b in ((name, other), (other, name)))
    is_next_key = len(name + other) == 2 and spelling.are_neighbours(name, other)
    support = 0.4 if is_affix or is_next_key else 0.3 if set(ours) & set(theirs) else 0.15
    return max(likeness, support), f"`{other}` could stand there"


def _until_bound(file: Tree, use: ast.Name) -> list[ast.AST]:
    """The mentions of the name, up to where it is given a value of its own."""
    mentions = file.mentions(use.id, use)
    own = [each for each in file.bindings(use.id, use) if not accumulators.is_updated(file, each)]
    if not own:
        return mentions
    return [
        use,
        *(
            each
            for each in mentions
            if position(file.statement(each)) < position(file.statement(own[0]))
        ),
    ]


def _is_live(scene: Scene, name: str, use: ast.Name) -> bool:
    # A comprehension's variables are gone by the time that the probe looks.
    owner = scene.file.owner(name, use)
    # Those of a function around this one are in the frame only if this one uses them.
    is_passing = isinstance(owner, COMPREHENSIONS) or owner not in (
        scene.file.body_of(use),
        scene.file.root,
    )
    return name != "_" and (
        name in scene.variables or name in scene.unviewed or is_passing or not scene.variables
    )


def _is_idle(file: Tree, name: str, use: ast.Name) -> bool:
    """Whether the variable is there for a purpose that nothing else in the code serves."""
    bindings = file.bindings(name, use)
    if (
        not bindings
        or name in ("self", "cls")
        or any(isinstance(each, ast.alias) for each in bindings)
    ):
        return False
    for loop in (file.parent(each) for each in bindings):
        # A loop often just counts, and its variable is then unused with no fault.
        if isinstance(loop, ast.For | ast.comprehension) and called(loop.iter) == "range":
            if getattr(file.parent(use), "slice", None) is not use:
                return False
        if isinstance(loop, ast.For) and loop not in file.ancestors(use):
            return False
    reads = file.reads(name, use)
    if accumulators.growth(file, use):
        # It starts at nothing and is reported, but only the undefined name ever grows.
        start = file.parent(bindings[0])
        is_empty = isinstance(start, ast.Assign) and file.source(start.value) in accumulators.EMPTY
        return (
            is_empty
            and len(bindings) == 1
            and not any(accumulators.growth(file, each) for each in reads)
        )
    return all(accumulators.growth(file, each) for each in reads)


def _makes_constant(file: Tree, use: ast.Name, other: str) -> bool:
    """As `a[i] < a[i]` or `a - a` would."""
    for holder in file.ancestors(use):
        cancels = isinstance(
            getattr(holder, "op", None), ast.Sub | ast.Div | ast.Mod | ast.FloorDiv
        )
        if isinstance(holder, ast.Compare) or (cancels and isinstance(holder, ast.BinOp)):
            sides = [
                file.source(each)
                for each in ast.iter_child_nodes(holder)
                if isinstance(each, ast.expr)
            ]
            if len({re.sub(rf"\b{use.id}\b", other, side) for side in sides}) < len(sides):
                return True
    return False
