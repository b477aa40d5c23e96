"""What the tests of the library share."""

import json
import re
import sys
import textwrap

LIBRARY = '''
    def read_all(value):
        """Twice the value. Formerly `read_text`."""
        return value * 2

    def write_all(value):
        """One more. Formerly `write_text`."""
        return value + 1

    SENT = []

    def send(value):
        SENT.append(value)

    def drain(items):
        taken = items[:]
        del items[:]
        return taken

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
