"""A condition that looks at an element before it checks that there is one, or stops too late."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.shared.code import texts
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("Panic",)
GUARD = re.compile(r"([\w.]+)(?:!=nil|>=?0|<len\(.+\)(?:-1)?)|len\((.+)\)(?:>|!=)\d")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("index out of range|nil pointer"):
        return
    for both in scene.on_line("binary_expression"):
        first, second = both["left"], both["right"]
        guard = GUARD.fullmatch(scopes.squeezed(second))
        if both["operator"].text == "&&" and guard:
            reached = first.find("index_expression", "selector_expression")
            if any((guard[1] or guard[2]) in texts(each.find()) for each in reached):
                edits = (first.replaced(second.text), second.replaced(first.text))
                yield Reading("the check comes after the use", 0.9, edits)
    earlier = scene.statement.previous
    if scene.matching("nil pointer") and earlier.type == "for_statement":
        walked = re.fullmatch(r"for (\w+) != nil \{\s*\1 = (\1\.\w+)\s*\}", earlier.text)
        if walked and scene.statement.named(walked[1]):
            edit = scopes.header(earlier)["left"].replaced(walked[2])
            yield Reading("the walk must stop at the last node", 0.8, (edit,))
