"""A local variable that is out of sight: outside the `def`, or inside a block that has ended."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._program import BLOCKS, METHODS, is_binding, local_uses, scope
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NameError",)


def read(scene: Scene) -> Iterator[Reading]:
    if _program.owner(scene) == "NilClass":
        names = {
            each.text
            for each in _program.culprits(scene)
            if each.parent.type == "operator_assignment"
        }
    else:
        names = {_program.missing_name(scene)} if scene.error.is_a("UnknownName") else set()
    for use in (each for each in scene.on_line("identifier") if each.text in names):
        here = [
            each for each in local_uses(scope(use), use.text) if each.parent.type == "assignment"
        ]
        given = [each for each in local_uses(use.root, use.text) if is_binding(each)]
        if use == use.parent["method"]:
            yield from _called(scene, use)
        elif given and scope(use).type in METHODS and not any(map(is_binding, here)):
            yield from _from_outside(scene, use, given)
        elif here and (blocks := [each for each in here[0].around(*BLOCKS) if use not in each]):
            if here[0].start < use.start and is_binding(here[0]):
                edit = _program.statement(blocks[-1]).line_above(f"{use} = nil")
                yield Reading(f"`{use}` ends with the block that first sets it", 0.6, (edit,))
    if scene.matching("uninitialized constant"):
        yield from _constant(scene, _program.missing_name(scene))


def _called(scene: Scene, name: Code) -> Iterator[Reading]:
    if any(map(is_binding, local_uses(scope(name), name.text))):
        same = [each for each in _program.calls(scene, name.text) if scope(each) == scope(name)]
        edits = [each["method"].followed(".call") for each in same if not each["receiver"]]
        yield from reading(f"`{name}` is a lambda, which needs `.call`", 0.9, edits)


def _from_outside(scene: Scene, use: Code, given: list[Code]) -> Iterator[Reading]:
    name = use.text
    blind = [each for each in use.root.find(*METHODS) if _cannot_see(each, name)]
    uses = [each for holder in (use.root, *blind) for each in local_uses(holder, name)]
    cap = 0.4 if _may_be_its_own(use) else 1
    if any(each.parent.type != "assignment" and each.inside("block_parameters") for each in given):
        passing = _passed(scene, scope(use), name)
        yield from reading(f"`{name}` is not passed to the method", min(0.7, cap), passing)
        return
    is_fixed = sum(map(is_binding, uses)) == 1 and not given[0].inside(*BLOCKS)
    is_free = name.upper() not in (each.text for each in use.root.find("constant"))
    meant = name.upper() if is_fixed and is_free else f"${name}"
    edits = [each.replaced(meant) for each in uses]
    yield from reading(f"a `def` cannot see the local variable `{name}`", min(0.9, cap), edits)


def _may_be_its_own(use: Code) -> bool:
    """It may stand for a parameter that nothing reads, or be a total that the method gives."""
    method = scope(use)
    is_total = use.inside(*BLOCKS) and method["body"].child(-1).text == use.text
    return bool(is_total or _program.idle_parameters(method))


def _cannot_see(method: Code, name: str) -> bool:
    bindings = filter(is_binding, local_uses(method, name))
    return all(each.parent.type == "operator_assignment" for each in bindings)


def _passed(scene: Scene, method: Code, name: str) -> Iterator[Edit]:
    last = method["parameters"].child(-1)
    yield last.followed(f", {name}") if last else method["name"].followed(f"({name})")
    for call in _program.calls(scene, method["name"].text):
        yield from (each.followed(f", {name}") for each in _program.arguments(call)[-1:])


def _constant(scene: Scene, name: str) -> Iterator[Reading]:
    made = [
        each["name"] or each["left"] for each in scene.everywhere("class", "module", "assignment")
    ]
    for each in (each for each in made if each.text == name):
        holders = [holder["name"].text for holder in each.parent.around("class", "module")]
        uses = [use for use in scene.everywhere("constant") if use.text == name]
        outside = [use for use in uses if use not in each.parent.inside("class", "module")]
        if holders:
            path = "::".join(reversed(holders))
            edits = [use.preceded(f"{path}::") for use in outside if use != use.parent["name"]]
            yield from reading(f"`{name}` is inside `{path}`", 0.9, edits)
