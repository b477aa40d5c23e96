"""An edit meets the failing tests before it costs a whole run."""

import contextlib
import os
from unittest import mock

import pytest
from runtimes import assert_mended, equip, lay, with_packages
from shop import events
from test_projects import GO, JEST, MINITEST, NODE, RSPEC, VITEST

from reknit.cli.main import job_of
from reknit.records.repair import Edit, Patch
from reknit.subjects import first_run
from reknit.subjects.suite.dialect_runs import DialectRuns
from reknit.workspace import UNCHANGED

OTHER = "test('other', () => {});\n"
TWIN = 'package rates\n\nimport "testing"\n\nfunc TestTip(t *testing.T) {}\n'
FULL = pytest.mark.full


@contextlib.contextmanager
def suite_of(box, command):
    with mock.patch.dict(os.environ, box.env, clear=True), contextlib.chdir(box.root):
        job, project = job_of([], {"test": command})
        with contextlib.closing(first_run.run(job, project).subject()) as suite:
            yield suite


@pytest.mark.parametrize(
    "files, command",
    [
        (NODE | {"test/more.test.js": f"const test = require('node:test');\n{OTHER}"}, "npm test"),
        (MINITEST, "ruby -Ilib test/cart_test.rb"),
        pytest.param(JEST | {"more.test.js": OTHER}, "jest", marks=FULL),
        pytest.param(
            VITEST | {"more.test.ts": f"import {{ test }} from 'vitest';\n{OTHER}"},
            "vitest run",
            marks=FULL,
        ),
        pytest.param(RSPEC, "rspec", marks=FULL),
        pytest.param(GO | {"rates/rates_test.go": TWIN}, "go test ./...", marks=FULL),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_runner_passes_over_other_tests(box, files, command):
    lay(equip(box), files)
    with_packages(box)
    with suite_of(box, command) as suite:
        failing = suite.failure.tests
        whole, some = (suite._runs.quickly(UNCHANGED, 120, only) for only in ((), failing))
    assert tuple(some.failing) == tuple(whole.failing) == failing
    files = {test.partition("::")[0] for test in failing}
    assert {test.partition("::")[0] for test in some.outcomes} == files
    assert len(some.outcomes) < len(whole.outcomes)


def minitest(*tests):
    body = "".join(f"  def test_{name}\n    {code}\n  end\n" for name, code in tests)
    return f"require 'minitest/autorun'\nrequire_relative 'shop'\nclass ShopTest < Minitest::Test\n{body}end\n"


def test_an_edit_that_passes_them_must_still_pass_the_rest(box):
    """`*` suits the failing test too."""
    tests = minitest(
        ("two", "assert_equal 4, total(2, 2)"), ("none", "assert_equal 5, total(5, 0)")
    )
    files = {"shop.rb": "def total(net, tip)\n  net «-¦+» tip\nend\n", "shop_test.rb": tests}
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--test", "ruby shop_test.rb"), "verified")


def test_a_test_that_needs_an_earlier_one_is_not_run_alone(box):
    tests = minitest(("a", "$tip = 5"), ("b", "assert_equal 12, total(7, $tip)")).replace(
        "Test\n", "Test\n  i_suck_and_my_tests_are_order_dependent!\n"
    )
    files = {"shop.rb": "def total(net, tip)\n  net «-¦+» tip\nend\n", "shop_test.rb": tests}
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--test", "ruby shop_test.rb"), "verified")


@pytest.mark.parametrize("command", ["node --test", pytest.param("jest -i", marks=FULL)])
def test_tests_of_one_name_in_other_files_do_not_blur_the_place(box, command):
    files = {"package.json": "{}"}
    for name, sign in {"cart": "+", "tab": "«-¦+»", "till": "+"}.items():
        files[f"{name}.js"] = f"exports.total = (net) => {{\n  return net {sign} 5;\n}};\n"
        files[f"{name}.test.js"] = (
            "const test = require('node:test');\n" * ("node" in command)
            + f"const {{ total }} = require('./{name}');\n"
            + "test('adds', () => {\n  require('assert').equal(total(7), 12);\n});\n"
        )
    lay(equip(box), files)
    with_packages(box)
    result = box.reknit("--json", "--test", command)
    (searched,) = events(result, "searched")
    assert searched["ranked"][0] == "tab.js:2" and "cart.js:2" not in searched["ranked"]
    assert box.read("tab.js") == box.read("cart.js")


def test_a_long_suite_runs_whole_only_to_begin_and_to_confirm(box, monkeypatch):
    many = "for (let n = 0; n < 10; n++) require('node:test')(`case ${n}`, () => {});\n"
    lay(equip(box), NODE | {"test/many.test.js": many})
    wholes, confined = [], DialectRuns.confined

    def counted(self, command, variables, *rest):
        wholes.append("REKNIT_ONLY=" in variables)
        return confined(self, command, variables, *rest)

    monkeypatch.setattr(DialectRuns, "confined", counted)
    with suite_of(box, "node --test") as suite:
        path = str(box.root / "src/cart.js")
        text = box.read("src/cart.js")
        at = text.index("- tip")
        wrong, right = suite.bench(UNCHANGED).screen([[Edit(path, at, at + 1, s)] for s in "*+"])
        trial = suite.attempt(UNCHANGED, Patch({path: text.replace("- tip", "+ tip")}), (), 60)
    assert not wrong.mended and right.mended and right.mended == trial.mended
    assert sum(wholes) == 3  # for the values, for the lines, and with the right edit
