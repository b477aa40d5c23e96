import pytest

# Each with its input.
MENDED = [
    (
        "«¦from collections import defaultdict\n»late = «{}¦defaultdict(int)»\nfor name in 'ab':\n    if name == 'a':\n        late[name] += 1\n    print(late[name])",
        "",
    ),
    ("age = «input()¦int(input())»\nprint(age >= 18)", "20\n"),
    ("price = «input()¦float(input())»\nprint(price / 2)", "2.5\n"),
    ("a, b = «input().split()¦map(int, input().split())»\nprint(a - b)", "5 2\n"),
    ("sizes = «input().split()¦list(map(int, input().split()))»\nprint(sum(sizes))", "5 2\n"),
    ("name, age = input().split()\n«¦age = int(age)\n»print(name.upper(), age - 1)", "x 2\n"),
    ("code = input()\nprint(code.zfill(4), «code¦int(code)» - 1)", "7\n"),
    (
        "import sys\nfor line in sys.stdin:\n    row = line.strip().split(',')\n    price = «row[1]¦float(row[1])»\n    print(price / 2)",
        "a,2\nb,2.5\n",
    ),
    (
        "import argparse\np = argparse.ArgumentParser()\np.add_argument('--top'«¦, type=int»)\nargs = p.parse_args(['--top', '2'])\nprint(list(range(args.top)))",
        "",
    ),
    ("count = 2\nprint('found ' + «count¦str(count)» + ' of ' + «count¦str(count)»)", ""),
    ("print(' '.join(«[1, 2]¦map(str, [1, 2])»))", ""),
    ("import hashlib\ntext = 'a'\nprint(hashlib.md5(text«¦.encode()»).hexdigest())", ""),
    (
        "import subprocess\nout = subprocess.check_output(['pwd']«¦, text=True»)\nprint(len(out.split('/')) > 0)",
        "",
    ),
    ("with open(__file__, '«rb¦r»') as file:\n    print(file.read().startswith('with'))", ""),
    ("rows = [1, 2]\nmiddle = len(rows) «/¦//» 2\nprint(rows[middle])", ""),
    ("print(1.5 «^¦**» 2)", ""),
    ("a, b = «int(input().split())¦map(int, input().split())»\nprint(a + b)", "1 2\n"),
    ("a, b = map(int, input()«¦.split()»)\nprint(a + b)", "1 2\n"),
    ("print(«int¦float»(input()))", "1.5\n"),
    ("ranked = «[2, 1].sort(reverse=True)¦sorted([2, 1], reverse=True)»\nprint(ranked[0])", ""),
    ("rows = []\n«rows = ¦»rows.append(1)\nprint(len(rows))", ""),
    ("import re\nfound = re.«match¦search»(r'\\d+', 'a1')\nprint(found.group())", ""),
    ("sizes = «map(int, '12')¦list(map(int, '12'))»\nprint(sizes[0])", ""),
    ("sizes = «(n for n in [1, 2])¦[n for n in [1, 2]]»\nprint(min(sizes))\nprint(max(sizes))", ""),
    ("stock = {'a': 0}\nfor key in «stock¦list(stock)»:\n    del stock[key]\nprint(stock)", ""),
    ("rows = [1]\nfor i in «len(rows)¦range(len(rows))»:\n    print(rows[i])", ""),
    ("rows = [1]\nfor i in range(«rows¦len(rows)»):\n    print(rows[i])", ""),
    ("stock = {'tea': 1}\nfor name, count in stock«¦.items()»:\n    print(name, count)", ""),
    ("rows = [1, 2]\nfor i in range(len(rows)« + 1¦»):\n    print(rows[i])", ""),
    ("rows = [1, 2]\nfor i in range(len(rows)«¦ - 1»):\n    print(rows[i + 1] - rows[i])", ""),
    ("rows, i = [1], 0\nwhile i «<=¦<» len(rows):\n    print(rows[i])\n    i += 1", ""),
    ("rows = [1]\nprint(rows[len(rows)«¦ - 1»])", ""),
    ("user = {'address': 1}\nprint(user['«adress¦address»'])", ""),
    ("event = {'body': {'size': 1}}\nprint(event«¦['body']»['size'])", ""),
    ("names, key = {'1': 'a'}, 1\nprint(names[«key¦str(key)»])", ""),
    (
        "groups = {}\nfor word in ['a']:\n    «groups[word]¦groups.setdefault(word, [])».append(1)\nprint(groups)",
        "",
    ),
    ("key, value = input().split('='«¦, 1»)\nprint(key, value)", "a=b=c\n"),
    (
        "def stats():\n    low, mean, high = 1, 2, 3\n    return low, mean, high\nlow, «¦_, »high = stats()\nprint(low, high)",
        "",
    ),
    (
        "import csv, sys\nrows = csv.reader(sys.stdin)\n«¦next(rows)\n»for row in rows:\n    print(int(row[1]))",
        "item,qty\na,1\nb,2\n",
    ),
    (
        "import sqlite3\ndb = sqlite3.connect(':memory:')\n«¦db.row_factory = sqlite3.Row\n»print(db.execute('select 1 as n').fetchone()['n'])",
        "",
    ),
    ("rows = [1]\nrows.«push(2, 3)¦extend([2, 3])»\nprint(rows)", ""),
    ("rows = [1]\nrows.«append(2, 3)¦extend([2, 3])»\nprint(rows)", ""),
    (
        "sizes = {}\nfor word in ['a', 'a']:\n    «sizes[word] += 1 if word == 'b' else 2¦sizes[word] = sizes.get(word, 0) + (1 if word == 'b' else 2)»\nprint(sizes)",
        "",
    ),
    ("pick = '3'\nprint(«pick¦int(pick)» > 2, pick in ('3', '4'))", ""),
    (
        "key, names = '1', {'1': 'one'}\nkey = key.strip()\nprint(«key¦int(key)» - 1, names.get(key))",
        "",
    ),
]
LEFT_ALONE = [
    ("seen = {1}\nseen.add([2, 3])\nprint(seen)", ""),
    ("lines, total = ['Report'], 3\nlines.append('Total:', total)\nprint(lines)", ""),
    ("done, total = 2, 3\nprint('#' * (done / total * 30))", ""),
    ("rows, share = [1, 2, 3, 4], 75\npart = share / 100\nprint(rows[part * len(rows)])", ""),
    (
        "rows, size = [1, 2, 3], 2\nfor page in range(len(rows) / size):\n    print(rows[page * size : (page + 1) * size])",
        "",
    ),
    ("total = ''\nfor text in ['1', '2']:\n    total += int(text)\nprint(total)", ""),
    ("area, number = '02134', 1234\nprint(area + number)", ""),
    (
        "grid = [[1, 2, 3], [4, 5, 6]]\nfor r in range(len(grid)):\n    for c in range(len(grid[0])):\n        print(grid[c][r])",
        "",
    ),
    ("time = '12:30:45'\nhours, minutes = time.split(':')\nprint(hours, minutes)", ""),
    ("price = '1,200'\namount = int(price)\nprint(amount)", ""),
    ("price = '12,50'\namount = float(price)\nprint(amount * 2)", ""),
    ("number, count = 123, 0\nfor digit in number:\n    count += 1\nprint(count)", ""),
    ("products = {}\nfor key in 'aa':\n    products[key] = products[key] * 2\nprint(products)", ""),
    ("slip = {'ot_pay': 1, 'take_home': 2}\nprint(slip['net_pay'])", ""),
    ("word = input()\nprint(word - 1)", "abc\n"),
    ("rows = [1, 2]\nprint(rows // 2)", ""),
    ("rows = [1, 2]\nprint(rows[5])", ""),
    ("row = {'amount_cents': 100}\nprint(row['amount'])", ""),
    ("stock = {'tea': 1}\nfor item in ['milk']:\n    stock[item] += 1\nprint(stock)", ""),
    (
        "rows = [1, 2, 3]\nfor start in (0, 2):\n    print([rows[i] for i in range(start, start + 2)])",
        "",
    ),
]


