"""A map, a pointer or a channel that is used before it is made."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, listed, plain
from reknit.languages.go.scopes import items, parent, part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, holds, last_line, walk
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("Panic",)


def read(scene: Scene) -> Iterator[Reading]:
    tree, types = scene.tree, Types(scene)
    if scene.matching("assignment to entry in nil map"):
        written = (each for each in scene.on_line("index_expression") if scopes.is_assigned(each))
        for operand in (part(each, "operand") for each in written):
            if kind := types.of(operand):
                yield from _made(scene, operand, f"make({kind})")
    elif scene.matching("nil pointer dereference"):
        for selector in scene.on_line("selector_expression"):
            operand = part(selector, "operand")
            kind = types.of(operand)
            if scopes.is_assigned(selector) and kind.startswith("*") and types.fields(kind):
                yield from _record(scene, operand, kind)
    elif scene.matching("all goroutines are asleep"):
        for name in tree.own("name", scene.statement):
            binding = scopes.declaration(tree, name)
            if (kind := types.of(binding)).startswith("chan") and _is_bare(tree, binding):
                yield from _made(scene, name, f"make({kind})")


def _is_bare(tree: Tree, binding: Node | None) -> bool:
    """Declared by `var` with no value, and never given one."""
    if not binding or parent(binding).type != "var_spec" or scopes.value_of(binding):
        return False
    return not any(map(scopes.is_assigned, scopes.uses(tree, binding)))


def _made(scene: Scene, node: Node, value: str, support: float = 0.8) -> Iterator[Reading]:
    tree, source = scene.tree, scene.tree.source(node)
    reason = f"`{source}` is never made"
    binding = scopes.declaration(tree, node) if node.type == "identifier" else None
    if binding and _is_bare(tree, binding):
        spec, whole = parent(binding), parent(parent(binding))
        if len(tree.all("binding", spec)) > 1:
            yield Reading(reason, support, (_on_first_use(scene, source, value),))
        elif tree.plays("statement", whole):
            yield Reading(reason, support, (tree.replace(whole, f"{source} := {value}"),))
        else:
            yield Reading(reason, support, (tree.replace(spec, f"{source} = {value}"),))
    elif binding and (given := _argument(scene, binding)):
        yield from _made(scene, given, value, support) if given.type == "identifier" else ()
    elif node.type == "selector_expression" and (edits := _in_literals(scene, node, value)):
        yield Reading(reason, support, edits)
    elif not _is_copy(scene, node):
        yield Reading(reason, support, (_on_first_use(scene, source, value),))


def _on_first_use(scene: Scene, source: str, value: str) -> Edit:
    code = f"if {source} == nil {{\n\t{source} = {value}\n}}"
    return _edits.above(scene.tree, scene.statement, code)


def _argument(scene: Scene, binding: Node) -> Node | None:
    """What the caller passed for a parameter, if that is in the same file."""
    tree, function = scene.tree, scopes.scope_of(binding)
    names = [name for name, _ in listed(tree, function, "parameters")]
    caller = scene.error.own_frames[-2:][0]
    statement = tree.statement_at(caller.line) if caller.path == tree.path else None
    if tree.source(binding) not in names or not statement or holds(function, statement):
        return None
    calls = scopes.calls(tree, rf"(.*\.)?{tree.name_of(function)}", statement)
    given = dict(zip(names, side(calls[0], "arguments"), strict=False)) if calls else {}
    return given.get(tree.source(binding))


def _is_copy(scene: Scene, node: Node) -> bool:
    """Whether what is made there would be lost: in a parameter, or a struct that was copied."""
    tree, types = scene.tree, Types(scene)
    while node.type == "selector_expression":
        node = part(node, "operand")
        if types.of(node).startswith("*"):
            return False
    binding = scopes.declaration(tree, node) if node.type == "identifier" else None
    if not binding:
        return False
    holder, function = scopes.holder(binding), scopes.scope_of(binding)
    if holder.type == "parameter_declaration":
        return parent(holder) != function.child_by_field_name("result")
    value = scopes.value_of(binding)
    return holder.type == "range_clause" or bool(value and value.type == "index_expression")


def _in_literals(scene: Scene, selector: Node, value: str) -> tuple[Edit, ...]:
    """Give the field to each literal of its struct, if the struct is made in no other way."""
    owner = plain(Types(scene).of(part(selector, "operand")))
    field, edits = scene.tree.source(part(selector, "field")), []
    for tree in scene.trees:
        if re.search(rf"new\({owner}\)|var \w+ {owner}\b|\]\*?{owner}[{{,)]", tree.text):
            return ()
        for literal in walk(tree.root, "composite_literal"):
            given = side(literal, "body")
            if plain(tree.source(part(literal, "type"))) != owner:
                continue
            if any(each.type != "keyed_element" for each in given):
                return ()
            if field in (tree.source(items(each)[0]) for each in given):
                continue
            if given and last_line(given[-1]) < last_line(literal):
                edits.append(_edits.below(tree, given[-1], f"{field}: {value},"))
            else:
                end = tree.span(literal)[1] - 1
                edits.append(Edit(tree.path, end, end, ", " * bool(given) + f"{field}: {value}"))
    return tuple(edits)


def _record(scene: Scene, node: Node, kind: str) -> Iterator[Reading]:
    """A struct that is written through a nil pointer. If others are made, it is a stranger."""
    tree, types = scene.tree, Types(scene)
    if re.search(rf"\b{plain(kind)}\{{[^}}]|&{plain(kind)}\{{|new\({plain(kind)}\)", tree.text):
        return
    written = {tree.source(each) for each in tree.all("member") if scopes.is_assigned(parent(each))}
    unset = {name: each for name, each in types.fields(kind).items() if name not in written}
    unset = {name: each for name, each in unset.items() if re.search(rf"\.{name}\b", tree.text)}
    origin = scopes.source_of(tree, node)
    key = origin.child_by_field_name("index")
    # A field that is read and never set can only be meant to hold the key.
    is_keyed = key and list(unset.values()) == [types.of(key)]
    fields = f"{next(iter(unset))}: {tree.source(key)}" if is_keyed else ""
    value, support = f"&{kind[1:]}{{{fields}}}", 0.75 if is_keyed or not unset else 0.4
    statement = _edits.statement_of(tree, origin)
    if key and statement:
        source = tree.source(origin)
        edit = _edits.above(tree, statement, f"if {source} == nil {{\n\t{source} = {value}\n}}")
        yield Reading(f"`{source}` is never made", support, (edit,))
    else:
        yield from _made(scene, node, value, support)
