"""A package that is used and not imported, or a member of one that is used without it."""

from collections.abc import Iterator

from reknit.languages.go import library, scopes
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _edits
from reknit.records.repair import Reading

ERRORS = ("Undefined",)
# Where several packages have the member, what most programs mean.
USUAL = ("math/rand", "text/template", "fmt", "strings", "math", "sort", "os", "strconv")


def read(scene: Scene) -> Iterator[Reading]:
    name = scene.error.details["name"]
    qualified = (each for each in scene.root.find("selector_expression", "qualified_type"))
    used = {
        each.child(1).text
        for each in qualified
        if each.child(0).text == name and not scopes.declaration(each.child(0))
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
        is_sure = len(paths) == 1 and not (name == "template" and "<" in scene.tree.text)
        yield Reading(
            f"`{path}` is not imported",
            0.95 if is_sure else 0.45,
            _edits.importing(scene.root, path),
        )
    imported = map(library.short, (each.unquoted for each in scene.root.all("import")))
    for package in (each for each in imported if name in library.members(scene, each)):
        edits = tuple(each.replaced(f"{package}.{name}") for each in scene.root.named(name))
        yield Reading(f"`{name}` is a member of `{package}`", 0.75, edits)
