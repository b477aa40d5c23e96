"""A Struct that is made with keywords where it takes none, or the reverse."""

from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._program import arguments, calls
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NoMethodError", "TypeError", "ArgumentError")
KEYWORDS_BY_DEFAULT = (3, 2)


def read(scene: Scene) -> Iterator[Reading]:
    made = calls(scene, "new")
    for struct in (each for each in made if each["receiver"].text == "Struct"):
        uses = [
            arguments(each) for each in made if each["receiver"].text == struct.parent["left"].text
        ]
        kinds = {each.type in ("pair", "hash_splat_argument") for given in uses for each in given}
        *members, last = arguments(struct)
        if last["key"].text == "keyword_init":
            if kinds == {False} and scene.matching("wrong number of arguments"):
                edits = [Edit(last.tree.path, members[-1].end, last.end, "")]
                yield from reading("the Struct is made with no keywords", 0.85, edits)
        elif kinds == {True} and scene.case.failure.runtime.version < KEYWORDS_BY_DEFAULT:
            edits = [last.followed(", keyword_init: true")]
            yield from reading("a Struct takes keywords only with `keyword_init`", 0.95, edits)
