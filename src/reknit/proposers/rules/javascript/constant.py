"""An assignment to a `const`."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code
from reknit.languages.javascript.flow import declaration, is_written
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError", "SyntaxError")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(r"Assignment to constant|because it is a constant"):
        return
    for target in filter(is_written, faults.of(scene).here("identifier")):
        binding, assignment = declaration(target), target.user
        keyword = binding.inside("lexical_declaration", "for_in_statement").token("const")
        if not keyword or (keyword in binding.function) != bool(binding.function):
            continue
        if assignment.token("=") and _is_test(assignment):
            edits = assignment.token("=").becomes("===")
            yield Reading("`=` assigns, where a comparison is meant", 0.85, edits)
            continue
        # A setting that one function overwrites would stay changed for all later calls.
        is_setting = target.text.isupper() and binding.function != target.function
        yield Reading(
            f"`{target.text}` changes", 0.4 if is_setting else 0.9, keyword.becomes("let")
        )


def _is_test(assignment: Code) -> bool:
    holder = assignment.user
    while holder["operator"].text in ("&&", "||", "!"):
        holder = holder.user
    is_predicate = holder.passed_to.name in ("filter", "find", "findIndex", "some", "every")
    is_predicate |= bool(re.match("(is|has)[A-Z]", holder.name))
    return is_predicate or holder.type in ("if_statement", "ternary_expression")
