"""A function has its own `$1`, which is not the script's; and `getopts` shifts nothing."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("ShellError", "CommandFailed")


def read(scene: Scene) -> Iterator[Reading]:
    yield from _after_options(scene)
    function = _script.function_of(scene.statement)
    position = _script.unbound(scene).lstrip("$")
    if not function or not position.isdigit():
        return
    calls = _script.commands(scene, function["name"].text)
    short = [each for each in calls if len(_script.arguments(each)) < int(position)]
    taken = function.matching(rf'(\w+)="?\$\{{?{position}\b')
    if taken and any(each not in function for each in _script.bindings(scene, taken[1])):
        last = [each for each in short if len(_script.arguments(each)) == int(position) - 1]
        edits = [each.followed(f' "${taken[1]}"') for each in last]
        yield from reading(f"the call does not pass `{taken[1]}`", 0.75, edits)
    elif len(calls) == 1 and len(scene.case.failure.arguments) >= int(position):
        bare = [each for each in short if not _script.arguments(each)]
        outer = [each for each in bare if not each.inside("function_definition", *_script.LOOPS)]
        edits = [each.followed(' "$@"') for each in outer]
        yield from reading("the script's arguments are not passed on", 0.75, edits)
    joined = [
        words[0]
        for words in map(_script.arguments, short)
        if len(words) == 1 and words[0].matching(r'^"\$(\*|\{\w+\[\*\]\})"$')
    ]
    edits = [each.replaced(each.text.replace("*", "@")) for each in joined]
    yield from reading("`*` in quotes joins all the words into one", 0.85, edits)


def _after_options(scene: Scene) -> Iterator[Reading]:
    given = scene.case.failure.arguments
    if not given or given[0][:1] != "-" or "OPTIND" in scene.tree.text:
        return
    for loop in (each.inside("while_statement") for each in _script.commands(scene, "getopts")):
        if loop and re.search(r"\$\{?[1@]", loop.tree.text[loop.end :]):
            edit = loop.line_below("shift $((OPTIND - 1))")
            yield Reading("after `getopts`, `$1` is still the first option", 0.85, (edit,))
