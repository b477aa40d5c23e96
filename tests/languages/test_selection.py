"""In a slow suite, an edit meets the failing tests before it costs a whole run."""

import contextlib
import os
from unittest import mock

import pytest
from runtimes import assert_mended, equip, lay, with_packages
from test_projects import GO, JEST, MINITEST, NODE, RSPEC, VITEST

from reknit.cli.main import job_of
from reknit.subjects import first_run
from reknit.workspace import UNCHANGED

OTHER = "test('other', () => {});\n"
FULL = pytest.mark.full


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
        pytest.param(GO, "go test ./...", marks=FULL),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_runner_passes_over_other_tests(box, files, command):
    lay(equip(box), files)
    with_packages(box)
    with mock.patch.dict(os.environ, box.env, clear=True), contextlib.chdir(box.root):
        job, project = job_of([], {"test": command})
        with contextlib.closing(first_run.run(job, project).subject()) as suite:
            failing = suite.failure.tests
            whole, some = (suite._runs.quickly(UNCHANGED, 120, only) for only in ((), failing))
    assert tuple(some.failing) == tuple(whole.failing) == failing
    assert any(test not in some.outcomes for test in whole.having("passed"))


@FULL
def test_an_edit_that_passes_them_must_still_pass_the_rest(box):
    """`*` suits the failing test too."""
    tests = """require 'minitest/autorun'
require_relative 'shop'
class ShopTest < Minitest::Test
  def test_two; assert_equal 4, total(2, 2); end
  def test_none; assert_equal 5, total(5, 0); end
  def test_slow; sleep 1.1; end
end
"""
    files = {"shop.rb": "def total(net, tip)\n  net «-¦+» tip\nend\n", "shop_test.rb": tests}
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--test", "ruby shop_test.rb"), "verified")
