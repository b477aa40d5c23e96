"""An instance variable that was never set is nil, and a name with no `@` is another variable."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import CLASSES, METHODS, ON_NIL, local_uses, scope
from reknit.proposers.rules.ruby.unstarted import start_of
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NameError", "TypeError", "ArgumentError", "SystemStackError")


def read(scene: Scene) -> Iterator[Reading]:
    if scene.error.is_a("SystemStackError"):
        yield from _calling_itself(scene)
    yield from _without_its_sign(scene)
    if scene.matching(ON_NIL) or scene.matching(r"given \d+, expected 0"):
        for each in scene.everywhere("method"):
            name = each["name"]
            is_slip = name.text == "init" or spelling.near(name.text, ["initialize"], 0.7)
            if is_slip and not _initializer(each.inside(*CLASSES)):
                yield Reading(
                    f"`{name}` is a slip for `initialize`", 0.95, (name.replaced("initialize"),)
                )
    if not scene.matching(ON_NIL):
        return
    suspects = Flow(scene).suspects()
    for use in (each for each in suspects if each.type == "instance_variable"):
        yield from _unset(scene, use.inside(*CLASSES), use.text, start_of(scene, use))
    read = {_program.method(each) or each.text for each in suspects}
    for reader in _program.calls(scene, "attr_reader", "attr_accessor"):
        for member in read & {each.text[1:] for each in _program.arguments(reader)}:
            yield from _unset(scene, reader.inside(*CLASSES), f"@{member}", "")


def _without_its_sign(scene: Scene) -> Iterator[Reading]:
    names = {each.text for each in _program.culprits(scene) if scene.matching(ON_NIL)}
    if scene.error.is_a("UnknownName"):
        names = {_program.missing_name(scene)}
    for use in (each for each in scene.on_line("identifier") if each.text in names):
        holder = use.inside(*CLASSES)
        if not holder.matching(rf"@{use} *(\|\|)?=|attr_\w+ .*:{use}\b"):
            continue
        methods = [each for each in holder.find(*METHODS) if _is_unbound(each, use.text)]
        edits = [each.preceded("@") for method in methods for each in local_uses(method, use.text)]
        if scope(use) in methods:
            yield from reading(f"`{use}` lacks its `@`", 0.9, edits)


def _calling_itself(scene: Scene) -> Iterator[Reading]:
    accessor = scene.statement.inside("method")
    name = accessor["name"].text.removesuffix("=")
    if name and accessor.inside(*CLASSES).matching(rf"@{re.escape(name)}\b"):
        edits = accessor["body"].substituted(rf"(?<![\w@.:])(self\.)?{name}\b(?!\()", f"@{name}")
        yield from reading(f"`{name}` lacks its `@`, so the method calls itself", 0.85, edits)


def _is_unbound(method: Code, name: str) -> bool:
    """Whether it gives the name no value, other than one made from itself."""
    bindings = filter(_program.is_binding, local_uses(method, name))
    return all(
        each.parent.type == "operator_assignment"
        or each.parent["right"].matching(rf"(?<![@.:])\b{name}\b")
        for each in bindings
    )


def _initializer(holder: Code) -> Code:
    found = (each for each in holder["body"].children if each["name"].text == "initialize")
    return next(found, holder.nothing)


def _unset(scene: Scene, holder: Code, name: str, start: str) -> Iterator[Reading]:
    setup = _initializer(holder)
    if not holder or setup.matching(rf"{name}\b[^=\n+]*=(?!=)"):
        return
    parent = _initializer(_program.class_named(scene, holder["superclass"].child(0).text))
    if parent.matching(rf"{name} *=") and setup and not setup.find("super"):
        wanted = [each["name"].text or each.text for each in parent["parameters"].children]
        given = [each for each in wanted if local_uses(setup, each)]
        edit = setup["body"].child(0).line_above(f"super({', '.join(given)})")
        yield Reading("`initialize` does not call the one that it replaces", 0.85, (edit,))
        return
    uses = holder.find("instance_variable")
    stored = [each.text for each in setup.find("instance_variable") if each == each.parent["left"]]
    slips = spelling.near(name, stored)
    for other, likeness in slips[:2]:
        # Of two spellings, the one that is only ever set is the slip.
        is_unread = sum(each.text == other for each in uses) == 1 and not holder.matching(
            f":{other[1:]}\\b"
        )
        typed, meant = (other, name) if is_unread else (name, other)
        edits = [each.replaced(meant) for each in uses if each.text == typed]
        yield from reading(f"`{typed}` is a slip for `{meant}`", likeness, edits)
    named = local_uses(setup, name[1:])
    if assigned := [each for each in named if each == each.parent["left"]]:
        is_given = named[0] in setup["parameters"]
        edits = [each.preceded("@") for each in (assigned if is_given else named)]
        yield from reading(f"`{name[1:]}` lacks its `@`, so it is lost", 0.9, edits)
    elif named and not slips:
        yield Reading(
            f"`{name[1:]}` is never stored", 0.85, (_added(setup, f"{name} = {name[1:]}"),)
        )
    elif start and not slips:
        yield from _started(holder, setup, name, start)


def _started(holder: Code, setup: Code, name: str, start: str) -> Iterator[Reading]:
    reason = f"`{name}` is added to, but never started"
    given = [each for each in holder.find("assignment") if each["left"].text == name]
    of_class = [each for each in given if scope(each) == holder]
    uses = [each for each in holder.find("instance_variable") if each.text == name]
    if of_class and any(each.inside("singleton_method") or each in setup for each in uses):
        edits = [each.preceded("@") for each in uses]
        yield from reading(f"`{name}` of the class is not that of its objects", 0.8, edits)
        return
    line = (
        given[0].text if given and not given[0]["right"].find("identifier") else f"{name} = {start}"
    )
    if setup:
        support = 0.4 if start == "0" and _doubts.has_own_start(setup) else 0.75
        yield Reading(reason, support, (_added(setup, line),))
    elif not holder["superclass"] and holder.type == "class":
        first = holder.find("method")[0]
        code = f"def initialize\n  {line}\nend\n"
        yield Reading(reason, 0.7, (first.line_above(code),))


def _added(setup: Code, line: str) -> Edit:
    stores = [each for each in setup["body"].children if each.type == "assignment"]
    return stores[-1].line_below(line) if stores else setup["body"].child(0).line_above(line)
