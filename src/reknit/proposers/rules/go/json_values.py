"""JSON decodes into float64, `[]interface{}` and `map[string]interface{}`, and into a pointer."""

import re
from collections.abc import Iterator

from reknit import bad_data, spelling
from reknit.languages.go import failures, scopes
from reknit.languages.go.inference import INTEGER
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits, _formats
from reknit.records.repair import Reading

ERRORS = ("Panic", "ReturnedError")
CONVERSION = r"interface \{\} is (.+), not (.+)"


def read(scene: Scene) -> Iterator[Reading]:
    if found := scene.matching(CONVERSION):
        have, want = (each.replace(" ", "") for each in found.groups())
        for node in scene.on_line("type_assertion_expression"):
            stated = re.sub(r"\bany\b", "interface{}", scopes.squeezed(node["type"]))
            if stated == want:
                yield from _asserted(scene, node, have, want)
    elif scene.matching(r"Unmarshal\((non-pointer|nil )"):
        for call in failures.sites(scene.message, scene.roots):
            target = call["arguments"].child(-1)
            edit = target.replaced(f"&{target}")
            yield Reading("decoding needs a pointer to fill", 0.9, (edit,))
    elif found := scene.matching(
        r"unmarshal (number|string)(.*) into Go struct field \S*\.(\w+) of type "
    ):
        yield from _field(scene, *found.groups())


def _values(scene: Scene, key: str) -> list[str]:
    pattern = bad_data.JSON_PAIR.format(key=re.escape(key))
    texts = scene.case.failure.inputs.values()
    return [value for text in texts for _, value in re.findall(pattern, text, re.IGNORECASE)]


def _asserted(scene: Scene, node: Code, have: str, want: str) -> Iterator[Reading]:
    operand = node["operand"].text
    keys = scopes.source_of(node["operand"]).all("string")[-1:]
    reason = f"`{operand}` holds {have}, not {want}"
    if have == "float64" and INTEGER.fullmatch(want):
        values = [value for key in keys for value in _values(scene, key.unquoted)]
        has_fraction = any(re.search(r"\.\d*[1-9]", value) for value in values)
        edit = node.replaced(f"{want}({operand}.(float64))")
        yield Reading(reason, 0.4 if has_fraction else 0.8, (edit,))
    elif have == "int" and want == "float64":
        yield Reading(reason, 0.6, (node.replaced(f"float64({operand}.(int))"),))
    elif have == "nil":
        present = re.findall(r'"(\w+)"\s*:', " ".join(scene.case.failure.inputs.values()))
        for key in (each for each in keys if each.unquoted not in present):
            for meant, likeness in spelling.near(key.unquoted, present):
                yield Reading(
                    f"the data calls it `{meant}`", likeness, (key.replaced(f'"{meant}"'),)
                )
    elif (have, want[:2]) in (("[]interface{}", "[]"), ("map[string]interface{}", "ma")):
        statement = _edits.statement_of(node)
        if statement and _edits.can_hoist(node, statement):
            name = scene.root.free_name("values")
            edit = statement.line_above(_copying(scene.root, name, f"{operand}.({have})", want))
            yield Reading(reason, 0.8, (edit, node.replaced(name)))


def _copying(root: Code, name: str, source: str, want: str) -> str:
    item, key = root.free_name("item"), root.free_name("key")
    kind = want.partition("]")[2]
    value = f"{kind}({item}.(float64))" if INTEGER.fullmatch(kind) else f"{item}.({kind})"
    if want.startswith("[]"):
        start, key, step = f"var {name} {want}", "_", f"{name} = append({name}, {value})"
    else:
        start, step = f"{name} := {want}{{}}", f"{name}[{key}] = {value}"
    return f"{start}\nfor {key}, {item} := range {source} {{\n\t{step}\n}}"


def _field(scene: Scene, have: str, example: str, key: str) -> Iterator[Reading]:
    """A field whose type is not that of the data, in most of its records."""
    values = _values(scene, key)
    for root in scene.roots:
        for field in root.find("field_declaration"):
            name, tag = (field["name"].text, field["tag"])
            if key.lower() != name.lower() and f'"{key}"' not in tag.text:
                continue
            verbs = _formats.verbs(scene, name)
            if have == "number" and "." in example and "d" not in verbs:
                is_usual = 2 * sum("." in value for value in values) >= len(values)
                edit = field["type"].replaced("float64")
                yield Reading(f"`{key}` has fractions", 0.7 if is_usual else 0.45, (edit,))
            elif (
                have == "string" and tag and all(bad_data.NUMBER.fullmatch(v[1:-1]) for v in values)
            ):
                edit = tag.replaced(tag.text.replace(f'"{key}"', f'"{key},string"'))
                yield Reading(f"`{key}` is a number in quotes", 0.75, (edit,))
