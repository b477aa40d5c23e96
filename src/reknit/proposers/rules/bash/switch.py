"""A switch that is only ever turned on, and so has no value when it is off."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import LOOPS, assignments, bindings, unbound
from reknit.records.repair import Reading

ERRORS = ("ShellError",)
OFF = {"1": "0", "true": "false", "yes": "no", "on": "off", "y": "n"}
BRANCHES = ("if_statement", "case_statement", "list", *LOOPS)


def read(scene: Scene) -> Iterator[Reading]:
    name = unbound(scene)
    given = assignments(scene, name) if name else []
    values = {each["value"].text.strip("\"'") for each in given}
    if len(values) != 1 or not values <= OFF.keys() or len(bindings(scene, name)) > len(given):
        return
    branches = [*given[0].around(*BRANCHES)]
    # One that is read in the same loop may have to be turned off in each round.
    outside = [each for each in branches if each.last_line < scene.frame.line]
    if outside:
        # A 1 that is used, and not tested, may be a quantity.
        is_quantity = values == {"1"} and not re.search(
            r"\[ |(?<!\$)\(\(|^(case|exit) ", scene.frame.code
        )
        edit = outside[-1].line_above(f"{name}={OFF[values.pop()]}")
        support = 0.4 if is_quantity else 0.75
        yield Reading(f"`{name}` has no value unless it is turned on", support, (edit,))
