"""A variable that hides the function, module or variable that the code goes on to use."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import Code, joined
from reknit.languages.javascript.flow import declaration, scope_of, uses
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Edit, Reading

ERRORS = ("TooEarly", "NotCallable")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    use = fault.unknown if scene.error.is_a("TooEarly") else fault.method.receiver or fault.callee
    inner = declaration(use)
    outer = declaration(scope_of(inner).parent, use.text) if inner else inner
    if not outer or outer == inner:
        return
    is_library = bool(modules.import_of(outer) and fault.method)
    if fault.method and not is_library and use not in inner.parent["value"]:
        return

    def means_outer(each: Code) -> bool:
        if each in inner.parent["value"]:
            return True
        if is_library:
            return bool(each.access.call) and each.access.name not in members
        return bool(each.call)

    value = fault.value(use)
    members = value.members if value else ()
    if not means_outer(use):
        return
    name = use.free_name(f"{use.text}Value")
    edits = joined(each.becomes(name) for each in (inner, *uses(inner)) if not means_outer(each))
    # `const total = total + 1` may as well mean to change the outer one.
    is_update = not use.call and not is_library
    yield Reading(f"`{use.text}` hides an outer one", 0.6 if is_update else 0.85, edits)
    if is_update and outer.statement.token("let") and inner.parent["value"]:
        edit = Edit(use.tree.path, inner.statement.start, inner.start, "")
        yield Reading(
            f"`{use.text}` is declared anew", 0.8 if len(uses(inner)) == 1 else 0.6, (edit,)
        )
