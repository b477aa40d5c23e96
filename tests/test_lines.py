"""Which watched lines ran, as the probe tells it on each Python, without slowing the program."""

import ast
import re

from reknit.languages.launching import PROBE

PROGRAM = '''
    """A docstring."""
    from __future__ import annotations  # ran
    import enum, functools, sys, threading  # ran

    class Colour(enum.Enum):  # ran
        RED = 1  # ran

    @functools.lru_cache(None)  # ran
    def sign(number: Unknown):  # ran
        """Another."""
        if number > 0:  # ran
            return 1  # idle
        elif number < 0:  # ran
            return -1  # ran
        elif number == 0:  # idle
            return 0  # idle

    def numbers():  # ran
        try:  # ran
            yield max(  # ran
                sign(-5),  # ran
                {}["absent"],
            )
            print("unreached")  # idle
        except KeyError:  # ran
            yield 2  # ran
        except ValueError:  # idle
            yield 3  # idle
        else:
            yield 4  # idle
        finally:
            print("closing")  # ran

    def work():
        for number in numbers():  # ran
            print(number, __doc__, sign.__doc__, list(Colour), sys.gettrace())  # ran
        for number in ():  # ran
            print(number)  # idle

    thread = threading.Thread(target=work)  # ran
    thread.start(); thread.join()  # ran
'''
WATCHER = f"""
import os, sys
sys.path.insert(0, {PROBE!r} + "/..")
from probe import lines
seen = []
lines.watch([(os.path.realpath("shop.py"), number) for number in range(1, 60)], seen.append)
exec(sys.argv[1])
print([number for _, number in seen], file=sys.stderr)
"""


def tagged(text, tag):
    return {n for n, line in enumerate(text.splitlines(), 1) if re.search(f"# {tag}$", line)}


def test_lines_that_ran_are_told_once_however_the_file_is_loaded(box, python):
    text = box.write("shop.py", PROGRAM).read_text()
    plain = box.execute([python, "-c", "import shop"])  # which leaves a cached file
    assert "2 A docstring. Another." in plain.stdout
    for loading in ("import shop", "import runpy; runpy.run_path('shop.py')"):
        watched = box.execute([python, "-c", WATCHER, loading])
        seen = ast.literal_eval(watched.stderr)
        assert watched.stdout == plain.stdout and len(seen) == len(set(seen))
        assert tagged(text, "ran") <= set(seen) and not tagged(text, "idle") & set(seen)
    assert box.execute([python, "-c", "import shop"]).stdout == plain.stdout


def test_a_case_that_is_not_taken_has_not_run(box):
    source = "match 1:\n    case 1:\n        x = 1\n    case 2:\n        x = 2\n"
    box.write("shop.py", source)
    watched = box.execute(["python", "-c", WATCHER, "import shop"])
    assert sorted(ast.literal_eval(watched.stderr)) == [1, 2, 3]
