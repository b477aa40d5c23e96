import pytest

MENDED = [
    "class A:\n«¦    @property\n»    def size(self):\n        return 2\na = A()\nprint(a.size + 1, a.size * 2, a.size - 1)",
    "def tax(net, where):\n    return net * where\nrate = 2\nprint(tax(1, rate), tax(3«¦, rate»))",
    "def frame(text, width):\n    return text[: width - 1]\nline, columns = 'abc', 2\nprint(frame(«columns, line¦line, columns»))",
    "import asyncio\nasync def one():\n    return 1\nasync def main():\n    jobs = [one()]\n    print(await asyncio.gather(«¦*»jobs))\nasyncio.run(main())",
    "tags = {word.lower«¦()»: 1 for word in ['A']}\nprint([tag.strip() for tag in tags])",
    "print(int(input«¦()».split()[0]))",
    "class A:\n    def size(self):\n        return 2\nsize = A().size«¦()»\nprint(size * 2)",
    "for key, value in {1: 2}.items«¦()»:\n    print(key, value)",
    "import pathlib\npath = pathlib.Path('a.b')\nprint(path.suffix«()¦»)",
    "rows = [1]\nprint(rows«(0)¦[0]»)",
    "rows = []\nrows.append«[1]¦(1)»\nprint(rows)",
    "n = 3\nprint(2«¦ * »(n + 1))",
    "grid = [[1]]\nprint(grid[0«, ¦][»0])",
    "n = 1\nprint(max(n - 2«), 0¦, 0)»)",
    "rows = [1]\nprint(«len(rows - 1)¦len(rows) - 1»)",
    "print('{}'«).format(1)¦.format(1))»",
    "print('%s %s' % «1, 2¦(1, 2)»)",
    "import sqlite3\nname = 'ab'\nprint(sqlite3.connect(':memory:').execute('select ?', (name«¦,»)).fetchall())",
    "days, today = 'abc', 2\nprint(days[«today + 1¦(today + 1)» % 3])",
    "class A:\n    def show(«¦self, »text):\n        print(text)\na = A()\na.show('x')",
    "class A:\n    def show(self):\n        print(1)\na = A«¦()»\na.show()",
    "def cost(rate, hours):\n    return rate * hours\nrate, hours = 2, 3\nprint(cost(«¦rate, »hours))",
    "pairs = []\npairs.append(«1, 2¦(1, 2)»)\nfor a, b in pairs:\n    print(a, b)",
    "print(sorted([1], «revers¦reverse»=True))",
    "def pad(text, width=1):\n    return text * width\nprint(pad('a', «widht¦width»=2))",
    "print(isinstance(«int, 1¦1, int»))",
    "def cut(text, size):\n    return text[:size]\ntext, size = 'abc', 2\nprint(cut(«size, text¦text, size»))",
    "import asyncio\nasync def load():\n    return [1]\nasync def main():\n    rows = «¦await »load()\n    print(len(rows))\nasyncio.run(main())",
    "def double(n):\n    «¦return »n * 2\nprint(double(1) + 1)",
    "def squares(ns):\n    found = []\n    for n in ns:\n        found.append(n * n)\n«¦    return found\n»print(len(squares([1])))",
    "import json\nwith open(__file__ + '.json', 'w') as file:\n    json.«dumps¦dump»(1, file)\nprint(1)",
    "class Shop:\n    def total(«¦self»):\n        return 1\nprint(Shop().total())",
    "import random\nprint(random.sample(«{1}¦sorted({1})», 1))",
    "from dataclasses import dataclass«¦, field»\n@dataclass\nclass Cart:\n    items: list = «[]¦field(default_factory=list)»\nprint(Cart())",
    "import dataclasses as dc\n@dc.dataclass(eq=False)\nclass Cart:\n    sizes: list = «[1]¦dc.field(default_factory=lambda: [1])»\nprint(Cart())",
    "from dataclasses import dataclass, field\n@dataclass\nclass Cart:\n    items: list = field(«default=[]¦default_factory=list», repr=False)\nprint(Cart())",
    "rows = [3, -4]\nrows.sort(«¦key=»abs)\nprint(rows)",
    "print(sorted([1], «¦key=»lambda n: -n))",
    "def pad(text, *, width):\n    return text * width\nwidth = 2\nprint(pad('a', «¦width=»width))",
    "from datetime import timedelta\nprint(timedelta(«day¦days»=1))",
    "from collections import defaultdict\nrows = defaultdict(«[]¦list»)\nprint(rows[1])",
    "import re\nprint(re.match('(?P<month>.)', '1').group('«mnth¦month»'))",
    "print('{name} has {count}'.format(name='a', «cuont¦count»=2))",
    "def timed(work):\n    def wrapper():\n        «¦return »work()\n    return wrapper\n@timed\ndef load():\n    return [1]\nprint(len(load()))",
    "import pydantic\nclass User(pydantic.BaseModel):\n    name: str\nprint(User(«nmae¦name»='a'))",
    "import argparse\nargparse.ArgumentParser().«defaults¦set_defaults»(size=1)\nprint(1)",
    "import multiprocessing\ndef loud(word):\n    return word.«uper¦upper»()\nprint(multiprocessing.get_context('fork').Pool(1).map(loud, 'a'))",
    "import sys\ndef loud(work):\n    def wrapper():\n        result = work()\n        sys.stdout.write('done')\n«¦        return result\n»    return wrapper\n@loud\ndef load():\n    return 41\nprint(load() + 1)",
]
LEFT_ALONE = [
    "import argparse\nprint(argparse.ArgumentParser().defaults(size=1))",
    "import sqlalchemy\nwith sqlalchemy.create_engine('sqlite://').connect() as db:\n    db.execute('create table sales (n)')",
    "import pydantic\nclass Sale(pydantic.BaseModel):\n    unit: str = ''\n    units: str\nprint(Sale(unit='a'))",
    "import json\nprint(json.dumps([1], 2))",
    "print('{name} on {date}'.format(name='a', user='b'))",
    "from dataclasses import dataclass\nUSUAL = []\n@dataclass\nclass Cart:\n    items: list = USUAL\nprint(Cart())",
    "def cost(rate, hours):\n    return rate * hours\nprint(cost(3))",
    "def walk(node, parent, depth):\n    if depth < 2:\n        walk(node + 1, depth + 1 + 0 * parent)\n    print(node)\nwalk(0, 0)",
    "def one(a):\n    return a\nprint(one(1, 2))",
]


@pytest.mark.parametrize("marked", MENDED)
def test_mended(mends, marked):
    mends(marked, stdin="4 5\n")


@pytest.mark.parametrize("source", LEFT_ALONE)
def test_left_alone(leaves, source):
    leaves(source)
