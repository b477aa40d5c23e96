"""Set up `__main__`, `sys.argv` and `sys.path` as the plain launcher does."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_kept_alive: "list[object]" = []


def prepare(words: "list[str]") -> "tuple[CodeType, dict[str, Any]]":
    """Return the code to execute and its globals."""
    boot = sys.modules["__main__"]
    _kept_alive.append(boot)
    main = sys.modules["__main__"] = type(sys)("__main__")
    for name in ("__annotations__", "__builtins__"):
        if name in vars(boot):
            vars(main)[name] = vars(boot)[name]
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[1:] = words

    if words[0] == "-m":
        sys.argv[:] = ["-m", *words[2:]]
        _search_first(folder_of(words))
        return _through_runpy(words[1], True)

    sys.argv[:] = words
    path = os.path.join(os.getcwd(), words[0])
    if os.path.isdir(path) or _is_archive(path):
        sys.path.insert(0, path)
        return _through_runpy("__main__", False)

    _search_first(folder_of(words))
    main.__file__ = path
    if "__cached__" in vars(boot):
        vars(main)["__cached__"] = None
    with open(path, "rb") as script:
        source = script.read()
    machinery = vars(sys.modules["_frozen_importlib_external"])
    if source.startswith(machinery["MAGIC_NUMBER"]):
        main.__loader__ = loader = machinery["SourcelessFileLoader"]("__main__", path)
        return loader.get_code("__main__"), vars(main)
    main.__loader__ = machinery["SourceFileLoader"]("__main__", path)
    return compile(source, path, "exec", dont_inherit=True), vars(main)


def folder_of(words: "list[str]") -> str:
    """The first place in which the program will look for modules."""
    return os.getcwd() if words[0] == "-m" else os.path.dirname(os.path.realpath(words[0]))


def _is_archive(path: str) -> bool:
    """Asked as the interpreter asks it: is there an importer for this path?"""
    for hook in sys.path_hooks:
        try:
            return bool(hook(path))
        except ImportError:
            continue
    return False


def _search_first(folder: str) -> None:
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, folder)


def _through_runpy(module: str, set_argv: bool) -> "tuple[CodeType, dict[str, Any]]":
    # This is the very call that the interpreter makes for `-m`.
    call = "__import__('runpy')._run_module_as_main(module, set_argv)"
    return compile(call, __file__, "exec"), {"module": module, "set_argv": set_argv}
