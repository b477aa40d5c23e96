"""Lines of input: a blank one, a heading, or white space round a number."""

import re
from collections.abc import Iterator

from reknit.languages.go import data_faults, failures, scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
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
            yield from _blank(scene.statement)
        return
    heading = next(iter(scene.case.failure.inputs.values()), "").partition("\n")[0]
    for call in failures.sites(scene.message, scene.roots):
        text = call["arguments"].children[scene.message.startswith("parsing time")]
        if not value.strip():
            yield from _blank(call)
        elif value != value.strip():
            edits = (
                _edits.wrapped(text, "strings.TrimSpace"),
                *_edits.importing(call.root, "strings"),
            )
            yield Reading("the text has white space round it", 0.85, edits)
        elif value in heading and not re.search(r"\d", heading):
            yield from _heading(call)


def _spaced(scene: Scene) -> Iterator[Reading]:
    for call in data_faults.splits_at_one_space(scene):
        edit = call.replaced(f"strings.Fields({call['arguments'].child(0)})")
        yield Reading("the fields are parted by any white space", 0.8, (edit,))


def _line_loops(node: Code) -> Iterator[tuple[Code, Code]]:
    """The loops over lines or records that lead to a node, with what each reads from."""
    function = node.inside("function_declaration", "method_declaration")
    name = function["name"].text
    for start in (node, *(scopes.calls(node.root, name) if name else ())):
        for loop in start.around("for_statement"):
            header = scopes.header(loop)
            if header.type == "range_clause":
                yield loop, header["right"]
            elif header["function"].text.endswith(".Scan"):
                yield loop, header


def _blank(node: Code) -> Iterator[Reading]:
    for loop, source in _line_loops(node):
        origin, header = scopes.source_of(source), scopes.header(loop)
        binding = scopes.declaration(source)
        if source == header:
            line = f"{source['function'].text.removesuffix('.Scan')}.Text()"
        elif re.fullmatch(r'strings\.Split\(.*, "\\n"\)', origin.text):
            line = header["left"].child(-1).text
        else:
            continue
        if binding and len(scopes.uses(binding)) > 1:  # the lines are counted too
            edit = _edits.wrapped(origin["arguments"].child(0), "strings.TrimSpace")
            yield Reading("the last line end starts no new line", 0.75, (edit,))
        else:
            body = scopes.statements(loop)
            first = next(each for each in body if each.type != "inc_statement")
            code = f'if strings.TrimSpace({line}) == "" {{\n\tcontinue\n}}'
            edits = (first.line_above(code), *_edits.importing(node.root, "strings"))
            yield Reading("a blank line holds no record", 0.65, edits)
        return


def _heading(call: Code) -> Iterator[Reading]:
    for loop, source in [*_line_loops(call)][-1:]:
        if source == scopes.header(loop):
            edit = loop.line_above(f"{source} // the heading")
            yield Reading("the first line is a heading", 0.75, (edit,))
        elif scopes.header(loop)["left"].child(0).text == "_":
            binding = scopes.declaration(source)
            is_counted = binding and f"len({source})" in call.tree.text
            edit = source.replaced(f"{source}[1:]")
            yield Reading("the first line is a heading", 0.45 if is_counted else 0.75, (edit,))
