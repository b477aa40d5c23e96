"""A library, or a file of the project's, that is used but not required, or is required amiss."""

import contextlib
import glob
import os
import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading
from reknit.workspace import Unreadable

ERRORS = ("NameError", "LoadError")
CONSTANTS = """
    Base64 Benchmark BigDecimal CGI CSV Date Digest ERB English Etc FileUtils Find Forwardable
    IPAddr JSON Logger Matrix Open3 Pathname Prime SecureRandom Set Shellwords Singleton Socket
    StringIO Tempfile Timeout URI YAML Zlib
"""
LIBRARIES = {name: name.lower() for name in CONSTANTS.split()} | {
    "DateTime": "date",
    "OpenStruct": "ostruct",
    "OptionParser": "optparse",
    "StringScanner": "strscan",
    "SimpleDelegator": "delegate",
    "Net": "net/http",
    "to_json": "json",
    "to_yaml": "yaml",
    "to_set": "set",
    "to_csv": "csv",
    "prime?": "prime",
    "to_d": "bigdecimal/util",
    "to_date": "date",
    "shellescape": "shellwords",
    "parse_csv": "csv",
    "shellsplit": "shellwords",
    "mktmpdir": "tmpdir",
}
OF_TIME = ("parse", "strptime", "iso8601", "httpdate", "rfc2822", "xmlschema")
MAX_FILES = 200


def read(scene: Scene) -> Iterator[Reading]:
    if scene.error.is_a("LoadError"):
        yield from _amiss(scene)
        return
    name, held = _program.missing_name(scene), scene.error.owner
    library = LIBRARIES.get(name)
    if name in OF_TIME and held and "Time" in (held.text, held.type):
        library = "time"
    if library:
        yield from reading(
            f"`{name}` needs `require '{library}'`", 0.95, requiring(scene.root, library)
        )
    elif scene.error.is_a("UnknownName"):
        defining = re.compile(
            rf"(?m)^(?:(?:class|module|def) {re.escape(name)}\b|{re.escape(name)} =)"
        )
        for path in _neighbours(scene):
            with contextlib.suppress(Unreadable):
                if path not in scene.case.sources and defining.search(scene.case.text(path)):
                    edits = requiring(scene.root, _relative(scene, path), "require_relative")
                    yield from reading(f"`{name}` is in a file that is not required", 0.85, edits)


def requiring(root: Code, library: str, word: str = "require") -> list[Edit]:
    statements = root.children
    required = [each for each in statements if each["method"].text.startswith("require")]
    if any(name.unquoted == library for name in root.all("import")):
        return []
    quote = '"' if required and '"' in required[0].text else "'"
    line = f"{word} {quote}{library}{quote}"
    if required and required[0] == statements[0]:
        return [required[0].line_below(line)]
    return [statements[0].line_above(f"{line}\n")]


def _neighbours(scene: Scene) -> list[str]:
    folder = glob.escape(os.path.dirname(scene.tree.path))
    found = (
        path for part in ("*.rb", "*/*.rb", "../lib/*.rb") for path in glob.glob(f"{folder}/{part}")
    )
    return sorted(filter(scene.case.may_edit, set(map(os.path.realpath, found))))[:MAX_FILES]


def _relative(scene: Scene, path: str) -> str:
    return os.path.relpath(path, os.path.dirname(scene.tree.path)).removesuffix(".rb")


def _amiss(scene: Scene) -> Iterator[Reading]:
    own = [_relative(scene, path) for path in _neighbours(scene) if path != scene.tree.path]
    for call in scene.on_line("call"):
        given = call["arguments"].child(0)
        if not _program.method(call).startswith("require") or not _program.key_of(given):
            continue
        typed, quote = os.path.normpath(given.text[1:-1]).removesuffix(".rb"), given.text[0]
        found = [(each, 0.9) for each in own if os.path.basename(each) == os.path.basename(typed)]
        for meant, support in found or spelling.near(typed, own, 0.7):
            edit = call.replaced(f"require_relative {quote}{meant}{quote}")
            yield Reading(f"the project's file is `{meant}.rb`, beside this one", support, (edit,))
        # Short names are too close together: `oj` and `ox` are both gems.
        for meant, likeness in spelling.near(typed, LIBRARIES.values(), 0.7):
            edit = given.replaced(f"{quote}{meant}{quote}")
            yield Reading(f"`{typed}` is a slip for `{meant}`", likeness, (edit,))
