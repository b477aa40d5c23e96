"""`for x := range xs` gives each index, where each element was meant."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler, _loops
from reknit.records.repair import Reading

ERRORS = ("CompileError",)
ABOUT = (
    r"^(\w+)\.\w+ undefined \(type (?:int|string) ",
    r"cannot (?:index|range over|slice) (\w+) \(variable of type int\)",
    r"invalid argument: (\w+) \(variable of type int\) for",
)


def read(scene: Scene) -> Iterator[Reading]:
    types = Types(scene)
    suspects = [(each.node, each.want) for each in _compiler.mismatches(scene)]
    suspects += [
        (node, "") for each in ABOUT if (node := _compiler.about(scene, each, "identifier"))
    ]
    for node, want in suspects:
        binding = scopes.declaration(node)
        clause = scopes.holder(binding)
        if clause.type != "range_clause":
            continue
        name, targets = binding.text, clause["left"].children
        given = types.ranged(types.of(clause["right"]))
        if binding != targets[0] or (want and given[1:] not in ([], [want])):
            continue
        if len(targets) == 1 and _loops.uses_lone_index(scene, node):
            edit = binding.replaced(f"_, {name}")
            yield Reading(f"`{name}` is the index, not the element", 0.95, (edit,))
        elif len(targets) == 2 and not _is_index(binding):
            edit = clause["left"].replaced(f"{targets[1]}, {name}")
            is_named = targets[1].text in ("_", "i", "j", "idx", "index", "k", "key")
            yield Reading("`range` gives the index first", 0.95 if is_named else 0.45, (edit,))
    if scene.matching(r"chan.* permits only one iteration variable"):
        for clause in scene.on_line("range_clause")[:1]:
            first, second = texts(clause["left"].children)
            edit = clause["left"].replaced(second)
            yield from [Reading("a channel gives no index", 0.9, (edit,))] * (first == "_")
    elif scene.matching(r"^cannot range over .*(type int|untyped int constant)"):
        for clause in scene.on_line("range_clause")[:1]:
            names = texts(clause["left"].children) or [scene.root.free_name("i")]
            if len(names) == 1 and not clause.all("call")[1:]:
                code = "{0} := 0; {0} < {1}; {0}++".format(names[0], clause["right"].text)
                yield Reading("this Go cannot range over a number", 0.7, (clause.replaced(code),))


def _is_index(binding: Code) -> bool:
    return any(each.plays("index") for each in scopes.uses(binding) if binding.text in "ijk")
