"""A `return` that is missing, or that does not fit its function's heading."""

from collections.abc import Iterator

from tree_sitter import Node

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, listed, results_of
from reknit.languages.go.scopes import items, parent, part
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import last_line, walk
from reknit.proposers.rules.go import _compiler, _edits
from reknit.records.repair import Edit, Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if scene.matching("^missing return"):
        ending = [each for each in tree.all("function") if last_line(each) == scene.frame.line]
        for function in ending[-1:]:
            yield from _missing(scene, function)
    for slip in _compiler.mismatches(scene):
        if (slip.have, slip.want) == ("string", "error") and not slip.partner:
            if scopes.callee(tree, slip.node) == "fmt.Sprintf":
                edits = [tree.replace(part(slip.node, "function"), "fmt.Errorf")]
            else:
                edits = [
                    _edits.wrapped(tree, slip.node, "errors.New"),
                    *_edits.importing(tree, "errors"),
                ]
            yield Reading("a string is no error", 0.85, tuple(edits))
    if scene.matching("^(not enough|too many) return values"):
        for statement in scene.on_line("return_statement")[:1]:
            yield from _miscounted(scene, statement)


def _missing(scene: Scene, function: Node) -> Iterator[Reading]:
    tree, results = scene.tree, results_of(scene.tree, function)
    body, succeeds = scopes.statements(function), results[-1] == "error"
    if not body or len(results) - succeeds > 1:
        return
    if listed(tree, function, "result")[0][0]:
        values = {", ".join(name for name, _ in listed(tree, function, "result")): 0.8}
    elif results == ["error"]:
        values = {"nil": 0.8}
    else:
        values = {
            value + ", nil" * succeeds: support
            for value, support in _values(scene, function, results[0]).items()
        }
    for value, support in values.items():
        edit = _edits.below(tree, body[-1], f"return {value}")
        yield Reading("the function ends with no `return`", support, (edit,))


def _values(scene: Scene, function: Node, kind: str) -> dict[str, float]:
    tree, types, last = scene.tree, Types(scene), scopes.statements(function)[-1]
    returned = [
        each for each in walk(last, "return_statement") if not tree.source(each).endswith("err")
    ]
    given = {tree.source(items(items(each)[0])[0]) for each in returned if items(each)}
    if last.type == "for_statement" and given:
        if given in ({"true"}, {"false"}):
            return {"false" if "true" in given else "true": 0.85}
        counters = {tree.source(each) for each in tree.all("binding", scopes.header(last))[:1]}
        if kind == "int" and given <= counters | {"mid"}:
            return {"-1": 0.7}
        if kind.startswith("*"):
            return {"nil": 0.65}
    # What the last statement sets, and nothing has read since.
    made = {
        tree.source(each)
        for each in tree.all("name", last)
        if (binding := scopes.declaration(tree, each)) and types.of(binding) == kind
        if scopes.scope_of(binding) in (parent(last), function)
        if scopes.is_assigned(each)
        or (scopes.is_assigned(parent(each)) and each == items(parent(each))[0])
    }
    is_plain = len(made) == 1 and given <= made | {types.zero(kind)}
    return dict.fromkeys(sorted(made), 0.8 if is_plain else 0.4)


def _miscounted(scene: Scene, statement: Node) -> Iterator[Reading]:
    tree, types = scene.tree, Types(scene)
    function = scopes.around(statement, *scopes.FUNCTIONS)
    results, values = (
        results_of(tree, function),
        [v for each in items(statement) for v in items(each)],
    )
    kinds = [types.of(each) for each in values]
    if function and not results and all(kinds) and tree.name_of(function) != "main":
        heading = kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"
        end = tree.span(part(function, "parameters"))[1]
        yield Reading(
            "the heading names no result", 0.8, (Edit(tree.path, end, end, f" {heading}"),)
        )
    elif results[-1:] == ["error"] and kinds == ["error"]:
        code = ", ".join([*map(types.zero, results[:-1]), tree.source(values[0])])
        yield Reading(
            "an error comes with the other results", 0.85, (tree.replace(values[0], code),)
        )
    elif results[-1:] == ["error"] and len(values) == len(results) - 1:
        if kinds == ["string"] != results[:1]:
            return
        end = tree.span(statement)[1]
        branch = scopes.around(statement, "if_statement")
        test = tree.source(branch and part(branch, "condition"))
        error = "err" if test == "err != nil" else "nil"
        is_clear = error == "err" or not values or tree.source(values[0]) != types.zero(results[0])
        edit = Edit(tree.path, end, end, f"{',' * bool(values)} {error}")
        yield Reading("the function returns an error too", 0.8 if is_clear else 0.45, (edit,))
