"""What a file imports and exports, in either module system."""

import itertools
import json
import os
import re
from typing import Any, NamedTuple

from reknit import files, spelling
from reknit.languages import SUFFIXES, launching
from reknit.languages.javascript.code import Code, Edits
from reknit.project import FOREIGN_FOLDERS
from reknit.records.repair import Edit

ENDINGS = [suffix for suffix, name in SUFFIXES.items() if name.endswith("script")]
BUILT_IN = (
    *("assert", "buffer", "child_process", "crypto", "dns", "events", "fs", "fs/promises", "http"),
    *("https", "net", "os", "path", "perf_hooks", "process", "querystring", "readline", "stream"),
    *("readline/promises", "stream/promises", "timers/promises", "url", "util", "worker_threads"),
    "zlib",
)
MAX_FOLDERS = 500
WHOLE = "default"  # stands for `module.exports` too


class Import(NamedTuple):
    binding: Code
    name: str  # as exported; `*` for the namespace
    source: Code


def meant(path: str, name: str) -> list[str]:
    """The files that an import may mean, whether or not they exist."""
    if not name.startswith((".", "/")):
        return []
    base = os.path.normpath(os.path.join(os.path.dirname(path), name))
    stems = (re.sub(r"\.[cm]?js$", "", base), os.path.join(base, "index"))
    return [base, *(stem + ending for stem in stems for ending in (*ENDINGS, ".json"))]


def resolved(path: str, name: str) -> str | None:
    return next(map(os.path.realpath, filter(os.path.isfile, meant(path, name))), None)


def specifier(path: str, target: str, has_ending: bool) -> str:
    name = os.path.relpath(target, os.path.dirname(path))
    name = name if has_ending or name.endswith((".json", ".cjs")) else os.path.splitext(name)[0]
    return name if name.startswith("../") else f"./{name}"


def manifest(path: str) -> dict[str, Any]:
    for nearest in launching.upwards(os.path.dirname(path), "package.json")[:1]:
        try:
            return dict(json.loads(files.read(nearest) or b""))
        except (ValueError, TypeError):
            pass
    return {}


def respellings(path: str, package: str) -> list[tuple[str, float]]:
    """The libraries at hand that a package's name may be a slip for."""
    listed = manifest(path)
    if any(package in listed.get(key, ()) for key in ("dependencies", "devDependencies")):
        return []
    folders = filter(os.path.isdir, launching.upwards(os.path.dirname(path), "node_modules"))
    installed = [name for folder in folders for name in os.listdir(folder)]
    return spelling.near(package, [*BUILT_IN, *installed], 0.7)


def lookalikes(root: str, name: str) -> list[tuple[str, float]]:
    """The project's files that an import which finds nothing may be meant for."""
    stem, ending = os.path.splitext(os.path.basename(name))
    endings = (".json",) if ending == ".json" else tuple(ENDINGS)
    stem = stem if ending in endings else stem + ending
    found = []
    for folder, folders, names in itertools.islice(os.walk(root), MAX_FOLDERS):
        folders[:] = sorted(e for e in folders if e[0] != "." and e not in FOREIGN_FOLDERS)
        for each in sorted(each for each in names if each.endswith(endings)):
            title = os.path.splitext(each)[0]
            title = os.path.basename(folder) if title == "index" != stem else title
            # Data files with like names hold other data.
            likeness = (
                0.9 if title == stem else spelling.likeness(stem, title) * (ending != ".json")
            )
            found += [(os.path.join(folder, each), likeness)] * (likeness >= 0.5)
    return found


def has_module_syntax(root: Code) -> bool:
    return any(each.type in ("import_statement", "export_statement") for each in root.children)


def is_module(root: Code) -> bool:
    """Whether it runs as an ES module. Loaders compile other TypeScript to CommonJS."""
    path = root.tree.path
    if re.search(r"\.[cm][jt]s$", path):
        return path[-3] == "m"
    kind = manifest(path).get("type")
    return kind == "module" if kind else path.endswith(".js") and has_module_syntax(root)


def import_of(binding: Code) -> Import | None:
    if statement := binding.inside("import_statement"):
        names = {"import_clause": WHOLE, "import_specifier": binding.parent.name}
        return Import(binding, names.get(binding.parent.type, "*"), statement["source"])
    declarator = binding.inside("variable_declarator")
    if declarator["value"].callee.text != "require" or binding not in declarator["name"]:
        return None
    name = WHOLE if declarator["name"] == binding else (binding.parent["key"] or binding).text
    return Import(binding, name, declarator["value"].argument)


def imports(root: Code) -> list[Import]:
    sources = root.all("import")
    holders = (each.inside("import_statement", "variable_declarator") for each in sources)
    bindings = dict.fromkeys(each for holder in holders for each in holder.all("binding"))
    return [each for each in map(import_of, bindings) if each]


def exports(root: Code) -> dict[str, Code]:
    """Each exported name, with its definition or the expression that gives it."""
    found: dict[str, Code] = {}
    for statement in root.find("export_statement"):
        declaration = statement["declaration"]
        if statement.token("default"):
            found[WHOLE] = declaration or statement["value"]
        elif declaration:
            declarators = [e for e in declaration.children if e.type == "variable_declarator"]
            found |= {each.name: each["value"] or each for each in declarators or [declaration]}
        for each in statement.find("export_specifier"):
            found[(each["alias"] or each["name"]).text] = each["name"]
    for assignment in root.find("assignment_expression"):
        target, value = assignment["left"], assignment["right"]
        if target.text == "module.exports":
            found[WHOLE] = value
            for each in value.children if value.type == "object" else ():
                found[each["key"].unquoted or each.name] = each["value"] or each
        elif target["object"].text in ("exports", "module.exports"):
            found[target.name] = value
    return found


def importing(root: Code, source: str, *names: str, whole: str = "") -> Edits:
    """Bring in those of the names that the file lacks, in the way that it imports others."""
    present = imports(root)
    names = tuple(name for name in names if all(each.binding.text != name for each in present))
    if not names and not whole:
        return ()
    plain = source.removeprefix("node:")
    for each in reversed(present if names else []):
        if each.source.unquoted.removeprefix("node:") == plain and each.name not in (WHOLE, "*"):
            if not each.binding.statement.token("type"):
                return each.binding.suffixed("".join(f", {name}" for name in names))
    what, place = whole or f"{{ {', '.join(names)} }}", root.quoted(source)
    is_typed = root.tree.path.endswith(".ts") and "require(" not in root.tree.text
    if has_module_syntax(root) or is_module(root) or is_typed:
        line = f"import {what} from {place}{root.semicolon}"
    else:
        line = f"const {what} = require({place}){root.semicolon}"
    return at_top(root, line)


def at_top(root: Code, line: str) -> Edits:
    """After the imports and directives that start the file."""
    last = root.nothing
    for each in root.children:
        is_directive = each.type == "hash_bang_line" or each.inner.type == "string"
        if not (is_directive or each.type == "import_statement" or "= require(" in each.text[:200]):
            break
        last = each
    return last.followed_by(line) if last else (Edit(root.tree.path, 0, 0, f"{line}\n"),)
