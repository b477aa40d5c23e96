"""How likely it is that one name was typed for another."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

SYNONYMS = (
    ("get", "fetch", "retrieve", "calc", "calculate", "compute"),
    ("read", "load"),
    ("write", "save", "store"),
    ("make", "create", "build", "new"),
    ("remove", "delete", "del"),
    ("show", "display", "print"),
    ("find", "search", "lookup"),
    ("average", "avg", "mean"),
    ("count", "cnt", "num", "number"),
    ("index", "idx", "ind"),
    ("message", "msg"),
    ("config", "cfg", "conf", "settings"),
    ("result", "res"),
    ("value", "val"),
    ("temporary", "temp", "tmp"),
)
SENSES = {word: group[0] for group in SYNONYMS for word in group}


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def senses(name: str) -> set[str]:
    """Its words, with those that programmers use for the same thing made one."""
    return {SENSES.get(word, word) for word in words(name)}


def likeness(typed: str, meant: str) -> float:
    """From 0 to 1. One slip in a long word says much; in a word of one letter it says nothing."""
    plain = [re.sub(r"[-_ ]", "", name).lower() for name in (typed, meant)]
    if plain[0] == plain[1]:
        return 0.9 if len(typed) > 1 else 0.8
    if re.sub(r"\d", "", typed) == re.sub(r"\d", "", meant) and re.search(r"\d", typed):
        return 0.3  # `x2` and `x3` are two things, not two spellings
    distance, length = OSA.distance(*plain), max(map(len, plain))
    if distance == 1:
        return 0.85 if length >= 5 else {4: 0.7, 3: 0.55, 2: 0.35}.get(length, 0.0)
    if distance == 2:
        return 0.7 if length >= 9 else 0.55 if length >= 6 else 0.35 if length == 5 else 0.0
    return 0.0


def near(typed: str, names: Iterable[str], least: float = 0.5) -> list[tuple[str, float]]:
    """Likeliest first."""
    scored = [(name, likeness(typed, name)) for name in sorted(set(names) - {typed})]
    return sorted((pair for pair in scored if pair[1] >= least), key=lambda pair: -pair[1])
