"""The search of small edits."""

import re

import pytest
from shop import CASES, RIGHT, TESTS, WRONG, assert_verified, events, run

from reknit.case import Budget, Case
from reknit.languages.python.language import Python
from reknit.languages.python.tree import Tree
from reknit.project import Project
from reknit.proposers.search import locate
from reknit.records.evidence import Error, Failure, Runtime
from reknit.records.repair import Spectrum, applied
from reknit.secrets import Masker
from reknit.workspace import UNCHANGED, Workspace


def case_of(path, compared=()):
    language, runtime = Python(), Runtime(loaded=(path,))
    workspace = Workspace(Project("/", (path,)), language.encoding)
    failure = Failure("crash", 1, Error("AssertionError", ""), runtime, compared=compared)
    return Case(failure, UNCHANGED, workspace, language, Budget(1, 1), Masker())


def test_repairs_that_the_tests_cannot_separate_are_shown_with_an_input_that_does(box):
    source = "def area(width, depth):\n    return width - depth\n"
    tests = "from shop import area\ndef test():\n    assert area(2, 2) == 4\ndef test_more():\n    assert area(0, 0) == 0\n"
    result = run(box, source, tests)
    assert (result.verdict, result.returncode) == ("suggested", 1), result.stderr
    assert "behave differently: area(" in result.last_line


@pytest.mark.parametrize(
    ("body", "checks"),
    [
        ("if n > 20:\n        return 0\n    return 5", ["f(30) == 0", "f(1) == 6"]),
        ("if n > 80:\n        return 'A'\n    return 'F'", ["f(85) == 'A'", "f(75) == 'C'"]),
        ("return round(n * 0.02, 2)", ["f(100) == 3"]),
        (
            "if n % 2 == 0:\n        return False\n    return True",
            ["f(4) is False", "f(9) is False"],
        ),
    ],
    ids=["the answer", "the answer in words", "a rare edit", "one result for all"],
)
def test_an_edit_that_any_lone_assertion_would_call_for_is_only_suggested(box, body, checks):
    tests = "".join(f"def test_{at}():\n    assert {each}\n" for at, each in enumerate(checks))
    result = run(box, f"def f(n):\n    {body}\n", f"from shop import f\n{tests}")
    assert result.verdict == "suggested", result.stderr


def test_two_edits_that_each_mend_some_tests_are_combined(box):
    source = "def within(n):\n    return n > 1 and n < 5\n"
    tests = "import pytest\nfrom shop import within\n@pytest.mark.parametrize('n', range(8))\ndef test(n):\n    assert within(n) == (1 <= n <= 5)\n"
    assert_verified(box, run(box, source, tests), "def within(n):\n    return n >= 1 and n <= 5\n")


def test_a_hunk_from_git_history(box):
    box.write("shop.py", RIGHT)
    box.shell(
        "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm first"
    )
    result = run(box, RIGHT.replace("sum(prices) + tip", "len(prices)"))
    assert_verified(box, result)
    assert "take back" in result.stderr


def test_the_users_words_rank_the_place(box):
    source = "def price(n):\n    return n * 2\n\ndef postage(n):\n    return n + 1\n\ndef total(n):\n    return price(n) + postage(n)\n"
    tests = "from shop import total\ndef test():\n    assert total(3) == 'unreachable'\n"
    (searched,) = events(
        run(box, source, tests, flags=["--json", "--bug", "postage is off"]), "searched"
    )
    assert (
        searched["ranked"][0] in ("shop.py:5", "shop.py:8") and searched["ranked"][2] == "shop.py:2"
    )


@pytest.mark.full
def test_a_test_that_hangs(box):
    source = "def total(prices, tip):\n    while tip > 0:\n        tip += 1\n        prices[0] += 1\n    return sum(prices)\n"
    assert_verified(
        box, run(box, source, flags=["--timeout", "6"]), source.replace("tip +=", "tip -=")
    )


@pytest.mark.full
def test_a_test_that_waits_for_ever(box):
    source = "import queue\ndef total(prices, tip):\n    due = queue.Queue()\n    for each in (*prices, tip):\n        due.put(each)\n    return sum(due.get() for _ in range(len(prices) + 2))\n"
    assert_verified(box, run(box, source, flags=["--timeout", "8"]), source.replace("2", "1"))


