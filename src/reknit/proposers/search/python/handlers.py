"""An `except` of a name that nothing defines, which fails only once something is raised."""

import ast
import builtins
import re
from collections.abc import Iterator

from reknit.languages.python.tree import Tree
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Reading

EXCEPTION_NAME = re.compile(r"\w*(Error|Exception|Warning|Exit|NotFound)")


def undefined(tree: Tree, statement: ast.stmt) -> Iterator[ast.Name]:
    for handler in getattr(statement, "handlers", ()):
        for name in getattr(handler.type, "elts", [handler.type]):
            is_own = isinstance(name, ast.Name) and not hasattr(builtins, name.id)
            if is_own and not tree.bindings(name.id, name):
                yield name


def named(site: Site) -> Iterator[Reading]:
    """Tests seldom show how wide a handler should be, so only a sign in the source counts."""
    arrived = [each.type for each in site.case.failure.error.chain()][1:]
    for name in undefined(site.tree, site.statement):
        visible = site.tree.visible(name)
        known = [each for each in visible if EXCEPTION_NAME.fullmatch(each) or each in arrived]
        for other in dict.fromkeys([*arrived, *known, "Exception"]):
            is_unused = other in visible and len(re.findall(rf"\b{other}\b", site.tree.text)) == 1
            yield site.replaced(name, other, 0.75 if is_unused else 0.4)
