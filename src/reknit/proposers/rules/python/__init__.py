"""Python's rules. A rule is a file here with `ERRORS`, the types that it reads, and `read`.

A reading's support is how sure its evidence is:

    0.8 and up   the error, a signature or the spelling leaves hardly any other repair
    0.5 to 0.8   the types and the use point this way; it is applied if no rival survives
    under 0.5    it merely fits, and needs a model that comes to the same on its own

Files whose names start with `_` hold what rules share.
"""

from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.proposers.rules import folders
from reknit.records.repair import Reading


def readings(scene: Scene) -> Iterator[Reading]:
    is_syntax = scene.case.failure.kind == "syntax"
    for rule in folders.rules("python") if is_syntax or scene.is_parsed else ():
        if is_syntax == ("SyntaxError" in rule.ERRORS):
            yield from folders.read(rule, scene)
