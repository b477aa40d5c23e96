"""What a program in Node may do that a second run would double."""

import re
from collections.abc import Iterator

from reknit.languages.shared.tree import Tree

HARMLESS = {
    *("assert", "buffer", "console", "crypto", "events", "fs", "os", "path", "perf_hooks"),
    *("process", "querystring", "readline", "stream", "string_decoder", "timers", "url", "util"),
    "zlib",
}
CHANGING = re.compile(
    r"(append|write|copy)File|writev?|createWriteStream|open|cp|rename|rm|rmdir|unlink|mkdir|mkdtemp"
    r"|(sym)?link|[fl]?(truncate|chmod|chown|utimes)|kill|fetch|WebSocket|EventSource|eval|Function"
    r"|binding|dlopen|getBuiltinModule|createRequire"
)


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    for name in libraries:
        if name.removeprefix("node:").partition("/")[0] not in HARMLESS:
            yield f"used {name}"
    for node in (
        node for part in ("name", "member", "binding", "string") for node in tree.all(part)
    ):
        name, use = tree.text_of(node), tree.source(node.parent)
        if CHANGING.fullmatch(name.removesuffix("Sync")) and not re.search(
            r"\bstd(out|err)\.write$", use
        ):
            yield f"called {name}"
