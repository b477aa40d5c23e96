"""A condition that looks at an element before it checks that there is one, or stops too late."""

import re
from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.scopes import part
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import walk
from reknit.records.repair import Reading

ERRORS = ("Panic",)
GUARD = re.compile(r"([\w.]+)(?:!=nil|>=?0|<len\(.+\)(?:-1)?)|len\((.+)\)(?:>|!=)\d")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("index out of range|nil pointer"):
        return
    tree = scene.tree
    for both in scene.on_line("binary_expression"):
        first, second = part(both, "left"), part(both, "right")
        guard = GUARD.fullmatch(scopes.squeezed(tree, second))
        if scopes.operator(both) == "&&" and guard:
            reached = walk(first, "index_expression", "selector_expression")
            if any((guard[1] or guard[2]) in map(tree.source, walk(each)) for each in reached):
                edits = (
                    tree.replace(first, tree.source(second)),
                    tree.replace(second, tree.source(first)),
                )
                yield Reading("the check comes after the use", 0.9, edits)
    earlier = scene.statement.prev_named_sibling
    if scene.matching("nil pointer") and earlier and earlier.type == "for_statement":
        walked = re.fullmatch(r"for (\w+) != nil \{\s*\1 = (\1\.\w+)\s*\}", tree.source(earlier))
        if walked and scopes.named(tree, walked[1], scene.statement):
            edit = tree.replace(part(scopes.header(earlier), "left"), walked[2])
            yield Reading("the walk must stop at the last node", 0.8, (edit,))
