"""What `go vet` finds in a call of `Printf` or its kin, which fails `go test`."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
VERBS = {"string": "s", "int": "d", "int64": "d", "bool": "t"}


def read(scene: Scene) -> Iterator[Reading]:
    if found := scene.matching(r"(\w+\.\w+?)(ln)? call has possible (?:Printf )?formatting"):
        for call in scopes.calls(scene.statement, re.escape(found[1] + (found[2] or ""))):
            edits = [call["function"].replaced(f"{found[1]}f")]
            for text in call.all("string")[: bool(found[2])]:
                edits.append(text.replaced(f'{text.text[:-1]}\\n"'))
            yield Reading("only the `f` form reads a format", 0.7, tuple(edits))
    if found := scene.matching(r"format (%\S+) has arg .* of wrong type (\w+)"):
        for text in scene.statement.all("string") if found[2] in VERBS else ():
            verb = re.sub(r"\.\d+|[a-z]$", "", found[1]) + VERBS[found[2]]
            for edit in text.substituted(re.escape(found[1]), verb):
                yield Reading(f"`{found[1]}` does not print a {found[2]}", 0.55, (edit,))
    if scene.matching(r"conversion from int(64)? to string yields"):
        for call in scopes.calls(scene.statement, "string"):
            edits = [call["function"].replaced("fmt.Sprint"), *_edits.importing(scene.root, "fmt")]
            yield Reading("`string` gives a character, not digits", 0.6, tuple(edits))
