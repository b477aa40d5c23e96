"""A small project with a wrong answer, for the tests of `--test`."""

import json

PYTEST = "python -m pytest -q"
RIGHT = "def total(prices, tip):\n    return sum(prices) + tip\n"
WRONG = RIGHT.replace("+", "-")
TESTS = "from shop import total\n\ndef test_tip():\n    assert total([1, 2], 4) == 7\n\ndef test_none():\n    assert total([1], 0) == 1\n"
CASES = "import unittest\nfrom shop import total\n\nclass Total(unittest.TestCase):\n    def test_tip(self):\n        for tip in (0, 4):\n            with self.subTest(tip):\n                self.assertEqual(total([1, 2], tip), 3 + tip)\n"
# No small edit turns this into the right answer, so it is the model's to mend.
HARD = "def total(prices, tip):\n    return len(prices)\n\n\ndef name():\n    return 'shop'\n"


def run(box, source=WRONG, tests=TESTS, command=PYTEST, flags=()):
    box.write("shop.py", source)
    box.write("test_shop.py", tests)
    box.env.setdefault("REKNIT_TIME_LIMIT", "300")  # the default would end a slow machine's search
    return box.reknit(*flags, "--test", command)


def assert_verified(box, result, source=RIGHT, path="shop.py"):
    assert (result.verdict, result.returncode) == ("verified", 0), result.stderr
    assert box.read(path) == source


def events(result, name):
    lines = [
        json.loads(line) for line in result.stderr.splitlines() if line.startswith('{"schema"')
    ]
    return [each for each in lines if each["event"] == name]
