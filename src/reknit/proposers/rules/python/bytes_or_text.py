"""Bytes where text is needed or the reverse, and a file opened in the wrong mode."""

import ast
from collections.abc import Iterator

from reknit.languages.python import flow, inferred
from reknit.languages.python.calls import appended, option
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, find, literal, method
from reknit.records.repair import Reading

ERRORS = ("TypeError", "Error")
PROCESSES = ("run", "check_output", "Popen")
NEED_BYTES = (
    "md5",
    "sha1",
    "sha256",
    "sha512",
    "blake2b",
    "update",
    "b64encode",
    "send",
    "sendall",
    "crc32",
    "compress",
)


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("bytes|binary mode|encoded before hashing"):
        return
    file = scene.file
    for call in scene.suspects(ast.Call):
        if (
            method(call) in NEED_BYTES
            and call.args
            and inferred.kind(scene, call.args[0]) in ("str", "")
        ):
            text = f"{file.atom(call.args[0])}.encode()"
            yield Reading(
                f"`{method(call)}` takes bytes", 0.85, (file.replace(call.args[0], text),)
            )
            return
    for tree, made in _makers(scene):
        if method(made) in PROCESSES and not {"text", "encoding"} & {
            each.arg for each in made.keywords
        }:
            yield Reading(
                "a program's output is bytes without `text=True`",
                0.85,
                (appended(tree, made, "text=True"),),
            )
        elif called(made) == "open":
            yield from _mode(scene, tree, made)
        elif method(made) in ("urlopen", "recv", "b64encode", "b64decode"):
            for node in inferred.of_kind(scene, "bytes"):
                source = flow.origins(scene, node)[0]
                yield Reading(
                    "these bytes must be decoded to text",
                    0.7,
                    source.file.wrap(source.node, "", ".decode()"),
                )


def _makers(scene: Scene) -> list[tuple[Tree, ast.Call]]:
    """The calls behind the statement's values, through any methods called on their results."""
    waiting = [(scene.file, each) for each in scene.within((ast.Name, ast.Call))]
    seen = set(waiting)
    for tree, node in waiting:
        for source in flow.trail_from(scene, flow.Source(tree, node)) if len(seen) < 200 else ():
            more = {(source.file, each) for each in find(source.node, (ast.Name, ast.Call))} - seen
            seen |= more
            waiting += more
    return [(tree, node) for tree, node in waiting if isinstance(node, ast.Call)]


def _mode(scene: Scene, tree: Tree, call: ast.Call) -> Iterator[Reading]:
    given = call.args[1] if call.args[1:] else option(call, "mode")
    mode = literal(given) if given else "r"
    if not isinstance(mode, str):
        return
    wants_bytes = (
        scene.matching(r"must be str, not bytes")
        or "pickle" in scene.frame.code
        or "tomllib" in scene.frame.code
    )
    if ("b" in mode) != bool(wants_bytes):
        new = mode + "b" if wants_bytes else mode.replace("b", "")
        edit = (
            tree.replace(given, tree.source(given).replace(mode, new))
            if given
            else tree.wrap(call.args[0], "", f', "{new}"')[1]
        )
        yield Reading(
            f"the file must be opened in {'binary' if wants_bytes else 'text'} mode", 0.8, (edit,)
        )
