"""A decorator that a method's parameters or its uses call for."""

import ast
import functools
import re
from collections.abc import Iterator

from reknit.languages.python.tree import FUNCTIONS, parameters
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Reading


def missing(site: Site) -> Iterator[Reading]:
    method = site.statement
    if not isinstance(method, FUNCTIONS) or method.decorator_list or method.name[:2] == "__":
        return
    if not isinstance(site.tree.parent(method), ast.ClassDef):
        return
    names, wanted = parameters(method), None
    if names == ["self"]:
        read, called = _uses(tuple(map(site.case.text, site.case.sources)))
        wanted = "property" if method.name in read and method.name not in called else None
    elif names[:1] != ["self"]:
        wanted = "classmethod" if names[:1] == ["cls"] else "staticmethod"
    if wanted:
        edit = site.tree.before(method, f"@{wanted}")
        yield site.edited(f"`@{wanted}` on `{method.name}`", 0.75, edit)


@functools.lru_cache(maxsize=1)
def _uses(sources: tuple[str, ...]) -> tuple[set[str], set[str]]:
    """The attributes that are read, and those that are called."""
    uses = {use for text in sources for use in re.findall(r"\.(\w+)(\(?)", text)}
    return {name for name, call in uses if not call}, {name for name, call in uses if call}
