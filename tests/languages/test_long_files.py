"""The rules' work keeps in step with the length of a file. It is counted in calls, not timed."""

import cProfile
import pstats

import pytest
from unconfined import Program

from reknit.languages.bash import excerpt
from reknit.languages.bash.dialect import BASH
from reknit.languages.javascript.dialect import JAVASCRIPT
from reknit.languages.shared.tree import Tree
from reknit.proposers.rules import Rules
from reknit.records.repair import Edit, applied
from reknit.workspace import UNCHANGED

# A part that is repeated, with its number for `@`, and then the fault.
PROGRAMS = {
    "main.js": (
        "function f@(order) { return order.items; }\nf@({ items: [] });\n",
        "const order = { customer: { name: 'a' } };\nconsole.log(order.custmer.name);\n",
    ),
    "main.rb": (
        "def f@(order)\n  order[:items].each { |row| row[:qty] }\nend\nf@({ items: [] })\n",
        "bill = { customer: 'a' }\nputs bill['customer'].upcase\n",
    ),
    "main.sh": ("total=$((total + @))\n", "hour=09\necho $((hour + 1))\n"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_four_times_the_lines_take_at_most_five_times_the_calls(tmp_path, name):
    part, fault = PROGRAMS[name]

    def calls(count):
        source = "".join(part.replace("@", str(number)) for number in range(count)) + fault
        program = Program(tmp_path, {name: source})
        case = program.case(program.attempt(UNCHANGED, UNCHANGED, (), 0).failure, UNCHANGED)
        with cProfile.Profile() as profile:
            assert next(Rules().propose(case))
        return pstats.Stats(profile).total_calls

    calls(1)  # the first imports the rules
    assert calls(120) < 5 * calls(30)


def test_an_edit_parses_in_place_just_where_it_does_afresh():
    tree = Tree(JAVASCRIPT, "main.js", "const é = 'ü';\nconsole.log(String(é, [1]);\nlet b = 2;\n")
    edits = [Edit(tree.path, at, at, ")") for at in range(len(tree.text))]
    afresh = [Tree(JAVASCRIPT, tree.path, applied(tree.text, [edit])) for edit in edits]
    sound = [each.text for each in afresh if not each.root.has_error]
    assert sound and [each.text for each in map(tree.mended, edits) if each] == sound


def test_shellcheck_sees_of_a_long_script_just_what_a_patch_bears_on():
    start, idle = "set -u\ntotal=1\na=1; b=2\n", "f() {\n  echo $a\n}\n" * 200
    ends = ("echo $totl\n", "echo $total\n")
    trees = (Tree(BASH, "main.sh", start + idle + end) for end in ends)
    assert excerpt.of(*trees) == tuple(start + "\n" * 600 + end for end in ends)


def test_shellcheck_sees_the_uses_of_an_assignment_that_a_patch_removes():
    rest = "f() {\n  echo 1\n}\n" * 200 + "echo $dest\n"
    trees = (Tree(BASH, "main.sh", start + rest) for start in ("dest=out\n", ""))
    assert all(text.endswith("echo $dest\n") for text in excerpt.of(*trees))
