"""Promise 8 in memory: a half-done step is not retried."""

import pytest
from live import run, shown

from reknit.subjects.step.pickling import digest

# Each is the start of a step's body. All have one fault, so one repair serves them all.
PROGRAM = """
import asyncio, contextvars, io, json, logging, os, random, sqlite3, sys, threading, time

class Account:
    def __init__(self):
        self.balance, self.paid = 100, False
    def pay(self):
        if not self.paid:
            self.paid = True
    @property
    def ticket(self):
        return self.balance
    def __enter__(self):
        self.paid = True
    def __exit__(self, *error):
        pass

class Report:
    NAMES = set()
    def __init__(self):
        self.__lines, self.source = [], SEEN
    def line(self, text):
        self.__lines.append(text)
    def name(self):
        self.NAMES.add("a")

def stamp(accounts):
    for number, each in enumerate(accounts):
        each.number = number

HOOKS = [lambda: SEEN.discard(0)]

COUNT, SEEN, TICKETS = 0, set(), iter(range(99))
__version__, USER = "1.0", contextvars.ContextVar("user", default="nobody")
log = logging.getLogger("app")
logging.basicConfig(filename="app.log", level="INFO")
open("old.txt", "w").close(), open("older.txt", "w").close()
open("data.json", "w").write("[1, 2]")
with sqlite3.connect("shop.db") as db:
    db.execute("create table seen (n primary key)")

def parsed(text):
    rows = []
    for each in text.split(","):
        rows.append({{"n": each}})
    for row in rows:
        row["n"] = int(row["n"])
    return rows

{steps}

def call(number, step):
    try:
        results[number] = step({argument})
    except AttributeError as error:
        results[number] = error.__notes__[0]

results, gate = {{}}, threading.Barrier({count})
reknit.on_error(lambda error: gate.wait(100) * 0 or (reknit.RETRY if error.repair() else reknit.RAISE))
threads = [threading.Thread(target=call, args=each) for each in enumerate(STEPS)]
[each.start() for each in threads], [each.join() for each in threads]
for number in sorted(results):
    show(lambda: results[number])
"""
ARGUMENT = "{'items': [3, 1, 2], 'account': Account(), 'text': '1,2'}"
HALF_DONE = {
    "given['items'].append(1)": "append",
    "given['items'].sort()": "sort",
    "given['account'].balance -= 1": "balance",
    "given['account'].pay()": "self.paid = True",
    "total = 0\n    while given['items']: total += given['items'].pop()": "pop",
    "given.pop('text', None)": "pop",
    "global COUNT; COUNT = 1": "COUNT",
    "SEEN.add(1)": "SEEN",
    "first, = zip(TICKETS, [0])": "used up part of `TICKETS`",
    "taken = lib.drain(given['items'])": "del items[:]",
    "lib.claim(given)": "claimed",
    "lib.Cursor(given['items']).take()": "self._items.pop()",
    "lib.new_id()": "next(IDS)",
    "lib.tally()": "changed `lib._totals`",
    "taken = len(given['items']); given['items'].__imul__(0)": "used something up to make `taken`",
    "items = given['items']; items *= 0": "items *= 0",
    "items = given['items']; items.clear(); items = []": "items.clear()",
    "copy = dict(given); copy['account'].paid = True": "paid = True",
    "stamp([given['account']])": "each.number",
    "with given['account']: pass": "self.paid = True",
    "HOOKS[0]()": "SEEN.discard",
    "list(map(SEEN.discard, [5]))": "SEEN.discard, [5]",
    "Report().name()": "NAMES",
    "sys.stdin.read()": "stdin",
    "asyncio.run(asyncio.to_thread(lib.tidy, 'older.txt'))": "thread or task that",
    "random.random()": "`random`",
    "lib.tidy('old.txt')": "deleted old.txt",
    "with open('ledger', 'a') as file: file.write('x')": "wrote ledger",
    "with sqlite3.connect('shop.db') as db: db.execute('insert or ignore into seen values (1)')": "database",
    "os.system('true')": "shell command",
    "os.environ.update(A='1')": "environment",
}
UNTOUCHED = [
    "report = Report(); [report.line(each) for each in range(lib.size(given['items']) * 10)]",
    "rows = parsed(given['text']); rows.sort(key=len); rows[0]['m'] = given['account'].ticket",
    "index = lib.widened(lib.INDEX)",
    "day = time.strptime('2020', '%Y'), __version__, USER.get()",
    "started = time.time(); log.info('at %s', started); names = {'a', 'b', 'c'}",
    "with open('data.json') as file: data = json.load(file)\n    data.append(sorted(given['items']))",
]


