"""The manual's pages, as the tests read them. A code block's language says how it is checked.

console         Typed at a terminal. What appears must match, where `...` stands for any text.
sh              Needs a key, a cluster or an install, so it is only parsed.
yaml            A workflow, for actionlint.
X title="PATH"  A file for the page's later commands. As a `diff`, a change to that file. Under
                examples/, an excerpt of it.
"""

import functools
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]


class Block(NamedTuple):
    language: str
    title: str
    text: str


@functools.cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text())


def blocks(page):
    found = [token for token in tokens(page) if token.type in ("fence", "code_block")]
    kinds = [re.fullmatch(r'(\w*)(?: title="(.+)")?', token.info).groups("") for token in found]
    return [Block(*kind, token.content) for kind, token in zip(kinds, found, strict=True)]


def code_in(found):
    children = (child for token in found for child in token.children or ())
    return [child.content for child in children if child.type == "code_inline"]


def links(page):
    children = (child for token in tokens(page) for child in token.children or ())
    return [link for each in children if (link := each.attrGet("href") or each.attrGet("src"))]


def anchors(page):
    """As GitHub makes them."""
    pairs = itertools.pairwise(tokens(page))
    headings = [text.content for mark, text in pairs if mark.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def rows(page, *first_headings):
    """Of the tables whose first column has such a heading. A cell is a list of its code spans."""
    found, heading = [], None
    for before, token in itertools.pairwise(tokens(page)):
        if token.type == "table_open":
            heading = None
        elif before.type == "th_open":
            heading = heading or token.content
        elif heading in first_headings:
            if before.type == "tr_open" and token.type == "td_open":
                found.append([])
            elif before.type == "td_open":
                found[-1].append(code_in([token]))
    assert found
    return found


def first_column(page, *first_headings):
    return [code for row in rows(page, *first_headings) for code in row[0]]
