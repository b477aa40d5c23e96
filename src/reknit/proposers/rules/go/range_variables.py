"""`for x := range xs` gives each index, where each element was meant."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.go.scopes import part, side
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules.go import _compiler, _edits, _loops
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
ABOUT = (
    r"^(\w+)\.\w+ undefined \(type (?:int|string) ",
    r"cannot (?:index|range over|slice) (\w+) \(variable of type int\)",
    r"invalid argument: (\w+) \(variable of type int\) for",
)


def read(scene: Scene) -> Iterator[Reading]:
    tree, types = scene.tree, Types(scene)
    suspects = [(each.node, each.want) for each in _compiler.mismatches(scene)]
    suspects += [
        (node, "") for each in ABOUT if (node := _compiler.about(scene, each, "identifier"))
    ]
    for node, want in suspects:
        binding = scopes.declaration(tree, node) if node.type == "identifier" else None
        clause = binding and scopes.holder(binding)
        if not binding or not clause or clause.type != "range_clause":
            continue
        name, targets = tree.source(binding), side(clause, "left")
        given = types.ranged(types.of(part(clause, "right")))
        if binding != targets[0] or (want and given[1:] not in ([], [want])):
            continue
        if len(targets) == 1 and _loops.lone_index(scene, node):
            edit = tree.replace(binding, f"_, {name}")
            yield Reading(f"`{name}` is the index, not the element", 0.95, (edit,))
        elif len(targets) == 2 and not _is_index(tree, binding):
            edit = tree.replace(part(clause, "left"), f"{tree.source(targets[1])}, {name}")
            is_named = tree.source(targets[1]) in ("_", "i", "j", "idx", "index", "k", "key")
            yield Reading("`range` gives the index first", 0.95 if is_named else 0.45, (edit,))
    if scene.matching(r"chan.* permits only one iteration variable"):
        for clause in scene.on_line("range_clause")[:1]:
            first, second = map(tree.source, side(clause, "left"))
            edit = tree.replace(part(clause, "left"), second)
            yield from [Reading("a channel gives no index", 0.9, (edit,))] * (first == "_")
    elif scene.matching(r"^cannot range over .*(type int|untyped int constant)"):
        for clause in scene.on_line("range_clause")[:1]:
            names = [*map(tree.source, side(clause, "left"))] or [_edits.fresh(tree, "i")]
            if len(names) == 1 and not tree.all("call", clause)[1:]:
                code = "{0} := 0; {0} < {1}; {0}++".format(
                    names[0], tree.source(part(clause, "right"))
                )
                yield Reading(
                    "this Go cannot range over a number", 0.7, (tree.replace(clause, code),)
                )


def _is_index(tree: Tree, binding: Node) -> bool:
    return any(
        tree.plays("index", each)
        for each in scopes.uses(tree, binding)
        if tree.source(binding) in "ijk"
    )
