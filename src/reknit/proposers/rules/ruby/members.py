"""A method that the class has in another way: as a variable, on itself, or by a module."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._program import arguments, failed_calls, method
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NameError",)
ENUMERATING = (
    "map",
    "select",
    "sum",
    "sort_by",
    "min_by",
    "max_by",
    "first",
    "count",
    "to_a",
    "find",
    "each_with_index",
    "include?",
    "reject",
    "sort",
    "min",
    "max",
)


def read(scene: Scene) -> Iterator[Reading]:
    name, held = _program.missing_name(scene), scene.error.owner
    if not held:
        return
    is_class = held.type in ("Class", "Module")
    holder = _program.class_named(scene, held.text if is_class else held.type)
    own = [each for each in _program.definitions(scene, name) if each in holder]
    if held.type == "Hash":
        yield from _entries(scene, held.keys)
    elif scene.matching("^(private|protected) method"):
        yield from _hidden(own)
    elif own:
        yield from _other_side(scene, own[0], is_class)
    elif holder and not is_class:
        yield from _accessor(holder, name)
        yield from _mixed_in(scene, holder, name)


def _entries(scene: Scene, keys: tuple[str, ...]) -> Iterator[Reading]:
    written = {key.strip(':"'): key.replace('"', "'") for key in keys}
    receivers = {each["receiver"].text for each in failed_calls(scene)}
    if _program.missing_name(scene) in written:
        asked = [
            each for each in _program.calls(scene, *written) if each["receiver"].text in receivers
        ]
        edits = [each.replaced(f"{each['receiver']}[{written[method(each)]}]") for each in asked]
        yield from reading("a hash's entries are not methods", 0.9, edits)


def _hidden(own: list[Code]) -> Iterator[Reading]:
    # Whether it is the call or the privacy that is wrong, only the author knows for sure.
    for each in own[:1]:
        edit = each.line_below(f"public :{each['name']}")
        yield Reading(f"`{each['name']}` is private, but is called from outside", 0.6, (edit,))


def _other_side(scene: Scene, definition: Code, is_class: bool) -> Iterator[Reading]:
    name, holder = definition["name"], definition.inside(*_program.CLASSES)
    if is_class and not definition.find("instance_variable"):
        others = [each for each in scene.everywhere("call") if method(each) == name.text]
        is_shared = all(each["receiver"].text in ("", holder["name"].text) for each in others)
        if is_shared:
            yield Reading(
                f"`{name}` is called on the class, so it needs `self.`",
                0.85,
                (name.preceded("self."),),
            )
    elif not is_class and definition.type == "singleton_method":
        if definition.find("instance_variable"):
            edits = definition.substituted(r"^def self\.", "def ")
            yield from reading(
                f"`{name}` uses an object's variables, so it takes no `self.`", 0.8, edits
            )
        else:
            uses = [each for each in scene.on_line("identifier") if each.text == name.text]
            edits = [
                each.parent["receiver"].replaced(holder["name"].text)
                if each == each.parent["method"] and each.parent["receiver"]
                else each.preceded("self.class.")
                for each in uses
            ]
            yield from reading(f"`{name}` is a method of the class", 0.7, edits)


def _accessor(holder: Code, name: str) -> Iterator[Reading]:
    bare = name.removesuffix("=")
    if not holder.matching(rf"@{bare}\b"):
        return
    kind = "attr_accessor" if name.endswith("=") else "attr_reader"
    members = holder["body"].children
    readers = [each for each in members if method(each) == "attr_reader"]
    listed = [each for reader in readers for each in arguments(reader) if each.text == f":{bare}"]
    if listed and len(arguments(reader := listed[0].inside("call"))) == 1:
        edits = [reader["method"].replaced(kind)]
    elif listed:
        edits = [listed[0].inside("call").line_below(f"attr_writer :{bare}")]
    elif readers and kind == "attr_reader":
        edits = [readers[0].followed(f", :{bare}")]
    else:
        edits = [members[0].line_above(f"{kind} :{bare}\n")]
    yield from reading(f"`@{bare}` cannot be reached from outside without `{kind}`", 0.88, edits)


def _mixed_in(scene: Scene, holder: Code, name: str) -> Iterator[Reading]:
    modules = [
        each.inside("module")["name"].text
        for each in _program.definitions(scene, name)
        if each.type == "method" and not each.inside("class")
    ]
    if name in ("<", ">", "<=", ">=", "between?", "clamp") and holder.matching("def <=>"):
        modules.append("Comparable")
    if name in ENUMERATING and holder.matching(r"def each\b"):
        modules.append("Enumerable")
    for module in filter(None, modules):
        extended = holder.substituted(rf"\bextend(?= {module}\b)", "include")
        edits = extended or [holder["body"].child(0).line_above(f"include {module}\n")]
        yield from reading(f"`{name}` comes with `include {module}`", 0.85, edits)
