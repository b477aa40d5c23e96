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
    ("str", "unicode"),
    ("temporary", "temp", "tmp"),
)
OPPOSITES = (
    *("get set", "min max", "minimum maximum", "start end", "start stop", "first last"),
    *("encode decode", "encrypt decrypt", "read write", "load save", "open close", "add remove"),
    *("input output", "in out", "old new", "low high", "lower upper", "left right", "top bottom"),
    *("width height", "row col", "next prev", "src dst", "inc dec", "enable disable", "on off"),
    *("train test", "net gross", "lat lon", "debit credit"),
)
# A slash joins the spellings of one unit.
UNITS = (
    "ns us ms/millis s/sec/secs/seconds mins/minutes h/hr/hrs/hours days weeks months years",
    "bits bytes kb mb gb tb",
    "mm cm m/meters/metres km inches ft/feet mi/miles",
    "mg g/grams kg oz lb/lbs",
    "deg/degrees rad/radians",
    "celsius fahrenheit kelvin",
    "cents dollars/usd eur/euros gbp",
)
NEIGHBOURS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiou", "aoei", "csz", "ck", "lr", "gj", "i1l")
SCALES = [[set(unit.split("/")) for unit in scale.split()] for scale in UNITS]
SENSES = {word: group[0] for group in SYNONYMS for word in group}


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def senses(name: str) -> set[str]:
    """Its words, with those that programmers use for the same thing made one."""
    return {SENSES.get(word, word) for word in words(name)}


def are_opposites(one: str, other: str) -> bool:
    """As `get_size` and `set_size`, or `size_kb` and `size_mb`: however alike, two things."""
    ours, theirs = set(words(one)), set(words(other))
    pair = sorted(ours ^ theirs)
    if len(pair) != 2:
        return False
    stem = "".join(ours & theirs)
    is_series = len(stem) > 2 and all(len(each) == 1 or each.isdigit() for each in pair)
    is_measured = bool(stem) and any(
        sum(not unit.isdisjoint(pair) for unit in scale) == 2 for scale in SCALES
    )
    is_listed = " ".join(pair) in OPPOSITES or " ".join(pair[::-1]) in OPPOSITES
    return is_listed or is_series or is_measured


def likeness(typed: str, meant: str) -> float:
    """From 0 to 1. One slip in a long word says much; in a word of one letter it says nothing."""
    plain = [re.sub(r"[-_ ]", "", name).lower() for name in (typed, meant)]
    if plain[0] == plain[1]:
        return 0.9 if len(typed) > 1 else 0.8
    if re.sub(r"\d", "", typed) == re.sub(r"\d", "", meant) and re.search(r"\d", typed):
        return 0.3  # `x2` and `x3` are two things, not two spellings
    if are_opposites(typed, meant):
        return 0.3
    # In `net_pay` and `ot_pay` the word that they share says nothing: the rest must be alike.
    ours, theirs = words(typed), words(meant)
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) == len(theirs) > 1 and len(differing) == 1:
        alike = _by_slips(*differing[0])
        return min(0.85, alike + 0.15) if alike >= 0.5 else alike
    return _by_slips(*plain)


def _by_slips(typed: str, meant: str) -> float:
    distance, length = OSA.distance(typed, meant), max(len(typed), len(meant))
    if distance == 2:
        return 0.7 if length >= 9 else 0.55 if length >= 7 else 0.35 if length >= 5 else 0.0
    if distance != 1:
        return 0.0
    # A key from across the keyboard more likely makes another word: `size` and `site`.
    swapped = [pair for pair in zip(typed, meant, strict=False) if pair[0] != pair[1]]
    is_far = len(typed) == len(meant) and len(swapped) == 1 and not are_neighbours(*swapped[0])
    return {1: 0.0, 2: 0.35, 3: 0.55, 4: 0.7}.get(length, 0.85) - 0.25 * (is_far and 2 < length < 6)


def are_neighbours(one: str, other: str) -> bool:
    """On the keyboard, or to the ear."""
    return any((one + other).lower() in row or (other + one).lower() in row for row in NEIGHBOURS)


def near(typed: str, names: Iterable[str], least: float = 0.5) -> list[tuple[str, float]]:
    """Likeliest first."""
    scored = [(name, likeness(typed, name)) for name in sorted(set(names) - {typed})]
    return sorted((pair for pair in scored if pair[1] >= least), key=lambda pair: -pair[1])
