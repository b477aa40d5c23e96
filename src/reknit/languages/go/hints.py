"""What a model should know of a failure: the types at hand, and the usual cause."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.scene import Scene

MAX_TYPES = 6
CAUSES = {
    "declared (and|but) not used": "Use the variable where it was meant to be used, or remove it.",
    r"mismatched types|cannot use .* as ": "Go converts nothing by itself. Convert each integer"
    " before a division, and use strconv between text and numbers.",
    "assignment mismatch|multiple-value": "Take the error too, and check it.",
    "nil map": "A map must be made with make before it is written to, and so must each inner map.",
    "nil pointer": "Find where the pointer should have been set. `:=` may hide an outer variable.",
    "index out of range": "Indexes run from 0 to len-1. make([]T, 0, n) has no elements yet.",
    "slice bounds": "The end of a slice may not be past its length.",
    "interface conversion": "JSON decodes into float64, []interface{} and map[string]interface{}.",
    "all goroutines": "A range over a channel ends only at close, and Wait only after each Done.",
    "stack overflow": "The recursion needs a base case, and each call must come nearer to it.",
    "parsing time": "A layout is the date 2006-01-02 15:04:05, written in the form to be read.",
}


def types_at_hand(scene: Scene) -> Iterator[str]:
    if not scene.case.failure.frame or scene.statement == scene.root:
        return
    types = Types(scene)
    names = (each for each in scene.statement.direct("name") if scopes.declaration(each))
    known = {each.text: kind for each in names if (kind := types.of(each))}
    if facts := [f"`{name}` is {kind}" for name, kind in known.items()][:MAX_TYPES]:
        yield f"{', '.join(facts)}."
