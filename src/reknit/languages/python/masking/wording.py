"""Patches that are judged by their words, not by their trees."""

import keyword
import re
from collections import Counter

from rapidfuzz.distance import OSA

from reknit import diffs, spelling
from reknit.records.evidence import Error

FOREIGN_WORDS = {
    "var",
    "let",
    "const",
    "new",
    "then",
    "do",
    "function",
    "else",
    "if",
    "elseif",
    "elsif",
}
JOINING_WORDS = {"and", "or", "not", "as", "in", "is", "def", "elif", "1"}


def is_respelling(error: Error, before: str, after: str) -> bool:
    """If the author meant `max` or `exit` and mistyped it, the patch did not bring it in."""
    old, new = re.split(r"(\w+)", before), re.split(r"(\w+)", after)
    changes = {pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]}
    if len(old) != len(new) or len(changes) != 1:
        return False
    typed, meant = changes.pop()
    return (
        f"'{typed}'" in error.message
        and typed.isidentifier()
        and spelling.likeness(typed, meant) >= 0.5
    )


def rewording(before: str, after: str, hunks: list[diffs.Hunk]) -> str | None:
    """Mending syntax takes punctuation and keywords, and leaves what the code says."""
    old_lines, new_lines = diffs.lines(before), diffs.lines(after)
    old = "".join(old_lines[index] for hunk in hunks for index in hunk.old)
    new = "".join(new_lines[index] for hunk in hunks for index in hunk.new)
    old, new = (re.sub(r" is( not)? ", " == ", text) for text in (old, new))  # signs, not words
    if re.search(r"\bprint +[^ (=]", old):  # in Python 2, `/` may mean either
        old, new = old.replace("//", "/"), new.replace("//", "/")
    if (
        new.count("#") > old.count("#")
        or len(re.findall("'''|\"\"\"", new)) > old.count('"""') + old.count("'''") + 1
    ):
        return "it comments code out"
    was, now = (Counter(re.findall(r"\w+|(?<![-+])[-+*/%](?![-+=])", text)) for text in (old, new))
    gone, come = set(was - now), set(now - was)
    respelt = {
        (a, b)
        for a in gone
        for b in come
        if (keyword.iskeyword(b) or a[0].isdigit())
        and len(a) > 1
        and OSA.distance(a.lower(), b.lower()) <= 1 + (len(b) > 5)
    }
    if gone - FOREIGN_WORDS - {a for a, _ in respelt} or come - JOINING_WORDS - {
        "r",
        "end",
        "file",
    } - {b for _, b in respelt}:
        return "it changes what the code says, not just its syntax"
    return None
