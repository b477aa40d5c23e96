"""An undefined name that is meant for another: the shared near misses, held to Go's scopes."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.go import library, scopes
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared import _doubts, near_miss
from reknit.records.repair import Reading

ERRORS = ("Undefined",)
BUILTINS = (
    "append",
    "len",
    "make",
    "delete",
    "close",
    "panic",
    "string",
    "float64",
    "true",
    "false",
)


def read(scene: Scene) -> Iterator[Reading]:
    typed = scene.error.details["name"]
    uses = [each for each in scene.root.named(typed) if not scopes.declaration(each)]
    use = next((each for each in uses if each.line == scene.frame.line), None)
    if not use:
        return
    near = [each for each in near_miss.read(scene) if _fits(use, each.edits[0].text)]
    yield from near
    packages = map(library.short, (each.unquoted for each in scene.root.all("import")))
    is_owner = use.parent["operand"] == use
    for meant, likeness in spelling.near(typed, packages if is_owner else BUILTINS):
        yield Reading(f"`{typed}` is a slip for `{meant}`", likeness, (use.replaced(meant),))
    if (
        not near
        and not scopes.is_assigned(use)
        and typed not in map(library.short, library.packages(scene))
    ):
        yield from _renamed(use, uses)


def _fits(use: Code, meant: str) -> bool:
    """Whether a name can be seen there, and is a variable, a type or a function as needed."""
    binding = scopes.declaration(use, meant)
    if not binding:  # it may be in another file
        return not use.root.named(meant) or bool(scopes.calls(use.root, meant))
    if binding.parent.type == "function_declaration":
        is_called = use.parent["function"] == use
        return is_called or (
            use.parent.type == "argument_list" and meant.lower() != use.text.lower()
        )
    is_type = binding.parent.type == "type_spec"
    return is_type == (use.type == "type_identifier") or use.parent.type == "call_expression"


def _renamed(use: Code, uses: list[Code]) -> Iterator[Reading]:
    """The one local variable that nothing uses was declared under another name."""
    bindings = filter(None, (scopes.declaration(use, name) for name in use.visible))
    idle = [
        each
        for each in bindings
        if scopes.scope_of(each) != use.root and each.text not in ("_", "err")
        if not scopes.uses(each)
    ]
    if len(idle) == 1 and use.type == "identifier" and use.parent["function"] != use:
        typed, meant, scope = use.text, idle[0].text, scopes.scope_of(idle[0])
        is_declared = scope.named(typed, "binding")
        edits = tuple(each.replaced(meant) for each in uses if each in scope)
        support = 0.4 if is_declared or _doubts.are_two_things(typed, meant) else 0.6
        yield Reading(f"`{typed}` is called `{meant}` here", support, edits)
