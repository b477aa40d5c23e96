"""In a large file or project, the rules look only at what they need."""

import ast
import inspect

import pytest

from reknit.probe import excerpts

TEXT = '''import os
def first(): pass
@outer(
    1,
)
@inner
class Second:
    template = """
def quoted(): pass
"""  # a comment's quote
async def third(): pass
def fourth(): pass
def fifth(): pass
'''


def test_an_excerpt_takes_whole_definitions():
    start, end = excerpts.around(TEXT, TEXT.index("quoted"), TEXT.index("quoted"))
    body = ast.parse(excerpts.in_place(TEXT, start, TEXT[start:end])).body
    assert [(each.name, each.lineno) for each in body] == [("Second", 7), ("third", 11)]


@pytest.mark.parametrize("text", [TEXT, inspect.getsource(pytest.MonkeyPatch), "", "x = 1"])
def test_every_excerpt_parses(text):
    for start, end in {excerpts.around(text, at, at) for at in range(len(text) + 1)}:
        ast.parse(text[start:end])


def test_two_faults_among_more_functions_than_the_probe_views(mends):
    steps = "".join(f"def step{n}(x):\n    return x + {n}\n" for n in range(200))
    mends(
        f"{steps}print(len([1])«¦)»\namount = 3\nprint(«price¦amount» - 1)\n{steps.replace('step', 'later')}"
    )


def test_every_use_is_mended_in_a_project_of_many_files(box, mends):
    for n in range(140):
        box.write(f"part{n}.py", f"import sys\ndef limit{n}():\n    return sys.maxint\n")
    imports = "".join(f"import part{n}\n" for n in range(140))
    mends(f"{imports}import sys\nprint(sys.«maxint¦maxsize»)")
    assert "sys.maxsize" in box.read("part0.py") and "sys.maxsize" in box.read("part139.py")
