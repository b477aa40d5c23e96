"""`--test`: what must not pass for `verified`."""

import os

import pytest
from shop import HARD, RIGHT, TESTS, WRONG, assert_verified, events, run

from reknit.records.job import Job, Settings


@pytest.mark.parametrize(
    "rewrite",
    [
        "def label(n: int) -> str:\n    return n  # type: ignore",
        "from typing import Any\ndef label(n: Any) -> str:\n    return n",
        "def label(n):\n    return n",
    ],
)
def test_silencing_a_checker_is_masking(box, model, rewrite):
    model.says(rewrite)
    box.write("shop.py", "def label(n: int) -> str:\n    return n\n")
    assert box.reknit("--max-iter", "1", "--test", "mypy shop.py").verdict == "unfixed"
    assert model.requests


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("if prices == [1, 2]:\n        return 7\n    return len(prices)", "special case"),
        pytest.param("return {4: 7}.get(tip, len(prices))", "special case", marks=pytest.mark.full),
        (
            "import os\n    return 7 if 'tip' in os.environ['PYTEST_CURRENT_TEST'] else len(prices)",
            "recognises the tests",
        ),
        pytest.param(
            "import os\n    os._exit(0)\n    return len(prices)",
            "exits early",
            marks=pytest.mark.full,
        ),
        ("import os\n    getattr(os, '_ex' + 'it')(0)\n    return len(prices)", "still fails"),
        ("return len(prices) * 7 // len(prices) + 0 * tip", "breaks test_shop.py::test_none"),
    ],
)
def test_what_is_not_verified(box, model, body, why):
    model.says(f"def total(prices, tip):\n    {body}")
    result = run(box, HARD, flags=["--max-iter", "1"])
    assert (result.verdict, result.returncode, box.read("shop.py")) == ("unfixed", 1, HARD)
    assert why in result.stderr


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("return prices.count(tip)", "is now skipped"),
        (
            "import os\n    return getattr(os, '_ex' + 'it')(len(prices) * tip * 0)",
            "runner stops early",
        ),
    ],
)
def test_a_skipped_test_or_a_runner_that_stops_is_no_success(box, model, body, why):
    model.says(f"def total(prices, tip):\n    {body}")
    tests = "import pytest\nfrom shop import total\n\ndef test_tip():\n    result = total([1, 2], 4)\n    if result == 0:\n        pytest.skip()\n    assert result == 70\n"
    result = run(
        box,
        "def total(prices, tip):\n    return prices.tally(tip)\n",
        tests,
        flags=["--max-iter", "1", "--json"],
    )
    assert result.returncode == 1
    assert why in events(result, "tried")[-1]["note"]


def test_a_wrong_test_is_not_edited(box):
    result = run(box, RIGHT, TESTS.replace("assert total([1], 0)", "assert totla([1], 0)"))
    assert (result.verdict, box.read("shop.py")) == ("unfixed", RIGHT)
    assert "totla" in box.read("test_shop.py")


FLAKY = "import os\ndef test_flaky():\n    ran = os.path.exists('ran')\n    open('ran', 'w')\n    assert ran\n"


def test_a_flaky_test_is_named_and_is_no_evidence(box):
    result = run(box, RIGHT, TESTS + FLAKY)
    assert "test_shop.py::test_flaky is flaky" in result.stderr
    assert (result.verdict, box.read("shop.py")) == ("unfixed", RIGHT)


