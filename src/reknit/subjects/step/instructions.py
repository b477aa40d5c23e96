"""Calls stored as JSON: finding a method's name in a file, and renaming it in loaded copies."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from reknit.subjects.step.call import parts

MAX_FILES = 2000
SUFFIXES = (".json", ".jsonl", ".pr")
STRING = r'"(?:\\.|[^"\\\n])*"'
TOKEN = re.compile(rf"({STRING})\s*:\s*({STRING})|{STRING}|[{{}}]")
MODULE_KEY = re.compile(r"(?i)module|class|service")


class Field(NamedTuple):
    """A text in a JSON object, with the module that the object or one around it names."""

    key: str
    value: str
    module: str
    start: int
    end: int
    holder: tuple[int, int]


def is_json(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def files_in(editable: Iterable[str]) -> list[str]:
    found = []
    for path in editable:
        found += [path] if os.path.isfile(path) else []
        for folder, folders, names in os.walk(path):
            folders.sort()
            found += [os.path.join(folder, name) for name in sorted(names)]
    return list(filter(is_json, found))[:MAX_FILES]


def fields(text: str) -> Iterator[Field]:
    open_objects: list[tuple[int, list[Field]]] = [(0, [])]
    for token in TOKEN.finditer(text):
        if token[0] == "{":
            open_objects.append((token.start(), []))
        elif token[1]:
            key, value = (json.loads(each, strict=False) for each in token.groups())
            open_objects[-1][1].append(Field(key, value, "", *token.span(2), (0, 0)))
        elif token[0] == "}" and open_objects[1:]:
            start, found = open_objects.pop()
            own = [each for each in found if not each.holder[1]]
            module = next((each.value for each in own if MODULE_KEY.search(each.key)), "")
            open_objects[-1][1].extend(
                each._replace(
                    module=each.module or module,
                    holder=each.holder if each.holder[1] else (start, token.end()),
                )
                for each in found
            )
    yield from open_objects[0][1]


def naming(text: str, name: str) -> list[Field]:
    try:
        return [each for each in fields(text) if each.value == name] if name in text else []
    except ValueError:
        return []


def into(
    args: Any, kwargs: Any, texts: Mapping[str, tuple[str, str]]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Make the files' changes in arguments that were read from them."""
    for path, (before, after) in texts.items():
        if is_json(path):
            for old, new in zip(fields(before), fields(after), strict=False):
                if old.value != new.value:
                    args, kwargs = _renamed(args, kwargs, old, new.value, before)
    return tuple(args), kwargs


def _renamed(args: Any, kwargs: Any, old: Field, name: str, text: str) -> tuple[Any, Any]:
    # Another module may well have a method of the old name.
    beside = {
        each.key: each.value
        for each in fields(text[slice(*old.holder)])
        if each.key == old.key or each.value == old.module
    }
    for part in parts([args, kwargs]):
        if isinstance(part, dict) and all(_is(part.get(key), each) for key, each in beside.items()):
            part[old.key] = name
    if not old.module or any(_is(each, old.module) for each in (*args, *kwargs.values())):
        args = [name if _is(each, old.value) else each for each in args]
        kwargs = {key: name if _is(each, old.value) else each for key, each in kwargs.items()}
    return args, kwargs


def _is(value: object, text: str) -> bool:
    return type(value) is str and value == text
