"""What `go vet` finds in a call of `Printf` or its kin, which fails `go test`."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.scopes import part
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)
VERBS = {"string": "s", "int": "d", "int64": "d", "bool": "t"}


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if found := scene.matching(r"(\w+\.\w+?)(ln)? call has possible (?:Printf )?formatting"):
        for call in scopes.calls(tree, re.escape(found[1] + (found[2] or "")), scene.statement):
            edits = [tree.replace(part(call, "function"), f"{found[1]}f")]
            for text in tree.all("string", call)[: bool(found[2])]:
                edits.append(tree.replace(text, f'{tree.source(text)[:-1]}\\n"'))
            yield Reading("only the `f` form reads a format", 0.7, tuple(edits))
    if found := scene.matching(r"format (%\S+) has arg .* of wrong type (\w+)"):
        for text in tree.all("string", scene.statement) if found[2] in VERBS else ():
            verb = re.sub(r"\.\d+|[a-z]$", "", found[1]) + VERBS[found[2]]
            for place in re.finditer(re.escape(found[1]), tree.source(text)):
                start = tree.span(text)[0]
                edit = Edit(tree.path, start + place.start(), start + place.end(), verb)
                yield Reading(f"`{found[1]}` does not print a {found[2]}", 0.55, (edit,))
    if scene.matching(r"conversion from int(64)? to string yields"):
        for call in scopes.calls(tree, "string", scene.statement):
            edits = [
                tree.replace(part(call, "function"), "fmt.Sprint"),
                *_edits.importing(tree, "fmt"),
            ]
            yield Reading("`string` gives a character, not digits", 0.6, tuple(edits))
