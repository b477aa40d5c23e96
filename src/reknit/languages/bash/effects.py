"""A shell script is mostly effects. Only one made of known, harmless commands has none."""

import re
from collections.abc import Iterator

from reknit.languages.shared.tree import Tree, walk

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
UNSEEN_PROGRAM = r"""^\w+(\s+-\S+)*\s+"?\$"""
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


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    yield from (f"run {name}" for name in libraries)
    known = HARMLESS | set(map(tree.source, tree.all("function.name")))
    for command in tree.all("call"):
        name = tree.source(command.child_by_field_name("name"))
        if name not in known and re.search(GUARDED.get(name, ""), tree.source(command), re.DOTALL):
            yield f"run {name}"
    for redirect in map(tree.source, walk(tree.root, "file_redirect")):
        written = re.match(r"[\d&<]*>[>|]?(.*)", redirect, re.DOTALL)
        if written and not NO_FILE.fullmatch(written[1]):
            yield f"written to {written[1].strip()}"
        elif re.search("/dev/(tcp|udp)", redirect):
            yield "made a connection"
    yield from _unparsed(tree, known)


def _unparsed(tree: Tree, known: set[str]) -> Iterator[str]:
    """Bash runs what comes before a syntax error, and the grammar misses some sound commands."""
    if any("`" in tree.source(body) for body in walk(tree.root, "heredoc_body")):
        yield "run a command in a here-document"
    for error in walk(tree.root, "ERROR"):
        for loose in error.children:
            is_command = loose.type in ("word", "command_name") and tree.source(loose) not in known
            if is_command or loose.type in (">", ">>", "&>", "&>>"):
                yield f"run line {loose.start_point[0] + 1}, which Reknit cannot read"
