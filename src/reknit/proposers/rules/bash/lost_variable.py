"""A variable that is set in a subshell, or with `local`, and is read outside it."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import NAME, bindings, function_of, unbound
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError", "CommandFailed")


def read(scene: Scene) -> Iterator[Reading]:
    lost = {pipeline: _lost_in(pipeline) for pipeline in scene.everywhere("pipeline")}
    used = _behind(scene, set(re.findall(NAME, scene.frame.code)))
    here = scene.tree.offset(scene.frame.line)
    if any(names & used and pipeline.end <= here for pipeline, names in lost.items()):
        edits = [edit for pipeline, names in lost.items() if names for edit in _unpiped(pipeline)]
        yield from reading("what a pipeline sets is lost with its subshell", 0.9, edits)
    name = unbound(scene)
    declared = [each.inside("declaration_command") for each in bindings(scene, name)]
    declared = [
        each for each in declared if each.matching("^(local|declare)") and function_of(each)
    ]
    if (
        len(declared) == 1
        and not function_of(declared[0]).start <= here < function_of(declared[0]).end
    ):
        # A parameter is the function's own, and the caller has its value under another name.
        support = 0.4 if declared[0].matching(rf'\b{name}="?\$\{{?\d') else 0.7
        edits = list(_shared(declared[0], name))
        yield from reading(f"`{name}` is local to its function", support, edits)


def _behind(scene: Scene, names: set[str]) -> set[str]:
    for each in reversed(scene.everywhere("variable_assignment")):
        if each["name"].text in names:
            names |= set(re.findall(NAME, each["value"].text))
    return names


def _lost_in(pipeline: Code) -> set[str]:
    """What its last command sets, and later code reads."""
    last, tree = pipeline.child(-1), pipeline.tree
    if last.type != "while_statement" and last["name"].text not in ("read", "mapfile", "readarray"):
        return set()
    changed = {each.text for each in last.all("binding")}
    changed |= set(re.findall(rf"\(\( *(?:\+\+)?({NAME})\S* *(?:\+\+|--|[-+*]?=|\)\))", last.text))
    return changed & set(re.findall(NAME, tree.text[pipeline.end :]))


def _unpiped(pipeline: Code) -> Iterator[Edit]:
    last, path = pipeline.child(-1), pipeline.tree.path
    # The grammar takes a line of several assignments as a part of the command below it.
    name = pipeline.child(0)["name"]
    start = name.start if name and name.line > pipeline.line else pipeline.start
    feeder = pipeline.tree.text[start : pipeline.child(-2).end]
    if found := re.fullmatch(r'cat ("[^"@]*"|[^-\s*][^\s*]*)', feeder):
        redirect = f"< {found[1]}"
    elif found := re.fullmatch(r'echo ("[^"]*")', feeder):
        redirect = f"<<< {found[1]}"
    else:
        redirect = f"< <({feeder})"
    yield from (Edit(path, start, last.start, ""), last.followed(f" {redirect}"))


def _shared(declaration: Code, name: str) -> Iterator[Edit]:
    parts = [each for each in declaration.children if each.type != "word"]
    own = next(each for each in parts if name in (each.text, each["name"].text))
    if len(parts) < len(declaration.children):  # it has options, such as -A
        yield from declaration.substituted(r"^\w+ -", "declare -g") if parts == [own] else ()
    elif parts == [own]:
        yield declaration.replaced(own.text) if own["name"] else declaration.removed()
    else:
        others = " ".join(each.text for each in parts if each != own)
        yield declaration.replaced(f"local {others}")
        yield from [declaration.line_below(own.text)] if own["name"] else ()