@pytest.mark.parametrize(("marked", "stdin"), MENDED)
def test_mended(mends, marked, stdin):
    mends(marked, stdin=stdin)


@pytest.mark.parametrize(("source", "stdin"), LEFT_ALONE)
def test_left_alone(leaves, source, stdin):
    leaves(source, stdin)


def test_the_cause_is_mended_in_the_module_that_made_the_value(box):
    loader = "import csv, sys\ndef load():\n    return [{'name': row['name'].title(), 'age': row['age']} for row in csv.DictReader(sys.stdin)]\n"
    box.write("people.py", loader)
    source = "import people\ndef is_adult(person):\n    return person['age'] >= 18\nprint([is_adult(each) for each in people.load()])\n"
    assert box.heal(source, stdin="name,age\na,9\nb,20\n").stdout == "[False, True]\n"
    assert (box.read("main.py"), box.read("people.py")) == (
        source,
        loader.replace("row['age']", "int(row['age'])"),
    )


def test_a_continue_that_skips_the_step(mends):
    mends(
        "rows, i = [0, 1], 0\nwhile i < len(rows):\n    if not rows[i]:\n«¦        i += 1\n»        continue\n    print(rows[i])\n    i += 1",
        flags=["--timeout", "2"],
    )


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("isinstance(Box, thing)", "isinstance(thing, Box)"),
        ("thign", "thing"),
        ("'a'.uppre()", "'a'.upper()"),
        ("rare(thnig=1)", "rare(thing=1)"),
    ],
)
def test_a_fault_that_has_not_crashed_is_only_suggested(box, line, mended):
    sound = "class Box:\n    pass\ndef mark():\n    box = Box()\n    box.type = 1\n"
    sound += "try:\n    unicode\nexcept NameError:\n    pass\n"
    source = f"{sound}def rare(thing=0):\n    return {line}\ntotal = 6\nprint(totla)\n"
    result = box.heal(source)
    assert (result.verdict, box.read("main.py")) == ("repaired", source.replace("totla", "total"))
    assert result.stderr.count("not reached yet") == 1, result.stderr
    assert "reknit apply 2" in result.stderr
    box.reknit("apply", "2")
    assert box.read("main.py") == source.replace("totla", "total").replace(line, mended)
