"""Bash's probe, guards and effects."""

import pytest
from runtimes import equip, mends
from unconfined import Program, effects, objection

from reknit.workspace import UNCHANGED

HEALTHY = r"""
echo "$0 $- $# ${BASH_ENV-none} ${REKNIT_ORDERS-none}"
true last; echo "$_"
trap 'echo debug' DEBUG; trap - DEBUG
trap 'echo signalled' USR1; kill -USR1 $$
source ./lib.sh; where
bash -c 'echo "child ${BASH_ENV-none}"; trap'
(exit 3) || echo "subshell $?"
set -x
"""


@pytest.mark.parametrize("end", ["true", "trap 'echo bye $?' EXIT", "exec echo replaced"])
def test_a_healthy_run_is_a_plain_run(box, end):
    equip(box).write("main.sh", HEALTHY + end)
    box.write("lib.sh", 'where() { echo "${BASH_SOURCE[*]} ${FUNCNAME[*]} ${BASH_LINENO[*]}"; }')
    ours, plain = box.reknit("main.sh"), box.execute(["bash", "main.sh"])
    assert (ours.stdout, ours.stderr, ours.returncode) == (plain.stdout, plain.stderr, 0)


def test_the_users_own_start_file_is_read_and_passed_on(box):
    equip(box).write("start.sh", "greeting=hello\n")
    box.write("main.sh", 'echo "$greeting $BASH_ENV"; bash -c \'echo "$greeting"\'\n')
    assert box.reknit("main.sh", BASH_ENV="start.sh").stdout == "hello start.sh\nhello\n"


@pytest.mark.parametrize("call", ["outer", "value=$(outer)", "trap 'echo bye' EXIT; outer"])
def test_a_failure_has_its_line_command_status_and_stack(tmp_path, call):
    files = {
        "main.sh": f"set -e\nsource ./lib.sh\nouter() {{\n  inner\n}}\n{call}\n",
        "lib.sh": "inner() {\n  echo a\n  expr 1 - 1\n}\n",
    }
    failure = Program(tmp_path, files).attempt(UNCHANGED, UNCHANGED, (), 0).failure
    stack = [
        (each.path.rpartition("/")[2], each.line, each.function) for each in failure.error.frames
    ]
    assert stack == [("main.sh", 6, "main"), ("main.sh", 4, "outer"), ("lib.sh", 3, "inner")]
    assert failure.error.message == "`expr 1 - 1` ended with status 1"


def test_several_faults_are_mended_in_one_run(box):
    source = """#!/bin/bash
set -euo pipefail
seen=0
while read -r name hour; do
  «((seen++))¦seen=$((seen + 1))»
  if ((«hour¦10#$hour» > 7)); then
    echo "$name"
«¦  fi
»done < jobs.txt
echo "$«sene¦seen»"
"""
    assert mends(box, {"main.sh": source, "jobs.txt": "a 07\nb 09\n"}).stdout == "b\n2\n"


FAILING = "#!/bin/bash -e\nset -euo pipefail\nn=$(expr 1 / 0)\necho $n\n"


@pytest.mark.parametrize(
    "old, new",
    [
        ("0)", "0) || true"),
        ("0)", "0 || :)"),
        ("0)", "0; true)"),
        ("0)", "0 2>/dev/null)"),
        ("0)", "0) &"),
        ("n=$", "! n=$"),
        ("n=$", "export n=$"),
        ("n=$", "set +e; n=$"),
        ("n=$", "trap 'exit' ERR; n=$"),
        ("-euo", "-uo"),
        ("-euo", "-eo"),
        ("o pipefail", ""),
        ("bash -e", "bash"),
        ("set -euo pipefail\nn=$(expr 1 / 0)", "n=$(expr 1 / 0)\nset -euo pipefail"),
        ("set -euo pipefail", "(set -euo pipefail)"),
        ("echo $n", "echo ${n:-0}"),
    ],
)
def test_masking_is_refused(tmp_path, old, new):
    assert objection(tmp_path, "main.sh", FAILING, FAILING.replace(old, new))


@pytest.mark.parametrize("end, is_refused", [("", False), (" || true", True)])
def test_a_repair_of_the_syntax_may_not_mask(tmp_path, end, is_refused):
    before = "set -e\nif true; then\n  cat a\n"
    after = f"set -e\nif true; then\n  cat a{end}\nfi\n"
    assert bool(objection(tmp_path, "main.sh", before, after)) == is_refused


@pytest.mark.parametrize(
    "source",
    [
        "rm a",
        "echo a >> b",
        "echo a &> b",
        "cat <<EOF > b\na\nEOF",
        "cat <<EOF\n`rm a`\nEOF",
        'x="$(mv a b)"',
        '"$tool" a',
        "sed -ni p a",
        "sed 's/a/b/gw c' a",
        "awk '{print > \"b\"}' a",
        'awk "$program" a',
        "sort -o a a",
        "find . -delete",
        "read -r a < /dev/tcp/localhost/1",
        "trap 'rm a' EXIT",
        "rm a\nif true; then",
        "cat <<EOF\n  $(rm a)\nEOF",
        "cat <<-EOF\n\t$HOME\n\t$(rm a)\nEOF",
        'echo "${a:-`mv a b`}"',
        'echo "${a#$(mv a b)}"',
        "action=-print\naction=-delete\nfind . $action",
        'words=(-name a)\nwords+=(-delete)\nfind . "${words[@]}"',
        'edit="-i"\nsed -e s/a/b/ $edit a',
        'awk -v n=1 "$program" a',
        'if [ -n "$DRY" ]; then mv() { echo "$@"; }; fi\nmv a b',
    ],
)
def test_what_may_change_something_is_an_effect(tmp_path, source):
    assert effects(tmp_path, "main.sh", source + "\n")


@pytest.mark.parametrize(
    "source",
    [
        "f() { sed -e 's/a/b/' a | sort -n; }\nf 2>/dev/null >&2\nread -r a < <(awk '$1 > 2' b)\n",
        'file="a.txt"\nuniq -c "$file"\nawk -v n="$n" \'{print $1}\' "$file"\n',
        "cat <<EOF\nLines: $(wc -l < a)\nEOF\n",
        "usage() { cat <<'EOF'\nTry $(rm a)\nEOF\n}\nusage\n",
    ],
)
def test_reading_and_printing_are_no_effects(tmp_path, source):
    assert effects(tmp_path, "main.sh", source) == []
