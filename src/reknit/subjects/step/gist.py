"""The gist of live values, to compare between two runs or two processes."""

import types
import zlib
from collections.abc import Iterable
from typing import Any

from reknit.probe import views

MAX_ITEMS = (0, 10, 30, 300)  # by the depth that is left

Locals = list[tuple[str, int, dict[str, str]]]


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