@pytest.mark.full
def test_an_import_that_is_only_slow_is_not_cut_short(box):
    source = "import time\nend = time.monotonic() + 6\nwhile time.monotonic() < end:\n    pass\n"
    tests = "import shop, unittest\nclass T(unittest.TestCase):\n    def test(self):\n        assert shop.end\n"
    result = run(box, source, tests, "python -m unittest", ["--timeout", "4"])
    assert "allow more --timeout" in result.last_line and box.read("shop.py") == source


@pytest.mark.full
def test_a_hang_at_import_ends_within_the_time_limit(box):
    source = f"left = 3\nwhile left:\n    left = abs(left)\n{RIGHT}"
    result = run(box, source, CASES, "python -m unittest", ["--timeout", "3", "--time-limit", "1"])
    assert "Timeout: the run did not finish in time" in result.stderr
    assert (result.returncode, box.read("shop.py")) == (124, source)


@pytest.mark.full
def test_a_suite_that_is_only_slower_than_the_timeout_is_not_hurried(box):
    source = "import time\ndef pause():\n    time.sleep(1)\n"
    tests = "import pytest, shop\n@pytest.mark.parametrize('n', range(30))\ndef test(n):\n    shop.pause()\n"
    result = run(box, source, tests, flags=["--timeout", "8"])
    assert "allow the tests more --timeout" in result.last_line


def test_a_constant_in_another_module_is_mended_and_not_made_up_for(box):
    box.write("config.py", "RATE = 3\n")
    tests = "from shop import price\ndef test():\n    assert [price(4), price(7)] == [8, 14]\n"
    assert_verified(
        box,
        run(box, "from config import RATE\ndef price(n): return n * RATE\n", tests),
        "RATE = 2\n",
        "config.py",
    )


@pytest.mark.parametrize(
    ("code", "mended"),
    [
        ("Bill.objects.filter(day__lt=last)", "Bill.objects.filter(day__lte=last)"),
        ("db.execute('select * from bill where day < ?')", "day <= ?"),
    ],
)
def test_a_bound_in_a_query_is_tried_early(tmp_path, code, mended):
    path = tmp_path / "shop.py"
    path.write_text(code)
    mutator = Python().mutator(case_of(str(path)))
    assert any(mended in applied(code, each.edits) for each in mutator.edits(str(path), 1, 0))


def test_every_edit_of_real_code_can_be_made():
    import argparse
    import dataclasses

    for module in (argparse, dataclasses):
        path = module.__file__
        mutator = Python().mutator(case_of(path, ("9" * 400, "'a'")))
        lines = {mutator.statement_of(path, line) for line in range(1, 1500, 5)} - {None}
        edits = [
            edit
            for line in lines
            for tier in range(4)
            for each in mutator.edits(path, line, tier)
            for edit in each.edits
        ]
        assert len(edits) > 1000 and all(0 < edit.start <= edit.end for edit in edits)


def test_ranking_a_long_file_does_not_visit_each_function(tmp_path, monkeypatch):
    path = tmp_path / "shop.py"
    rates = "".join(f"def rate_{n}(amount):\n    return amount * {n}\n" for n in range(1000))
    path.write_text(f"class Table:\n    BASE = 1\ndef total():\n    return Table.BASE\n{rates}")
    original, asked = Tree.statement_at, []
    monkeypatch.setattr(Tree, "statement_at", lambda *given: asked.append(1) or original(*given))
    spectrum = Spectrum({"test": frozenset([(str(path), 4)])}, {})
    ranked = locate.ranked(case_of(str(path)), spectrum)
    assert [line for _, line in ranked] == [4, 2] and len(asked) < 50


