"""A count or a group in a dict that is added to before it has an entry."""

import ast
from collections.abc import Iterator

from reknit.languages.python import accumulators, data_faults, flow
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import Tree, called, dotted, find
from reknit.records.repair import Reading

ERRORS = ("KeyError",)


def read(scene: Scene) -> Iterator[Reading]:
    file, statement = scene.file, scene.statement
    for entry in scene.suspects(ast.Subscript):
        # Only a table that starts empty is a tally. In one that was filled in, the key is unknown.
        starts = [
            each
            for each in flow.origins(scene, entry.value)
            if each.file.source(each.node) in ("{}", "dict()")
        ]
        if not starts or not data_faults.is_tally(scene, entry):
            continue
        name, key, holder = file.source(entry.value), file.source(entry.slice), file.parent(entry)
        empty = accumulators.GROWERS[holder.attr] if isinstance(holder, ast.Attribute) else "0"
        reason = f"the first time, `{name}` has no entry to add to"
        if _is_looked_up(file, entry):
            # Those lookups would fail in turn, for a key that was never added to.
            tree, start, _ = starts[0]
            factory = {"[]": "list", "0": "int", "set()": "set"}[empty]
            imports = (
                []
                if tree.bindings("defaultdict")
                else [tree.importing("collections", "defaultdict")]
            )
            yield Reading(reason, 0.85, (*imports, tree.replace(start, f"defaultdict({factory})")))
        elif isinstance(holder, ast.Attribute):
            yield Reading(
                reason, 0.85, (file.replace(entry, f"{name}.setdefault({key}, {empty})"),)
            )
        elif isinstance(statement, ast.AugAssign):
            is_loose = isinstance(statement.value, ast.IfExp | ast.BoolOp | ast.Compare)
            added = (file.atom if is_loose else file.source)(statement.value)
            code = f"{name}[{key}] = {name}.get({key}, 0) + {added}"
            yield Reading(reason, 0.85, (file.replace(statement, code),))
        elif (isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.Add)) or called(
            holder
        ) == "max":
            yield Reading(reason, 0.85, (file.replace(entry, f"{name}.get({key}, 0)"),))


def _is_looked_up(file: Tree, entry: ast.Subscript) -> bool:
    """Elsewhere, and with a key that does not come from the table itself."""
    name = file.source(entry.value)
    for other in find(file.root, ast.Subscript):
        if dotted(other.value) == name and file.statement(other) is not file.statement(entry):
            loops = [each for each in file.ancestors(other) if isinstance(each, ast.For)]
            if isinstance(other.ctx, ast.Load) and not any(
                name in file.source(loop.iter) for loop in loops
            ):
                return True
    return False
