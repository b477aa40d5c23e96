"""What a Go program may do that a second run would double."""

import re
from collections.abc import Iterator

from reknit.languages.shared.tree import Tree, walk

HARMLESS = re.compile(
    r"(bufio|bytes|cmp|container|context|crypto(?!/tls)|embed|encoding|errors|flag|fmt|hash|html|io|iter|log(?!/syslog)|maps"
    r"|math|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|text|time|unicode)(/.*)?|os|net/url"
)
READING = re.compile(
    r"Args|Std(in|out|err)|Exit|Open|Read(File|Dir|All)|L?[sS]tat|Get\w+|LookupEnv|Environ|Is\w+|Err\w+|File(Info)?|DirEntry|NopCloser|Discard"
)


def of(tree: Tree, libraries: list[str]) -> Iterator[str]:
    yield from (f"used {name}" for name in libraries if not HARMLESS.fullmatch(name))
    for imported in walk(tree.root, "import_spec"):
        if imported.child_by_field_name("name") and re.search(
            r'"(os|io/ioutil)"', tree.source(imported)
        ):
            yield f"used {tree.source(imported)}"
    for use in map(tree.source, walk(tree.root, "selector_expression")):
        package, _, name = use.partition(".")
        if package in ("os", "ioutil") and name.isidentifier() and not READING.fullmatch(name):
            yield f"called {use}"