@pytest.mark.parametrize(
    ("files", "lines"), [(6000, 500), pytest.param(100_000, 50_000, marks=pytest.mark.full)]
)
def test_many_files_beside_large_data_and_a_long_source(box, files, lines):
    for folder in range(files // 500):
        first = box.write(f"parts/{folder}/m0.py", "")
        for number in range(1, 500):
            first.with_name(f"m{number}.py").hardlink_to(first)
    with box.write("data/sales.bin", "").open("w") as data:
        data.truncate(20 << 30)  # sparse: to copy or to read it would show
    rates = "".join(f"def rate_{n}(amount):\n    return amount * {n}\n" for n in range(lines // 2))
    result = run(box, WRONG + rates, CASES, "python -m unittest")
    assert_verified(box, result, RIGHT + rates)


def test_a_crash_is_mended_and_not_steered_round(box):
    source = (
        "def label(name, prefix):\n    if prefix:\n        name = prefix // name\n    return name\n"
    )
    tests = "from shop import label\ndef test():\n    assert label('a', 'b').endswith('a')\n"
    run(box, source, tests)
    assert "if prefix:" in box.read("shop.py")


def test_a_loop_that_cannot_end_fails_its_test_with_no_timeout(box):
    source = "def total(prices, tip):\n    paid = result = sum(prices)\n    due = paid + tip\n    while paid < due:\n        result += 1\n    return result\n"
    result = run(box, source)
    assert "nothing in this loop changes due or paid" in result.stdout
    assert_verified(box, result, source.replace("while paid", "while result"))


def test_a_slow_loop_is_left_to_end(box):
    tests = """
        import time
        def test_counting():
            going, count = True, 0
            while count < 6_000_000:
                count += 1
            while going:
                count -= 1
                if not count:
                    break
    """
    result = run(box, RIGHT, tests)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "marked",
    [
        "def total(prices, tip):\n    for price in «[]¦prices»:\n        tip += price\n    return tip\n",
        "class Bill:\n    «¦@property\n    »def is_free(self):\n        return False\n\n\ndef total(prices, tip):\n    return 0 if Bill().is_free else sum(prices) + tip\n",
        "class Bill:\n    is_free = «True¦False»\n\n\ndef total(prices, tip):\n    if Bill.is_free:\n        prices = []\n    return sum(prices) + tip\n",
        pytest.param(
            "FEES = [1] «**¦+» [2]\n\n\ndef total(prices, tip):\n    return sum(prices) + tip * (FEES[1] - FEES[0])\n",
            marks=pytest.mark.full,
        ),
        "from statistics import StatisticsError, mean\n\n\ndef total(prices, tip):\n    try:\n        mean(prices[1:])\n    except «NoData¦StatisticsError»:\n        return prices[0] + tip\n    return sum(prices) + tip\n",
    ],
)
def test_a_slip_that_coverage_does_not_point_at(box, marked):
    before, after = (re.sub(r"(?s)«(.*?)¦(.*?)»", side, marked) for side in (r"\1", r"\2"))
    assert_verified(box, run(box, before), after)


def test_a_guess_that_only_moves_the_crash_does_not_keep_the_search_from_its_cause(box):
    source = "def total(prices, tip):\n    if isinstance(tip, str) or tip:\n        tip = tip.strip()\n        tip = int(tip[1:])\n    return sum(prices) + (tip or 0)\n"
    tests = (
        TESTS
        + "\ndef test_text():\n    assert total([1], ' $2') == 3\n\ndef test_empty():\n    assert total([1], '') == 1\n"
    )
    assert_verified(box, run(box, source, tests), source.replace(") or tip:", ") and tip:"))


def test_a_wrong_default_is_not_made_up_for_where_it_is_used(box):
    source = "def total(prices, tip, with_tip=False):\n    result = sum(prices)\n    if with_tip:\n        result += tip\n    return result\n"
    result = run(box, source, flags=["--dry-run"])
    assert "+def total(prices, tip, with_tip=True):" in result.stderr
    assert "not with_tip" not in result.stderr or "behave differently" in result.last_line


def test_a_fault_that_also_ran_at_import(box):
    source = "def total(prices, tip):\n    return sum(prices) - tip\n"
    tests = "import pytest\nfrom shop import total\nEARLY = total([1], 2)\n\ndef test_early():\n    assert total([EARLY], 0) == 3\n\n@pytest.mark.parametrize('tip', range(1, 9))\ndef test_tip(tip):\n    assert total([1], tip) == 1 + tip\n"
    assert_verified(box, run(box, source, tests))


def test_a_test_that_fails_only_after_others_in_the_search_does_not_count_against_an_edit(box):
    tests = """
        import unittest
        from shop import total
        SEEN = []
        class T(unittest.TestCase):
            def test_first(self):
                self.assertEqual((total([1], 0), SEEN), (1, []))
            def test_second(self):
                SEEN.append(total([1, 2], 4))
                self.assertEqual(SEEN[-1], 7)
    """
    assert_verified(box, run(box, tests=tests, command="python -m unittest"))
