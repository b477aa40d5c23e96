"""What a program in Node may do that a second run would double."""

import os
import re
from collections.abc import Iterator

from reknit.languages.javascript import flow, modules
from reknit.languages.javascript.code import Code
from reknit.languages.shared.tree import Tree

HARMLESS = {
    *("assert", "buffer", "console", "crypto", "events", "fs", "module", "os", "path"),
    *("perf_hooks", "process", "querystring", "readline", "stream", "string_decoder", "timers"),
    *("url", "util", "zlib"),
}
FILES = re.compile(r"(node:)?fs\b")
# Names that hardly mean anything else, wherever they stand.
TELLING = re.compile(
    r"(append|write|copy)File(Sync)?|createWriteStream|WriteStream|mkdtemp(Sync)?|rmdir|unlink"
    r"|(writev?|open|cp|rename|rm|rmdir|unlink|mkdir|(sym)?link|[fl]?(truncate|ch\w+|utimes))Sync"
    r"|fetch|WebSocket|EventSource|eval|dlopen|getBuiltinModule|execve|localStorage|mainModule"
)
# Common words, which count where they are called or imported.
COMMON = re.compile(
    r"writev?|open|cp|rename|rm|mkdir|(sym)?link|[fl]?(truncate|chmod|chown|utimes)"
    r"|kill|send|Function|binding|_load"
)
NOTABLE = re.compile(f"{TELLING.pattern}|{COMMON.pattern}|createRequire|require")


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    for name in libraries:
        is_missing = name.startswith(".") and not any(
            map(os.path.exists, modules.meant(tree.path, name))
        )
        if not is_missing and name.removeprefix("node:").partition("/")[0] not in HARMLESS:
            yield f"used {name}"
    root = Code(tree, tree.root)
    for source in root.all("import"):
        if "string" not in source.type or source.find("template_substitution"):
            yield f"used the module that {source.text[:40]} names"
        elif FILES.match(source.unquoted):
            yield from _taken_from_files(source)
    for part in ("name", "member", "binding"):
        for name in filter(NOTABLE.fullmatch, tree.by_text(part)):
            if any(map(_may_act, root.named(name, part))):
                yield f"called {name}"
    for each in modules.imports(root):
        if FILES.match(each.source.unquoted):
            if COMMON.fullmatch(each.name) or TELLING.fullmatch(each.name):
                yield f"called {each.name}"
            elif each.name in (modules.WHOLE, "*", "promises"):
                yield from _uses_of_files(each.binding)


def _may_act(code: Code) -> bool:
    use = code.parent if code.parent["property"] == code else code
    if code.text == "createRequire":  # what it loads shows only if it goes by the usual name
        return bool(use.call) and use.call.parent.name != "require"
    if code.text == "require":  # only its bare calls count as imports
        return use != code
    if re.search(r"\bstd(out|err)\.write$", use.text):
        return False
    return bool(TELLING.fullmatch(code.text) or (use.call and COMMON.fullmatch(code.text)))


def _taken_from_files(source: Code) -> Iterator[str]:
    """As in `require('fs').promises`, which is no plain import."""
    declarator = source.inside("variable_declarator")
    for name in (declarator or source.statement).find("property_identifier"):
        if COMMON.fullmatch(name.text):
            yield f"called {name.text}"
    if declarator["name"].type == "identifier" and declarator["value"].name == "promises":
        yield from _uses_of_files(declarator["name"])


def _uses_of_files(binding: Code) -> Iterator[str]:
    for use in flow.uses(binding):
        member = use.access.access if use.access.name == "promises" else use.access
        if not member.name:
            yield f"changed files through {binding.text}"
        elif COMMON.fullmatch(member.name):
            yield f"called {member.name}"
