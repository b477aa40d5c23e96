"""Signs, alike in every language, that the obvious reading is not what the author meant."""

import re
from collections.abc import Sequence

from reknit import spelling
from reknit.languages.shared.code import Code

DERIVED = {"total", "sum", "average", "max", "min", "count", "rate", "percent", "net", "gross"}
QUOTIENTS = {"average", "ratio", "percent", "percentage"}
RING = re.compile(r"(?i)polygon|perimeter|shoelace|circular|cyclic|round.?(trip|robin)")
START = re.compile(r"(?<![a-z])(opening|initial|starting)(?![a-z])\w* *:?=")
SETTING = re.compile(r"(?:(?:const|let|var) +)?([\w$]+(?:, *[\w$]+)*|[\[{][^=]*) *:?=(?!=)(.*)")


def are_two_things(one: str, other: str) -> bool:
    """Names that share a word, as `minPrice`, `maxPrice` and `price` do, but not a meaning."""
    ours, theirs = spelling.senses(one), spelling.senses(other)
    return spelling.are_opposites(one, other) or bool(ours & theirs and (ours ^ theirs) & DERIVED)


def is_plural(name: str) -> bool:
    return bool(re.search(r"[^su]s$", name))


def is_undivided(function: Code, name: str) -> bool:
    """As an `average` that only adds up: what it has worked out is not yet its result."""
    return bool(spelling.senses(name) & QUOTIENTS) and not function.matching(r"/|\bfdiv\b")


def has_own_start(code: Code) -> bool:
    """Whether its file sets something, such as an opening balance, that a total may start from."""
    return bool(START.search(code.tree.text))


def needs_every_round(body: Sequence[Code], counter: str) -> bool:
    """Whether a loop has work for the element at an end too, though that has no neighbour."""
    step = rf"\[ *{re.escape(counter)} *[-+] *1 *\]"
    text = "\n".join(each.text for each in body)
    is_boundary = re.search(rf"{step}[\w.]* *!=|!==? *[\w.@]+{step}", text)  # of runs or groups
    carried = re.search(rf"([\w.]+)\[{re.escape(counter)}\] = .*\1{step} *[-+*]", text)
    if not body or is_boundary or RING.search(body[0].tree.text):
        return True
    if carried and f"{carried[1]}[0]" not in body[0].tree.text:
        return True
    signs = [step]
    for statement in body:
        setting = SETTING.match(statement.text)
        names = re.findall(r"\w+", setting[1]) if setting else []
        if any(map(statement.matching, signs)):
            signs += [rf"\b{name}\b" for name in names if name != counter]
        elif not statement.matching(rf"^{re.escape(counter)} *(\+\+|\+= *1\b)"):
            # To give a name to something is no work, but `total = total + x` is.
            if not setting or re.search(rf"(?<![\w.])({'|'.join(names)})\b", setting[2]):
                return True
    return False
