"""An import that asks for something other than what its file exports."""

from collections.abc import Iterator

from reknit import spelling
from reknit.languages.javascript import fault as faults
from reknit.languages.javascript import modules
from reknit.languages.javascript.code import CALLS, FUNCTIONS, Code, Edits, joined
from reknit.languages.javascript.fault import Fault
from reknit.languages.javascript.flow import declaration, uses
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.records.repair import Reading

ERRORS = ("TypeError", "UnknownExport", "CompileError")


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    for imported, member in _suspects(fault):
        module = fault.flow.module(imported.source)
        if not module:
            yield from _from_library(fault, imported)
        elif member:
            yield from _member_of_whole(imported, member, module)
        elif imported.name in (modules.WHOLE, "*"):
            yield from _whole(imported, module)
        elif imported.name not in modules.exports(module) or scene.matching("CommonJS module"):
            yield from _named(fault, imported, module)


def _suspects(fault: Fault) -> Iterator[tuple[modules.Import, Code]]:
    """Each with the member that was looked for in it, if one was."""
    if fault.scene.error.is_a("CompileError"):
        name = modules.WHOLE if fault.scene.matching("no default export") else fault.name
        found = (each for each in modules.imports(fault.root) if each.name == name)
        on_line = [e for e in found if fault.scene.frame.line in e.binding.statement.lines]
        yield from ((each, fault.root.nothing) for each in on_line)
    # A loader renames what is imported, so its message may not have the name that is written.
    is_default = fault.name == modules.WHOLE and fault.scene.error.is_a("NotCallable")
    called = [each.callee for each in fault.here(*CALLS) if is_default]
    heritage = [each.find("identifier")[0] for each in fault.here("class_heritage")]
    for code in dict.fromkeys([fault.callee, *called, *heritage, *fault.trail]):
        if imported := modules.import_of(declaration(code.receiver or code)):
            is_whole = imported.name in (modules.WHOLE, "*")
            if code.type != "call_expression" and code != imported.binding:
                yield imported, code if code.receiver and is_whole else code.nothing


def _named(fault: Fault, imported: modules.Import, module: Code) -> Iterator[Reading]:
    binding, name = imported.binding, imported.name
    exported = modules.exports(module)
    whole = exported.get(modules.WHOLE)
    braces = binding.inside("named_imports", "object_pattern")
    is_whole = whole and whole.type != "object" and whole.name in (name, "")
    if fault.scene.matching("CommonJS module") and name in exported:
        yield _taken_apart(imported)
    elif is_whole and len(braces.children) == 1:
        yield Reading(f"`{name}` is the whole export", 0.85, braces.becomes(binding.text))
    elif edits := _exporting(module, name):
        yield Reading(f"`{name}` is defined, but not exported", 0.9, edits)
    else:
        taken = {each.name for each in modules.imports(binding.root)}
        offered = {key: value for key, value in exported.items() if key not in taken}
        for meant, support in _successors(name, uses(binding), offered):
            written = binding.parent["key"] or binding.parent["name"]
            is_aliased = written and written != binding
            edits = written.becomes(meant) if is_aliased else _kin.renamed(binding, meant)
            yield Reading(f"`{name}` is exported as `{meant}`", support, edits)


def _successors(
    name: str, used: list[Code], offered: dict[str, Code]
) -> Iterator[tuple[str, float]]:
    """An export may be misspelt or renamed. Its words, its parameters and its use tell which."""
    calls = [each.call for each in used if each.call]
    passed = spelling.senses(" ".join(each.text for call in calls for each in call.arguments))
    for meant, value in offered.items():
        function = value if value.type in FUNCTIONS else declaration(value).parent
        function = function["value"] or function
        if function.type in FUNCTIONS and not all(map(function.takes, calls)):
            continue
        described = spelling.senses(" ".join([meant, *(e.text for e in function.parameters)]))
        ours, theirs = spelling.senses(name), spelling.senses(meant)
        by_words = 0.8 if ours == theirs else 0.45 * bool(ours & theirs)
        by_use = 0.2 * bool(passed & (described - ours)) + 0.1 * (len(offered) == 1)
        if alike := max(by_words, spelling.likeness(name, meant)):
            yield meant, min(0.9, alike + by_use)


