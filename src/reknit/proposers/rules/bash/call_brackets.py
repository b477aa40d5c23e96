"""A function defined or called with brackets round its arguments, as in other languages."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
DEFINITION = re.compile(r"(?m)^([ \t]*)((?:function +)?(\w+)) *\(([\w$, ]*)\)\s*\{\n([ \t]*)")


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    edits = []
    for found in DEFINITION.finditer(tree.text):
        indent, heading, name, parameters, inner = found.groups()
        if names := re.findall(r"\w+", parameters):
            taken = " ".join(f"{each}=${number}" for number, each in enumerate(names, 1))
            text = f"{indent}{heading}() {{\n{inner}local {taken}\n{inner}"
            edits.append(Edit(tree.path, *found.span(), text))
        call = rf"(?:^\s*|\$\(|; *|if +){name}(\(([^()]*)\))(?! *\{{)"
        for each in re.finditer(call, tree.text, re.MULTILINE):
            words = re.findall(r"""(?:"[^"]*"|'[^']*'|[^,\s])+""", each[2])
            if not found.start() <= each.start(1) < found.end():
                edits.append(Edit(tree.path, *each.span(1), "".join(f" {word}" for word in words)))
    yield from reading("a function's arguments are words after its name: `$1`, `$2`", 0.85, edits)
    bare = on_lines(
        tree, all_lines(tree), r"^(\s*(?!function\b|do\b|else\b|then\b)\w+) \{$", r"\1() {"
    )
    yield from reading("a function's name needs `()` after it", 0.8, bare)
