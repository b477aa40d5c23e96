"""Bash has only whole numbers, so sums and comparisons of decimals go to awk."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.bash._script import NAME, bindings
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ShellError",)
DECIMAL = r'\.\d+: integer|invalid arithmetic operator \(error token is "\.\d+(?![\d.]*\.)'
SIGNS = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
OPERAND = r'"?(\$?\{?[\w.]+\}?)"?'
TEST = re.compile(rf"\[\[? {OPERAND} ({'|'.join(SIGNS)}) {OPERAND} \]\]?")
SUM = re.compile(r"(\$?)\(\(((?:[^()\n]|\([^()\n]*\))*)\)\)")
VARIABLE = re.compile(rf"\$?\{{?({NAME})\}}?")
ASSIGNMENT = re.compile(rf'({NAME})(?:="?(\$\(\(.*\)\)|\$\{{?\w+|-?\d*\.\d+)| *[-+*/]= *(.*))')
PRINT = 'printf "%.12g", {}'
RESERVED = ("length", "index", "int", "log", "exp", "split", "sub", "match", "next", "in", "close")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(DECIMAL):
        return
    tree = scene.tree
    names = _decimal_names(scene)
    edits, computed = [], set()
    for each in TEST.finditer(tree.text):
        question = f"{each[1]} {SIGNS[each[2]]} {each[3]}"
        if _has_decimals(question, names) or each[0] in scene.frame.code:
            edits.append(Edit(tree.path, *each.span(), _awk(question, "exit !({})")))
    for each in SUM.finditer(tree.text):
        if not _has_decimals(each[2], names):
            continue
        if re.search(r"[\[%#]|\$\d|\+\+|--", each[2]):
            return
        target = re.search(rf"({NAME})=$", tree.text[max(0, each.start() - 200) : each.start()])
        change = re.fullmatch(rf" *({NAME}) *([-+*/])= *(.*?) *", each[2])
        if change:
            text = f"{change[1]}=$({_awk(f'{change[1]} {change[2]} ({change[3]})', PRINT)})"
        else:
            text = f"$({_awk(each[2], PRINT)})" if each[1] else _awk(each[2], "exit !({})")
        if each[1] or change:
            computed.add(named[1] if (named := target or change) else "")
        edits.append(Edit(tree.path, *each.span(), text))
    # How many places a result was to show is a guess, unless printf says.
    is_plain = not any(_is_shown_bare(scene, name) for name in computed)
    is_plain &= "version" not in " ".join(names).lower()  # in which 3.10 comes after 3.9
    yield from reading("Bash cannot work with decimals", 0.75 if is_plain else 0.4, edits)


def _awk(expression: str, action: str) -> str:
    names = {name: name + "_" * (name in RESERVED) for name in VARIABLE.findall(expression)}
    options = "".join(f' -v {inner}="${name}"' for name, inner in names.items())
    plain = VARIABLE.sub(lambda each: names[each[1]], expression.strip())
    return f"awk{options} 'BEGIN {{ {action.format(plain)} }}'"


def _has_decimals(expression: str, names: set[str]) -> bool:
    return bool(re.search(r"\d\.\d", expression) or names & set(VARIABLE.findall(expression)))


def _decimal_names(scene: Scene) -> set[str]:
    """Those that hold a decimal, and those that are copied or worked out from them."""
    held = scene.frame.variables
    names = {name for name, each in held.items() if re.fullmatch(r"'-?\d*\.\d+'", each.text)}
    if not names and not re.search(r"\d\.\d", scene.frame.code):
        used = set(VARIABLE.findall(scene.frame.code))
        names = {name for name in used if any(e.type == "word" for e in bindings(scene, name))}
    assignments = ASSIGNMENT.findall(scene.tree.text)
    for _ in assignments:
        derived = {name for name, *values in assignments if _has_decimals("".join(values), names)}
        if derived <= names:
            break
        names |= derived
    return names


def _is_shown_bare(scene: Scene, name: str) -> bool:
    if not name:
        return not re.search(r"printf .*%[-\d]*\.\df", scene.frame.code)
    is_computed = re.search(rf"\b{name}(=\$\(\(| *[-+*/]=)", scene.tree.text)
    uses = (each for each in scene.everywhere("command") if each.matching(rf"\$\{{?{name}\b"))
    return bool(is_computed) and any(not each.matching(r"^printf .*%[-\d]*\.\df") for each in uses)