def _exporting(module: Code, name: str) -> Edits:
    statement = declaration(module, name).statement
    if not statement:
        return ()
    if modules.has_module_syntax(module) or modules.is_module(module):
        return statement.wrapped("export ") if statement.type != "export_statement" else ()
    for assignment in module.find("assignment_expression"):
        if assignment["left"].text in ("exports", "module.export"):
            return assignment["left"].becomes("module.exports")
    whole = modules.exports(module).get(modules.WHOLE)
    if whole and whole.type == "object" and whole.children:
        return whole.children[-1].suffixed(f", {name}")
    return module.children[-1].followed_by(f"module.exports.{name} = {name}{module.semicolon}")


def _whole(imported: modules.Import, module: Code) -> Iterator[Reading]:
    binding, exported = imported.binding, modules.exports(module)
    name, whole = binding.text, exported.get(modules.WHOLE)
    written = binding.parent if imported.name == "*" else binding
    if name in exported and (not whole or whole.type == "object"):
        yield Reading(f"`{name}` is a named export", 0.9, written.becomes(f"{{ {name} }}"))
    elif whole and imported.name == "*":
        yield Reading(f"`{name}` is the default export", 0.85, written.becomes(name))
    elif not whole and any(each.access.name in exported for each in uses(binding)):
        if binding.parent.type == "import_clause":
            yield Reading("there is no default export", 0.85, binding.wrapped("* as "))
    elif not whole and (statement := declaration(module, name).statement):
        if modules.has_module_syntax(binding.root):
            line = f"export default {name}{statement.semicolon}"
        else:
            line = f"module.exports = {name}{statement.semicolon}"
        slips = [e for e in module.find("assignment_expression") if e["right"].text == name]
        edits = slips[0].statement.becomes(line) if slips else module.children[-1].followed_by(line)
        yield Reading(f"`{name}` is defined, but not exported", 0.85, edits)


def _member_of_whole(imported: modules.Import, member: Code, module: Code) -> Iterator[Reading]:
    exported, name = modules.exports(module), member.name
    whole = exported.get(modules.WHOLE)
    if name in exported or imported.binding.text in exported:
        yield from _whole(imported, module)
    elif whole and whole.name == name:
        edits = joined(each.becomes(imported.binding.text) for each in _kin.accesses(member))
        yield Reading(f"`{name}` is the whole export", 0.85, edits)
    elif edits := _exporting(module, name):
        yield Reading(f"`{name}` is defined, but not exported", 0.9, edits)
    else:
        accesses = _kin.accesses(member)
        for meant, support in _successors(name, accesses, exported):
            edits = joined(each["property"].becomes(meant) for each in accesses)
            yield Reading(f"`{name}` is exported as `{meant}`", support, edits)


def _taken_apart(imported: modules.Import) -> Reading:
    braces, statement = imported.binding.inside("named_imports"), imported.binding.statement
    name = braces.free_name("library")
    line = f"const {braces.text.replace(' as ', ': ')} = {name}{braces.semicolon}"
    edits = braces.becomes(name) + statement.followed_by(line)
    return Reading("a CommonJS module is imported whole", 0.85, edits)


def _from_library(fault: Fault, imported: modules.Import) -> Iterator[Reading]:
    binding, source = imported.binding, imported.source.unquoted.removeprefix("node:")
    braces = binding.inside("named_imports", "object_pattern")
    if fault.scene.matching("CommonJS module"):
        yield _taken_apart(imported)
    elif imported.name == source.partition("/")[0] and len(braces.children) == 1:
        yield Reading(f"`{source}` is imported whole", 0.85, braces.becomes(binding.text))
    elif braces and source in modules.BUILT_IN:
        listing = f"Object.keys(require('node:{source}')).join(' ')"
        names = " ".join(fault.scene.dialect.ask("--print", listing)).split()
        for meant, likeness in spelling.near(imported.name, names) * (imported.name not in names):
            edits = _kin.renamed(binding, meant)
            yield Reading(f"`{imported.name}` is a slip for `{meant}`", likeness, edits)
