"""An unquoted variable that was split at its spaces, or vanished as it was empty."""

import glob
import itertools
import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import EXPANSIONS, assignments, variable_in
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError", "CommandFailed")
IN_A_TEST = r"^(\[|test): .*(operator expected|too many arguments|argument expected)"
SPLIT = "ambiguous redirect|too many arguments|extra operand|invalid number|[Nn]ot a directory"
WORD_HOLDERS = ("command", "file_redirect", "binary_expression", "unary_expression", "test_command")
CONTEXTS = (
    "command",
    "test_command",
    "file_redirect",
    "arithmetic_expansion",
    "compound_statement",
)
MAX_NAMES = 500
REASON = "with no quotes, a value is split at its spaces and an empty one vanishes"


def read(scene: Scene) -> Iterator[Reading]:
    words = [word for word in _unquoted(scene) if not _is_a_list(scene, word)]
    is_here = any(word.tree is scene.tree and word.line == scene.frame.line for word in words)
    if scene.matching(IN_A_TEST) and is_here:
        tested = [word for word in words if word.inside("test_command") or _is_for(word, "test")]
        yield from reading(REASON, 0.75, _quoted(tested))
    if (scene.matching(SPLIT) and is_here) or _is_a_piece(scene):
        # What `echo` prints would change, and it breaks nothing.
        edits = [*_quoted([word for word in words if not _is_for(word, "echo")]), *_loops(scene)]
        yield from reading(REASON, 0.55 if scene.matching(IN_A_TEST) else 0.7, edits)


def _unquoted(scene: Scene) -> Iterator[Code]:
    for each in scene.everywhere(*EXPANSIONS, "command_substitution"):
        word = each.parent if each.parent.type == "concatenation" else each
        context = word.inside(*CONTEXTS)
        is_split = context and not context.text.startswith(("[[", "$((", "((", "{"))
        if word.parent.type in WORD_HOLDERS and is_split and each.text not in ("$#", "$?"):
            yield each


def _is_for(word: Code, command: str) -> bool:
    holder = word.inside("command", "file_redirect")
    return holder["name"].text == command


def _is_a_list(scene: Scene, word: Code) -> bool:
    """Whether it is meant to be split: options, a pattern, or words gathered in one variable."""
    name, command = variable_in(word), word.inside("command")
    if command.matching(r"^set |^printf +.%s\\n. ") or word.matching(r"^\$\((ls|find|seq|cat) "):
        return True
    if name and re.search(rf"\bin \$\{{?{name}\}}?(;|$)", word.tree.text, re.MULTILINE):
        return True
    listing = rf"""^\w+(\+=|=["']?(-[-a-zA-Z]|[^$]*\*|\$\{{?{name}\}}? ))"""
    return any(each.matching(listing) for each in assignments(scene, name))


def _quoted(words: list[Code]) -> Iterator[Edit]:
    for word in words:
        if word.text == "$*":
            yield word.replaced('"$@"')
        else:
            yield from (word.preceded('"'), word.followed('"'))


def _loops(scene: Scene) -> Iterator[Edit]:
    for loop in scene.everywhere("for_statement"):
        value = loop["value"]
        if whole := value.matching(r"^\$(?:[@*]|\{(\w+)\[[@*]\]\})$"):
            yield value.replaced(f'"${{{whole[1]}[@]}}"' if whole[1] else '"$@"')
        elif listed := value.matching(r'^\$\(ls ("?)(\$\w+|[\w./]*)\1(/?\*[\w.]*)\)$'):
            folder = f'"{listed[2]}"' if "$" in listed[2] else listed[2]
            yield value.replaced(folder + listed[3])
        elif read := value.matching(r'^\$\((?:cat |< *)"?([^\s"]+)"?\)$'):
            heading = f"while IFS= read -r {loop['variable']}"
            yield Edit(loop.tree.path, loop.start, value.end, heading)
            yield loop.followed(f' < "{read[1]}"')
        elif value.type == "concatenation":
            yield from _quoted([each for each in value.children if each.type in EXPANSIONS])


def _is_a_piece(scene: Scene) -> bool:
    """Whether what the error names is one word of a longer value."""
    failure = scene.case.failure
    named = scene.matching(r"([^\s:'\u2018]+)['\u2019]?: (No such file|unbound variable|integer)")
    if not named:
        return False
    piece = re.escape(named[1].rpartition("/")[2])
    values = [each.text for each in scene.frame.variables.values()]
    texts = [*values, *failure.arguments, *failure.inputs.values(), *_names_near(scene)]
    texts += [each.text for each in scene.everywhere("string_content", "raw_string")]
    return any(re.search(rf"(?<!\w){piece} +[\w(]|\w +{piece}(?!\w)", text) for text in texts)


def _names_near(scene: Scene) -> list[str]:
    folder = scene.dialect.job.cwd
    found = (glob.iglob(pattern, root_dir=folder) for pattern in ("* *", "*/* *"))
    return [name for names in found for name in itertools.islice(names, MAX_NAMES)]
