"""A variable that was renamed everywhere but here, and so is now unused."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import FUNCTIONS, Code, joined
from reknit.languages.javascript.flow import declaration, free_uses, is_written, scope_of, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("UnknownName",)


def read(scene: Scene) -> Iterator[Reading]:
    use = faults.of(scene).unknown
    if not use or is_written(use):
        return
    for name in use.visible:
        binding = declaration(use, name)
        is_function = binding.parent.type in FUNCTIONS and binding.parent["name"] == binding
        is_ready = is_function or (binding.start < use.start and use not in binding.parent["value"])
        if not binding or not is_ready or _is_read(binding) or name.startswith("_"):
            continue
        if is_function and not use.call and not use.passed_to:
            continue
        free = free_uses(scope_of(binding), use.text)
        is_related = spelling.senses(name) & spelling.senses(use.text)
        is_local = use.function and binding.function == use.function and not is_function
        support = 0.7 if is_related else 0.55 if is_local else 0.4
        support = 0.4 if _doubts.are_two_things(name, use.text) else support
        edits = joined(each.becomes(name) for each in free)
        yield Reading(f"`{use.text}` stands for `{name}`, which nothing reads", support, edits)


def _is_read(binding: Code) -> bool:
    filling = ("push", "add", "set")
    return binding.statement.type == "export_statement" or not all(
        is_written(each) or each.access.name in filling for each in uses(binding)
    )
