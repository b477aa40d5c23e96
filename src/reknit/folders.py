"""Reknit's own folders, where the XDG convention puts them."""

import os


def home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def config_file() -> str:
    return os.path.join(_base("XDG_CONFIG_HOME", ".config"), "config.toml")


def state() -> str:
    return _base("XDG_STATE_HOME", ".local/state")


def build_cache(is_sealed: bool) -> str:
    """What trials build lasts here. Code that is not trusted has a cache apart."""
    return os.path.join(_base("XDG_CACHE_HOME", ".cache"), "sealed" if is_sealed else "trials")


def unfinished_write() -> str:
    """A file that exists while a set of source files is half written."""
    return os.path.join(state(), "writing")


def _base(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.join(home(), default), "reknit")


def inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