def outcomes(box, starts, argument=ARGUMENT, end="return n"):
    steps = [
        f"@reknit.heal\ndef step{number}(given):\n    {start}\n    n = lib.read_text(4)\n    {end}\n"
        for number, start in enumerate(starts)
    ]
    listed = f"STEPS = [{', '.join(f'step{number}' for number in range(len(starts)))}]"
    source = PROGRAM.format(steps="\n".join([*steps, listed]), argument=argument, count=len(starts))
    return shown(run(box, source))


def test_a_half_done_step_is_repaired_but_not_retried(box):
    for note, sign in zip(outcomes(box, HALF_DONE), HALF_DONE.values(), strict=True):
        assert str(note).startswith("reknit: ") and sign in note, (sign, note)
    assert "read_text" not in box.read("main.py")
    assert box.read("ledger") == "x"


def test_a_step_that_changes_only_its_own_objects_or_would_only_later_is_retried(box):
    end = "given['account'].pay(); given['items'].append(n); next(TICKETS); return given['items']"
    assert outcomes(box, UNTOUCHED, end=end) == [[3, 1, 2, 8]] * len(UNTOUCHED)


@pytest.mark.parametrize("argument", ["iter([1, 2])", "io.StringIO('a')"])
def test_an_iterator_may_have_been_used_up(box, argument):
    (note,) = outcomes(box, ["list(given)"], argument)
    assert "repaired: not rerun: the failed attempt may have used up part of `given`" in note


@pytest.mark.parametrize("extra", ["nothing", "a cycle", "an object"])
def test_one_change_deep_in_many_rows_shows(extra):
    rows = [{"sizes": [number]} for number in range(10_000)]
    rows.append({"nothing": None, "a cycle": rows, "an object": range(3)}[extra])
    before = digest(rows, {})
    assert before and digest(rows, {}) == before
    rows[7777]["sizes"][0] = 7777.0
    assert digest(rows, {}) != before


def test_idempotent_allows_the_retry_and_output_is_not_doubled_without_it(box):
    source = """
        @reknit.heal(idempotent=True)
        def counted(calls):
            calls.append(1)
            return lib.read_text(len(calls))

        @reknit.heal
        def loud(n):
            print('"starting"')
            print(lib.write_text(n))
        show(counted, [])
        show(loud, 1)
    """
    assert shown(run(box, source)) == [4, "starting", 2, None]


def test_a_replay_that_passes_is_no_evidence_of_what_came_before_the_failure(box):
    source = """
        import asyncio, operator
        BUSY = [True]

        @reknit.on_error
        def wait(error):
            BUSY.clear()
            return reknit.RETRY

        def work(n):
            return n // (1 - len(BUSY))

        @reknit.heal
        def emptied(items):
            for each in items[:]:
                operator.delitem(items, 0)
                work(each)

        @reknit.heal
        def called_back(items):
            lib.each(items, work)

        async def task(n):
            return work(n)

        @reknit.heal
        async def gathered(items):
            return await asyncio.gather(*map(task, items))

        @reknit.heal
        def loud(items):
            print('"starting"')
            print(work(*items))

        @reknit.heal
        def refusing(items):
            if BUSY:
                raise ValueError
            return items

        for step in emptied, called_back, lambda items: asyncio.run(gathered(items)), loud, refusing:
            BUSY[:] = [True]
            show(step, [7])
    """
    emptied, called_back, gathered, *rest = shown(run(box, source))
    assert "does not come to the line that failed" in emptied
    assert "items.pop()" in called_back and "left other tasks running" in gathered
    assert rest == ["starting", 7, None, [7]]


def test_a_step_heals_where_asserts_are_compiled_away(box):
    source = """
        import reknit
        def check(rows):
            assert all(row > 0 for row in rows)
        class Cart:
            def fee(self, rows):
                return 0
            @reknit.heal
            def total(self, rows):
                amount = sum(rows)
                return amuont
        print(Cart().total([1, 2]))
    """
    box.write("main.py", source)
    assert box.execute(["python", "-O", "main.py"]).stdout == "3\n"
