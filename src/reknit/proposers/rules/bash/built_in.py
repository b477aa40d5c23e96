"""A built-in command in the wrong place, misspelt, or given a word that it takes for an option."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.bash._script import arguments, commands, function_of
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError", "CommandFailed")
# Only built-ins: what is nearly the name of a program may be another that is not installed.
BUILT_IN = ("echo", "printf", "read", "local", "declare", "export", "source", "return", "continue")
FOREIGN = {"print": "echo", "puts": "echo", "println": "echo", "next": "continue"}


def read(scene: Scene) -> Iterator[Reading]:
    if scene.matching("local: can only be used in a function"):
        yield from reading("`local` stands outside any function", 0.9, _not_local(scene))
    if scene.matching(r"printf: -.*: invalid option"):
        layouts = [arguments(each)[0] for each in commands(scene, "printf")]
        edits = [each.preceded("-- ") for each in layouts if each.matching("^[\"']-")]
        yield from reading("printf takes text that starts with `-` for an option", 0.9, edits)
    if scene.matching(r"read: `.*': not a valid identifier") or _script.unbound(scene):
        words = [each for read in commands(scene, "read") for each in arguments(read)[-1:]]
        named = [each for each in words if each.type == "simple_expansion"]
        edits = [each.replaced(each.text[1:]) for each in named if each.line == scene.frame.line]
        yield from reading("`read` takes a variable's name, with no `$`", 0.9, edits)
    if scene.matching("mkdir: .*File exists"):
        made = [each for each in commands(scene, "mkdir") if not _script.is_tested(each)]
        edits = [each["name"].followed(" -p") for each in made if not each.matching("(?i)lock| -p")]
        yield from reading("the folder is made a second time", 0.7, edits)
    name = scene.message.partition(":")[0]
    if scene.matching("command not found") and name not in _script.variables(scene):
        near = spelling.near(name, _script.functions(scene)) or spelling.near(name, BUILT_IN, 0.7)
        # `print` is nearer to `printf`, which would end no line.
        if name in FOREIGN and not re.search(r"%[-\d.]*[sdf]|\\n", scene.frame.code):
            near = [each for each in near if each[0] not in BUILT_IN] + [(FOREIGN[name], 0.7)]
        for meant, likeness in near:
            edits = [each["name"].replaced(meant) for each in commands(scene, name)]
            yield from reading(f"`{name}` is a slip for `{meant}`", likeness, edits)
    if scene.matching("^(E?UID|PPID): readonly variable"):
        uses = [each for each in scene.everywhere("variable_name", "word") if each.text == name]
        edits = [each.replaced(name.lower()) for each in uses]
        yield from reading(f"`{name}` is one of Bash's own variables", 0.75, edits)


def _not_local(scene: Scene) -> Iterator[Edit]:
    for each in scene.everywhere("declaration_command"):
        if each.text.startswith("local ") and not function_of(each):
            is_plain = all(part.type == "variable_assignment" for part in each.children)
            yield from each.substituted("^local +", "" if is_plain else "declare ")
