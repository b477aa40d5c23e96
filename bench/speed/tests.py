"""`reknit --test`: a passing suite, a repair by search, and the pace of the search."""

import json
import random

import inputs
import timing
from inputs import LANGUAGES, LARGE, PYTHON, SMALL

PYTEST = "python -m pytest -q"
TESTS_A_FILE = 200
HOPELESS = {
    "shop.py": "def total(prices, tip):\n" + "    tip = [tip, len(prices) > 1]\n" * 12,
    "test_shop.py": "from shop import *\ndef test():\n    assert total([1, 2], 4) == 7\n",
}


def run(chance: random.Random) -> None:
    for lines in (SMALL, LARGE):
        numbers = inputs.functions(lines, chance)
        slip = chance.choice(list(numbers))
        for command, files in (python_suite(numbers), node_suite(numbers)):
            label, ours = f"{command}, {len(numbers):,} tests", f"reknit --test '{command}'"
            timing.compare(f"{label}, passing", files, command, ours)
            path, source = next(iter(files.items()))
            at = source.index("+", source.index(f"{slip}("))
            broken = files | {path: f"{source[:at]}-{source[at + 1 :]}"}
            timing.compare(f"{label}, a wrong operator", broken, command, ours, "verified")
    pace()


def checks(numbers: dict[str, int], form: str, each: str) -> str:
    return "".join(
        form.replace("NAME", name).replace(
            "BODY", "".join(each.format(name, n, (n + number) * 2) for n in (0, 3, 40))
        )
        for name, number in numbers.items()
    )


def python_suite(numbers: dict[str, int]) -> tuple[str, dict[str, str]]:
    tests = checks(numbers, "def test_NAME():\nBODY\n", "    assert shop.{}({}) == {}\n")
    source = inputs.definitions(PYTHON, numbers)
    return PYTEST, {"shop.py": source, "test_shop.py": f"import shop\n{tests}"}


def node_suite(numbers: dict[str, int]) -> tuple[str, dict[str, str]]:
    source = inputs.definitions(LANGUAGES["JavaScript"], numbers)
    heading = "import test from 'node:test';\nimport { equal } from 'node:assert';\n"
    heading += "import * as shop from './shop.mjs';\n"
    files, pairs = {"shop.mjs": source.replace("function", "export function")}, [*numbers.items()]
    for at in range(0, len(pairs), TESTS_A_FILE):
        some = dict(pairs[at : at + TESTS_A_FILE])
        tests = checks(some, "test('NAME', () => {\nBODY});\n", "  equal(shop.{}({}), {});\n")
        files[f"part{at}.test.mjs"] = heading + tests
    return "node --test", files


def pace() -> None:
    with timing.project(HOPELESS) as made:
        (start,) = made.medians(PYTEST)
        made.seconds(f"reknit --json-file events --test '{PYTEST}'")
        events = map(json.loads, (made.folder / "events").read_text().splitlines())
    searched = next(each for each in events if each["event"] == "searched")
    each = searched["seconds"] / searched["candidates"]
    note = f"{1 / each:.0f} a second, {start / each:.0f} times the pace of starting pytest"
    timing.show("one edit in a search", each, note)
