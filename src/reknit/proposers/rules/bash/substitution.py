"""`${name}`, `$(command)` and `$((sum))`, one taken for another; and a stray `$`."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash import _script
from reknit.proposers.rules.bash._script import NAME, unbound
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.records.repair import Reading

ERRORS = ("ShellError",)
SUM = r" *\$?\w+(?: *[-+*/%] +\$?\w+| +[-+*/%] *\$?\w+)+ *"
# `$file_size` is a variable of its own, and no name made from `$file`.
ATTRIBUTES = ("count", "dir", "file", "home", "id", "length", "name", "path", "size", "total")
FORMS = {
    r"\$\{(#?)\$(\w+)": r"${\1\2",
    r"\$\{ +(\w+) *\}|\$\{(\w+) +\}": r"${\1\2}",
    rf"\$\{{({SUM})\}}": r"$((\1))",
    r"\$\{(\w+)\.(?:upper|toUpperCase|upcase)(?:\(\))?\}": r"${\1^^}",
    r"\$\{(\w+)\.(?:lower|toLowerCase|downcase)(?:\(\))?\}": r"${\1,,}",
    r"\$\{(\w+)\[@\]#\}": r"${#\1[@]}",
    r"\$\{(\w+)(\.(?:txt|log|csv|json|bak|tmp|gz|tar))\}": r"${\1}\2",
    r"\$\{(\w+ +(?![-+*/%] )[-+\"'$\w](?:[^{}]|\$\{\w+\})*)\}": r"$(\1)",
}


def read(scene: Scene) -> Iterator[Reading]:
    tree, lines = scene.tree, all_lines(scene.tree)
    names, missing = _script.variables(scene), unbound(scene)
    if scene.matching("bad substitution"):
        edits = [edit for form in FORMS.items() for edit in on_lines(tree, lines, *form)]
        for name in names:
            size = f"${{#{name}[@]}}" if name in _script.array_names(scene) else f"${{#{name}}}"
            edits += on_lines(
                tree, lines, rf"\$\{{(?:{name}\.(?:length|size)|len\({name}\))\}}", size
            )
        yield from reading("`${...}` takes only a variable's name", 0.85, edits)
        yield from _nested(scene)
    if scene.matching("command not found"):
        known = "|".join(sorted(names - _script.functions(scene).keys()))
        edits = on_lines(tree, lines, rf"\$\((?= *\$?(?:{known}|\d+)\b)({SUM})\)", r"$((\1))")
        if re.search(rf"\$\({SUM}\)", scene.frame.code):
            yield from reading("a sum needs two pairs of brackets", 0.9, edits)
        if (word := scene.message.partition(":")[0]) in names:
            edits = on_lines(tree, lines, rf"\$\({word}\)", f"${{{word}}}")
            yield from reading(f"`{word}` is a variable, not a command", 0.9, edits)
    if missing in _script.functions(scene):
        edits = on_lines(tree, lines, rf"\$\{{{missing}\}}|\${missing}\b", f"$({missing})")
        yield from reading(f"`{missing}` is a function, not a variable", 0.85, edits)
    elif re.fullmatch(NAME, missing) and missing not in names:
        for name in sorted((each for each in names if missing.startswith(each)), key=len)[-1:]:
            rest = missing.removeprefix(name)
            # Only inside a longer word does a name run into the text after it.
            pattern = rf"\${missing}\b" if rest[0] == "_" else rf"\${name}(?:[KMG]i?B|ms|px|th)\b"
            edits = on_lines(tree, lines, rf"(?=\${missing}\b){pattern}", f"${{{name}}}{rest}")
            is_in_a_path = re.search(rf"\${missing}[./]\w", scene.frame.code)
            support = 0.4 if rest[1:].lower() in ATTRIBUTES and not is_in_a_path else 0.7
            yield from reading(f"the text after `${name}` runs into its name", support, edits)
    if re.fullmatch(r"\$\d", missing):
        yield from _for_another_program(scene, missing)
    if scene.matching(r"\{\d+\.\.\d+\}"):
        edits = on_lines(tree, lines, r"\{(\$?\w+)\.\.(\$\w+|\$\{[^}]+\})\}", r'$(seq \1 "\2")')
        yield from reading("a range in braces takes no variable", 0.9, edits)


def _for_another_program(scene: Scene, missing: str) -> Iterator[Reading]:
    for text in scene.on_line("string"):
        if text.parent["name"].text == "awk" and text.matching(r"\{.*\}"):
            edits = text.substituted(r"(?<!\\)\$(\d|NF)", r"\\$\1")
            yield from reading("in double quotes, Bash takes awk's fields as its own", 0.85, edits)
        elif text.matching(rf"{re.escape(missing)}\d*\.\d\d\b"):
            edits = text.substituted(r"(?<!\\)\$(?=\d+\.\d\d\b)", r"\\$")
            yield from reading("the `$` of a price needs a `\\`", 0.8, edits)


def _nested(scene: Scene) -> Iterator[Reading]:
    """`name=${${path##*/}%.*}` is for zsh. Bash needs two steps."""
    pattern = r"^(\s*)(local )?(\w+)=\"?\$\{(\$\{[^{}]*\}|\$\([^()]*\))([^{}]+)\}\"?$"
    edits = on_lines(scene.tree, all_lines(scene.tree), pattern, r"\1\2\3=\4\n\1\3=${\3\5}")
    yield from reading("one expansion cannot hold another", 0.85, edits)
