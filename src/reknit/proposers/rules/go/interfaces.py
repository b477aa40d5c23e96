"""A value of an interface type that is used as what it holds, and a method that one lacks."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go.inference import Types, plain
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
EMPTY = r"\(.*type (?:interface\{\}|any)\)"


def read(scene: Scene) -> Iterator[Reading]:
    wanted = [
        (each.node, each.want) for each in _compiler.mismatches(scene) if each.have == "interface{}"
    ]
    if node := _compiler.about(scene, rf"cannot index (.+) {EMPTY}"):
        is_keyed = Types(scene).of(node.parent["index"]) == "string"
        wanted.append((node, "map[string]interface{}" if is_keyed else "[]interface{}"))
    if node := _compiler.about(scene, rf"cannot range over (.+) {EMPTY}"):
        wanted += [(node, "[]interface{}"), (node, "map[string]interface{}")]
    cast = scene.matching(rf"^cannot convert (.+) {EMPTY} to type (\w+)")
    if cast and (node := _compiler.quoted(scene, cast[1])):
        wanted.append(
            (node, "float64" if cast[2] == "int" and "json." in scene.tree.text else cast[2])
        )
    for node, kind in wanted:
        # A wrong one fails in the trial, where it is not taken for a later fault.
        edit = node.replaced(f"{node}.({kind})")
        support = 0.65 if len(wanted) > 1 else 0.75
        yield Reading(f"`{node}` needs a type assertion", support, (edit,))
    lacking = scene.matching(r"\*?(\S+) does not implement \S+ \(missing (?:method )?(\w+)")
    if lacking:
        for method in Types(scene).functions(receiver=plain(lacking[1])):
            name = method["name"].text
            if (likeness := spelling.likeness(name, lacking[2])) >= 0.5:
                edit = method["name"].replaced(lacking[2])
                yield Reading(f"`{name}` is a slip for `{lacking[2]}`", likeness, (edit,))
