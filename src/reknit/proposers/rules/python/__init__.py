"""Python's rules. A rule is a file here with `ERRORS`, the types that it reads, and `read`.

A reading's support is how sure its evidence is:

    0.8 and up   the error, a signature or the spelling leaves hardly any other repair
    0.5 to 0.8   the types and the use point this way; it is applied if no rival survives
    under 0.5    it merely fits, and needs a model that comes to the same on its own

Files whose names start with `_` hold what rules share.
"""

import functools
import importlib
import logging
import pkgutil
from collections.abc import Iterator
from typing import Any

from reknit.languages.python.scene import Scene
from reknit.records.repair import Reading


@functools.cache
def _rules() -> list[Any]:
    found = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    return [importlib.import_module(f"{__name__}.{name}") for name in found]


def readings(scene: Scene) -> Iterator[Reading]:
    is_syntax = scene.case.failure.kind == "syntax"
    if is_syntax or scene.is_parsed:
        for rule in _rules():
            if scene.error.is_a(*rule.ERRORS) and is_syntax == ("SyntaxError" in rule.ERRORS):
                try:
                    yield from rule.read(scene)
                except (AttributeError, LookupError, ValueError, AssertionError):
                    # Source has endless forms. One rule's blind spot must not cost the answer.
                    logging.getLogger("reknit").exception("reknit: a rule failed and was skipped")
