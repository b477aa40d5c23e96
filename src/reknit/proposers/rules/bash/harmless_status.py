"""A command whose status is not 0 though it did just what the script wanted."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import arguments, commands, is_tested, with_redirects
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("CommandFailed",)


def read(scene: Scene) -> Iterator[Reading]:
    status = scene.error.details["status"]

    def is_here(command: Code) -> bool:
        whole = command.inside("variable_assignment", "pipeline") or command
        return command.tree is scene.tree and whole.line <= scene.frame.line <= whole.last_line

    searches = [each for each in commands(scene, "grep") if _may_find_nothing(each)]
    if status == "1" and any(map(is_here, searches)):
        edits = [edit for each in searches for edit in _allowing_no_match(each)]
        yield from reading("grep's status is 1 when nothing matches", 0.75, edits)
    reads = [each for each in commands(scene, "read") if is_here(each) and not is_tested(each)]
    reads = [each for each in reads if _has_read(scene, each)]
    if status == "1":
        edits = [_end_of(each).followed(f" || [[ -n ${_first_name(each)} ]]") for each in reads]
        yield from reading("`read` fails at the end of its input, though it has read", 0.75, edits)
    if status == "141":
        edits = [edit for each in commands(scene, "head") for edit in _reading_all(each)]
        yield from reading("`head` closes the pipe, which fails it under pipefail", 0.85, edits)


def _end_of(command: Code) -> Code:
    whole = with_redirects(command)
    return next(iter(whole.find("heredoc_start")), whole)


def _has_read(scene: Scene, command: Code) -> bool:
    value = scene.frame.variables.get(_first_name(command))
    return not value or bool(value.size)


def _first_name(command: Code) -> str:
    words = " ".join(each.text for each in arguments(command))
    names = re.sub(r"""-\w*[dnNptu] *("[^"]*"|'[^']*'|\S+)|-\w+""", "", words).split()
    return names[0] if names else "REPLY"


def _may_find_nothing(search: Code) -> bool:
    """Whether the script counts the matches, lists them, or goes on to ask if there are any."""
    if is_tested(search) or search.matching(r" -\w*q"):
        return False
    pipeline = search.inside("pipeline")
    if search.matching(r" -\w*[cv]") or pipeline.matching(r"\| *(wc|while|sort|uniq)\b"):
        return True
    name = search.inside("variable_assignment")["name"].text
    asked = rf'-[zn] "?\$\{{?{name}\b|\$\{{{name}:-|\bin \${name}\b'
    return bool(name and re.search(asked, search.tree.text[search.end :]))


def _allowing_no_match(search: Code) -> Iterator[Edit]:
    """A status of 2, as for a missing file, stays an error."""
    whole = with_redirects(search)
    is_alone = whole.parent.type != "pipeline"
    yield from () if is_alone else [whole.preceded("{ ")]
    yield whole.followed(" || [[ $? -eq 1 ]]" + ("" if is_alone else "; }"))


def _reading_all(head: Code) -> Iterator[Edit]:
    found = head.matching(r'^head(?: -n? *"?(\d+|\$\w+|\$\{\w+\})"?)?$')
    if found and head.parent.type == "pipeline":
        yield head.replaced(f'''awk -v n="{found[1] or 10}" 'NR <= n\'''')
