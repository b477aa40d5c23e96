"""Settings: flags, then the project's file, the environment, `.env` and the user's config."""

import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from reknit import folders
from reknit.records.job import COMMAND_LINE, Origin, Settings, UsageError

YES, NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off", "")
MODEL = r"(?=.*[\d/:-])\w\S*[^\s/]"
SANDBOXES = ("bubblewrap", "landlock", "seatbelt", "docker", "podman")
# A file that came with a project must not loosen the sandbox in which that project runs, nor
# name a file to overwrite.
PERSONAL = ("image", "allow_connect", "allow_network", "patch", "report")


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


def _tries(value: object, _base: str) -> int:
    if not re.fullmatch(r"-?\d+", str(value)):
        raise ValueError("a whole number, or -1 for no limit")
    return sys.maxsize if str(value) == "-1" else max(int(str(value)), 1)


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
    listed = value if isinstance(value, list) else _text(value, base).rstrip(",").split(",")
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
    # Every provider's names have a prefix, a version or several parts.
    if not all(is_weights_file(name) or re.fullmatch(MODEL, name) for name in names):
        raise ValueError("none, or names such as ollama/NAME, gpt-4o, PROVIDER/NAME and FILE.gguf")
    return tuple(
        dict.fromkeys(_path(name, base) if is_weights_file(name) else name for name in names)
    )


def is_weights_file(model: str) -> bool:
    """A server may call a model by its file's name too."""
    return model.endswith(".gguf") and not model.startswith(
        ("ollama/", "openai/", "lm_studio/", "hosted_vllm/")
    )


READERS: dict[str, Callable[[object, str], object]] = {
    "model": _models,
    "max_iter": _count,
    "reply_tries": _tries,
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
    "patch": _path,
    "report": _path,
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
    "OLLAMA_BASE_URL": "ollama_host",
    "OLLAMA_API_BASE": "ollama_host",
    **{f"REKNIT_{key.upper()}": key for key in READERS},
}
ENVIRONMENT = Origin("the environment")

# The key, its value, the key as it was written, where, and the folder for relative paths.
Entry = tuple[str, object, str, Origin, str]


class Dialect(NamedTuple):
    """Another tool's ways to give the same settings. In each layer, Reknit's own win."""

    defaults: Sequence[Entry] = ()
    variables: Iterable[tuple[str, str]] = ()  # each name with its key
    file: Sequence[Entry] = ()
    accepts: Callable[[Entry], bool] = bool  # asked of its variables and its file's entries


class Variable(NamedTuple):
    name: str
    value: str
    origin: Origin


def load(
    flags: Mapping[str, object], cwd: str, root: str, dialect: Dialect | None = None
) -> Settings:
    places = list(dict.fromkeys((root, cwd)))
    dotenvs = [path for each in places if os.path.isfile(path := os.path.join(each, ".env"))]
    values: dict[str, Any] = {}
    origins, ignored = {}, {}
    for entry in _entries(flags, places, dotenvs, dialect):
        key, _, written, origin, _ = entry
        value = value_of(entry)
        is_outside = key == "json_file" and not folders.inside(
            os.path.realpath(str(value)), os.path.realpath(root)
        )
        if value and (key in PERSONAL or is_outside) and origin.in_project:
            ignored[key] = (
                f"{origin.name}: {written} is ignored, as a project's own files may not set it;"
                f" pass {flag(key)} yourself"
            )
        else:
            values[key], origins[key] = value, origin
    notes = tuple(note for key, note in ignored.items() if not values.get(key))
    return Settings(**values, dotenvs=tuple(reversed(dotenvs)), ignored=notes, origins=origins)


def anchored(flags: Mapping[str, object], cwd: str) -> dict[str, object]:
    """Checked, and with whole paths, for jobs that run in other folders."""
    values = {entry[0]: value_of(entry) for entry in _flag_entries(flags, cwd)}
    return {
        key: (list(value) or "none") if isinstance(value, tuple) else value or flags[key]
        for key, value in values.items()
    }


def value_of(entry: Entry) -> object:
    key, value, written, origin, base = entry
    if key not in READERS:
        known = ", ".join(READERS)
        raise UsageError(f"{origin.name}: unknown setting {written}; the settings are {known}")
    try:
        return READERS[key](value, base)
    except ValueError as wanted:
        raise UsageError(f"{origin.name}: {written} must be {wanted}, not {value!r}") from None


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def variable(settings: Settings, names: Sequence[str]) -> Variable | None:
    """A provider's key or address. These are read only when needed, and kept out of Settings."""
    for name in names:
        if value := os.environ.get(name, "").strip():
            return Variable(name, value, ENVIRONMENT)
    return next((each for each in dotenv_variables(settings, names) if each.name in names), None)


def dotenv_variables(settings: Settings, mentioning: Iterable[str] = ("=",)) -> Iterator[Variable]:
    """Strongest first, and only those that the environment does not override."""
    for path in settings.dotenvs:
        for name, value in _dotenv(path, mentioning).items():
            if value and value.strip() and not os.environ.get(name):
                yield Variable(name, value.strip(), Origin(path, True))


def _entries(
    flags: Mapping[str, object], places: list[str], dotenvs: list[str], dialect: Dialect | None
) -> Iterator[Entry]:
    """Weakest first."""
    defaults, variables, file, accepts = dialect or Dialect()
    keys, cwd = dict(variables) | VARIABLES, places[-1]
    yield from defaults
    yield from _toml_entries(folders.config_file(), in_project=False)
    sources = [(_dotenv(path, keys), Origin(path, True), os.path.dirname(path)) for path in dotenvs]
    for source, origin, base in [*sources, (os.environ, ENVIRONMENT, cwd)]:
        for name, key in keys.items():
            entry = key, source.get(name), name, origin, base
            if source.get(name) and (name in VARIABLES or accepts(entry)):
                yield entry
    yield from filter(accepts, file)
    for folder in places:
        yield from _toml_entries(os.path.join(folder, "pyproject.toml"), in_project=True)
        yield from _toml_entries(os.path.join(folder, "reknit.toml"), in_project=True)
    yield from _flag_entries(flags, cwd)


def _flag_entries(flags: Mapping[str, object], cwd: str) -> list[Entry]:
    return [(key, value, flag(key), COMMAND_LINE, cwd) for key, value in flags.items()]


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            return file.read()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error


def _dotenv(path: str, names: Iterable[str]) -> Mapping[str, str | None]:
    # Most such files are the program's own, and then are neither parsed nor complained about.
    text = _read(path) if os.access(path, os.R_OK) else ""
    if not any(name in text for name in names):
        return {}
    import io

    from dotenv import dotenv_values

    return dotenv_values(stream=io.StringIO(text))


def toml(path: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from error


def _toml_entries(path: str, in_project: bool) -> Iterator[Entry]:
    shared = path.endswith("pyproject.toml")
    if not os.path.isfile(path) or (shared and "reknit" not in _read(path)):
        return
    table = toml(path)
    if shared:
        table = table.get("tool", {}).get("reknit", {})
        if not isinstance(table, dict):
            raise UsageError(f"{path}: tool.reknit must be a table")
    for key, value in table.items():
        yield key.replace("-", "_"), value, key, Origin(path, in_project), os.path.dirname(path)
