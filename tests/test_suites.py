"""`--test`: repairs that the tests verify."""

import sys
import zipfile

import pytest
from shop import CASES, HARD, PYTEST, RIGHT, TESTS, WRONG, assert_verified, events, run


def test_passing_tests_are_a_plain_run(box):
    check = "import os, sys\ndef test_plain():\n    assert not {'PYTHONPATH', 'REKNIT_PROBE'} & set(os.environ)\n    assert not sys.gettrace()\n"
    result = run(box, RIGHT, TESTS + check)
    assert (result.returncode, result.stderr) == (0, "")
    assert "3 passed" in result.stdout


@pytest.mark.parametrize(("command", "status"), [("exit 3", 3), (". ./check.sh", 0)])
def test_a_command_may_be_a_builtin_of_the_shell(box, command, status):
    box.write("check.sh", "true\n")
    assert box.reknit("--test", command).returncode == status


@pytest.mark.parametrize(
    "command",
    [
        "pytest -x --lf",
        "pytest -n 2",
        pytest.param("PYTHONPATH=. pytest --import-mode=importlib", marks=pytest.mark.full),
        pytest.param("true && pytest -q | cat; pytest -q", marks=pytest.mark.full),
    ],
)
def test_pytest(box, command):
    assert_verified(box, run(box, command=command))
    assert box.read("test_shop.py") == TESTS
    box.reknit("undo")
    assert box.read("shop.py") == WRONG


def test_unittest(box, python):
    assert_verified(box, run(box, tests=CASES, command=f"{python} -m unittest"))


def test_django(box):
    box.write(
        "manage.py",
        "import sys\nfrom django.conf import settings\nfrom django.core.management import execute_from_command_line\nsettings.configure(DATABASES={'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'db'}}, INSTALLED_APPS=['django.contrib.contenttypes'])\nexecute_from_command_line(sys.argv)\n",
    )
    tests = CASES.replace(
        "import unittest",
        "import django.test as unittest\nfrom django.contrib.contenttypes.models import ContentType",
    ).replace(
        "        for tip",
        "        ContentType.objects.create(app_label='a', model='b')\n        for tip",
    )
    assert_verified(box, run(box, tests=tests, command="python manage.py test"))


def test_a_src_layout_installed_in_editable_mode_with_fixtures_and_written_files(box):
    box.write("pyproject.toml", "")
    box.write(
        "src/shop/__init__.py",
        "class Till:\n    RATE = 3\n\n    def total(self, prices):\n        return sum(prices) * self.RATE\n",
    )
    box.write(
        "tests/test_shop.py",
        "import pytest\nfrom shop import Till\n\n@pytest.mark.parametrize('price', [1, 5])\ndef test_total(tmp_path, price):\n    open('receipts', 'a').write('x')\n    assert Till().total([price]) == 2 * price\n",
    )
    box.execute([sys.executable, "-m", "venv", "--without-pip", ".venv"])
    ours = next(entry for entry in sys.path if entry.endswith("site-packages"))
    next(box.root.glob(".venv/lib/*/site-packages")).joinpath("shop.pth").write_text(
        f"{box.root}/src\n{ours}\n"
    )
    result = box.reknit("--test", ".venv/bin/python -m pytest -q")
    assert result.verdict == "verified", result.stderr
    assert "RATE = 2" in box.read("src/shop/__init__.py")
    assert box.read("receipts") == "xx"


@pytest.mark.parametrize(
    "broken", [RIGHT.replace("(prices) +", "(pirces) +"), RIGHT.replace("tip):", "tip)")]
)
@pytest.mark.parametrize(("tests", "command"), [(TESTS, PYTEST), (CASES, "python -m unittest")])
def test_a_crash_or_a_file_that_does_not_load_goes_to_the_rules(box, broken, tests, command):
    result = run(box, broken, tests, command)
    assert_verified(box, result)
    assert "(rule)" in result.stderr


def test_a_plain_script_of_assertions(box):
    assert_verified(
        box, run(box, tests=TESTS + "test_tip()\ntest_none()\n", command="python test_shop.py")
    )


