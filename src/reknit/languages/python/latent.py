"""Faults that have not crashed yet, each told as the failure that it would be."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from reknit.case import Case
from reknit.languages.python import flow, static
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import FUNCTIONS, Tree, called, dotted, find, method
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
    files = {tree.path: tree for tree in scene.files if case.may_edit(tree.path)}
    for finding in static.findings(case, case.patch):
        words = re.findall(r"`([^`]+)`", finding.message)
        if finding.path in files and finding.rule in ERRORS and not finding.is_unsure and words:
            kind, message = ERRORS[finding.rule]
            error = Error(kind, message.format(*words, ""), (kind, "Exception"))
            if kind == "AttributeError":
                tree = files[finding.path]
                inside = tree.enclosing(tree.statement_at(finding.line) or tree.root, ast.ClassDef)
                described = inside.name if inside and words[0].startswith("Self@") else words[0]
                if not (owner := _owner(scene, described)):
                    continue
                error = replace(error, owner=owner, details={"member": words[-1]})
            yield _at(scene, files[finding.path], finding.line, error)
    # The checker says nothing of this where the types are not written down.
    for tree in files.values():
        for call in find(tree.root, ast.Call):
            if called(call) == "isinstance" and len(call.args) == 2:
                if (
                    _is_class(scene, tree, call.args[0])
                    and isinstance(call.args[1], ast.Name)
                    and not _is_class(scene, tree, call.args[1])
                ):
                    error = Error(
                        "TypeError", "isinstance() arg 2 must be a type", ("TypeError", "Exception")
                    )
                    yield _at(scene, tree, call.lineno, error)


def _is_class(scene: Scene, tree: Tree, node: ast.AST) -> bool:
    name = dotted(node)
    is_built_in = not tree.bindings(name, node) and isinstance(getattr(builtins, name, None), type)
    return is_built_in or any(
        isinstance(each.definition(name), ast.ClassDef) for each in scene.files
    )


def _owner(scene: Scene, described: str) -> Value | None:
    name = re.sub(r"\[.*", "", re.sub(r'^Literal(\[".*|String)', "str", described))
    if isinstance(kind := getattr(builtins, name, None), type):
        return Value(name, "builtins", name, members=tuple(dir(kind)))
    for tree in scene.files:
        if isinstance(owner := tree.definition(name), ast.ClassDef) and not owner.bases:
            stored = [
                each.attr for each in find(owner, ast.Attribute) if isinstance(each.ctx, ast.Store)
            ]
            declared = [each.name for each in owner.body if isinstance(each, FUNCTIONS)]
            return Value(name, "", name, members=(*stored, *declared))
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
