"""What a Go program may do that a second run would double."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code

# These reach the outside only through a file or a connection that they are given.
HARMLESS = re.compile(
    r"(archive|bufio|bytes|cmp|compress|container|context|crypto(?!/tls)|embed|encoding|errors"
    r"|flag|fmt|hash|html|image|io|iter|log(?!/syslog)|maps|math|path|reflect|regexp|runtime"
    r"|slices|sort|strconv|strings|sync|text|time|unicode)(/.*)?|os|os/signal|net/(url|netip|mail)"
)
MIXED = ("os", "io/ioutil")  # of these, only the members below
READING = re.compile(
    r"Args|Std(in|out|err)|Exit|Open|Read(File|Dir|All|link)|L?[sS]tat|Get\w+|LookupEnv|Environ"
    r"|ExpandEnv|Hostname|User\w+Dir|Is\w+|Err\w+|Mode\w+|Path\w+|File(Info|Mode)?|DirEntry|DirFS"
    r"|Interrupt|NopCloser|Discard"
)


def of(root: Code, libraries: list[str]) -> Iterator[str]:
    yield from (f"used {name}" for name in libraries if not HARMLESS.fullmatch(name))
    for spec in root.find("import_spec"):
        if spec["name"] and spec["path"].unquoted in MIXED:
            yield f"used {spec}"
    for use in root.find("selector_expression"):
        package, name = (use[field].text for field in ("operand", "field"))
        if package in ("os", "ioutil") and not READING.fullmatch(name):
            yield f"called {package}.{name}"
