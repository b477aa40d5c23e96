"""Modules, shared memory and saved context. Each of these prints its errors and raises none."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import importlib
import os
import pickle
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from ..debugger import scopes

SNAPSHOT = "context_snapshot.pkl"

_segments: dict[str, Any] = {}
_lock = threading.RLock()


@contextlib.contextmanager
def _reported(doing: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(f"pal: error {doing}: {type(error).__name__}: {error}")


def reload_module(module_name: str) -> None:
    with _reported(f"loading the module {module_name!r}"):
        importlib.invalidate_caches()
        if module := sys.modules.get(module_name):
            # A cached copy passes for an edit of the same size that was made in the same second.
            with contextlib.suppress(OSError):
                if vars(module).get("__cached__") != vars(module).get("__file__"):
                    os.unlink(vars(module).get("__cached__") or "")
            importlib.reload(module)
        else:
            importlib.import_module(module_name)
        print(f"pal: {'reloaded' if module else 'loaded'} the module {module_name!r}")


def share_memory(data_identifier: str, data: object) -> None:
    with _reported(f"sharing {data_identifier!r}"), _lock:
        pickled = pickle.dumps(data)
        segment = _attached(data_identifier)
        if not segment or segment.size < len(pickled):
            if segment:
                segment.unlink()
            segment = _opened(data_identifier, create=True, size=len(pickled))
        segment.buf[: len(pickled)] = pickled
        print(f"pal: shared {data_identifier!r}")


def retrieve_shared_memory(data_identifier: str) -> Any:
    with _reported(f"retrieving {data_identifier!r}"), _lock:
        segment = _attached(data_identifier)
        data = pickle.loads(bytes(segment.buf)) if segment else None
        print(f"pal: {'retrieved' if segment else 'nothing is shared as'} {data_identifier!r}")
        return data
    return None


def _attached(name: str) -> Any:
    """Afresh each time, as another process may have put a larger segment in its place."""
    with contextlib.suppress(FileNotFoundError):
        return _opened(name)
    return None


def _opened(name: str, create: bool = False, size: int = 0) -> Any:
    from multiprocessing import shared_memory

    segment = _segments[name] = shared_memory.SharedMemory(name, create, size)
    atexit.unregister(_unlink_all)
    atexit.register(_unlink_all)
    return segment


def _unlink_all() -> None:
    from multiprocessing import resource_tracker

    for segment in _segments.values():
        try:
            segment.unlink()
        except FileNotFoundError:  # another process was first, and the tracker would complain
            resource_tracker.unregister(f"/{segment.name}", "shared_memory")


def preserve_full_context(filename: str = SNAPSHOT) -> None:
    caller = sys._getframe(1)
    with _reported(f"saving the context in {filename}"):
        data = {name: v for name, v in scopes.globals_of(caller).items() if not callable(v)}
        lost: set[str] = set()
        context = {"locals": _picklable(caller.f_locals, lost), "globals": _picklable(data, lost)}
        pickled = pickle.dumps(context)
        with open(filename, "wb") as file:
            file.write(pickled)
        without = f", without what cannot be pickled: {', '.join(sorted(lost))}" * bool(lost)
        print(f"pal: saved the context in {filename}{without}")


def _picklable(names: Mapping[str, Any], lost: set[str]) -> dict[str, Any]:
    kept = {}
    for name, value in list(names.items()):
        if not name.startswith("__") and not isinstance(value, type(sys)):
            try:
                pickle.dumps(value)
                kept[name] = value
            except Exception:
                lost.add(name)
    return kept


def restore_full_context(filename: str = SNAPSHOT) -> None:
    caller = sys._getframe(1)
    with _reported(f"restoring the context from {filename}"):
        with open(filename, "rb") as file:
            context = pickle.load(file)
        scopes.globals_of(caller).update(
            (name, value)
            for name, value in context.get("globals", {}).items()
            if name not in sys.modules and not hasattr(builtins, name)
        )
        scopes.assign(caller, context.get("locals", {}))
        print(f"pal: restored the context from {filename}")
