"""Settings: flags, then the project's file, the environment, `.env` and the user's config."""

import math
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reknit import folders
from reknit.records.job import Origin, Settings, UsageError

YES, NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off", "")


def _switch(value: object, _base: str) -> bool:
    if isinstance(value, bool | str) and str(value).lower() in YES + NO:
        return str(value).lower() in YES
    raise ValueError("true or false")


def _seconds(value: object, _base: str) -> float:
    try:
        if 0 < (number := float(str(value))) < math.inf:
            return min(number, 1e9)
    except ValueError:
        pass
    raise ValueError("a number of seconds above 0")


def _count(value: object, _base: str) -> int:
    if not str(value).isdecimal():
        raise ValueError("a whole number, 0 or more")
    return int(str(value))


def _text(value: object, _base: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("some text")
    return value.strip()


def _path(value: object, base: str) -> str:
    return os.path.join(base, os.path.expanduser(_text(value, base)))


def _program(value: object, base: str) -> str:
    return _path(value, base) if os.sep in _text(value, base) else _text(value, base)


def _paths(value: object, base: str) -> tuple[str, ...]:
    names = value if isinstance(value, list) else _text(value, base).split(os.pathsep)
    paths = tuple(os.path.realpath(_path(name, base)) for name in names)
    if not all(map(os.path.exists, paths)):
        raise ValueError("files or folders that exist")
    return paths


def _models(value: object, base: str) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else _text(value, base).split(",")
    names = [_text(name, base) for name in listed]
    if names == ["none"]:
        return ()
    for name in names:
        if not (
            name.endswith(".gguf") or (name.startswith(("ollama/", "hf/")) and name[-1] != "/")
        ):
            raise ValueError("none, or a list of ollama/NAME, hf/OWNER/REPO[:QUANT] and FILE.gguf")
    return tuple(_path(name, base) if name.endswith(".gguf") else name for name in names)


READERS: dict[str, Callable[[object, str], object]] = {
    "model": _models,
    "max_iter": _count,
    "time_limit": _seconds,
    "timeout": _seconds,
    "confirm": _switch,
    "dry_run": _switch,
    "rerun": _switch,
    "ci": _switch,
    "python": _program,
    "editable": _paths,
    "json": _switch,
    "json_file": _path,
    "bug": _text,
    "ollama_host": _text,
}
VARIABLES = {
    "OLLAMA_HOST": "ollama_host",
    "OLLAMA_API_BASE": "ollama_host",
    **{f"REKNIT_{key.upper()}": key for key in READERS},
}

# The key, its value, the key as it was written, where, and the folder for relative paths.
Entry = tuple[str, object, str, Origin, str]


def load(flags: Mapping[str, object], cwd: str, root: str) -> Settings:
    values: dict[str, Any] = {}
    origins = {}
    for key, value, written, origin, base in _entries(flags, cwd, root):
        if key not in READERS:
            known = ", ".join(READERS)
            raise UsageError(f"{origin.name}: unknown setting {written}; the settings are {known}")
        try:
            values[key], origins[key] = READERS[key](value, base), origin
        except ValueError as wanted:
            raise UsageError(f"{origin.name}: {written} must be {wanted}, not {value!r}") from None
    return Settings(**values, origins=origins)


def _entries(flags: Mapping[str, object], cwd: str, root: str) -> Iterator[Entry]:
    """Weakest first."""
    yield from _toml(folders.config_file(), in_project=False)
    places = list(dict.fromkeys((root, cwd)))
    for folder in places:
        if os.path.isfile(path := os.path.join(folder, ".env")):
            yield from _variables(_dotenv(path), Origin(path, True), folder)
    yield from _variables(os.environ, Origin("the environment"), cwd)
    for folder in places:
        yield from _toml(os.path.join(folder, "pyproject.toml"), in_project=True)
        yield from _toml(os.path.join(folder, "reknit.toml"), in_project=True)
    for key, value in flags.items():
        yield key, value, "--" + key.replace("_", "-"), Origin("the command line"), cwd


def _variables(source: Mapping[str, str | None], origin: Origin, base: str) -> Iterator[Entry]:
    for name, key in VARIABLES.items():
        if source.get(name):
            yield key, source[name], name, origin, base


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            return file.read()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error


def _dotenv(path: str) -> Mapping[str, str | None]:
    # Most such files are the program's own, and then are neither parsed nor complained about.
    text = _read(path) if os.access(path, os.R_OK) else ""
    if not any(name in text for name in VARIABLES):
        return {}
    import io

    from dotenv import dotenv_values

    return dotenv_values(stream=io.StringIO(text))


def _toml(path: str, in_project: bool) -> Iterator[Entry]:
    shared = path.endswith("pyproject.toml")
    if not os.path.isfile(path) or ((text := _read(path)) and shared and "reknit" not in text):
        return
    import tomllib

    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from error
    if shared:
        table = table.get("tool", {}).get("reknit", {})
        if not isinstance(table, dict):
            raise UsageError(f"{path}: tool.reknit must be a table")
    for key, value in table.items():
        yield key.replace("-", "_"), value, key, Origin(path, in_project), os.path.dirname(path)
