"""Built-in names from Python 2 or from another language."""

from collections.abc import Iterator

from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("NameError",)
NOW = {
    "raw_input": "input",
    "xrange": "range",
    "unicode": "str",
    "basestring": "str",
    "long": "int",
    "unichr": "chr",
    "StandardError": "Exception",
    "true": "True",
    "false": "False",
    "none": "None",
    "null": "None",
    "nil": "None",
    "this": "self",
}


def read(scene: Scene) -> Iterator[Reading]:
    use = scene.undefined
    if use and use.id in NOW and not scene.file.bindings(use.id):
        edits = tuple(scene.file.replace(each, NOW[use.id]) for each in scene.file.reads(use.id))
        yield Reading(f"`{use.id}` is `{NOW[use.id]}` in Python 3", 0.95, edits)