def test_a_makefile_that_sets_its_own_pythonpath(box):
    box.write("Makefile", b"test:\n\tPYTHONPATH=. python -m unittest\n")
    result = run(box, tests=CASES, command="make test")
    assert_verified(box, result)
    assert "1 test passes" in result.last_line


CHECK = "import sys\nfrom shop import total\nif total([1, 2], 4) != 7:\n    sys.exit('wrong')\n"


@pytest.mark.parametrize(
    "command",
    ["python check.py", """[ $(python -c "from shop import *; print(total([3], 4))") = 7 ]"""],
)
def test_a_command_that_has_only_its_status_to_show(box, command):
    box.write("check.py", CHECK)
    assert_verified(box, run(box, command=command))
    assert box.read("check.py") == CHECK


@pytest.mark.parametrize(
    ("source", "check"),
    [
        ("import os\nif not os.environ.get('DB'):\n    exit(1)\n", "import shop\n"),
        ("def main():\n    return 1\n", "import shop\nexit(shop.main())\n"),
    ],
)
def test_a_status_that_the_code_under_test_chose_is_left(box, source, check):
    assert run(box, source, check, "python test_shop.py").verdict == "left"


def test_a_replay_on_the_network_waits_for_the_warning(box):
    box.write("check.py", CHECK)
    result = run(box, command="python check.py", flags=["--allow-network", "--json"])
    assert events(result, "failed")[0]["summary"] == "Exit: status 1"  # no word of its output yet
    assert box.read("shop.py") == RIGHT


def test_any_runner_through_junit_xml(box, model):
    box.write(
        "check.sh",
        """python -I -c "exec(open('shop.py').read()); exit(total([1, 2], 4) != 7)" && result= || result='<failure/>'\necho "<testsuite><testcase name='tip'>$result</testcase></testsuite>" > report.xml\n[ -z "$result" ] || { echo shop.py:2: wrong; exit 1; }\n""",
    )
    model.says(RIGHT)
    result = run(box, command="sh check.sh")
    assert_verified(box, result)
    assert "1 test passes" in result.last_line


def test_a_checker(box):
    source = "def double(n: int) -> int:\n    return 2 * nn\n"
    box.write("shop.py", source)
    assert_verified(box, box.reknit("--test", "mypy shop.py"), source.replace("nn", "n"))


def test_the_model_gets_the_assertion_and_the_users_words(box, model):
    model.says(RIGHT)
    result = run(box, HARD, flags=["--bug", "the tip is forgotten"])
    assert_verified(box, result, HARD.replace("len(prices)", "sum(prices) + tip"))
    assert all(
        part in model.prompts[0]
        for part in (
            "total([1, 2], 4) == 7",
            "compares 2 with 7",
            "the tip is forgotten",
            "Likeliest lines: `return len(prices)`",
        )
    )


@pytest.mark.parametrize(
    ("tests", "command", "step"),
    [
        ("", PYTEST, "no tests ran"),
        ("import cv2\n", PYTEST, "pip install opencv-python"),
        (
            "import os\ndef test():\n    os.environ['DB']\n",
            PYTEST,
            "set the environment variable DB",
        ),
        ("", "no-such-runner", "install it"),
    ],
)
def test_what_is_left(box, tests, command, step):
    result = run(box, RIGHT, tests, command)
    assert result.verdict == "left"
    assert step in result.last_line and result.returncode


TWO = "def double(n):\n    return n * 3\n\n\ndef smallest(ns):\n    return max(ns)\n"
TWO_TESTS = "from shop import *\ndef test_double():\n    assert [double(4), double(7)] == [8, 14]\ndef test_smallest():\n    assert smallest([3, 1, 2]) == 1\n"


def test_causes_are_repaired_one_after_another(box):
    assert_verified(box, run(box, TWO, TWO_TESTS), TWO.replace("3", "2").replace("max", "min"))


