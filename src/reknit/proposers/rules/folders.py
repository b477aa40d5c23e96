"""Find the rules in a language's folder, and have them read a failure."""

import functools
import importlib
import logging
import pkgutil
from collections.abc import Iterator
from typing import Any, Protocol

from reknit.records.evidence import Error
from reknit.records.repair import Reading


class Scene(Protocol):
    @property
    def error(self) -> Error: ...


@functools.cache
def rules(folder: str) -> list[Any]:
    package = importlib.import_module(f"{__package__}.{folder}")
    found = [each.name for each in pkgutil.iter_modules(package.__path__) if each.name[0] != "_"]
    return [importlib.import_module(f"{package.__name__}.{name}") for name in found]


def read(rule: Any, scene: Scene) -> Iterator[Reading]:
    try:
        yield from rule.read(scene) if scene.error.is_a(*rule.ERRORS) else ()
    except (AttributeError, LookupError, ValueError, AssertionError):
        # Source has endless forms. One rule's blind spot must not cost the answer.
        logging.getLogger("reknit").exception("reknit: a rule failed and was skipped")


def readings(folder: str, scene: Scene) -> Iterator[Reading]:
    return (reading for rule in rules(folder) for reading in read(rule, scene))
