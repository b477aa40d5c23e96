"""A `return` that is missing, or that does not fit its function's heading."""

from collections.abc import Iterator

from reknit.languages.go import scopes
from reknit.languages.go.inference import Types, listed, results_of
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.go import _compiler, _edits
from reknit.proposers.rules.shared import _doubts
from reknit.records.repair import Reading

ERRORS = ("CompileError",)


def read(scene: Scene) -> Iterator[Reading]:
    if scene.matching("^missing return"):
        ending = [each for each in scene.root.all("function") if each.last_line == scene.frame.line]
        for function in ending[-1:]:
            yield from _missing(scene, function)
    for slip in _compiler.mismatches(scene):
        if (slip.have, slip.want) == ("string", "error") and not slip.partner:
            if slip.node["function"].text == "fmt.Sprintf":
                edits = [slip.node["function"].replaced("fmt.Errorf")]
            else:
                edits = [
                    _edits.wrapped(slip.node, "errors.New"),
                    *_edits.importing(scene.root, "errors"),
                ]
            yield Reading("a string is no error", 0.85, tuple(edits))
    if scene.matching("^(not enough|too many) return values"):
        for statement in scene.on_line("return_statement")[:1]:
            yield from _miscounted(scene, statement)


def _missing(scene: Scene, function: Code) -> Iterator[Reading]:
    results = results_of(function)
    body, succeeds = scopes.statements(function), results[-1] == "error"
    if not body or len(results) - succeeds > 1:
        return
    if listed(function, "result")[0][0]:
        values = {", ".join(name for name, _ in listed(function, "result")): 0.8}
    elif results == ["error"]:
        # If all that it returns so far is `nil`, what is left is the failure.
        values = {"nil": 0.4 if texts(function.find("return_statement")) == ["return nil"] else 0.8}
    else:
        values = {
            value + ", nil" * succeeds: support
            for value, support in _values(scene, function, results[0]).items()
        }
    for value, support in values.items():
        edit = body[-1].line_below(f"return {value}")
        yield Reading("the function ends with no `return`", support, (edit,))


def _values(scene: Scene, function: Code, kind: str) -> dict[str, float]:
    types, last = Types(scene), scopes.statements(function)[-1]
    returned = [each for each in last.find("return_statement") if not each.text.endswith("err")]
    given = {each.child(0).child(0).text for each in returned if each.children}
    if last.type == "for_statement" and given:
        if given in ({"true"}, {"false"}):
            return {"false" if "true" in given else "true": 0.85}
        counters = {each.text for each in scopes.header(last).all("binding")[:1]}
        if kind == "int" and given <= counters | {"mid"}:
            return {"-1": 0.7}
        if kind.startswith("*"):
            return {"nil": 0.65}
    # What the last statement sets, and nothing has read since.
    made = {
        each.text
        for each in last.all("name")
        if (binding := scopes.declaration(each)) and types.of(binding) == kind
        if scopes.scope_of(binding) in (last.parent, function)
        if scopes.is_assigned(each)
        or (scopes.is_assigned(each.parent) and each == each.parent.child(0))
    }
    is_plain = len(made) == 1 and given <= made | {types.zero(kind)}
    is_plain &= not _doubts.is_undivided(function, function["name"].text)
    return dict.fromkeys(sorted(made), 0.8 if is_plain else 0.4)


def _miscounted(scene: Scene, statement: Code) -> Iterator[Reading]:
    types = Types(scene)
    function = statement.inside(*scopes.FUNCTIONS)
    results, values = (
        results_of(function),
        [v for each in statement.children for v in each.children],
    )
    kinds = [types.of(each) for each in values]
    if function and not results and all(kinds) and function["name"].text != "main":
        heading = kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"
        edit = function["parameters"].followed(f" {heading}")
        yield Reading("the heading names no result", 0.8, (edit,))
    elif results[-1:] == ["error"] and kinds == ["error"]:
        code = ", ".join([*map(types.zero, results[:-1]), values[0].text])
        yield Reading("an error comes with the other results", 0.85, (values[0].replaced(code),))
    elif results[-1:] == ["error"] and len(values) == len(results) - 1:
        if kinds == ["string"] != results[:1]:
            return
        branch = statement.inside("if_statement")
        test = branch["condition"].text
        error = "err" if test == "err != nil" else "nil"
        is_clear = error == "err" or not values or values[0].text != types.zero(results[0])
        edit = statement.followed(f"{',' * bool(values)} {error}")
        yield Reading("the function returns an error too", 0.8 if is_clear else 0.45, (edit,))