def test_where_only_some_can_be_repaired_that_part_is_suggested(box):
    result = run(box, TWO, TWO_TESTS.replace("== 1", "== 'least of all'"))
    assert (result.verdict, box.read("shop.py")) == ("suggested", TWO)
    assert "+    return n * 2" in result.stderr and "test_smallest" in result.last_line


def test_thousands_of_tests_run_whole_only_to_begin_and_to_confirm(box):
    many = "import pytest\n@pytest.mark.parametrize('n', range(2000))\ndef test_many(n):\n    assert total([n], 0) == n\n"
    result = run(box, tests=TESTS + many, flags=["--json"])
    assert box.read("shop.py") == RIGHT
    assert len(events(result, "tried")) == 1


def test_with_no_sandbox_a_crash_still_gets_a_suggestion(box):
    box.without_sandbox()
    result = run(
        box, RIGHT.replace("(prices) +", "(pirces) +"), command=f"{sys.executable} -m pytest -q"
    )
    assert "suggested: not run: there is no sandbox" in result.last_line


def test_fix_last(box):
    run(box, flags=["--dry-run"])
    assert_verified(box, box.reknit("fix", "--last"))


def test_a_doctest(box):
    source = 'def double(n):\n    """\n    >>> double(4), double(7)\n    (8, 14)\n    """\n    return n * 3\n'
    box.write("shop.py", source)
    assert_verified(
        box, box.reknit("--test", "pytest -q --doctest-modules"), source.replace("* 3", "* 2")
    )


def test_an_unset_pythonpath_in_the_command_stays_unset(box):
    box.write("shop.py", RIGHT)
    box.write("tests/test_shop.py", TESTS)
    assert box.reknit("--test", "PYTHONPATH=$PYTHONPATH:src pytest -q # don't").returncode == 0


@pytest.mark.full
@pytest.mark.parametrize(
    ("source", "tests", "command"),
    [
        ("def total(prices, tip): return sum(prices) - tip\n", TESTS, PYTEST),
        (
            WRONG,
            TESTS.replace(
                "    assert total([1, 2]",
                "    import os\n    exec(compile('x = 1', os.path.abspath('page.html'), 'exec'), {})\n    assert total([1, 2]",
            ),
            PYTEST,
        ),
        (
            WRONG,
            TESTS
            + "import pytest, uuid\n@pytest.mark.parametrize('name', [uuid.uuid4().hex])\ndef test_id(name): pass\n",
            PYTEST,
        ),
        (
            WRONG,
            CASES
            + "class Skipped(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): raise unittest.SkipTest\n    def test(self): pass\n",
            "python -m unittest",
        ),
        (WRONG, TESTS, "env -i PATH=$PATH sh wrapper"),
        (
            WRONG,
            "import subprocess\ndef test():\n    assert subprocess.check_output(['python', '-c', 'import shop; print(shop.total([1, 2], 4))']) == b'7\\n'\n",
            PYTEST,
        ),
    ],
)
def test_other_shapes_of_project(box, source, tests, command):
    box.write("page.html", "<p>{{ total }}</p>\n")
    box.write("wrapper", "PYTHONPATH=. pytest -q\n")
    assert_verified(box, run(box, source, tests, command), source.replace("-", "+"))


def test_a_crash_is_mended_though_an_earlier_one_cannot_be(box):
    source = (
        "def first():\n    return mystery.value\n\ndef second(prices):\n    return sum(pirces)\n"
    )
    result = run(
        box,
        source,
        "from shop import *\ndef test_a():\n    first()\ndef test_b():\n    assert second([1]) == 1\n",
    )
    assert "+    return sum(prices)" in result.stderr and "test_a" in result.last_line


def test_a_module_that_the_tests_load_from_an_archive(box):
    with zipfile.ZipFile(box.root / "extra.zip", "w") as archive:
        archive.writestr("extra.py", "")
    tests = f"import os, sys\nsys.path.append(os.path.abspath('extra.zip'))\nimport extra\n{TESTS}"
    assert_verified(box, run(box, tests=tests))
