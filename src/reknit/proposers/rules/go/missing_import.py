"""A package that is used and not imported, or a member of one that is used without it."""

from collections.abc import Iterator

from reknit.languages.go import library, scopes
from reknit.languages.go.scopes import items
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import walk
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("Undefined",)
# Where several packages have the member, what most programs mean.
USUAL = ("math/rand", "text/template", "fmt", "strings", "math", "sort", "os", "strconv")


def read(scene: Scene) -> Iterator[Reading]:
    tree, name = scene.tree, scene.error.details["name"]
    qualified = (each for each in walk(tree.root, "selector_expression", "qualified_type"))
    used = {
        tree.source(items(each)[1])
        for each in qualified
        if tree.source(items(each)[0]) == name and not scopes.declaration(tree, items(each)[0])
    }
    own = [path for path in library.own(scene) if used and library.short(path) == name]
    standard = {
        path: len(used & members.keys())
        for path, members in library.packages(scene).items()
        if library.short(path) == name
    }
    best = [path for path, count in standard.items() if count == max(standard.values()) > 0]
    paths = own or [path for path in best if path in USUAL] or best
    for path in paths:
        is_sure = len(paths) == 1 and not (name == "template" and "<" in tree.text)
        yield Reading(
            f"`{path}` is not imported", 0.95 if is_sure else 0.45, _edits.importing(tree, path)
        )
    imported = map(library.short, map(tree.text_of, tree.all("import")))
    for package in (each for each in imported if name in library.members(scene, each)):
        edits = tuple(tree.replace(each, f"{package}.{name}") for each in scopes.named(tree, name))
        yield Reading(f"`{name}` is a member of `{package}`", 0.75, edits)
