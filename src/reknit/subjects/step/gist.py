"""The gist of live values, to compare between two runs or two processes."""

import itertools
import re
import types
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from reknit.probe import views

MAX_ITEMS = (0, 10, 30, 300)  # by the depth that is left
MAX_PARTS = 2000
ITEM = "[]"
MANGLING = re.compile("^_[^_].*?(?=__)")
FIXED = frozenset((str, bytes, int, float, complex, bool, type(None), range, frozenset))

Locals = list[tuple[str, int, dict[str, str]]]
New = dict[str, bool]  # whether a call made what is at a path, such as `self.rows.[]`


def of(value: Any, with_fields: bool = False, depth: int = 3) -> str:
    """It runs none of the program's code, and ignores order: a set's differs between processes."""
    if type(value) in (str, bytes):
        return f"{len(value)} {value[: views.MAX_TEXT]!r}"
    if value is None or type(value) in (bool, int, float):
        return views.show(value)
    base = views.container(value)
    if not base:
        is_record = with_fields and not callable(value) and not views.is_a(value, types.ModuleType)
        return of(views.fields(value), True, depth) if is_record else type(value).__name__
    size = base.__len__(value)
    items = base.items(value) if base is dict else base.__iter__(value)
    listed = list(items) if size <= MAX_ITEMS[depth] else []
    texts = [of(item, with_fields, depth - 1) for item in listed]
    return f"{size} {zlib.crc32(ascii(sorted(texts)).encode())}"


def of_stack(entries: Iterable[types.TracebackType]) -> Locals:
    return [
        (
            entry.tb_frame.f_code.co_qualname,
            entry.tb_lineno,
            {name: of(value) for name, value in entry.tb_frame.f_locals.items()},
        )
        for entry in entries
    ]


def is_fixed(value: object) -> bool:
    return type(value) in FIXED or views.of_type(type(value), "__module__") in views.PLAIN_MODULES


def changeable(objects: Iterable[object]) -> dict[int, object]:
    """By id, those that `note_new` may ask about. To hold them keeps the ids from being reused."""
    skipped = FIXED | {tuple}
    return {id(each): each for each in objects if type(each) not in skipped}


def note_new(
    seen: New, variables: Mapping[str, Any], is_old: Callable[[object], bool], depth: int = 3
) -> New:
    """Add what some variables hold. A path stays new only if all that was ever there is."""
    waiting = [(name, value, depth) for name, value in variables.items()]
    for path, value, left in waiting:
        is_new = type(value) is tuple or not is_old(value) or is_fixed(value)
        seen[path] = is_new and seen.get(path, True)
        if is_new and left and len(waiting) < MAX_PARTS and not is_fixed(value):
            for name, part in views.fields(value).items():
                waiting.append((f"{path}.{MANGLING.sub('', str(name))}", part, left - 1))
            if base := views.container(value):
                items = base.values(value) if base is dict else base.__iter__(value)
                some = itertools.islice(items, MAX_ITEMS[left])
                waiting += [(f"{path}.{ITEM}", each, left - 1) for each in some]
    return seen
