"""Whether plain data has the shape of a type. A record's shape is a dictionary of its fields."""

import dataclasses
import functools
import types
from collections.abc import Mapping
from typing import Any, get_args, get_origin, get_type_hints


def fits(data: object, shape: Any) -> bool:
    origin, parts = get_origin(shape), get_args(shape)
    if origin is types.UnionType:
        return any(fits(data, part) for part in parts)
    if origin is Mapping:
        pairs = tuple[parts]  # type: ignore[valid-type]
        return isinstance(data, dict) and all(fits(pair, pairs) for pair in data.items())
    if origin:
        if not isinstance(data, list | tuple):
            return False
        wanted = parts[:1] * len(data) if parts[-1] is ... else parts
        return len(data) == len(wanted) and all(map(fits, data, wanted))
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        known, required = _fields(shape)
        return (
            isinstance(data, dict)
            and required <= data.keys() <= known.keys()
            and all(fits(value, known[name]) for name, value in data.items())
        )
    return isinstance(data, shape)


@functools.cache
def _fields(record: type) -> tuple[dict[str, Any], set[str]]:
    required = {
        field.name
        for field in dataclasses.fields(record)
        if field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING
    }
    return get_type_hints(record), required
