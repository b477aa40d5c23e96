"""Lines of input: a blank one, a heading, or white space round a number."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import data_faults, failures, scopes
from reknit.languages.go.scopes import part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("Panic", "ReturnedError")


def read(scene: Scene) -> Iterator[Reading]:
    value = data_faults.unparsed(scene)
    if not value and scene.matching('parsing ""|index out of range'):
        yield from _spaced(scene)
    if value is None:
        if scene.matching(
            r"index out of range \[\d\] with length [01]$"
        ) and data_faults.has_blank_line(scene):
            yield from _blank(scene, scene.tree, scene.statement)
        return
    heading = next(iter(scene.case.failure.inputs.values()), "").partition("\n")[0]
    for tree, call in failures.sites(scene.message, scene.trees):
        text = side(call, "arguments")[scene.message.startswith("parsing time")]
        if not value.strip():
            yield from _blank(scene, tree, call)
        elif value != value.strip():
            edits = (
                _edits.wrapped(tree, text, "strings.TrimSpace"),
                *_edits.importing(tree, "strings"),
            )
            yield Reading("the text has white space round it", 0.85, edits)
        elif value in heading and not re.search(r"\d", heading):
            yield from _heading(tree, call)


def _spaced(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    for call in data_faults.splits_at_one_space(scene):
        edit = tree.replace(call, f"strings.Fields({tree.source(side(call, 'arguments')[0])})")
        yield Reading("the fields are parted by any white space", 0.8, (edit,))


def _line_loops(tree: Tree, node: Node) -> Iterator[tuple[Node, Node]]:
    """The loops over lines or records that lead to a node, with what each reads from."""
    function = scopes.around(node, "function_declaration", "method_declaration")
    name = tree.name_of(function)
    for start in (node, *(scopes.calls(tree, name) if name else ())):
        for loop in scopes.loops_round(start):
            header = scopes.header(loop)
            if header.type == "range_clause":
                yield loop, part(header, "right")
            elif scopes.callee(tree, header).endswith(".Scan"):
                yield loop, header


def _blank(scene: Scene, tree: Tree, node: Node) -> Iterator[Reading]:
    for loop, source in _line_loops(tree, node):
        origin, header = scopes.source_of(tree, source), scopes.header(loop)
        binding = scopes.declaration(tree, source) if source.type == "identifier" else None
        if source == header:
            line = f"{scopes.callee(tree, source).removesuffix('.Scan')}.Text()"
        elif re.fullmatch(r'strings\.Split\(.*, "\\n"\)', tree.source(origin)):
            line = tree.source(side(header, "left")[-1])
        else:
            continue
        if binding and len(scopes.uses(tree, binding)) > 1:  # the lines are counted too
            edit = _edits.wrapped(tree, side(origin, "arguments")[0], "strings.TrimSpace")
            yield Reading("the last line end starts no new line", 0.75, (edit,))
        else:
            body = scopes.statements(loop)
            first = next(each for each in body if each.type != "inc_statement")
            code = f'if strings.TrimSpace({line}) == "" {{\n\tcontinue\n}}'
            edits = (_edits.above(tree, first, code), *_edits.importing(tree, "strings"))
            yield Reading("a blank line holds no record", 0.65, edits)
        return


def _heading(tree: Tree, call: Node) -> Iterator[Reading]:
    for loop, source in [*_line_loops(tree, call)][-1:]:
        if source == scopes.header(loop):
            edit = _edits.above(tree, loop, f"{tree.source(source)} // the heading")
            yield Reading("the first line is a heading", 0.75, (edit,))
        elif tree.source(side(scopes.header(loop), "left")[0]) == "_":
            binding = scopes.declaration(tree, source) if source.type == "identifier" else None
            is_counted = binding and f"len({tree.source(source)})" in tree.text
            edit = tree.replace(source, f"{tree.source(source)}[1:]")
            yield Reading("the first line is a heading", 0.45 if is_counted else 0.75, (edit,))
