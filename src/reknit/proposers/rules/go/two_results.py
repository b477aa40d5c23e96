"""A call that gives an error too, taken as if it gave one value. The error is checked."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
TAKEN_AS_ONE = (
    r"^(?:assignment mismatch|cannot initialize).* (?:but (\S+) returns|with) 2 values",
    r"^(?:multiple-value|2-valued) ([^(]+)",
    r"^too many (?:arguments|return values)()",
)


def read(scene: Scene) -> Iterator[Reading]:
    found = next(filter(None, map(scene.matching, TAKEN_AS_ONE)), None)
    if not found:
        return
    types = Types(scene)
    for call in scene.on_line("call_expression"):
        results, holder = types.results(call), scopes.holder(call)
        is_taken = len(holder["left"].children) == 2 and len(holder["right"].children) == 1
        if len(results) != 2 or is_taken or call.parent.type == "expression_statement":
            continue
        if found[1] and not call["function"].text.endswith(found[1].rpartition(".")[2]):
            continue
        if results[1] == "error" and (edits := _edits.checked(scene, call, call.text)):
            yield Reading(f"`{call['function']}` returns an error too", 0.85, edits)
            return
