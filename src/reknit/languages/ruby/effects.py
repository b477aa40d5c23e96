"""What a Ruby program may do that a second run would double."""

import os
import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.tree import Tree, walk

HARMLESS = """
    base64 benchmark bigdecimal bigdecimal/util cgi csv date digest erb forwardable json matrix
    optparse ostruct pp prime securerandom set shellwords singleton stringio strscan time uri yaml
"""
CHANGING = re.compile(
    r"system|exec|spawn|fork|syscall|popen\w*|\w*eval|\w*send\w*|kill|sysopen|reopen|write|binwrite"
    r"|rename|unlink|mkdir|rmdir|symlink|link|chmod|chown|truncate|utime|copy_stream|dump_file"
    r"|mkfifo|mktmpdir|lchmod|lchown|syswrite|pwrite|daemon|autoload|inplace_mode"
)
# RubyGems, Bundler or another library may have loaded these with no `require` in the script.
LOADED = re.compile(r"FileUtils|Pathname|Tempfile|Open3|Net|Logger|\w*Socket")
READ_MODE = re.compile(r"""(['"])r[bt]?(:[\w|:-]+)?\1""")


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    names = [*libraries, *_namesakes(tree)]
    yield from (f"used {name}" for name in names if name not in HARMLESS.split())
    yield from (f"run {tree.source(node)[:40]}" for node in walk(tree.root, "subshell"))
    for call in (Code(tree, node) for node in tree.all("call")):
        receiver, name = call["receiver"].text, call["method"].text
        if _changes(receiver, name, call["arguments"].children):
            yield f"called {f'{receiver}.{name}'.lstrip('.')[:40]}"
    for name in map(tree.source, tree.all("name")):
        # With no arguments, a call such as `fork` is a bare name.
        if name == "fork" or LOADED.fullmatch(name):
            yield f"used {name}"


def _namesakes(tree: Tree) -> Iterator[str]:
    """`require 'mail'` loads the gem, even beside a mail.rb, unless the load path leads there."""
    folder = os.path.dirname(tree.path)
    if os.path.basename(folder) == "lib" or re.search(r"\$LOAD_PATH|\$:", tree.text):
        return
    for node in tree.all("import"):
        name = tree.text_of(node)
        is_sought = Code(tree, node).inside("call")["method"].text == "require"
        if is_sought and name[:1] not in "./" and os.path.isfile(f"{folder}/{name}.rb"):
            yield name


def _changes(receiver: str, name: str, arguments: list[Code]) -> bool:
    if re.fullmatch(r"(?i)\$?std(out|err)", receiver):
        return name == "reopen"
    is_file = receiver.lstrip(":") in ("File", "Dir", "IO")
    if name in ("open", "foreach") or (is_file and name in ("new", "read", "readlines")):
        is_command = any(each.matching(r"""\A["']\|""") for each in arguments[:1])
        return is_command or (name in ("open", "new") and not _only_reads(arguments))
    if name == "require":  # only its bare calls count as imports
        return bool(receiver)
    return (is_file and name in ("delete", "method")) or bool(CHANGING.fullmatch(name))


def _only_reads(arguments: list[Code]) -> bool:
    modes = [
        each["value"] or each
        for each in arguments[1:]
        if each.type != "block_argument"
        and (each.type != "pair" or each["key"].matching("mode|flags"))
    ]
    is_spread = any(each.type == "splat_argument" for each in arguments)
    return not is_spread and all(READ_MODE.fullmatch(each.text) for each in modes)
