"""A private library that has changed, which no model or table can know."""

import pytest
from conftest import tool

LIBRARY = '''
class Sheet:
    width = 3

    def push(self, cells, *, padding=0):
        """Add a line of cells.

        Formerly `add_row`. The `gap` option was renamed to `padding`.
        """
        return cells

    def add_rule(self, style):
        """Add a horizontal rule."""
        return "rule"

    def read_text_content(self, path):
        """Give a file's text."""
        return path

    def render(self):
        return "sheet"

    def erase(self):
        return "erased"

    def shrink(self, *, seconds=1):
        """`delay_ms` was replaced by `seconds`."""
        return seconds


def __getattr__(name):
    if name == "Grid":
        raise AttributeError("`sheets.Grid` was removed. Use `sheets.Sheet` instead.")
    raise AttributeError(f"module 'sheets' has no attribute {name!r}")
'''
HEAD = "from vendor import sheets\nsheet = sheets.Sheet()\n"
MENDED = [
    "print(sheet.«add_row¦push»([1]))",
    "print(sheet.push([1], «gap¦padding»=1))",
    "print(sheet.«to_string¦render»())",
    "print(sheet.«load_text¦read_text_content»('a'))",
    "print(sheet.«get_width()¦width»)",
    "print(sheets.«Grid¦Sheet»().width)",
    "from vendor.sheets«¦.text» import slug\nprint(slug('A'))",
    "from vendor.sheets.«helpers¦text» import slug\nprint(slug('A'))",
]


@pytest.fixture(autouse=True)
def library(box):
    box.write("vendor/__init__.py", "")
    box.write("vendor/sheets/__init__.py", LIBRARY)
    box.write("vendor/sheets/text.py", "def slug(text):\n    return text.lower()\n")
    box.write("vendor/sheets/CHANGES.md", "- `Sheet.to_string()` is now `render()`.\n")
    yield
    assert box.read("vendor/sheets/__init__.py") == LIBRARY.lstrip("\n")


@pytest.mark.parametrize("marked", MENDED)
def test_mended_from_the_installed_version(mends, marked):
    mends(HEAD + marked)


@pytest.mark.parametrize(
    "line",
    [
        "print(sheet.export())",
        "print(sheet.prender())",
        "print(sheet.read_text_format(1))",
        "print(sheet.shrink(delay_ms=500))",
    ],
)
def test_left_alone(leaves, line):
    leaves(HEAD + line)


def test_all_uses_are_mended_and_those_that_did_not_run_are_marked(box, mends):
    box.write("rare.py", "def more(table):\n    return table.add_row([2])\n")
    result = mends(HEAD + "import rare\nprint(sheet.«add_row¦push»([1]))")
    assert "table.push" in box.read("rare.py")
    assert "no trial ran rare.py:2" in result.stderr


def test_the_standard_library_needs_no_table(mends):
    mends(
        "from collections import deque«, ¦\nfrom collections.abc import »Mapping\nprint(isinstance(deque(), Mapping))",
        REKNIT_KNOWN_REMOVALS="0",
    )


@pytest.mark.parametrize(
    "marked",
    [
        "from «fractions¦math» import gcd\nprint(gcd(2, 4))",
        "«from itertools import izip\n¦»print(list(«izip¦zip»('a', 'b')))",
        "from itertools import count«, imap¦»\nprint(next(«imap¦map»(str, count())))",
        "import itertools\nprint(list(«itertools.izip¦zip»('a', 'b')))",
        "from sqlalchemy import create_engine«¦, text»\ndb = create_engine('sqlite://').connect()\nprint(db.execute(«'select 1'¦text('select 1')»).scalar(), db.execute(«'select 2'¦text('select 2')»).scalar())",
        "import sys\nprint(sys.«maxint¦maxsize»)",
    ],
)
def test_known_removals(mends, marked):
    mends(marked)


@pytest.mark.parametrize("python", ["ours", "3.13"], indirect=True)
def test_names_that_moved_together_are_one_repair(mends, python):
    marked = "from collections«¦.abc» import Mapping, Set\nprint(Mapping, Set)"
    mends(marked, flags=["--python", python])


def test_a_name_that_a_module_only_passes_on_keeps_its_old_name(box):
    box.write("vendor/words.py", "def force_str(value):\n    return str(value)\n")
    box.write("compat.py", "from vendor.words import force_unicode\n")
    result = box.heal("from compat import force_unicode\nprint(force_unicode(1))\n")
    assert (result.verdict, result.stdout) == ("repaired", "1\n")
    assert box.read("compat.py") == "from vendor.words import force_str as force_unicode\n"


def test_an_import_alone_does_not_prove_a_faint_likeness(box, leaves):
    box.write("vendor/words.py", "def unpack(value):\n    return value\n")
    leaves("from vendor.words import re_pack\ndef later():\n    return re_pack(1)\nprint(1)")


def test_the_standard_function_that_a_library_now_uses_is_suggested(box):
    box.write("vendor/words.py", "from shlex import join, quote\n")
    result = box.heal("from vendor.words import shell_quote\nprint(shell_quote('a b'))\n")
    assert result.verdict == "suggested"
    assert "+from shlex import quote as shell_quote" in result.stderr


def test_a_module_that_python_dropped_is_no_slip(box):
    result = box.heal("import pipes\n", flags=["--python", tool("python3.13/bin/python")])
    assert result.verdict == "left" and "pip install standard-pipes" in result.last_line


def test_a_new_form_of_call_gets_its_import_in_each_file(box, mends):
    box.write("rare.py", "def clean(parser, text):\n    return parser.unescape(text)\n")
    head = "«¦import html\n»import rare\nfrom html.parser import HTMLParser\n"
    mends(head + "print(«HTMLParser()¦html».unescape('&lt;'))")
    assert box.read("rare.py").startswith("import html\n")


def test_a_model_gets_only_a_short_list(box, model):
    model.says("pass")
    box.heal("import os\nprint(os.working_directory())")
    listed = model.prompts[0].partition("It has:")[2].partition("\n\n")[0].strip().splitlines()
    assert len(listed) == 5 and any(line.startswith("getcwd") for line in listed)
