"""A variable or a class, used above its declaration."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import CLASSES, FUNCTIONS, NAMES, Code
from reknit.languages.javascript.flow import declaration, is_written, scope_of
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TooEarly", "TypeError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    # A `var` is undefined until then, and so is all that a loader has compiled to one.
    use = fault.unknown if scene.error.is_a("TooEarly") else fault.culprit
    binding = declaration(use)
    late = binding.statement
    if (
        not binding
        or scope_of(binding) != late.parent
        or late.type in (*FUNCTIONS, "import_statement")
    ):
        return
    earlier = [each for each in late.parent.children if each.end <= late.start]
    running = [each for each in earlier if fault.is_on_stack(each) and not _only_defines(each)]
    if not running:
        return
    early = running[0]
    between = [each for each in earlier if each.start >= early.start and not _only_defines(each)]
    reason = f"`{use.text}` is used before it is declared"
    if not _needs(late, between):
        yield Reading(reason, 0.85, early.preceded_by(late.text) + late.deleted())
    elif not any(_needs(each, [early]) for each in (*between[1:], late)):
        yield Reading(reason, 0.7, early.deleted() + late.followed_by(early.text))


def _only_defines(statement: Code) -> bool:
    statement = statement["declaration"] or statement
    return statement.type in (*FUNCTIONS, *CLASSES) or statement.inner["value"].type in FUNCTIONS


def _needs(statement: Code, others: list[Code]) -> bool:
    """Whether it reads a variable that those declare or may change."""
    if _only_defines(statement):
        return False
    read = {declaration(each) for each in statement.find(*NAMES)}
    touched = {
        declaration(each)
        for other in others
        for each in other.find(*NAMES, "shorthand_property_identifier_pattern")
        if declaration(each) == each
        or is_written(each)
        or is_written(each.access)
        or each.access.name in ("push", "set", "add", "sort")
    }
    return any(each and each not in statement for each in read & touched)
