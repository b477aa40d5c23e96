"""Promise 4: not every failure is a bug. The model is ready to "repair" each, and is never asked."""

import os
import signal

import pytest

ROWS = "import csv\nfor row in csv.DictReader(open('data')):\n    print(int(row['qty']))\n"
RECORDS = "import json\nfor record in json.load(open('data')):\n    print(record['qty'] * 2 + 1)\n"
# The source, the content of `data` and of stdin, the arguments, and the next step.
LEFT = {
    "missing file": ("open('sales.csv')", "", [], "the file sales.csv does not exist"),
    "file nearly there": ("open('date')", "", [], "(there is data)"),
    "missing folder": ("open('out/a.txt', 'w')", "", [], "the folder out does not exist"),
    "missing package": ("import cv2", "", [], "-m pip install opencv-python"),
    "package with a near name": ("import ujson", "", [], "-m pip install ujson"),
    "missing program": (
        "import subprocess\nsubprocess.run(['no-ruby-here'])",
        "",
        [],
        "install the program no-ruby-here",
    ),
    "failing program": (
        "import subprocess\nsubprocess.run(['false'], check=True)",
        "",
        [],
        "a program that it runs failed",
    ),
    "variable": (
        "import os\nos.environ['API_URL']",
        "",
        [],
        "set the environment variable API_URL",
    ),
    "variable as None": (
        "import os\nurl = os.getenv('API_URL')\nprint(url.strip())",
        "",
        [],
        "set the environment variable API_URL",
    ),
    "port as None": (
        "import os\nport = int(os.environ.get('PORT'))",
        "",
        [],
        "set the environment variable PORT",
    ),
    "too few arguments": ("import sys\nprint(sys.argv[1])", "", [], "needs other arguments"),
    "arguments unpacked": ("import sys\n_, a, b = sys.argv", "", ["1"], "needs other arguments"),
    "arguments passed on": (
        "import sys\ndef main(args):\n    print(args[0])\nmain(sys.argv[1:])",
        "",
        [],
        "needs other arguments",
    ),
    "bad argument": ("import sys\nint(sys.argv[1])", "", ["ten"], "the argument 'ten'"),
    "unknown choice": (
        "import sys\nunits = {'km': 1}\nunits[sys.argv[1]]",
        "",
        ["mi"],
        "'mi' is not one of 'km'",
    ),
    "argparse": (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('n', type=int)\np.parse_args()",
        "",
        ["x"],
        "exit with status 2",
    ),
    "option not given": (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--name')\nargs = p.parse_args()\nprint(args.name.upper())",
        "",
        [],
        "needs the option --name",
    ),
    "bad cell": (ROWS, "item,qty\na,1\nb,n/a\nc,3\n", [], "line 3 of data has 'n/a'"),
    "empty cell": (ROWS, "item,qty\na,1\nb,\nc,3\n", [], "line 3 of data has ''"),
    "bad cell, as Excel saves it": (
        ROWS,
        "\ufeffitem,qty\r\na,1\r\nb,n/a\r\nc,3\r\n",
        [],
        "line 3 of data has 'n/a'",
    ),
    "short row": (
        "for line in open('data'):\n    name, qty = line.split(',')",
        "a,1\nb,2\nc\nd,4\n",
        [],
        "line 3 of data has not as many fields",
    ),
    "bad date": (
        "import datetime\nfor line in open('data'):\n    datetime.date.fromisoformat(line.strip())",
        "2024-01-02\n2024-01-03\n3 Jan\n",
        [],
        "line 3 of data",
    ),
    "bad JSON": (RECORDS, '[{"qty": 1},\n]', [], "data is not valid"),
    "record without a field": (
        RECORDS,
        '[{"id": 1, "qty": 1},\n{"id": 2}]',
        [],
        "line 2 of data has no 'qty'",
    ),
    "null field": (
        RECORDS,
        '[{"qty": 1},\n{"qty": 2},\n{"qty": null}]',
        [],
        "line 3 of data has None",
    ),
    "no records": (
        "rows = open('data').readlines()\nprint(1 / len(rows))",
        "",
        [],
        "data has no records",
    ),
    "bad typing": ("int(input())", "abc\n", [], "line 1 of stdin has 'abc'"),
    "input ends": ("input()\ninput()", "one\n", [], "the input ended"),
    "zero from the user": (
        "import sys\nprint(1 / int(sys.argv[1]))",
        "",
        ["0"],
        "is 0 in this input",
    ),
    "own exit": ("import sys\nsys.exit(4)", "", [], "exit with status 4"),
    "exit after a missing file": (
        "import sys\ntry:\n    open('gone')\nexcept OSError:\n    sys.exit(1)",
        "",
        [],
        "the file gone does not exist",
    ),
    "own assert": (
        "import sys\nassert int(sys.argv[1]) < 5, 'too many'",
        "",
        ["9"],
        "rejects its input: too many",
    ),
    "degrees": (
        "import math, sys\nangle = float(sys.argv[1])\nif abs(angle) > math.pi:\n    raise ValueError('give the angle in radians')",
        "",
        ["90"],
        "main.py:4 rejects its input: give the angle in radians",
    ),
    "service down": (
        "import os, socket\nhost, port = os.environ['OLLAMA_DOWN'].split(':')\nsocket.create_connection((host, int(port)))",
        "",
        [],
        "cannot reach a service",
    ),
    "no table": (
        "import sqlite3\nsqlite3.connect(':memory:').execute('select 1 from t')",
        "",
        [],
        "the database is not ready",
    ),
}


