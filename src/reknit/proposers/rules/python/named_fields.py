"""A misspelt name of a regex's group, of a field that `format` fills, or of a Pydantic field."""

import ast
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.python import data_faults
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import literal, method
from reknit.records.repair import Reading

ERRORS = ("IndexError", "KeyError", "ValidationError")


def read(scene: Scene) -> Iterator[Reading]:
    file = scene.file
    if scene.message == "no such group":
        texts = (tree.text for tree in scene.files("(?P<"))
        groups = {name for text in texts for name in re.findall(r"\(\?P<(\w+)>", text)}
        for node in scene.within(ast.Constant):
            holder = file.parent(node)
            is_group = method(holder) == "group" or isinstance(holder, ast.Subscript)
            if is_group and isinstance(node.value, str) and node.value not in groups:
                for name, likeness in spelling.near(node.value, groups, 0.5):
                    edit = file.replace(node, file.source(node).replace(node.value, name))
                    yield Reading(f"the pattern's group is `{name}`", likeness, (edit,))
    for call, field in data_faults.unfilled_fields(scene):
        models = "".join(tree.source(each) for tree, each in scene.classes(method(call)))
        for keyword in (
            each for each in call.keywords if not re.search(rf"\b{each.arg}\b", models)
        ):
            if (support := spelling.likeness(keyword.arg or "", field)) >= 0.5:
                edits = (file.rename(keyword, field),)
                yield Reading(f"the model's field is `{field}`", support, edits)
    for call in scene.suspects(ast.Call) if scene.error.is_a("KeyError") else ():
        if isinstance(call.func, ast.Attribute) and call.func.attr == "format":
            yield from _field(scene, call, call.func.value, scene.message.strip("'"))


def _field(scene: Scene, call: ast.Call, template: ast.expr, missing: str) -> Iterator[Reading]:
    value = scene.value(template)
    text = value.text if value else str(literal(template))
    for keyword in call.keywords if f"{{{missing}" in text else ():
        if keyword.arg and not re.search(rf"\{{{keyword.arg}\b", text):
            reason = f"the text has a field `{missing}`, and none for `{keyword.arg}`"
            support = spelling.likeness(missing, keyword.arg)
            yield Reading(reason, support, (scene.file.rename(keyword, missing),))
