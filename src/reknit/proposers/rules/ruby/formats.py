"""A format with a bare `%`, or with its values outside brackets."""

from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._program import arguments, calls
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("ArgumentError", "TypeError")
BARE = r"(%[-+ \d.]*[dfs] ?)%(?=[ )\]\"',]|\\n)"


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("format|too few arguments|invalid value for|can't convert"):
        return
    operations = [each for each in scene.everywhere("binary") if each["operator"].text == "%"]
    layouts = [each["left"] for each in operations]
    layouts += [each["arguments"].child(0) for each in calls(scene, "format", "sprintf", "printf")]
    edits = [
        edit
        for each in layouts
        if each.type == "string"
        for edit in each.substituted(BARE, r"\1%%")
    ]
    yield from reading("in a format, a percent sign is written `%%`", 0.9, edits)
    edits = []
    for each in operations:
        given = arguments(each.inside("call"))
        if each["left"].type == "string" and given[:1] == [each] and len(given) > 1:
            if len(each["left"].substituted(r"%[-+ \d.]*[a-z]", "")) == len(given):
                edits += [each["right"].preceded("["), given[-1].followed("]")]
    yield from reading("`%` takes several values as one array", 0.9, edits)
