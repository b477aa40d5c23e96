"""A field, a method or a package's member that is misspelt, or has the wrong capital."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import library, scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
OF_PACKAGE = (
    r"^undefined: (?P<owner>\w+)\.(?P<name>\w+)",
    r"(?P<name>\w+) not (?:exported|declared) by package (?P<owner>\w+)",
)
OF_TYPE = (
    r"\.(?P<name>\w+) undefined \(type (?P<owner>\S+) has no",
    r"unknown field '?(?P<name>\w+)'? in struct literal of type (?P<owner>[\w.]+)",
    r"\.(?P<name>\w+) undefined \(cannot refer to unexported(?P<owner>)",
)


def read(scene: Scene) -> Iterator[Reading]:
    found = next(filter(None, map(scene.matching, (*OF_PACKAGE, *OF_TYPE))), None)
    if not found:
        return
    typed, owner = found["name"], found["owner"]
    nodes = _uses(scene, typed)
    if not nodes:
        return
    is_package = found.re.pattern in OF_PACKAGE
    if is_package:
        names = [*library.members(scene, owner), *_declared(scene, owner)]
    else:
        names = Types(scene).members(owner or Types(scene).of(nodes[0].parent.child(0)))
    if typed in names:
        yield from _exported(scene, typed)
        return
    offered = scene.matching(r"but (?:does )?have (?:field |method )?(\w+)\)?$")
    for meant, support in [(offered[1], 0.9)] if offered else _near(typed, names):
        edits = tuple(node.replaced(meant) for node in nodes)
        yield Reading(f"`{typed}` is a slip for `{meant}`", support, edits)


def _uses(scene: Scene, name: str) -> list[Code]:
    """The failing one, and those that are written just like it."""
    spelt = scene.root.named(name, "member") + scene.root.named(name)
    # A bare name is the member only as the key of a literal, or as a package's type.
    spelt = [
        each
        for each in spelt
        if (
            each.parent.type in ("selector_expression", "qualified_type")
            and each == each.parent.child(1)
        )
        or scene.tree.text.startswith(":", each.end)
    ]
    failing = [each for each in spelt if each.line == scene.frame.line]
    function = scene.statement.inside(*scopes.FUNCTIONS) or scene.statement
    return [
        each
        for each in spelt
        if each in failing[:1]
        or (
            (failing and each.type == "field_identifier" and each in function)
            and each.parent.text == failing[0].parent.text
        )
    ]


def _near(typed: str, names: list[str]) -> list[tuple[str, float]]:
    """By spelling; else by its words, as `Qty` for `StockQty` or `GetTotal` for `Total`."""
    if same := [name for name in names if name.lower() == typed.lower()]:
        return [(name, 0.9) for name in same]
    words = spelling.senses(typed)
    akin = [
        name for name in names if words <= spelling.senses(name) or spelling.senses(name) < words
    ]
    akin = [name for name in akin if not _doubts.are_two_things(typed, name)]
    return spelling.near(typed, names)[:4] or [(name, 0.55) for name in akin if len(akin) == 1]


def _declared(scene: Scene, package: str) -> list[str]:
    return [
        binding.text
        for root in scene.roots
        if re.search(rf"(?m)^package {package}\b", root.tree.text)
        for binding in root.all("binding")
        if scopes.scope_of(binding) == root
    ]


def _exported(scene: Scene, name: str) -> Iterator[Reading]:
    """Another package of the project has it, in lower case."""
    meant, edits = name[0].upper() + name[1:], []
    for root in scene.roots:
        if re.search(rf"\b{meant}\(|\.{meant}\b", root.tree.text):
            return
        edits += [each.replaced(meant) for each in root.named(name, "member")]
        for each in root.named(name):
            binding = scopes.declaration(each)
            is_key = root.tree.text.startswith(": ", each.end)
            if is_key or not binding or scopes.scope_of(binding) == root:
                edits.append(each.replaced(meant))
    yield Reading(f"`{name}` needs a capital to be seen from another package", 0.75, tuple(edits))
