"""Guards against patches that hide a failure. Each compares the code before and after."""

import ast
from collections.abc import Callable, Iterator

from reknit import diffs
from reknit.case import Case
from reknit.languages.python.masking import dropping, gaming, signs, wording
from reknit.languages.python.masking.side import touched
from reknit.languages.python.tree import FUNCTIONS, Tree, method, tree_of
from reknit.records.repair import Patch


def how(case: Case, patch: Patch) -> str | None:
    for path in case.changed(patch):
        hunks = case.workspace.hunks(path, case.patch, patch)
        texts = case.text(path), patch.texts[path]
        is_checked = case.failure.error.is_a("Finding")
        if case.failure.tests and (found := next(gaming.in_text(*texts, is_checked), None)):
            return found
        if case.failure.kind == "syntax":
            found = wording.rewording(*texts, hunks)
        elif wording.is_respelling(case.failure.error, *texts):
            found = None
        else:
            old, new = (tree_of(path, text, case.failure.runtime) for text in texts)
            found = next(_objections(case, old, new, hunks), None)
        if found:
            return found
    return None


def _objections(case: Case, old: Tree, new: Tree, hunks: list[diffs.Hunk]) -> Iterator[str]:
    error = case.failure.error
    inserted = {index + 1 for hunk in hunks if len(hunk.new) > len(hunk.old) for index in hunk.new}
    functions = [node for node in touched(new, old, []).nodes if isinstance(node, FUNCTIONS)]
    # Only the function that the code calls and lacks is free to have its own conditions and limits.
    added = [
        each for each in functions if each.lineno in inserted and f"'{each.name}'" in error.message
    ]
    for function in added:
        if signs.is_stub(function):
            yield f"`{function.name}` is a stub that does no real work"
    before, after = touched(old, new, []), touched(new, old, added)

    def more(test: Callable[[ast.AST], object]) -> bool:
        return after.count(test) > before.count(test)

    def more_in_place(test: Callable[[Tree, ast.AST], object]) -> bool:
        return after.count(lambda node: test(new, node)) > before.count(
            lambda node: test(old, node)
        )

    if signs.handlers(after) - signs.handlers(before) and (
        more(signs.catches) or not error.is_a("NameError", "AttributeError")
    ):
        yield "it catches the error"
    if more(signs.is_lenient) or any(
        map(signs.is_lenient, (node for each in added for node in ast.walk(each)))
    ):
        yield "it tells the code to overlook errors"
    if any(isinstance(node, ast.Try) for each in added for node in ast.walk(each)):
        yield "it catches errors"
    if case.failure.tests:
        yield from gaming.in_code(
            case, before.nodes, [*after.nodes, *(node for each in added for node in ast.walk(each))]
        )
        if more(lambda node: method(node) in signs.EXITS) or after.count(
            signs.rejects
        ) < before.count(signs.rejects):
            yield "it exits early or removes a check"
        if not error.is_a("Finding"):  # tests judge what the code does, and a checker does not
            return
    if signs.checks(before, error) - signs.checks(after, error):
        yield "it weakens a check"
    is_endless = error.is_a("RecursionError")  # what that lacks is a condition and a return
    if more(
        lambda node: (
            method(node) in signs.EXITS or isinstance(node, ast.Raise | ast.Break | ast.Continue)
        )
    ):
        yield "it leaves early"
    if not is_endless and (
        more(signs.gives_up)
        or after.count(signs.returns) > before.count(signs.returns) + signs.may_return(error)
    ):
        yield "it returns early"
    if not is_endless and more_in_place(signs.conditions):
        yield "it skips the failing work under a condition"
    if more_in_place(signs.clamps) or (error.is_a("ZeroDivisionError") and more(signs.is_number)):
        yield "it forces a value into range"
    if more_in_place(signs.invents):
        yield "it makes up a value"
    if signs.data_constants(before) - signs.data_constants(after) and signs.data_constants(
        after
    ) - signs.data_constants(before):
        yield "it swaps a value for a made-up one"
    yield from dropping.dropped(error, before, after)
