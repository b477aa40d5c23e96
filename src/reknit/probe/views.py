"""Short views of live values. None of the program's own code runs to make one."""

from __future__ import annotations

import inspect
import types
from collections import deque
from itertools import islice
from typing import Any

MAX_TEXT = 200
MAX_ITEMS = 6
MAX_KEYS = 200
MAX_MEMBERS = 1500
MAX_DOC = 1500

SEQUENCES: dict[Any, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
PLAIN_TYPES = (*SEQUENCES, dict, str, int, float, bool, type(None))
FUNCTIONS = (
    types.FunctionType,
    types.BuiltinFunctionType,
    types.MethodType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
)
TABLES = (("pandas", "DataFrame"), ("pandas", "Series"), ("sqlite3", "Row"))
# Modules whose objects have a short `repr` with no effects.
PLAIN_MODULES = ("datetime", "decimal", "fractions", "pathlib", "pathlib._local", "uuid", "re")


def is_a(value: object, kinds: Any) -> bool:
    """`isinstance`, without asking the object what it thinks its class is."""
    return issubclass(type(value), kinds)


def of_type(kind: type, attribute: str) -> Any:
    """An attribute of a class, without going through its metaclass."""
    return vars(type)[attribute].__get__(kind)


def fields(value: object) -> dict[str, Any]:
    for kind in of_type(type(value), "__mro__"):
        slot = of_type(kind, "__dict__").get("__dict__")
        if is_a(slot, (types.GetSetDescriptorType, types.MemberDescriptorType)):
            return dict(slot.__get__(value))
    return {}


def variables(frame: types.FrameType) -> dict[str, Any]:
    # The code of a `pal` order has its module's globals one step further out.
    return {**fields(frame.f_globals).get("outer", {}), **frame.f_globals, **frame.f_locals}


def container(value: object) -> Any:
    return next((kind for kind in (dict, *SEQUENCES) if is_a(value, kind)), None)


def show(value: Any, depth: int = 2) -> str:
    kind = type(value)
    name, module = of_type(kind, "__name__"), of_type(kind, "__module__")
    if kind in (str, bytes, bytearray):
        return repr(value[:MAX_TEXT]) + "..." * (len(value) > MAX_TEXT)
    if kind is int:
        return repr(value) if value.bit_length() < MAX_TEXT else "<huge int>"
    if value is None or kind in (bool, float, complex, range) or module in PLAIN_MODULES:
        return repr(value)[:MAX_TEXT]
    if is_a(value, type):
        return f"<class {of_type(value, '__name__')}>"
    if is_a(value, (*FUNCTIONS, types.ModuleType)):
        label = "module" if is_a(value, types.ModuleType) else "function"
        return f"<{label} {getattr(value, '__name__', '?')}>"
    base = container(value)
    if base is None:
        parts = islice(fields(value).items(), MAX_ITEMS if depth > 1 else 0)
        inside = ", ".join(f"{k}={show(v, 0)}" for k, v in parts if k[:1] != "_")
        return f"{name}({inside})" if inside else f"<{name}>"
    size, shown = base.__len__(value), MAX_ITEMS if depth else 0
    if base is dict:
        pairs = islice(dict.items(value), shown)
        texts = [f"{show(key, 0)}: {show(item, depth - 1)}" for key, item in pairs]
    else:
        texts = [show(item, depth - 1) for item in islice(base.__iter__(value), shown)]
    while len(texts) > 1 and sum(map(len, texts)) > MAX_TEXT:
        texts.pop()
    brackets = SEQUENCES.get(base, "{}")
    return brackets[0] + ", ".join(texts + ["..."] * (size > len(texts))) + brackets[1]


def view(value: Any, detailed: bool = False, depth: int = 2) -> dict[str, Any]:
    kind = type(value)
    result = {"type": of_type(kind, "__name__"), "module": str(of_type(kind, "__module__"))}
    result["text"] = f"<{result['type']}>"
    try:
        result["text"] = show(value)
        result["callable"] = callable(value)
        _add_contents(result, value, depth)
        if detailed:
            result["members"] = members(value)
            result.update(describe(value))
    except Exception:  # another thread may be changing it; what was seen so far still helps
        pass
    return result


def _add_contents(result: dict[str, Any], value: Any, depth: int) -> None:
    base = container(value)
    keys: Any = ()
    if type(value) in (str, bytes):
        result["size"] = len(value)
    elif base:
        result["size"] = base.__len__(value)
        items = dict.values(value) if base is dict else base.__iter__(value)
        result["items"] = [view(item, False, depth - 1) for item in islice(items, 3 * depth)]
        keys = dict.keys(value) if base is dict else ()
    elif (result["module"].partition(".")[0], result["type"]) in TABLES:
        keys = value.keys()
    if keys is not None and depth:
        result["keys"] = [show(key, 0) for key in islice(keys, MAX_KEYS // (3 - depth) ** 3)]


def members(value: Any) -> list[str]:
    names = set(fields(value))
    if not is_a(value, types.ModuleType):
        for kind in of_type(value if is_a(value, type) else type(value), "__mro__"):
            names.update(of_type(kind, "__dict__"))
    return sorted(name for name in names if type(name) is str and name[:2] != "__")[:MAX_MEMBERS]


def describe(value: Any) -> dict[str, Any]:
    """The signature, documentation and place of a function, class or module."""
    if is_a(value, property):
        return {"doc": _text(value.__doc__)}
    if is_a(value, types.ModuleType):
        file, doc = fields(value).get("__file__"), fields(value).get("__doc__")
        return {"defined": (file, 1) if file and type(file) is str else None, "doc": _text(doc)}
    result: dict[str, Any] = {}
    function = value
    if is_a(value, type):
        result["doc"] = _text(of_type(value, "__doc__"))
        function = inspect.getattr_static(value, "__init__")
        if not is_a(function, types.FunctionType):
            return result
        function = types.MethodType(function, value)
    elif not is_a(value, FUNCTIONS):
        return result
    result["doc"] = (result.get("doc", "") + _text(function.__doc__))[:MAX_DOC]
    code = getattr(inspect.unwrap(getattr(function, "__func__", function)), "__code__", None)
    if code:
        result["defined"] = (code.co_filename, code.co_firstlineno)
    try:
        result["signature"] = _signature(function)
    except ValueError:  # many built-in functions have none
        pass
    return result


def _text(doc: object) -> str:
    return doc[:MAX_DOC] if type(doc) is str else ""


def _signature(function: Any) -> str:
    """As `(a, b=..., *, c)`: the `repr` of a default could do anything."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else ...
        )
        for each in signature.parameters.values()
    ]
    text = str(signature.replace(parameters=parameters, return_annotation=signature.empty))
    return text.replace("=Ellipsis", "=...")


def whole(value: Any, limit: int) -> str:
    """All of a value that is made of plain parts, if it is short; else as `show` has it."""
    waiting = [value]
    for part in waiting:
        kind = type(part)
        if len(waiting) > limit or kind not in PLAIN_TYPES:
            return show(value)
        if kind is dict:
            waiting += [*part, *part.values()]
        elif kind in SEQUENCES:
            waiting += part
    return repr(value)[:limit]