@pytest.mark.parametrize("name", LEFT)
def test_it_is_left_with_its_next_step(box, model, name):
    source, data, arguments, step = LEFT[name]
    model.says("pass")
    box.write("data", data.encode())
    result = box.heal(source, *arguments, stdin=data, OLLAMA_DOWN=box.env["HF_ENDPOINT"][7:])
    assert result.verdict == "left", result.stderr
    assert step in result.last_line
    assert result.returncode not in (0, 3)
    assert (box.read("main.py"), model.requests) == (source, [])


def test_a_declared_package_is_no_misspelling(box):
    box.write("requirements.txt", "statistic==1.0\n")
    assert box.heal("import statistic").verdict == "left"


def test_a_module_that_shadows_a_standard_one_is_named(box):
    box.write("random.py", "")
    result = box.heal("import random\nprint(random.randint(1, 6))")
    assert result.verdict == "left"
    assert "random.py hides the standard module" in result.last_line


def test_ctrl_c(box):
    box.write("main.py", "import time\nprint(flush=True)\ntime.sleep(600)")
    with box.start("main.py") as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1].endswith("reknit: left: the run was interrupted\n")
        assert process.returncode == -signal.SIGINT


def test_source_that_is_not_in_its_encoding(box):
    result = box.heal(b"print('caf\xe9')\n")
    assert result.verdict == "left"
    assert "cannot read main.py" in result.last_line


def test_a_fault_followed_by_a_missing_file_is_only_suggested(box):
    source = "name = 'gone.csv'\nopen(nmae)\n"
    result = box.heal(source)
    assert (result.verdict, box.read("main.py")) == ("suggested", source)
    assert "the file gone.csv does not exist" in result.last_line


def test_a_missing_file_after_the_program_changed_folder(box):
    box.write("data/in/sales.csv", "")
    assert (
        "(there is in/sales.csv)"
        in box.heal("import os\nos.chdir('data')\nopen('in/sale.csv')").last_line
    )


def test_a_program_that_removes_its_working_folder(box):
    (box.root / "work").mkdir()
    box.write("main.py", "import os\nos.rmdir(os.getcwd())\nopen('/gone')")
    assert box.reknit(str(box.root / "main.py"), cwd=box.root / "work").verdict == "left"