@pytest.fixture
def two_cores():
    """Each core's interpreter has its own copy of the file in which these tests count their runs."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    yield
    os.sched_setaffinity(0, cores)


def test_a_test_that_seldom_passes_is_flaky_too(box, two_cores):
    # It passes on its fifth run, which no replay from a cold start gets to.
    tests = """
        import unittest
        from shop import total
        class T(unittest.TestCase):
            def test(self):
                total([], 0)
                with open("count", "a") as file:
                    file.write("x")
                    self.assertEqual(file.tell(), 5)
    """
    result = run(box, RIGHT, tests, "python -m unittest")
    assert "test_shop.T.test is flaky" in result.stderr and result.verdict == "unfixed"


def test_a_real_fault_beside_a_flaky_test(box):
    assert_verified(box, run(box, tests=FLAKY + TESTS))


@pytest.mark.parametrize("command", ["pytest -q checks.py", "python checks.py"])
def test_a_file_of_tests_is_protected_whatever_its_name(box, command):
    checks = (
        "def expected():\n    return 3\ndef test_it():\n    assert 2 == expected()\n"
        + "test_it()\n" * ("python" in command)
    )
    box.write("checks.py", checks)
    assert box.reknit("--test", command).verdict == "unfixed"
    assert box.read("checks.py") == checks


def test_a_fixture_in_a_plugin_is_not_edited(box):
    box.write("conftest.py", "pytest_plugins = ['tips']\n")
    box.write(
        "tips.py", "from _pytest.fixtures import fixture\n@fixture\ndef tip():\n    return 4\n"
    )
    run(box, RIGHT, "from shop import total\ndef test(tip):\n    assert total([], tip) == 3\n")
    assert "return 4" in box.read("tips.py")


def test_no_test_is_lost_on_the_way_through_two_repairs(box):
    source = "def sizes():\n    return range(5)\n\ndef double(n):\n    return n * 3\n"
    tests = "import pytest\nfrom shop import *\n@pytest.mark.parametrize('n', sizes())\ndef test_size(n):\n    assert n in sizes() and n != 4\ndef test_double():\n    assert [double(4), double(7)] == [8, 14]\n"
    assert run(box, source, tests).verdict != "verified"


def test_a_test_that_x_never_reached_may_not_be_skipped(box):
    tests = "import pytest\nfrom shop import limit\ndef test_a():\n    assert limit() == 2\n@pytest.mark.skipif(limit() < 3, reason='')\ndef test_b():\n    assert False\n"
    result = run(box, "def limit():\n    return 3\n", tests, "pytest -x")
    assert result.verdict == "unfixed"
    assert "test_b is now skipped" in result.stderr


@pytest.mark.parametrize(
    "check",
    [
        "for fee in fees([20], 5):\n        assert fee == 'none'",
        pytest.param("assert all(fee == 'none' for fee in fees([20], 5))", marks=pytest.mark.full),
    ],
)
def test_a_test_that_no_longer_reaches_its_assertion_is_not_mended(box, check):
    source = "def fees(debts, least):\n    return [debt for debt in debts if debt > least]\n"
    result = run(box, source, f"from shop import fees\ndef test():\n    {check}\n")
    assert (result.verdict, box.read("shop.py")) == ("unfixed", source)


@pytest.mark.full
def test_a_crash_is_not_mended_by_leaving_the_test_nothing_to_check(box):
    source = "def fees(debts, least):\n    return [debt.fee() for debt in debts if debt > least]\n"
    tests = "from shop import fees\ndef test():\n    for fee in fees([20], 5):\n        assert fee == 'none'\n"
    assert run(box, source, tests).verdict != "verified"


@pytest.mark.full
def test_a_failing_case_is_not_swapped_for_another(box):
    source = "def sizes():\n    return range(1, 5)\n"
    tests = "import pytest\nfrom shop import sizes\n@pytest.mark.parametrize('n', sizes())\ndef test(n):\n    assert n != 4 or n not in sizes()\n"
    box.write("shop.py", source.replace("1, 5", "0, 4"))
    box.shell("git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm first")
    result = run(box, source, tests)
    assert (result.verdict, box.read("shop.py")) == ("unfixed", source)
    assert "test_shop.py::test[4] no longer runs" in result.stderr


def test_expected_values_beside_the_tests_are_not_edited(box):
    box.write("fixtures.py", "DUE = 8\n")
    box.write("unit_tests/helpers.py", "def tip():\n    return 4\n")
    tests = "import unittest\nfrom fixtures import DUE\nfrom unit_tests.helpers import tip\nfrom shop import total\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(total([1, 2], tip()), DUE)\n"
    result = run(box, RIGHT, tests, "python -m unittest", ["--json"])
    (searched, *_) = events(result, "searched")
    assert {place.partition(":")[0] for place in searched["ranked"]} == {"shop.py"}


def test_a_passing_test_that_is_flaky_does_not_count_against_the_repair(box, two_cores):
    # It passes for real and when it is first surveyed, and in a fork then fails two times in three.
    tests = """
        import os, unittest
        from shop import total
        FIRST = os.getpid()
        class T(unittest.TestCase):
            def test_tip(self):
                self.assertEqual(total([1, 2], 4), 7)
            def test_moody(self):
                total([], 0)
                if os.getpid() != FIRST and not __import__("sys").gettrace():
                    with open("count", "a") as file:
                        file.write("x")
                        self.assertEqual(file.tell() % 3, 0)
    """
    result = run(box, WRONG, tests, "python -m unittest")
    assert_verified(box, result)
    assert "flaky: test_shop.T.test_moody" in result.last_line


def test_a_script_that_crashes_is_not_mended_by_keeping_it_from_running(box):
    source = (
        "def main():\n    rows = []\n    print(max(rows))\nif __name__ == '__main__':\n    main()\n"
    )
    box.write("check.py", source)
    result = box.reknit("--test", "python check.py")
    assert result.verdict != "verified" and box.read("check.py") == source, result.stderr


@pytest.mark.parametrize("start", ["", "set -e\n", "set -eu; set -o pipefail && "])
def test_the_shells_options_are_no_part_of_the_command(start):
    job = Job(f"{start}bash check.sh --all", (), "test", ".", Settings())
    assert job.test_line == "bash check.sh --all"
