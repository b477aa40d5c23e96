"""A shell script is mostly effects. Only one made of commands that are known to be harmless has none."""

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
# Harmless unless their words match.
GUARDED = {
    "awk": r"system|getline|print.*(>|\|)|\s-[fi]",
    "sed": r"\s-\w*[if]|--in-place|\b[wWe]\b",
    "sort": r"\s-\w*o|--output",
    "uniq": r"(\s[^-\s]\S*){2}",
    "date": r"\s-s|--set",
    "find": r"-(delete|exec|ok|fprint|fls)",
    "command": r"^command (?!-[vV])",
}
HARMLESS = {*BUILT_IN.split(), *READING.split()}


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    yield from (f"run {name}" for name in libraries)
    known = HARMLESS | set(map(tree.source, tree.all("function.name")))
    for command in tree.all("call"):
        name = tree.source(command.child_by_field_name("name"))
        if name not in known and re.search(GUARDED.get(name, ""), tree.source(command), re.DOTALL):
            yield f"run {name}"
    for redirect in map(tree.source, walk(tree.root, "file_redirect")):
        if re.search(r">|/dev/(tcp|udp)", redirect) and not re.search(
            r"(&[\d-]|/dev/(null|std\w+|tty))$", redirect
        ):
            yield f"written to {redirect.lstrip('&>|<0123456789 ')}"
