"""JSON decodes into float64, `[]interface{}` and `map[string]interface{}`, and into a pointer."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit import bad_data, spelling
from reknit.languages.go import failures, scopes
from reknit.languages.go.inference import INTEGER
from reknit.languages.go.scopes import part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, walk
from reknit.proposers.rules.go import _edits, _formats
from reknit.records.repair import Reading

ERRORS = ("Panic", "ReturnedError")
CONVERSION = r"interface \{\} is (.+), not (.+)"


def read(scene: Scene) -> Iterator[Reading]:
    if found := scene.matching(CONVERSION):
        have, want = (each.replace(" ", "") for each in found.groups())
        for node in scene.on_line("type_assertion_expression"):
            stated = re.sub(
                r"\bany\b", "interface{}", scopes.squeezed(scene.tree, part(node, "type"))
            )
            if stated == want:
                yield from _asserted(scene, node, have, want)
    elif scene.matching(r"Unmarshal\((non-pointer|nil )"):
        for tree, call in failures.sites(scene.message, scene.trees):
            target = side(call, "arguments")[-1]
            edit = tree.replace(target, f"&{tree.source(target)}")
            yield Reading("decoding needs a pointer to fill", 0.9, (edit,))
    elif found := scene.matching(
        r"unmarshal (number|string)(.*) into Go struct field \S*\.(\w+) of type (\w+)"
    ):
        yield from _field(scene, *found.groups())


def _values(scene: Scene, key: str) -> list[str]:
    pattern = bad_data.JSON_PAIR.format(key=re.escape(key))
    texts = scene.case.failure.inputs.values()
    return [value for text in texts for _, value in re.findall(pattern, text, re.IGNORECASE)]


def _asserted(scene: Scene, node: Node, have: str, want: str) -> Iterator[Reading]:
    tree, operand = scene.tree, scene.tree.source(part(node, "operand"))
    keys = tree.all("string", scopes.source_of(tree, part(node, "operand")))[-1:]
    reason = f"`{operand}` holds {have}, not {want}"
    if have == "float64" and INTEGER.fullmatch(want):
        values = [value for key in keys for value in _values(scene, tree.text_of(key))]
        has_fraction = any(re.search(r"\.\d*[1-9]", value) for value in values)
        edit = tree.replace(node, f"{want}({operand}.(float64))")
        yield Reading(reason, 0.4 if has_fraction else 0.8, (edit,))
    elif have == "int" and want == "float64":
        yield Reading(reason, 0.6, (tree.replace(node, f"float64({operand}.(int))"),))
    elif have == "nil":
        present = re.findall(r'"(\w+)"\s*:', " ".join(scene.case.failure.inputs.values()))
        for key in (each for each in keys if tree.text_of(each) not in present):
            for meant, likeness in spelling.near(tree.text_of(key), present):
                yield Reading(
                    f"the data calls it `{meant}`", likeness, (tree.replace(key, f'"{meant}"'),)
                )
    elif (have, want[:2]) in (("[]interface{}", "[]"), ("map[string]interface{}", "ma")):
        statement = _edits.statement_of(tree, node)
        if statement and _edits.can_hoist(tree, node, statement):
            name = _edits.fresh(tree, "values")
            edit = _edits.above(tree, statement, _copying(tree, name, f"{operand}.({have})", want))
            yield Reading(reason, 0.8, (edit, tree.replace(node, name)))


def _copying(tree: Tree, name: str, source: str, want: str) -> str:
    item, key = _edits.fresh(tree, "item"), _edits.fresh(tree, "key")
    kind = want.partition("]")[2]
    value = f"{kind}({item}.(float64))" if INTEGER.fullmatch(kind) else f"{item}.({kind})"
    if want.startswith("[]"):
        start, key, step = f"var {name} {want}", "_", f"{name} = append({name}, {value})"
    else:
        start, step = f"{name} := {want}{{}}", f"{name}[{key}] = {value}"
    return f"{start}\nfor {key}, {item} := range {source} {{\n\t{step}\n}}"


def _field(scene: Scene, have: str, example: str, key: str, want: str) -> Iterator[Reading]:
    """A field whose type is not that of the data, in most of its records."""
    values = _values(scene, key)
    for tree in scene.trees:
        for field in walk(tree.root, "field_declaration"):
            name, tag = (
                tree.source(field.child_by_field_name("name")),
                field.child_by_field_name("tag"),
            )
            if key.lower() != name.lower() and f'"{key}"' not in tree.source(tag):
                continue
            verbs = _formats.verbs(scene, name)
            if have == "number" and "." in example and "d" not in verbs:
                is_usual = 2 * sum("." in value for value in values) >= len(values)
                edit = tree.replace(part(field, "type"), "float64")
                yield Reading(f"`{key}` has fractions", 0.7 if is_usual else 0.45, (edit,))
            elif (
                have == "string" and tag and all(bad_data.NUMBER.fullmatch(v[1:-1]) for v in values)
            ):
                edit = tree.replace(tag, tree.source(tag).replace(f'"{key}"', f'"{key},string"'))
                yield Reading(f"`{key}` is a number in quotes", 0.75, (edit,))
