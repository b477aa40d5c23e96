"""Settings: flags, then the project's file, the environment, `.env` and the user's config."""

import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reknit import folders
from reknit.records.job import Origin, Settings, UsageError

YES, NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off", "")
SANDBOXES = ("bubblewrap", "landlock", "seatbelt", "docker", "podman")
# A file that came with a project must not loosen the sandbox in which that project runs.
PERSONAL = ("image", "allow_connect", "allow_network")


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


def _dollars(value: object, _base: str) -> float:
    try:
        if 0 <= (number := float(str(value).removeprefix("$"))) < math.inf:
            return number
    except ValueError:
        pass
    raise ValueError("a number of dollars, 0 or more")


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


def _list(value: object, base: str) -> list[str]:
    listed = value if isinstance(value, list) else _text(value, base).split(",")
    return [_text(each, base) for each in listed]


def _sandbox(value: object, _base: str) -> object:
    if value not in (*SANDBOXES, "auto"):
        raise ValueError(f"{', '.join(SANDBOXES)} or auto")
    return None if value == "auto" else value


def _image(value: object, base: str) -> str:
    if (name := _text(value, base)).startswith("-"):
        raise ValueError("the name of a container image")
    return name


def _addresses(value: object, base: str) -> tuple[str, ...]:
    addresses = _list(value, base)
    for address in addresses:
        match = re.fullmatch(r"(?a)(?:\w[\w.-]*|\[[\da-fA-F:.]+\]):(\d{1,5})", address)
        if not match or not 0 < int(match[1]) < 65536:
            raise ValueError("HOST:PORT, as in localhost:5432")
    return tuple(dict.fromkeys(addresses))


def _models(value: object, base: str) -> tuple[str, ...]:
    names = _list(value, base)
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
    "debugger": _switch,
    "max_cost": _dollars,
    "sandbox": _sandbox,
    "image": _image,
    "allow_connect": _addresses,
    "allow_network": _switch,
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
    origins, ignored = {}, {}
    for key, value, written, origin, base in _entries(flags, cwd, root):
        if key not in READERS:
            known = ", ".join(READERS)
            raise UsageError(f"{origin.name}: unknown setting {written}; the settings are {known}")
        try:
            value = READERS[key](value, base)
        except ValueError as wanted:
            raise UsageError(f"{origin.name}: {written} must be {wanted}, not {value!r}") from None
        if value and key in PERSONAL and origin.in_project:
            ignored[key] = (
                f"{origin.name}: {written} is ignored, as a project's own files may not set it;"
                f" pass {flag(key)} yourself"
            )
        else:
            values[key], origins[key] = value, origin
    notes = tuple(note for key, note in ignored.items() if not values.get(key))
    return Settings(**values, ignored=notes, origins=origins)


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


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
        yield key, value, flag(key), Origin("the command line"), cwd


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
