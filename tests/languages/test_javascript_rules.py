"""Each rule for JavaScript and TypeScript, on real failures. Only `full` uses the sandbox."""

import pytest
from javascript_cases import calls, data, doubts, modules, names, syntax
from javascript_cases.judging import Judge, files_of
from runtimes import leaves, mends, sides

TABLES = (names, modules, calls, data, syntax, doubts)
MENDED = [pytest.param(case, id=name) for table in TABLES for name, case in table.MENDED.items()]
LEFT = [pytest.param(case, id=name) for table in TABLES for name, case in table.LEFT.items()]


@pytest.mark.parametrize("case", MENDED)
def test_one_reading_stands_out_and_it_is_the_right_one(box, monkeypatch, caplog, case):
    files = files_of(case)
    judge = Judge(box, monkeypatch, files)
    assert judge.mended() == {name: sides(text)[1] for name, text in files.items()}, str(
        judge.notes
    )
    assert not caplog.text


@pytest.mark.parametrize("case", LEFT)
def test_no_reading_stands_out(box, monkeypatch, case):
    judge = Judge(box, monkeypatch, files_of(case))
    assert judge.mended() is None, str(judge.notes)


@pytest.mark.full
@pytest.mark.parametrize("case", MENDED)
def test_a_whole_run_mends_it(box, case):
    mends(box, files_of(case), "data.txt")


@pytest.mark.full
@pytest.mark.parametrize("case", LEFT)
def test_a_whole_run_leaves_it(box, case):
    leaves(box, files_of(case), "data.txt")
