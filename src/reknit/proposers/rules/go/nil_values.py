"""A map, a pointer or a channel that is used before it is made."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, listed, plain
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    types = Types(scene)
    if scene.matching("assignment to entry in nil map"):
        written = (each for each in scene.on_line("index_expression") if scopes.is_assigned(each))
        for operand in (each["operand"] for each in written):
            if kind := types.of(operand):
                yield from _made(scene, operand, f"make({kind})")
        # The grammar takes `m[a.b][c.d]` for a generic type.
        for cell in filter(scopes.is_assigned, scene.on_line("type_instantiation_expression")):
            if kind := types.element(types.of(scopes.declaration(cell["type"]["type"]))):
                yield from _made(scene, cell["type"], f"make({kind})")
    elif scene.matching("nil pointer dereference"):
        for selector in scene.on_line("selector_expression"):
            operand = selector["operand"]
            kind = types.of(operand)
            if scopes.is_assigned(selector) and kind.startswith("*") and types.fields(kind):
                yield from _record(scene, operand, kind)
    elif scene.matching("all goroutines are asleep"):
        for name in scene.statement.direct("name"):
            binding = scopes.declaration(name)
            if (kind := types.of(binding)).startswith("chan") and _is_bare(binding):
                yield from _made(scene, name, f"make({kind})")


def _is_bare(binding: Code) -> bool:
    """Declared by `var` with no value, and never given one."""
    if not binding or binding.parent.type != "var_spec" or scopes.value_of(binding):
        return False
    return not scopes.is_changed(binding)


def _made(scene: Scene, node: Code, value: str, support: float = 0.8) -> Iterator[Reading]:
    source = node.text
    reason = f"`{source}` is never made"
    binding = scopes.declaration(node)
    if binding and _is_bare(binding):
        spec, whole = binding.parent, binding.parent.parent
        if len(spec.all("binding")) > 1:
            yield Reading(reason, support, (_on_first_use(scene, source, value),))
        elif whole.plays("statement"):
            yield Reading(reason, support, (whole.replaced(f"{source} := {value}"),))
        else:
            yield Reading(reason, support, (spec.replaced(f"{source} = {value}"),))
    elif binding and (given := _argument(scene, binding)):
        yield from _made(scene, given, value, support) if given.type == "identifier" else ()
    elif node.type == "selector_expression" and (edits := _in_literals(scene, node, value)):
        yield Reading(reason, support, edits)
    elif not _is_copy(scene, node):
        yield Reading(reason, support, (_on_first_use(scene, source, value),))


def _on_first_use(scene: Scene, source: str, value: str) -> Edit:
    code = f"if {source} == nil {{\n\t{source} = {value}\n}}"
    return scene.statement.line_above(code)


def _argument(scene: Scene, binding: Code) -> Code:
    """What the caller passed for a parameter, if that is in the same file."""
    function = scopes.scope_of(binding)
    names = [name for name, _ in listed(function, "parameters")]
    caller = scene.error.own_frames[-2:][0]
    statement = Code(scene.tree, scene.tree.statement_at(caller.line))
    if binding.text not in names or caller.path != scene.tree.path or statement in function:
        return binding.nothing
    calls = scopes.calls(statement, rf"(.*\.)?{function['name']}")
    given = dict(zip(names, calls[0]["arguments"].children, strict=False)) if calls else {}
    return given.get(binding.text, binding.nothing)


def _is_copy(scene: Scene, node: Code) -> bool:
    """Whether what is made there would be lost: in a parameter, or a struct that was copied."""
    types = Types(scene)
    while node.type == "selector_expression":
        node = node["operand"]
        if types.of(node).startswith("*"):
            return False
    binding = scopes.declaration(node)
    if not binding:
        return False
    holder, function = scopes.holder(binding), scopes.scope_of(binding)
    if holder.type == "parameter_declaration":
        return holder.parent != function["result"]
    value = scopes.value_of(binding)
    return holder.type == "range_clause" or value.type == "index_expression"


def _in_literals(scene: Scene, selector: Code, value: str) -> tuple[Edit, ...]:
    """Give the field to each literal of its struct, if the struct is made in no other way."""
    owner = plain(Types(scene).of(selector["operand"]))
    field, edits = selector["field"].text, []
    for root in scene.roots:
        if re.search(rf"new\({owner}\)|var \w+ {owner}\b|\]\*?{owner}[{{,)]", root.tree.text):
            return ()
        for literal in root.find("composite_literal"):
            given = literal["body"].children
            if plain(literal["type"].text) != owner:
                continue
            if any(each.type != "keyed_element" for each in given):
                return ()
            if field in (each.child(0).text for each in given):
                continue
            if given and given[-1].last_line < literal.last_line:
                edits.append(given[-1].line_below(f"{field}: {value},"))
            else:
                end = literal.end - 1
                edits.append(
                    Edit(root.tree.path, end, end, ", " * bool(given) + f"{field}: {value}")
                )
    return tuple(edits)


def _record(scene: Scene, node: Code, kind: str) -> Iterator[Reading]:
    """A struct that is written through a nil pointer. If others are made, it is a stranger."""
    types = Types(scene)
    if re.search(
        rf"\b{plain(kind)}\{{[^}}]|&{plain(kind)}\{{|new\({plain(kind)}\)", scene.tree.text
    ):
        return
    written = {each.text for each in scene.root.all("member") if scopes.is_assigned(each.parent)}
    unset = {name: each for name, each in types.fields(kind).items() if name not in written}
    unset = {
        name: each for name, each in unset.items() if re.search(rf"\.{name}\b", scene.tree.text)
    }
    origin = scopes.source_of(node)
    key = origin["index"]
    # A field that is read and never set can only be meant to hold the key.
    is_keyed = key and list(unset.values()) == [types.of(key)]
    fields = f"{next(iter(unset))}: {key}" if is_keyed else ""
    value, support = f"&{kind[1:]}{{{fields}}}", 0.75 if is_keyed or not unset else 0.4
    statement = _edits.statement_of(origin)
    if key and statement:
        source = origin.text
        edit = statement.line_above(f"if {source} == nil {{\n\t{source} = {value}\n}}")
        yield Reading(f"`{source}` is never made", support, (edit,))
    else:
        yield from _made(scene, node, value, support)
