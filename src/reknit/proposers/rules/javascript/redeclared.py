"""One name, declared twice in a block."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import FUNCTIONS, NAMES, joined
from reknit.languages.javascript.flow import bindings, declaration, scope_of
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)


def read(scene: Scene) -> Iterator[Reading]:
    found = scene.matching(r"""['"]([\w$]+)['"] has already been declared|redeclare .*'(.*)'""")
    if not found:
        return
    name = found[1] or found[2]
    declared = bindings(faults.of(scene).root, name)
    second = [each for each in declared if scene.frame.line in each.lines][-1]
    scopes = (scope_of(second), scope_of(second).parent)
    first = [each for each in declared if scope_of(each) in scopes and each.start < second.start][
        -1
    ]
    if first.statement.text == second.statement.text and modules.import_of(second):
        yield Reading(f"`{name}` is imported twice", 0.9, second.statement.deleted())
    elif second.parent["name"] == second and second.parent["value"]:
        if (
            first.statement.type == "lexical_declaration" and first.statement.token("let")
        ) or scope_of(first).type in FUNCTIONS:
            edit = Edit(second.tree.path, second.statement.start, second.start, "")
            yield Reading(f"`{name}` is declared already", 0.8, (edit,))
            return
        # What follows means the new one. A call still means the function or module of that name.
        is_callable = first.parent.type in FUNCTIONS or modules.import_of(first)
        later = [
            each
            for each in scopes[0].find(*NAMES)
            if each.text == name
            and each.start >= second.statement.end
            and declaration(each) in (first, second)
            if not (is_callable and each.call)
        ]
        other = second.free_name(name)
        edits = joined(each.becomes(other) for each in (second, *later))
        yield Reading(f"two variables are named `{name}`", 0.7, edits)
