"""Something that is used above the place where it is defined."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.shared._code import moved
from reknit.records.repair import Reading

ERRORS = ("ShellError",)


def read(scene: Scene) -> Iterator[Reading]:
    name = scene.message.partition(":")[0]
    statements = scene.root.children
    working = [each for each in statements if each.type != "function_definition"]
    if scene.matching("command not found") and name in _script.functions(scene):
        names = _script.functions(scene).keys()
        first = next((each for each in working if _calls(each) & names), None)
        late = [each for each in statements if first and each.start > first.start]
        late = [each for each in late if each not in working]
        if first and name in (each["name"].text for each in late):
            yield Reading(f"`{name}` is called above its definition", 0.9, moved(late, first))
    elif _script.unbound(scene) and len(given := _script.assignments(scene, name)) == 1:
        user = next((each for each in working if each.last_line >= scene.frame.line), None)
        is_fixed = not given[0]["value"].matching(r"\$\(|`|\$\{?[a-zA-Z_]")
        if user and given[0] in working and given[0].start > user.end and is_fixed:
            yield Reading(f"`{name}` is read above where it is set", 0.7, moved(given, user))


def _calls(statement: Code) -> set[str]:
    return {each.text for each in statement.find("command_name")}
