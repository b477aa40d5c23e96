"""What a Ruby program may do that a second run would double."""

import re
from collections.abc import Iterator

from reknit.languages.shared.tree import Tree, walk

HARMLESS = """
    base64 benchmark bigdecimal bigdecimal/util cgi csv date digest erb forwardable json matrix
    optparse ostruct pp prime securerandom set shellwords singleton stringio strscan time uri yaml
"""
CHANGING = re.compile(
    r"system|exec|spawn|fork|syscall|popen\w*|\w*eval|\w*send\w*|kill|sysopen|reopen|write|binwrite"
    r"|rename|unlink|mkdir|rmdir|symlink|link|chmod|chown|truncate|utime|copy_stream|dump_file"
)
READING = re.compile(r"""[^,]*(,\s*(['"]r[bt]?(:[\w|:-]+)?['"]|(?!mode)\w+:).*)?""", re.DOTALL)


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    yield from (f"used {name}" for name in libraries if name not in HARMLESS.split())
    yield from (f"run {tree.source(node)[:40]}" for node in walk(tree.root, "subshell"))
    for call in tree.all("call"):
        receiver, name, arguments = (
            tree.source(call.child_by_field_name(part))
            for part in ("receiver", "method", "arguments")
        )
        is_file = receiver in ("File", "Dir", "IO")
        opens = (name == "open" or (is_file and name == "new")) and not READING.fullmatch(arguments)
        if (
            opens
            or (is_file and name == "delete")
            or (CHANGING.fullmatch(name) and not re.fullmatch(r"(?i)\$?std(out|err)", receiver))
        ):
            yield f"called {f'{receiver}.{name}'.lstrip('.')[:40]}"
