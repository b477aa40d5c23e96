"""An array used as what it is not, or read past its end."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.bash._script import LOOPS, array_names, unbound
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError",)
COUNTER = r"^([ijn]|idx|index)$"
LENGTH = r'"?\$\{#\w+\[[@*]\]\}"?'


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    missing = unbound(scene)
    if "[" in missing:
        yield from reading("the loop goes one past the end", 0.85, _bounded(scene))
        last = on_lines(tree, [scene.frame.line], rf"\[({LENGTH})\]", r"[\1 - 1]")
        yield from reading("the last index is one less than the length", 0.85, last)
    elif missing not in _script.variables(scene) and (missing or scene.matching("error token")):
        yield from reading("an array with words for keys needs `declare -A`", 0.9, _keyed(scene))
    if scene.matching(r"\[[^:]*\].*: (syntax error|integer|command not|No such|invalid number)"):
        pattern = rf"\$({'|'.join(array_names(scene) | _read_arrays(scene))})(\[[^\]]+\])"
        edits = on_lines(tree, all_lines(tree), pattern, r"${\1\2}")
        yield from reading("an element needs braces round it", 0.9, edits)
    if scene.matching(r"^(\[: )?[^:]*\d,[^:]*: (syntax error|integer)|\w,: No such file"):
        edits = [
            edit for each in scene.everywhere("array") for edit in each.substituted(", +", " ")
        ]
        yield from reading("spaces, and not commas, separate an array's elements", 0.85, edits)


def _read_arrays(scene: Scene) -> set[str]:
    return set(re.findall(r"(?:read .*-\w*a|mapfile -t|readarray -t) (\w+)", scene.tree.text))


def _bounded(scene: Scene) -> Iterator[Edit]:
    sizes = re.findall(rf"(\w+)={LENGTH}", scene.tree.text)
    size = "|".join([LENGTH, *(rf'"?\$?\{{?{name}\b\}}?"?' for name in sizes)])
    for loop in dict.fromkeys([*scene.on_line(*LOOPS), *scene.statement.around(*LOOPS)]):
        head = loop["value"] or loop["condition"]
        from_one = (loop["initializer"] or loop.previous).matching(r"= *1$")
        if from_one and not re.search(r"- *1 *\]", loop.text):
            continue  # it may have meant to start at 0, or to count from 1
        yield from head.substituted(rf"<=(?= *(?:{size})(?! *-))", "<")
        yield from head.substituted(rf"-le(?= +(?:{size}))", "-lt")
        yield from head.substituted(rf"(seq 0 )({size})", r"\1$((\2 - 1))")
        if loop["condition"].matching(r">= *0$"):
            yield from loop["initializer"].substituted(rf"(?<==) *(?:{size})$", r"\g<0> - 1")


def _keyed(scene: Scene) -> Iterator[Edit]:
    line = scene.frame.line
    entries = [each for each in scene.everywhere("subscript") if each.line == line]
    names = {each["name"].text for each in entries if each["index"].matching(r"[$\"a-zA-Z]")}
    names -= {each["name"].text for each in entries if each["index"].matching(COUNTER)}
    literals = [each for each in scene.everywhere("array") if each.matching(r"\[[\"'a-zA-Z]")]
    names |= {each.parent["name"].text for each in literals if each.line <= line <= each.last_line}
    for name in sorted(names):
        if re.search(rf"-\w*A\w* [^\n]*\b{name}\b", scene.tree.text):
            continue
        first = next(iter(_script.bindings(scene, name)), None)
        if not first:
            continue
        whole = first.parent if first.parent["value"].type == "array" else None
        if whole and whole["value"].children and whole["value"] not in literals:
            continue
        if declaration := first.inside("declaration_command"):
            if len([each for each in declaration.children if each.type != "word"]) == 1:
                yield from declaration.substituted(r"^(\w+)( -a)?", r"\1 -A")
        elif whole:
            yield whole.preceded("declare -gA " if _script.function_of(whole) else "declare -A ")
        elif outer := [*first.around(*LOOPS, "function_definition", "variable_assignment")]:
            yield outer[-1].line_above(f"declare -A {name}")
