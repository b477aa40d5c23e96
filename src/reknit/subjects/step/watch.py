"""In the worker: which functions a replay calls, and what they have to work on."""

import gc
import itertools
import sys
import types
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

from reknit.subjects.step import gist

LOGS = ("loguru", "structlog", "tqdm")
UNWATCHED = frozenset((*sys.stdlib_module_names, *LOGS, "reknit", "_reknit_probe", "__main__"))
LOOKS = 2000  # at each function's variables
CLOSE_LOOKS = 20  # of those, into what the variables hold

Ran = tuple[str, str, str, int, gist.New]  # a function's module, file, name and first line


def is_watched(module: str) -> bool:
    return module.partition(".")[0] not in UNWATCHED


def existing() -> dict[int, object]:
    """By id, each object that could be changed."""
    gc.unfreeze()
    tracked = gc.get_objects()
    gc.freeze()
    return gist.changeable(itertools.chain(tracked, gc.get_referents(*tracked)))


class Watch:
    """A trace function. With a `place`, it notes what was printed when that line first ran."""

    def __init__(
        self,
        own: Mapping[str, object],
        old: Collection[int],
        place: tuple[str, int] | None,
        printed: Callable[[], str],
    ) -> None:
        self._own, self._old, self._place, self._printed = own, old, place, printed
        self._calls: Counter[int] = Counter()
        self._held: list[types.CodeType] = []  # so that no id is reused
        self._ran: dict[object, Ran] = {}
        self.libraries: dict[str, dict[str, Any]] = {}
        self.printed_before: str | None = None

    @property
    def ran(self) -> list[Ran]:
        return list(self._ran.values())

    def __call__(self, frame: types.FrameType, *_: object) -> Callable[..., Any] | None:
        self._calls[key := id(frame.f_code)] += 1
        if self._calls[key] > LOOKS:
            return None
        self._held.append(frame.f_code)
        module = frame.f_globals.get("__name__", "")
        if self._own.get(module) is not frame.f_globals:
            if not is_watched(module):
                return None
            self.libraries[module] = frame.f_globals
        frame.f_trace_lines = bool(self._place and frame.f_code.co_filename == self._place[0])
        return self._inside

    def _inside(self, frame: types.FrameType, event: str, _: object) -> Callable[..., Any]:
        code = frame.f_code
        if event == "line" and (code.co_filename, frame.f_lineno) == self._place:
            self.printed_before, self._place = self._printed(), None
            frame.f_trace_lines = False
        elif event == "return":
            module = frame.f_globals.get("__name__", "")
            ran = module, code.co_filename, code.co_name, code.co_firstlineno, gist.New()
            depth = 3 if self._calls[id(code)] <= CLOSE_LOOKS else 0
            gist.note_new(
                self._ran.setdefault(ran[:-1], ran)[-1], frame.f_locals, self._is_old, depth
            )
        return self._inside

    def _is_old(self, value: object) -> bool:
        return id(value) in self._old
