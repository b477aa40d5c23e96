"""A shell script is mostly effects. Only one made of known, harmless commands has none."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.tree import Tree, first_line, walk

BUILT_IN = """
    : [ break cd continue declare echo exit export false getopts let local mapfile popd printf pushd
    pwd read readarray readonly return set shift shopt source . test true type typeset unset wait
"""
READING = """
    base64 basename bc cat cksum cmp column comm cut df diff dirname du egrep expand expr fgrep fmt
    fold grep head id join jq ls md5sum nl nproc numfmt od paste readlink realpath rev seq sha1sum
    sha256sum sleep stat tac tail tr uname wc which whoami
"""
HARMLESS = {*BUILT_IN.split(), *READING.split()}
UNSEEN_PROGRAM = r"""^\w+([\s\\]+(-[vF]\s+("[^"]*"|'[^']*'|[^\s"'])+|-\S+))*[\s\\]+"?\$"""
# Harmless unless their words match.
GUARDED = {
    "awk": rf"system|getline|print.*(>|\|)|\s-[fiE]|--[fie]|{UNSEEN_PROGRAM}",
    "sed": rf"\s-\w*[if]|--in-place|--file|(?<![-a-zA-Z])[gpiI]*[wWe]\b|{UNSEEN_PROGRAM}",
    "sort": r"\s-\w*o|--output|--compress",
    "uniq": r"(\s[^-\s]\S*){2}",
    "date": r"\s-\w*s\b|--set",
    "find": r"-(delete|exec|ok|fprint|fls)",
    "command": r"^command (?!-[vV])",
}
NO_FILE = re.compile(r"&\s*[\d-]|\s*\"?/dev/(null|std\w+|tty)\"?")
VARIABLE = re.compile(r'"?\$\{?(\w+)(\[[@*]\])?\}?"?')
# The grammar leaves a substitution in these as plain text.
OPAQUE = ("word", "regex", "extglob_pattern", "heredoc_body", "heredoc_content")
SUBSTITUTION = re.compile(r"(?<!\\)(`|\$\((?!\())")


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    yield from (f"run {name}" for name in libraries)
    # One that is defined under a condition may stand in for a program, as in a dry run.
    known = HARMLESS | {
        tree.source(name)
        for name in tree.all("function.name")
        if not Code(tree, name).inside("if_statement", "case_statement", "list")
    }
    values = _values(tree)
    for command in tree.all("call"):
        name, text = tree.source(command.child_by_field_name("name")), tree.source(command)
        expanded = VARIABLE.sub(lambda use: values.get(use[1], use[0]), text)
        guard = re.compile(GUARDED.get(name, ""), re.DOTALL)
        if name not in known and (guard.search(text) or guard.search(expanded)):
            yield f"run {name}"
    for redirect in map(tree.source, walk(tree.root, "file_redirect")):
        written = re.match(r"[\d&<]*>[>|]?(.*)", redirect, re.DOTALL)
        if written and not NO_FILE.fullmatch(written[1]):
            yield f"written to {written[1].strip()}"
        elif re.search("/dev/(tcp|udp)", redirect):
            yield "made a connection"
    yield from _unparsed(tree, known)


def _values(tree: Tree) -> dict[str, str]:
    """All the words that each variable is given, since one may be `-delete` or `-i`."""
    values: dict[str, str] = {}
    for assignment in walk(tree.root, "variable_assignment"):
        name, _, value = tree.source(assignment).partition("=")
        name, words = name.rstrip("+"), re.sub(r"""["'()]""", "", value)
        values[name] = f"{values.get(name, '')} {words}"
    return values


def _unparsed(tree: Tree, known: set[str]) -> Iterator[str]:
    """Bash runs what comes before a syntax error, and the grammar misses some sound commands."""
    for code in Code(tree, tree.root).find(*OPAQUE):
        text = code.text
        for child in code.children:
            text = text.replace(child.text, "", 1)
        is_quoted = code.type == "heredoc_body" and code.parent.child(0).matching("^['\"]")
        if SUBSTITUTION.search(text) and not is_quoted:
            yield f"run a command at line {code.line}"
    for error in walk(tree.root, "ERROR"):
        for loose in error.children:
            is_command = loose.type in ("word", "command_name") and tree.source(loose) not in known
            if is_command or loose.type in (">", ">>", "&>", "&>>"):
                yield f"run line {first_line(loose)}, which Reknit cannot read"
