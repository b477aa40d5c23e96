"""Under `set -u`, a script dies of reading the very variable that it asks to be empty or not."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import EXPANSIONS, bindings, unbound, variable_in
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("ShellError",)


def read(scene: Scene) -> Iterator[Reading]:
    name = unbound(scene).lstrip("$")
    uses = [each for each in scene.everywhere(*EXPANSIONS) if name and variable_in(each) == name]
    here = [each for each in uses if each.tree is scene.tree and each.line == scene.frame.line]
    if not here:
        return
    copy = here[0].inside("variable_assignment")
    asked = copy["name"].text if variable_in(copy["value"]) == name else name
    tests = [each for each in scene.everywhere("test_command") if _asks(each, asked)]
    has_default = asked != name and re.search(rf"\$\{{{asked}:[-=]", scene.tree.text)
    if (not tests and not has_default) or any(map(_rejects, tests)):
        return
    if asked == name and not any(here[0] in test for test in tests):
        return
    given = bindings(scene, name)
    if not given and not (name.isupper() or name.isdigit()):
        return  # more likely a slip than something from outside
    edits = [
        each.replaced(f"${{{name}:-}}")
        for each in uses
        if each in here or any(each in test for test in tests)
    ]
    yield from reading(f"the script allows for no `${name}`, but `set -u` does not", 0.7, edits)


def _asks(test: Code, name: str) -> bool:
    value = rf'"?\$\{{?{name}\}}?"?'
    switch = r"""["']?(-[-\w]+|true|yes|1)?["']?"""
    return bool(test.matching(rf"-[zn] {value} |\[ {value} \]|{value} [=!]?= {switch} "))


def _rejects(test: Code) -> bool:
    """Then the value is required, and it is the user who must give it."""
    branch = test.inside("if_statement", "list")
    is_for_absence = test.matching("-z ") or branch.matching(r"\|\||\belse\b")
    return bool(is_for_absence and branch.matching(r"\b(exit [1-9]|usage|die)"))
