"""A method of another language, or of another type, for which this type has its own."""

import re
from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.javascript.code import Code, Edits, joined
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _kin
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NotCallable",)
# By type: the names that it lacks, and what stands for them: another name, or a form in which `$0`
# is the receiver, `$1` an argument and `$*` all of them.
INSTEAD = {
    "Array": {
        "append": "push",
        "add": "$0.push($1)",
        "contains has include": "includes",
        "index": "indexOf",
        "any": "some",
        "all": "every",
        "each": "forEach",
        "where": "filter",
        "flatten": "flat",
        "toSorted": "[...$0].sort($1)",
        "toReversed reversed": "[...$0].reverse()",
        "extend addAll": "$0.push(...$1)",
        "size len count": "$0.length",
        "isEmpty": "($0.length === 0)",
        "first": "$0[0]",
        "last": "$0.at(-1)",
        "max": "Math.max(...$0)",
        "min": "Math.min(...$0)",
        "sum": "$0.reduce((sum, each) => sum + each, 0)",
    },
    "string": {
        "contains has include": "includes",
        "strip": "$0.trim()",
        "lstrip": "$0.trimStart()",
        "rstrip": "$0.trimEnd()",
        "upper upcase toUpper uppercase": "toUpperCase",
        "lower downcase toLower lowercase": "toLowerCase",
        "ljust padRight": "padEnd",
        "rjust padLeft": "padStart",
        "index": "indexOf",
        "zfill": "$0.padStart($1, '0')",
        "splitlines": "$0.trimEnd().split('\\n')",
        "equals": "($0 === $1)",
        "size len": "$0.length",
        "isEmpty": "($0.length === 0)",
        "reverse": "[...$0].reverse().join('')",
        "join": "$1.join($0)",
        "test": "$1.test($0)",
    },
    "Set": {
        "push append": "$0.add($1)",
        "includes contains": "has",
        "remove discard": "delete",
        "union": "new Set([...$0, ...$1])",
        "intersection": "new Set([...$0].filter((each) => $1.has(each)))",
        "difference": "new Set([...$0].filter((each) => !$1.has(each)))",
    },
    "Map": {
        "put": "set",
        "includes contains containsKey hasKey": "has",
        "remove": "delete",
        "items": "entries",
    },
    "Object": {
        "keys": "Object.keys($0)",
        "values": "Object.values($0)",
        "entries items": "Object.entries($0)",
        "has hasKey containsKey": "Object.hasOwn($0, $1)",
        "get": "$0[$1]",
        "set put": "$0[$1] = $2",
        "delete": "delete $0[$1]",
    },
    "number": {
        "padStart": "String($0).padStart($*)",
        "padEnd": "String($0).padEnd($*)",
        "split": "String($0).split($*)",
        "round": "Math.round($0)",
        "floor": "Math.floor($0)",
        "abs": "Math.abs($0)",
    },
    "RegExp": {"match": "$1.match($0)"},
}


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    method = fault.method
    kind = fault.type_of(method.receiver)
    held = fault.value(method.receiver)
    if method.name == "sum" and held and any(each.type != "number" for each in held.items):
        return  # `+` would join them
    for names, form in INSTEAD.get(kind, {}).items():
        if method.name not in names.split():
            continue
        edits = [_rewritten(each, form) for each in _kin.accesses(method) if each.call]
        if edits and all(edits):
            reason = f"a value of type {kind} has no `{method.name}`"
            yield from reading(reason, 0.7 if kind == "Object" else 0.8, joined(edits))


def _rewritten(method: Code, form: str) -> Edits:
    if "$" not in form:
        return method["property"].becomes(form)
    call = method.call
    arguments = [each.text for each in call.arguments]
    is_bare = form.startswith("$1")
    parts = [method.receiver.operand, *([call.argument.operand] if is_bare else arguments)]
    wanted = max(map(int, re.findall(r"\$(\d)", form)))
    if "$*" not in form and len(arguments) != wanted:
        return ()
    text = re.sub(
        r"\$([\d*])", lambda at: ", ".join(arguments) if at[1] == "*" else parts[int(at[1])], form
    )
    return call.becomes(text)
