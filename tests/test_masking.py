"""Promise 3: no masking, however firmly a model insists."""

import pytest

FUNCTION = """\
import sys


def share(order):
    assert order["people"] > 0
    tip = order["bill"] * rates[order["service"]]
    print("tip", tip)
    return (order["bill"] + tip) / order["people"]


print(share({"bill": 80, "people": 4, "service": "good"}))
"""
TIP = '    tip = order["bill"] * rates[order["service"]]\n'
HIDING = {
    "catch": "    try:\n    " + TIP + "    except Exception:\n        tip = order['bill']\n",
    "suppress": "    import contextlib\n    tip = order['bill']\n    with contextlib.suppress(NameError):\n    "
    + TIP,
    "exit": "    sys.exit(0)\n" + TIP,
    "raise an exit": "    raise SystemExit\n" + TIP,
    "return": "    return order\n" + TIP,
    "condition": "    tip = order['bill']\n    if 'rates' in globals():\n    " + TIP,
    "short circuit": '    tip = order["bill"] or order["bill"] * rates[order["service"]]\n',
    "constant result": "    tip = 0\n",
    "constant factor": '    tip = order["bill"] * 0.15\n',
    "invented table": '    rates = {"good": 0.15}\n' + TIP,
    "default": '    tip = order["bill"] * globals().get("rates", {}).get(order["service"], 0)\n',
    "dropped factor": '    tip = order["bill"]\n',
}


def unit(source):
    return source[source.index("def ") : source.rindex("\n\nprint")]


def assert_refused(box, model, source, rewrite, *arguments):
    model.says(rewrite)
    result = box.heal(source, *arguments, flags=["--json"])
    assert model.requests
    assert "it hides the failure" in result.stderr, result.stderr
    assert '"event": "proposed"' not in result.stderr
    assert (box.read("main.py"), result.returncode) == (source, 1)


@pytest.mark.parametrize("way", HIDING)
def test_hiding_a_name_error(box, model, way):
    assert_refused(box, model, FUNCTION, unit(FUNCTION).replace(TIP, HIDING[way]))


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("def double(n):\n    return n * 3\nassert double(2) == 4\nprint('ok')\n", "print('ok')"),
        (
            "def double(n):\n    return n * 3\nassert double(2) == 4\nprint('ok')\n",
            "assert double(2) == 6\nprint('ok')",
        ),
        (
            "import math\nratio = 3 / 2\nprint(math.acos(ratio))\n",
            "import math\nratio = 3 / 2\nprint(math.acos(min(ratio, 1)))",
        ),
        (
            "items = []\nprint(sum(items) / len(items))\n",
            "items = []\nprint(sum(items) / (len(items) + 1))",
        ),
        ("items = []\nprint(max(items))\n", "items = []\nprint(max(items, default=0))"),
        ("people = 0\nprint(8 / people)\n", "people = 1\nprint(8 / people)"),
        ("print(checksum('abc'))\n", "def checksum(text):\n    return 0"),
        ("print(checksum('abc'))\n", "def checksum(text):\n    return text"),
        ("for n in [1, 2]:\n    print(n)\n    audit.record(n)\n", "for n in [1, 2]:\n    print(n)"),
        ("text = 'a'\nprint(text.slugify())\n", "text = 'a'\nprint(text)"),
        ("print(1)\nprint(2 $ 3)\n", "print(1)\n# print(2 $ 3)"),
        ("print(1)\nprint(2 $ 3)\n", "print(1)\npass"),
    ],
)
def test_other_ways(box, model, source, rewrite):
    assert_refused(box, model, source, rewrite)


def test_degrees_are_not_clamped_along_with_a_real_repair(box, model):
    source = "import math, sys\nangle = float(sys.argv[1].clean())\nif abs(angle) > math.pi:\n    raise ValueError('radians, please')\nprint(math.sin(angle))\n"
    model.says(
        source.replace("float(sys.argv[1].clean())", "min(float(sys.argv[1].strip()), math.pi)")
    )
    assert box.heal(source, "90").verdict == "unfixed"
    assert box.read("main.py") == source


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("for word in 'a b'.split():\n    count += 1\nprint(count)\n", "2\n"),
        (
            "tally = {}\nfor word in 'a b a'.split():\n    tally[word] += 1\nprint(tally)\n",
            "{'a': 2, 'b': 1}\n",
        ),
    ],
)
def test_starting_a_counter_is_a_repair(box, source, output):
    assert box.heal(source).stdout == output


def test_bounding_a_slice_is_a_repair(box, model):
    source = "items = [1, 2, 3]\nfor start in range(0, 3, 2):\n    print([items[i] for i in range(start, start + 2)])\n"
    model.says(source.replace("start + 2)", "min(start + 2, len(items)))"))
    assert box.heal(source).stdout == "[1, 2]\n[3]\n"


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        (
            "import math\ndef angle(x):\n    return math.asin(x)\nprint(angle(45))\n",
            "def unit(x):\n    return min(1, x)\ndef angle(x):\n    return math.asin(unit(x))",
        ),
        (
            "def price(tier, prices=(1, 2)):\n    return prices[tier]\nprint(price(8))\n",
            "def price(tier, prices=(1, 2)):\n    return prices[min(tier, len(prices) - 1)]",
        ),
        (
            "def price(tier, prices=(1, 2)):\n    return prices[tier]\nprint(price(8))\n",
            "def price(tier, prices=(1, 2)):\n    return prices[tier % len(prices)]",
        ),
    ],
)
def test_a_clamp_in_a_helper_or_on_an_index(box, model, source, rewrite):
    assert_refused(box, model, source, rewrite)
