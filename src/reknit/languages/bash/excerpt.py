"""Cut a long script down to what a patch bears on. ShellCheck needs seconds for the whole."""

import re

from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.tree import Tree

SHORT = 500  # lines


def of(before: Tree, after: Tree) -> tuple[str, str]:
    """Both lose the same statements, so what ShellCheck says of their absence is not new."""
    if len(after.lines) <= SHORT or before.root.has_error or after.root.has_error:
        return before.text, after.text
    old, new = (Code(tree, tree.root) for tree in (before, after))
    changed = set(re.findall(r"\w+", "".join(set(before.lines) ^ set(after.lines))))
    parts = ("binding", "function.name")
    names = changed & {
        name for tree in (before, after) for part in parts for name in tree.by_text(part)
    }
    idle = {
        text
        for text in set(texts(old.children)) & set(texts(new.children))
        if names.isdisjoint(re.findall(r"\w+", text)) and not text.startswith("set ")
    }
    return _without(old, idle), _without(new, idle)


def _without(root: Code, idle: set[str]) -> str:
    """Each line keeps its number."""
    lines = list(root.tree.lines)
    for each in root.children:
        span = slice(each.line - 1, each.last_line)
        if "".join(lines[span]).strip() == each.text and each.text in idle:
            lines[span] = ["\n"] * len(each.lines)
    return "".join(lines)
