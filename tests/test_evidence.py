"""What the probe sees, on each Python."""

import re

import pytest
from conftest import MENDED, TYPO, tool

PLACES = {
    "thread": "import threading\ndef work():\n    total = 6\n    print(totla)\nthreading.Thread(target=work).start()\n",
    "task": "import asyncio\nasync def work():\n    total = 6\n    print(totla)\nasync def main():\n    asyncio.ensure_future(work())\n    await asyncio.sleep(0.01)\nasyncio.run(main())\n",
    "worker": "import multiprocessing\ndef work(total):\n    return totla\nif __name__ == '__main__':\n    with multiprocessing.Pool(1) as pool:\n        print(*pool.map(work, [6]))\n",
    "worker that starts afresh": "import multiprocessing\ndef work(total):\n    return totla\nif __name__ == '__main__':\n    with multiprocessing.get_context('spawn').Pool(1) as pool:\n        print(*pool.map(work, [6]))\n",
    "handler that logs and returns": "import logging, sys\ndef main(total):\n    try:\n        print(totla)\n    except Exception:\n        logging.exception('failed')\n        return 1\nsys.exit(main(6))\n",
    "handler that exits": "import sys\ntotal = 6\ntry:\n    print(totla)\nexcept Exception:\n    sys.exit(1)\n",
    "handler that raises": "total = 6\ntry:\n    print(totla)\nexcept Exception as error:\n    raise RuntimeError('the job failed') from error\n",
    "comprehension": "print(*[totla for total in [6]])\n",
    "syntax": "if True\n    print(6)\n",
    "attribute": "text = ' 6 '\nprint(text.stirp())\n",
}


@pytest.mark.parametrize("place", PLACES)
def test_a_fault_is_found_wherever_it_is(box, python, place):
    result = box.heal(PLACES[place], flags=["--python", python, "--rerun"])
    assert (result.verdict, result.stdout, result.returncode) == ("repaired", "6\n", 0), (
        result.stderr
    )


def test_an_error_that_was_logged_before_the_exit_gets_its_own_next_step(box):
    source = PLACES["handler that logs and returns"].replace("totla", "open('absent.csv')")
    assert "absent.csv" in box.heal(source).last_line


def test_a_logged_error_is_let_go_and_is_not_blamed_for_a_later_refusal(box):
    source = """
        import sys, traceback
        class Lock:
            def __del__(self):
                print("released")
        def work(lock):
            return totla
        def optional():
            try:
                work(Lock())
            except NameError:
                traceback.print_exc()
                return 5
        optional()
        print("going on")
        sys.exit(1)
    """
    result = box.heal(source)
    assert (result.verdict, result.stdout) == ("left", "released\ngoing on\n")


@pytest.mark.parametrize(
    "line", ["«import util¦from . import util»\nsix = util.six", "from «util¦.util» import six"]
)
def test_a_module_of_the_same_package_is_not_one_to_install(box, line):
    box.write("app/util.py", "six = 6\n")
    box.write("app/core.py", re.sub("«(.*?)¦.*?»", r"\1", line))
    assert box.heal("from app.core import six\nprint(six)\n").stdout == "6\n"
    assert box.read("app/core.py") == re.sub("«.*?¦(.*?)»", r"\1", line)


def test_a_module_named_after_the_package_that_it_wraps_needs_that_package(box):
    box.write("app/kestrel.py", "import kestrel\n")
    assert box.heal("import app.kestrel\n").last_line.count("pip install kestrel") == 1


def test_a_fault_in_a_task_group(box):
    result = box.heal(
        PLACES["task"].replace(
            "asyncio.ensure_future(work())",
            "async with asyncio.TaskGroup() as group: group.create_task(work())",
        )
    )
    assert (result.verdict, result.stdout) == ("repaired", "6\n")


@pytest.mark.parametrize("broken", [TYPO, "total = 6\nprint(total\n"])
def test_the_edit_lands_in_the_imported_module(box, broken):
    box.write("pkg/helper.py", broken)
    assert box.heal("import pkg.helper\n").stdout == "6\n"
    assert (box.read("pkg/helper.py"), box.read("main.py")) == (MENDED, "import pkg.helper\n")


def test_a_module_run_is_healed(box):
    box.write("pkg/__init__.py", "")
    box.write("pkg/tool.py", TYPO)
    assert box.reknit("-m", "pkg.tool").stdout == "6\n"


def test_syntax_newer_than_reknits_own(box):
    source = 'type Row = list[int]\ndef first[T](items: list[T]) -> T:\n    return itmes[0]\nprint(f"{first(["6"])}")\n'
    result = box.heal(source, flags=["--python", tool("python3.13/bin/python")])
    assert (result.verdict, result.stdout) == ("repaired", "6\n"), result.stderr


def test_the_programs_own_code_never_runs_to_describe_a_value(box):
    result = box.heal(
        """
        import os
        def trap(*_):
            os._exit(99)
        class Meta(type):
            __repr__ = __dir__ = trap
        class Hostile(list, metaclass=Meta):
            __repr__ = __str__ = __len__ = __iter__ = __dir__ = __getattr__ = __bool__ = __eq__ = trap
            lazy = property(trap)
        thing, huge, loop, total = Hostile([1]), "x" * 10**8, [], 6
        loop.append(loop)
        power = 10**10000
        print(totla or (thing, thing.lazy, thing[0], len(thing), huge, loop, power, Hostile))
        """
    )
    assert (result.verdict, result.stdout) == ("repaired", "6\n"), result.stderr
    assert len(result.stderr) < 5000


def test_a_project_that_shadows_the_standard_library_is_still_described(box):
    for name in ("ast", "inspect", "token"):
        box.write(f"{name}.py", "")
    assert box.heal("import ast, token\n" + TYPO).stdout == "6\n"


@pytest.mark.full
def test_endless_output_does_not_grow_memory(box):
    box.write(
        "main.py", "import sys\nfor _ in range(600):\n    sys.stdout.write('x' * 2**20)\n" + TYPO
    )
    box.write(
        "peak.py",
        "import resource, subprocess\nsubprocess.run('reknit main.py | wc -c', shell=True)\nprint(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)",
    )
    size, kilobytes = map(int, box.execute(["python", "peak.py"]).stdout.split())
    assert size == 600 * 2**20 + 2
    assert kilobytes < 200_000


def test_a_hang_gives_its_stack(box):
    result = box.heal(
        "def spin():\n    while True:\n        pass\nspin()\n", flags=["--timeout", "1"]
    )
    assert "Timeout: the run did not finish in time" in result.stderr
    assert "reknit: failed: main.py:" in result.stderr
    assert (result.verdict, result.returncode) == ("unfixed", 124)


def test_a_program_that_has_used_up_its_descriptors(box):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))\n"
    result = box.heal(limit + "files = [open(__file__)]\nwhile True: files.append(open(__file__))")
    assert "left: the system refused: Too many open files" in result.last_line
    assert result.stderr.count("Traceback") == 1


def test_a_failure_that_depends_on_chance_is_replayed(box):
    result = box.heal("import random\nprint(random.random(), set('abcdefgh'))\n" + TYPO)
    assert (result.verdict, result.returncode, len(result.stdout.splitlines())) == (
        "repaired",
        0,
        2,
    )


def test_the_values_of_the_failing_statement_are_shown(box):
    result = box.heal("prices = {'tea': 2}\ncount = None\nprint(prices['tea'] * count)\n")
    assert "with count = None, prices = {'tea': 2}, prices['tea'] = 2" in result.stderr
