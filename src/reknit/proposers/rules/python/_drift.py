"""Reading the installed version of a library, for what became of a name that it has dropped."""

import ast
import functools
import os
import re
import sys
from collections.abc import Iterator

from reknit import files, spelling
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import bound_name
from reknit.proposers.rules.python import _members
from reknit.records.repair import Edit

MAX_BYTES = 30 << 20
TEXTS = (".py", ".pyi", ".md", ".rst", ".txt")
SUCCESSION = re.compile(
    r"(?i)former|previous|renam|replac|instead|deprecat|supersed|successor|was (called|named|known)"
    r"|used to be|called \S+ (before|until|in)|(until|before) (version |v)?\d|"
    r"old name|is now|are now|became|takes? over|->|→"
)


def is_ours(scene: Scene) -> bool:
    """Whether the object that lacks the name is a module or a class of the project's."""
    owner = scene.error.owner
    if owner and owner.type == "module":
        return bool(owner.defined and scene.case.workspace.project.owns(owner.defined[0]))
    return bool(owner and scene.classes(owner.type))


def is_built_in(scene: Scene) -> bool:
    owner = scene.error.owner
    return bool(owner and owner.module == "builtins" and owner.type not in ("module", "type"))


def library_file(scene: Scene) -> str | None:
    """The source of the object that lacks the name, if it is a library's."""
    owner = scene.error.owner
    places = [
        value.defined[0]
        for value in (owner, *scene.error.catalog.values())
        if value and value.defined
    ]
    if owner and owner.type != "module":  # its methods may be inherited from anywhere
        ours = [
            each
            for each in places
            if f"{os.sep}{owner.module.partition('.')[0]}" in each
            or scene.case.workspace.project.owns(each)
        ]
        places = ours or places
    return places[0] if places and not scene.case.workspace.project.owns(places[0]) else None


def package_of(path: str) -> str:
    """The folder of the package that holds a file, or the file itself."""
    while os.path.exists(os.path.join(os.path.dirname(path), "__init__.py")):
        path = os.path.dirname(path)
    return path


def texts(package: str) -> Iterator[tuple[str, bytes]]:
    """Its source and notes, nearest first and without its tests, up to a limit."""
    room = MAX_BYTES
    for folder, folders, names in (
        os.walk(package)
        if os.path.isdir(package)
        else [(os.path.dirname(package), [], [os.path.basename(package)])]
    ):
        folders[:] = sorted(
            each for each in folders if each not in ("tests", "testing", "__pycache__")
        )
        for name in sorted(names):
            path = os.path.join(folder, name)
            if room > 0 and (name.endswith(TEXTS) or name.isupper()) and os.path.isfile(path):
                with open(path, "rb") as file:
                    data = file.read(room)
                room -= len(data)
                yield path, data


@functools.lru_cache(maxsize=8)
def passages(package: str, name: str) -> list[str]:
    """The lines of a package that speak of a name as replaced."""
    found = []
    for _, data in texts(package):
        lines = data.decode(errors="replace").splitlines() if name.encode() in data else []
        found += [
            line
            for line in lines
            if name in line and _members.mentions(line, name) and SUCCESSION.search(line)
        ]
    return found


def documented(scene: Scene) -> list[str]:
    """The members that the library itself names as the missing one's successors."""
    name, catalog = scene.error.details.get("member", ""), scene.error.catalog
    as_code = _as_code(name, is_word=name.isalpha() and name.islower())
    own = [
        other
        for other, value in catalog.items()
        if any(as_code.search(line) and SUCCESSION.search(line) for line in value.doc.splitlines())
    ]
    path = library_file(scene)
    if own or not path:
        return own
    lines = [line for line in passages(package_of(path), name) if as_code.search(line)]
    members = [each for each in catalog if catalog[each].type != "type" or name[0].isupper()]
    named = [
        [each for each in members if each in line and _as_code(each, each.isalpha()).search(line)]
        for line in lines
    ]
    # A line that names several members does not say which is which.
    return list(dict.fromkeys(each[0] for each in named if len(each) == 1))


def _as_code(name: str, is_word: bool) -> re.Pattern[str]:
    """A plain word such as `append` turns up in any prose; quoted or called, it is a name."""
    return re.compile(rf"""[`'".]{name}\b|\b{name}[(`]""" if is_word else rf"\b{name}\b")


def borrowed(scene: Scene) -> dict[str, str]:
    """The library's imports from standard modules whose names end the missing one's."""
    owner, path = scene.error.owner, library_file(scene)
    if not owner or owner.type != "module" or not path:
        return {}
    words = spelling.words(scene.error.details.get("member", ""))
    endings = {"".join(words[start:]) for start in range(len(words)) if words[1:]}
    source = (files.read(path) or b"").decode(errors="replace")
    return {
        name: module
        for module, names in re.findall(r"(?m)^from ([a-z][\w.]*) import ([\w, ]+)$", source)
        if module.partition(".")[0] in sys.stdlib_module_names
        for name in map(str.strip, names.split(","))
        if "".join(spelling.words(name)) in endings and name in scene.error.catalog
    }


def as_a_guess(scene: Scene, support: float) -> float:
    """An import that works shows only that a name exists, and its uses may never run."""
    if scene.lacking or support >= 0.7 or is_ours(scene):
        return support
    uses = scene.file.reads(scene.error.details.get("member", ""))
    return support if any(not scene.file.function(each) for each in uses) else min(support, 0.4)


def renamed(scene: Scene, name: str) -> tuple[Edit, ...]:
    """Every use of the missing attribute or imported name, under a new one."""
    if scene.lacking:
        return _members.renamed(scene, scene.lacking, name)
    old, file = scene.error.details.get("member"), scene.file
    edits = []
    for alias in (each for each in scene.within(ast.alias) if each.name == old):
        start = file.span(alias)[0]
        # A module that imports a name and makes no use of it passes it on to others.
        is_passed_on = scene.caller and not (
            alias.asname or file.reads(alias.name) or file.reads(name)
        )
        text = f"{name} as {old}" if is_passed_on else name
        edits.append(file.splice(start, start + len(alias.name), text))
        edits += (
            []
            if alias.asname
            else [file.rename(each, name) for each in file.reads(bound_name(alias) or "", alias)]
        )
    return tuple(edits)
