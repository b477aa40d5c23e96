"""What the tests of the library share."""

import json
import re
import sys
import textwrap

LIBRARY = '''
    import itertools, time

    def read_all(value):
        """Twice the value. Formerly `read_text`."""
        return value * 2

    def write_all(value):
        """One more. Formerly `write_text`."""
        return value + 1

    _totals = {}

    def tally():
        _totals["calls"] = int(_totals.get("calls", 0) + 1)

    def drain(items):
        taken = items[:]
        del items[:]
        return taken

    def claim(order):
        is_first = "claimed" not in order
        order["claimed"] = True
        return is_first

    class Cursor:
        def __init__(self, items):
            self._items = items

        def take(self):
            return [self._items.pop() for _ in self._items[:]]

    def each(items, function):
        while items:
            function(items.pop())

    IDS, _sizes = itertools.count(), {}

    def new_id():
        return next(IDS)

    def size(items):
        if len(items) not in _sizes:
            _sizes[len(items)] = int(len(items))
        return _sizes[len(items)]

    class Index:
        def __init__(self, names):
            self.names = names

        def insert(self, name):
            return Index([*self.names, name])

    def widened(index):
        result = index.insert("a")
        try:
            result.is_wide = True
        except TypeError as error:
            error.args = ()
            raise
        result = result if result.names else index
        return result

    INDEX = Index([])

    def work_for(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass

    def tidy(path):
        import os
        if os.path.exists(path):
            os.remove(path)
'''
# `show` prints a call's result, or its exception and Reknit's note.
SHOW = """
    import json

    def show(function, *args, **kwargs):
        try:
            print(json.dumps(function(*args, **kwargs), default=repr), flush=True)
        except Exception as error:
            notes = getattr(error, "__notes__", [])
            print(json.dumps(" | ".join([type(error).__name__, *notes])), flush=True)
"""


def prepare(box, source):
    """`lib` is an installed library, outside the project."""
    packages = box.home / "site-packages"
    packages.mkdir(exist_ok=True)
    (packages / "lib.py").write_text(textwrap.dedent(LIBRARY))
    (packages / "shows.py").write_text(textwrap.dedent(SHOW))
    box.env["PYTHONPATH"] = str(packages)
    box.write("main.py", "import lib, reknit\nfrom shows import show\n" + textwrap.dedent(source))


def run(box, source, **options):
    prepare(box, source)
    return again(box, **options)


def again(box, **options):
    result = box.execute([sys.executable, "main.py"], **options)
    assert "reknit: error" not in result.stderr, result.stderr
    return result


def shown(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def verdicts(box):
    """Oldest first."""
    return re.findall(r"(?m)^ *\d+  \S+ \S+  (\w+)", box.reknit("log").stdout)[::-1]
