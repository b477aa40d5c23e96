"""Faults that have not crashed yet, each told as the failure that it would be."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from reknit.case import Case
from reknit.languages.python import flow, static
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import (
    FUNCTIONS,
    Tree,
    called,
    dotted,
    find,
    method,
    names,
    stored_attributes,
)
from reknit.records.evidence import Error, Failure, Frame, Value

# The error that Python would raise for each finding, filled in with the finding's quoted words.
ERRORS = {
    "unresolved-reference": ("NameError", "name '{0}' is not defined"),
    "missing-attribute": ("AttributeError", "'{0}' object has no attribute '{1}'"),
    "unknown-argument": ("TypeError", "a call got an unexpected keyword argument '{0}'"),
    "missing-argument": ("TypeError", "{1}() missing 1 required positional argument: '{0}'"),
}


def failures(case: Case) -> Iterator[Failure]:
    scene = Scene(case, case.failure.frame or Frame(next(iter(case.patch.texts)), 1, ""))
    editable = set(filter(case.may_edit, case.sources))
    for finding in static.findings(case, case.patch):
        words = re.findall(r"`([^`]+)`", finding.message)
        is_crash = finding.rule in ERRORS and not finding.is_unsure and words
        if is_crash and finding.path in editable and scene.parses(finding.path):
            tree, (kind, message) = scene.tree(finding.path), ERRORS[finding.rule]
            is_being_set = finding.message.startswith("Unresolved attribute")
            if is_being_set or _is_caught(tree, finding.line, kind):
                continue
            error = Error(kind, message.format(*words, ""), (kind, "Exception"))
            if kind == "AttributeError":
                inside = tree.enclosing(tree.statement_at(finding.line) or tree.root, ast.ClassDef)
                described = inside.name if inside and words[0].startswith("Self@") else words[0]
                if not (owner := _owner(scene, described)):
                    continue
                error = replace(error, owner=owner, details={"member": words[-1]})
            yield _at(scene, tree, finding.line, error)
    # The checker says nothing of this where the types are not written down.
    for tree, call in scene.calls("isinstance"):
        if tree.path in editable and called(call) == "isinstance" and len(call.args) == 2:
            first, second = call.args
            is_variable = isinstance(second, ast.Name) and not _is_class(scene, tree, second)
            if is_variable and _is_class(scene, tree, first):
                message = "isinstance() arg 2 must be a type"
                error = Error("TypeError", message, ("TypeError", "Exception"))
                yield _at(scene, tree, call.lineno, error)


def _is_caught(tree: Tree, line: int, kind: str) -> bool:
    """As where code tries a name to see whether this Python has it."""
    return any(
        handler.type and kind in names(handler.type)
        for block in tree.ancestors(tree.statement_at(line) or tree.root)
        if isinstance(block, ast.Try) and line <= (block.body[-1].end_lineno or 0)
        for handler in block.handlers
    )


def _is_class(scene: Scene, tree: Tree, node: ast.AST) -> bool:
    name = dotted(node)
    is_built_in = not tree.bindings(name, node) and isinstance(getattr(builtins, name, None), type)
    return is_built_in or bool(scene.classes(name))


def _owner(scene: Scene, described: str) -> Value | None:
    name = re.sub(r"\[.*", "", re.sub(r'^Literal(\[".*|String)', "str", described))
    if isinstance(kind := getattr(builtins, name, None), type):
        return Value(name, "builtins", name, members=tuple(dir(kind)))
    for _, owner in scene.classes(name):
        if not owner.bases:
            declared = [each.name for each in owner.body if isinstance(each, FUNCTIONS)]
            return Value(name, "", name, members=(*stored_attributes(owner), *declared))
    return None


def _at(scene: Scene, tree: Tree, line: int, error: Error) -> Failure:
    """With the signatures of the project's own functions standing in for live values."""
    operands = {}
    for call in find(tree.statement_at(line) or tree.root, ast.Call):
        for home, function in flow.functions_named(scene, method(call))[:1]:
            order = flow.own_parameters(home, function)
            first_default = len(order) - len(function.args.defaults)
            signature = ", ".join(
                name + "=..." * (at >= first_default) for at, name in enumerate(order)
            )
            operands[tree.source(call.func)] = Value(
                "function", "", "", callable=True, signature=f"({signature})"
            )
    frame = Frame(
        tree.path, line, "", code=tree.lines[line - 1].strip(), own=True, operands=operands
    )
    return replace(scene.case.failure, kind="crash", error=replace(error, frames=(frame,)))
