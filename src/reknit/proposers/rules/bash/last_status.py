"""A function or a script has the status of its last command, though that was no error."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.bash._script import commands, function_of, is_tested
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("CommandFailed",)
PASSING_ON = (
    "do_group",
    "if_statement",
    "else_clause",
    "elif_clause",
    "case_item",
    "case_statement",
)
WRAPPING = ("compound_statement", "redirected_statement", "pipeline", *_script.LOOPS)


def read(scene: Scene) -> Iterator[Reading]:
    lists = [each for each in scene.everywhere("list") if not _answers(scene, function_of(each))]
    here = scene.frame.line
    idle = [each for each in lists if _is_an_action(each) and _is_last(each)]
    if any(each.line <= here <= each.last_line or _holds_line(each, here) for each in idle):
        edits = [edit for each in idle for edit in _as_if(each)]
        support = 0.4 if any(map(_is_a_check, idle)) else 0.8
        yield from reading("a test that fails at the very end counts as an error", support, edits)
    returns = [each.child(-1) for each in lists if each.matching(r"(?s)^[\[(].*\|\|\s*return$")]
    if any(each.line == here for each in returns):
        edits = [each.followed(" 0") for each in returns]
        support = 0.4 if any(map(_is_a_check, returns)) else 0.75
        yield from reading("a bare `return` passes on the failure of the test", support, edits)
    if scene.matching(r"^`return \S"):
        yield from _result_as_status(scene, function_of(scene.statement))


def _is_a_check(code: Code) -> bool:
    """Whether its failure may be just what the script is to stop for."""
    is_named = function_of(code)["name"].matching(r"^(assert|ensure|require|validate|verify)")
    return bool(is_named or code.matching(r"(?i)&& *echo .*\b(ok|valid|passed|success\w*)\b"))


def _holds_line(action: Code, line: int) -> bool:
    """After a loop's last round, the last command to run is the loop's own test."""
    return any(loop.line == line for loop in action.around(*_script.LOOPS))


def _answers(scene: Scene, function: Code) -> bool:
    return bool(function) and any(map(is_tested, commands(scene, function["name"].text)))


def _is_an_action(both: Code) -> bool:
    """As in `[[ test ]] && action`."""
    test, action = both.child(0), both.child(-1)
    joint = both.tree.text[test.end : action.start]
    is_test = (
        test.matching(r"^(\[|\(\(|test |grep -q)") and "||" not in test.text.rpartition("]")[2]
    )
    return bool(is_test and "&&" in joint and not action.matching(r"^(\[|test |(exit|return) 0)"))


def _is_last(code: Code) -> bool:
    parent = code.parent
    if parent.type in ("function_definition", "program", "command_substitution"):
        return code == parent.child(-1)
    if parent.type == "pipeline":  # under pipefail, any of its commands may fail it
        return True
    later = [each for each in parent.children if each.start > code.start]
    is_final = all(each.type.endswith(("_clause", "case_item", "redirect")) for each in later)
    return parent.type in (*PASSING_ON, *WRAPPING) and is_final and _is_last(parent)


def _as_if(both: Code) -> Iterator[Edit]:
    test, action, whole = both.child(0), both.child(-1), _script.with_redirects(both)
    yield both.preceded("if ")
    yield Edit(both.tree.path, test.end, action.start, "; then ")
    yield whole.followed("; fi")


def _result_as_status(scene: Scene, function: Code) -> Iterator[Reading]:
    calls = commands(scene, function["name"].text)
    returns = [each for each in commands(scene, "return") if each in function]
    if not calls or len(returns) != 1 or function.matching(r"\b(echo|printf)\b"):
        return
    edits = returns[0].substituted("^return", "echo")
    for call in calls:
        following = call.next
        if following.matching(r"\$\?"):
            edits += [
                call.removed(),
                following.replaced(following.text.replace("$?", f"$({call})")),
            ]
        elif call.parent.type != "command_substitution":
            return
    yield from reading("`return` gives a status; a result must be printed", 0.8, edits)
