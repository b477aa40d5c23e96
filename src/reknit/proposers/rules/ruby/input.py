"""Input that is read from the wrong place, or past its end."""

import os
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._program import ON_NIL, arguments, method
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("FileNotFoundError", "NoMethodError", "JSON::ParserError")


def read(scene: Scene) -> Iterator[Reading]:
    uses = [each for each in scene.everywhere("identifier") if each.text == "gets"]
    bare = [each for each in uses if each != each.parent["method"]]
    is_here = any(each.line == scene.frame.line for each in bare)
    if scene.error.is_a("FileNotFoundError") and is_here and "ARGV" in scene.tree.text:
        edits = [each.preceded("$stdin.") for each in bare]
        yield from reading("`gets` takes the arguments for files to read", 0.85, edits)
    for loop in scene.on_line("while") if scene.matching(ON_NIL) else ():
        edits = loop["condition"].substituted(r"\bgets\.chomp\b", "gets(chomp: true)")
        yield from reading("at the end of its input `gets` gives nil", 0.85, edits)
    names = map(os.path.basename, scene.case.failure.inputs)
    if scene.error.is_a("JSON::ParserError") and any(name in scene.message for name in names):
        for call in (each for each in scene.on_line("call") if method(each) == "parse"):
            edits = [each.replaced(f"File.read({each})") for each in arguments(call)[:1]]
            yield from reading("`JSON.parse` takes the text, not the file's name", 0.85, edits)
    if (
        scene.matching("method .each' for")
        and scene.error.owner
        and "\\n" in scene.error.owner.text
    ):
        edits = [
            each["method"].replaced("each_line")
            for each in scene.on_line("call")
            if method(each) == "each"
        ]
        yield from reading("a text gives its lines by `each_line`", 0.7, edits[:1])
