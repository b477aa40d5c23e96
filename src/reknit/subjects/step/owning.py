"""Which objects a call has made itself, and so may change without anyone else seeing it."""

import ast
import types
from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import NamedTuple

from reknit.languages.python.tree import FUNCTIONS, LOOPS, Tree, method, position
from reknit.subjects.step.gist import ITEM, New, is_fixed

ANY = "*"  # in a path: whatever can be reached from there
LOOKS_UP = ("get", "setdefault", "getattr", "next", "globals", "vars", "min", "max")
MAKES = ("__init__", "__post_init__", "__new__")

Path = tuple[str, ...]


class Scope(NamedTuple):
    """A function. What was seen of its variables comes first; its code tells the rest."""

    tree: Tree
    function: ast.AST
    seen: New
    space: Mapping[str, object]
    helpers: Collection[str] = ()  # the project's functions, which may return anything
    # Most of what a library writes to is its own, so there only a sign to the contrary counts.
    is_library: bool = False

    def is_new(self, node: ast.AST, path: Path = (), depth: int = 5) -> bool:
        """Whether the call made the value of an expression, or what `path` leads to from it."""
        if isinstance(node, ast.Attribute | ast.Subscript):
            return self.is_new(node.value, (getattr(node, "attr", ITEM), *path), depth)
        if isinstance(node, ast.Await | ast.NamedExpr):
            return self.is_new(node.value, path, depth)
        if isinstance(node, ast.IfExp | ast.BoolOp):
            choices = node.values if isinstance(node, ast.BoolOp) else [node.body, node.orelse]
            return all(self.is_new(each, path, depth) for each in choices)
        if isinstance(node, ast.Name):
            return self._holds_new(node, path, depth)
        if node is self.tree.root:  # stands for a variable of another scope
            return False
        name = method(node)
        if isinstance(node, ast.Call) and (
            name in LOOKS_UP or (name in self.helpers and name.islower())
        ):
            owner = getattr(node.func, "value", None)
            return self.is_new(owner, (ITEM, *path), depth) if owner else self.is_library
        # A new container, such as `sorted(rows)`, may hold whatever went into it.
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        return (
            not path
            or self.is_library
            or all(
                self._is_constant(each) or self._holds_new(each, (ANY,), depth) for each in names
            )
        )

    def module(self, node: ast.AST) -> types.ModuleType | None:
        is_global = isinstance(node, ast.Name) and self.tree.owner(node.id, node) is self.tree.root
        value = self.space.get(getattr(node, "id", "")) if is_global else None
        return value if isinstance(value, types.ModuleType) else None

    def _is_constant(self, node: ast.Name) -> bool:
        value = self.space.get(node.id)
        is_code = callable(value) or isinstance(value, types.ModuleType)
        return self.tree.owner(node.id, node) is self.tree.root and (is_code or is_fixed(value))

    def _holds_new(self, node: ast.Name, path: Path, depth: int) -> bool:
        tree, owner = self.tree, self.tree.owner(node.id, node)
        bindings = [
            each
            for each in tree.bindings(node.id, node)
            if not isinstance(tree.parent(each), ast.AugAssign)
        ]
        is_inner = self.function in tree.ancestors(owner)
        is_rebound = owner is self.function and any(
            position(each) > position(node) for each in bindings
        )
        if node.id in self.seen and not (is_inner or is_rebound or owner is tree.root):
            return self._was_new(node.id, path)
        if not depth or not (is_inner or owner is self.function):
            return self.is_library and owner is not tree.root
        reaching = _reaching(tree, node, bindings)
        return all(self._is_bound_to_new(each, path, depth - 1) for each in reaching)

    def _is_bound_to_new(self, binding: ast.AST, path: Path, depth: int) -> bool:
        if isinstance(binding, ast.ExceptHandler):
            return not path
        if isinstance(binding, ast.arg):
            function = self.tree.function(binding)
            is_self = function and function.name in MAKES and binding in function.args.args[:1]
            return self.is_library or (bool(is_self) and not path)
        holder = self.tree.parent(binding)
        while isinstance(holder, ast.Tuple | ast.List | ast.Starred):
            holder, path = self.tree.parent(holder), (ITEM, *path)
        if isinstance(holder, ast.For | ast.AsyncFor | ast.comprehension):
            return self.is_new(holder.iter, (ITEM, *path), depth)
        source = getattr(holder, "value", None) or getattr(holder, "context_expr", None)
        return isinstance(holder, ast.AnnAssign) if not source else self.is_new(source, path, depth)

    def _was_new(self, known: str, path: Path) -> bool:
        for step in path:
            if not self.seen[known]:
                return False
            if step == ANY:
                return all(new for name, new in self.seen.items() if name.startswith(known + "."))
            if (known := f"{known}.{step}") not in self.seen:
                return step == ITEM or self.is_library  # an attribute may be the class's
        return self.seen[known]


def _reaching(tree: Tree, use: ast.Name, bindings: list[ast.AST]) -> list[ast.AST]:
    """An assignment that must have run on the way to a use hides those before it and after."""
    if any(tree.scope(each) is not tree.scope(use) for each in bindings):
        return bindings
    around = takewhile(lambda each: not isinstance(each, LOOPS + FUNCTIONS), tree.ancestors(use))
    for statement in (each for each in around if isinstance(each, ast.stmt)):
        for _, block in ast.iter_fields(tree.parent(statement) or tree.root):
            is_its = isinstance(block, list) and statement in block
            for above in reversed(block[: block.index(statement)]) if is_its else ():
                if isinstance(above, ast.Assign) and set(above.targets) & set(bindings):
                    return [b for b in bindings if position(above) <= position(b) < position(use)]
    return bindings
