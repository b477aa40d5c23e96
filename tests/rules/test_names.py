import pytest

MENDED = [
    "«pirnt¦print»(1)\n«pirnt¦print»(2)",
    "def maker(factor):\n    def step(n):\n        return n * «factr¦factor»\n    return step\nprint(maker(2)(4))",
    "width = 2\nprint(width, «Width¦width»)",
    "def area(side):\n    result = side * side\n    return «answer¦result»\nprint(area(2))",
    "def compute_total(xs):\n    return sum(xs)\nprint(«calc_total¦compute_total»([1]))",
    "«lowst¦lowest» = 9\nfor n in [3, 4]:\n    lowest = min(lowest, n)\nprint(lowest)",
    "size, rows = 1, [5]\nprint(size, rows, «data¦rows»[0])",
    '"""Doc."""\n«¦import json\n»import os\nprint(json.dumps(os.sep))',
    "from collections import deque«¦, Counter»\nprint(Counter(deque('aa')))",
    "import math\nprint(«sqrt¦math.sqrt»(math.pi))",
    "«¦from datetime import datetime\n»print(datetime.fromisoformat('2020-01-02'))",
    "import «colections¦collections»\nprint(«colections¦collections».deque())",
    "from «Queue¦queue» import Queue\nprint(Queue().empty())",
    "from collections import «defualtdict¦defaultdict»\nprint(«defualtdict¦defaultdict»(int))",
    "print(list(«xrange¦range»(2)), «true¦True»)",
    "hits = 0\ndef hit():\n«¦    global hits\n»    hits += 1\nhit()\nprint(hits)",
    "def outer():\n    n = 0\n    def inner():\n«¦        nonlocal n\n»        n += 1\n    inner()\n    return n\nprint(outer())",
    "class Box:\n    def __init__(self):\n        self.size = 1\n    def show(self):\n        print(«size¦self.size»)\nBox().show()",
    "def count(rows):\n«¦    found = []\n»    for row in rows:\n        found.append(row)\n    return found\nprint(count([1]))",
    "«sum¦sum_value» = 1\nprint(sum([«sum¦sum_value», 2]))",
    "def f(xs):\n    «max¦max_value» = max(xs)\n    return «max¦max_value»\nprint(f([1]))",
    "import pprint\n«pprint¦pprint.pprint»(1)",
    "import datetime\nprint(«datetime¦datetime.datetime».strptime('2020', '%Y'))",
    "from datetime import datetime«¦, timedelta»\nprint(«datetime.timedelta¦timedelta»(1))",
    "print('a b'.«spilt¦split»())",
    "seen = set()\nseen.«append¦add»(1)\nprint(seen)",
    "rows = [1]\nprint(«rows.length¦len(rows)»)",
    "print(«{1: 2}.has_key(1)¦1 in ({1: 2})»)",
    "words = ['a', 'b']\nprint(«words.join('-')¦'-'.join(words)»)",
    "user = {'name': 'x'}\nprint(«user.name¦user[\"name\"]»)",
    "class A:\n    def __init__(self, size):\n        «size¦self.size» = size\nprint(A(1).size)",
    "class A:\n    def «_init_¦__init__»(self, size):\n        self.size = size\nprint(A(1).size)",
    "class A:\n    def __init__(self, size):\n        self.size = size\nclass B(A):\n    def __init__(self, size, depth):\n«¦        super().__init__(size)\n»        self.depth = depth\nprint(B(1, 2).size)",
    "a«.¦, »b = 1, 2\nprint(a, b)",
    "n, ns = 1, [1]\nprint(n, ns, «n¦ns».index(1))",
    "class A:\n    def __init__(self):\n        self.name = 1\n    def rename(self, new_name):\n        self.name = «name¦new_name»\na = A()\na.rename(2)\nprint(a.name)",
    "«¦from time import time\n»print(str(time())[:1])",
    "wait_secs = 5\nprint(«wait_sec¦wait_secs»)",
]
LEFT_ALONE = [
    "size_mb = 5\nprint(size_kb)",
    "timeout_ms = 5000\nprint('waiting', timeout_s)",
    "import math\nangle_deg = 90\nprint(math.sin(angle_rad))",
    "total_q1 = 5\nprint(total_q2)",
    "print([1, 2, 1].rindex(1))",
    "def total(prices):\n    for price in prices:\n        result += price\n    return result\nresult = 100\nprint(total([3]), result)",
    "label = 'title'\ndef size(n):\n    if n > 5:\n        label = 'big'\n    return label\nprint(size(9), size(1))",
    "class Cart:\n    def __init__(self):\n        self.total = 50\n    def tax(self, prices):\n        for price in prices:\n            total += price\n        return total / 10\nprint(Cart().tax([10]))",
    "count = 5\nlog(count)\nprint('done')",
    "print(add(1, 2))",
    "x1, x2 = 1, 2\nprint(x1 + x2, x3)",
    "def add_numbers(a, b):\n    return a + b\nprint(subtract_numbers(2, 1))",
    "for n in [1]:\n    if n > 5:\n        best = n\nprint(best)",
    "rows = [1]\nprint(rows)\nprint(others[0] == rows[0])",
    "import toml",
    "class Box:\n    def set_size(self, size=0):\n        self.size = size\nprint(Box().get_size())",
    "def span(rows):\n    min_row = rows[0]\n    return max_row\nprint(span([1, 2]))",
    "for i in range(2):\n    print(2 * rate)",
]


@pytest.mark.parametrize("marked", MENDED)
def test_mended(mends, marked):
    mends(marked)


@pytest.mark.parametrize("source", LEFT_ALONE)
def test_left_alone(leaves, source):
    leaves(source)


def test_an_import_cycle(box):
    box.write(
        "orders.py",
        "from users import greeting\nKIND = 'order'\ndef show():\n    print(greeting())\n",
    )
    box.write("users.py", "from orders import KIND\ndef greeting():\n    return KIND\n")
    assert box.heal("import orders\norders.show()").stdout == "order\n"
    assert box.read("users.py") == "def greeting():\n    from orders import KIND\n    return KIND\n"


def test_a_function_of_another_module_of_the_project(box, mends):
    box.write("tools.py", "def first(): return 1\ndef second(): return 2\n")
    mends("from tools import first«¦, second»\nprint(first(), second())")


def test_among_very_many_names(mends):
    mends(
        "".join(f"v{n} = {n}\nprint(v{n})\n" for n in range(200)).replace("v0", "total")
        + "print(«totla¦total»)"
    )
