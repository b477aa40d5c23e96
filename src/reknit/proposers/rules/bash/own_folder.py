"""A file beside the script, named as if the script were always run from its own folder."""

import os
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import arguments, commands
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("FileNotFoundError",)


def read(scene: Scene) -> Iterator[Reading]:
    named = [word for each in commands(scene, "source", ".") for word in arguments(each)[:1]]
    if not any(word.line == scene.frame.line for word in named):
        return
    edits = []
    for word in named:
        path, folder = word.text.strip("\"'"), os.path.dirname(word.tree.path)
        if not os.path.isabs(path) and os.path.isfile(os.path.join(folder, path)):
            beside = f'"$(dirname "${{BASH_SOURCE[0]}}")/{path.removeprefix("./")}"'
            edits.append(word.replaced(beside))
    yield from reading("`source` looks in the working folder, not the script's", 0.85, edits)
    folder, typed = os.path.split(scene.error.details["filename"])
    folder = os.path.join(scene.dialect.job.cwd, folder)
    scripts = (
        [each for each in os.listdir(folder) if each.endswith(".sh")]
        if os.path.isdir(folder)
        else []
    )
    for meant, likeness in spelling.near(typed, scripts, 0.8):
        edits = [
            word.replaced(word.text.replace(typed, meant)) for word in named if typed in word.text
        ]
        yield from reading(f"`{typed}` is a slip for `{meant}`", likeness, edits)
