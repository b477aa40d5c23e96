"""A method, a class or a constant that is used above its definition."""

from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._program import missing_name
from reknit.proposers.rules.shared._code import moved
from reknit.records.repair import Reading

ERRORS = ("UnknownName",)
DEFINITIONS = ("method", "class", "module")


def read(scene: Scene) -> Iterator[Reading]:
    name, statements = missing_name(scene), scene.root.children
    line = next(each.line for each in scene.error.own_frames if each.path == scene.tree.path)
    user = next((each for each in statements if each.last_line >= line), None)
    later = [each for each in statements if user and each.start > user.start]
    wanted = [each for each in later if (each["name"] or each["left"]).text == name]
    if user and wanted and (wanted[0].type in DEFINITIONS or name[0].isupper()):
        late = [each for each in later if each.type in DEFINITIONS or each == wanted[0]]
        yield Reading(f"`{name}` is used above its definition", 0.95, moved(late, user))
