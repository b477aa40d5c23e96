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
    r"|mkfifo|mktmpdir|lchmod|lchown|syswrite|pwrite|daemon"
)
# RubyGems, Bundler or another library may have loaded these with no `require` in the script.
LOADED = ("FileUtils", "Pathname", "Tempfile", "Open3", "Net", "TCPSocket", "Socket")
READING = re.compile(r"""[^,]*(,\s*(['"]r[bt]?(:[\w|:-]+)?['"]|(?!mode)\w+:).*)?""", re.DOTALL)


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    yield from (f"used {name}" for name in libraries if name not in HARMLESS.split())
    yield from (f"run {tree.source(node)[:40]}" for node in walk(tree.root, "subshell"))
    for call in tree.all("call"):
        receiver, name, arguments = (
            tree.source(call.child_by_field_name(part))
            for part in ("receiver", "method", "arguments")
        )
        if _changes(receiver, name, arguments):
            yield f"called {f'{receiver}.{name}'.lstrip('.')[:40]}"
    # With no arguments, a call such as `fork` is a bare name.
    yield from ("called fork" for name in tree.all("name") if tree.source(name) == "fork")
    yield from (f"used {name}" for name in map(tree.source, tree.all("name")) if name in LOADED)


def _changes(receiver: str, name: str, arguments: str) -> bool:
    if re.fullmatch(r"(?i)\$?std(out|err)", receiver):
        return name == "reopen"
    is_file = receiver.lstrip(":") in ("File", "Dir", "IO")
    if name in ("open", "foreach") or (is_file and name in ("new", "read", "readlines")):
        is_command = re.match(r"""\(?["']\|""", arguments)
        return bool(is_command) or (name in ("open", "new") and not READING.fullmatch(arguments))
    return (is_file and name == "delete") or bool(CHANGING.fullmatch(name))
