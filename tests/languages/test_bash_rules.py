import pytest
from unconfined import assert_mends, verdict

STRICT = "set -euo pipefail\n"
SALES = {"s.csv": "pen,3\nink,4\npen,5\n"}
READ = "while IFS=, read -r item n; do\n"
MENDED = [
    # Spaces
    'n« = ¦=»5\nname«= ¦=»"a b"\n«$n¦n»=6\necho "$n $name"',
    'f() {\n  local sum« = ¦=»$(($1 + 1))\n  echo "$sum"\n}\nf 1',
    'n=1\nif [«¦ »"$n" -gt 0«¦ »]; then echo a; fi\n[[ $n == 1«¦ »]] && echo b\necho c',
    'n=1\nif«¦ »[ "$n" = 1 ]; then\n  echo a\nfi',
    "f() { echo a«¦;» }\nf",
    # Blocks and quotes
    "for a in 1 2; do\n  if [ $a = 1 ]; then\n    echo one\n«¦  fi\n»  echo $a\ndone",
    "f() {\n  for a in 1 2; do\n    echo $a\n«¦  done\n»\n  echo end\n}\nf",
    "f() {\n  echo a\n«¦}\n»\nf",
    "case 1 in\n1)\n  echo a«¦\n  ;;»\n*) echo b ;;\nesac",
    "case 1 in\n  1) echo a ;;\n  *) echo b ;;\n«¦esac\n»echo c",
    "if [ 1 = 1 ]«¦; then»\n  echo a\nfi",
    "for a in 1 2«¦;» do\n  echo $a\ndone",
    "if [ 1 = 2 ]; then\n  echo a\n«else if¦elif» [ 1 = 1 ]; then\n  echo b\nfi",
    "for a in 1; do\n  echo $a\n«fi¦done»",
    'n=1\necho "n is $n«¦"»\necho "done"',
    'n=1\nif [ "$n«¦"» -gt 0 ]; then\n  echo "a"\nfi',
    'n=$(echo "a" | wc -l«¦)»\necho "$n"',
    "f() {\n  cat <<EOF\nhello\n«  EOF¦EOF»\n}\nf",
    "add(«a, b¦») {\n«¦  local a=$1 b=$2\n»  echo $((a + b))\n}\nadd«(1, 2)¦ 1 2»",
    # Splitting
    'name="a b"\nif [ «$name¦"$name"» = "a b" ]; then echo y; fi',
    (
        'count() {\n  wc -l < «$1¦"$1"»\n}\nfile=$1\ncount «$file¦"$file"»',
        {"my data.txt": "a\n"},
        "my data.txt",
    ),
    ('for f in «$(ls d/*.txt)¦d/*.txt»; do\n  cat "$f"\ndone', {"d/a b.txt": "a\n"}),
    # Arithmetic
    "a=0 b=0\n«((a++))¦a=$((a + 1))»\n«let b+=0¦b=$((b + 0))»\nif ((a > 0)); then echo $a; fi",
    "a=1\nb=«$(expr $a - 1)¦$(($a - 1))»\necho $b",
    "f() {\n  local h=${1%:*} m=${1#*:}\n  echo $((«h¦10#$h» * 60 + «m¦10#$m»))\n}\nt=$(f 07:08)\necho $((t - 1))",
    ('m=$1\nprintf \'%02d\\n\' «"$m"¦"$((10#$m))"»', {}, "09"),
    "a=1\nb=«$(a + 2)¦$((a + 2))»\nc=«${a * 2}¦$((a * 2))»\necho $b $c",
    (
        """t=$1\nif «[ "$t" -gt 30 ]¦awk -v t="$t" 'BEGIN { exit !(t > 30) }'»; then echo hot; fi""",
        {},
        "30.5",
    ),
    (
        """t=0\nwhile read -r p; do\n  t=«$((t + p))¦$(awk -v t="$t" -v p="$p" 'BEGIN { printf "%.12g", t + p }')»\ndone < p.txt\nprintf '%.2f\\n' "$t\"""",
        {"p.txt": "1.50\n2.25\n"},
    ),
    # Tests
    's=ok\nif [ "$s" «-eq¦=» "ok" ]; then echo y; fi',
    's=ok\nif [[ $s «-eq¦=» "ok" ]]; then echo y; fi',
    'n=4\nif [ «n¦"$n"» -gt 3 ]; then echo y; fi',
    'n=4\nif [ "$n" «<¦-lt» 30 ]; then echo y; fi\nif [ "$n" «-gte¦-ge» 3 ]; then echo z; fi',
    "n=4\nif [[ $n «>=¦-ge» 3 ]]; then echo y; fi",
    "n=4\nif «[ $n -gt 3 && $n -lt 5 ]¦[[ $n -gt 3 && $n -lt 5 ]]»; then echo y; fi",
    # Variables
    (
        f"t=0 c=0\n«cat s.csv | ¦»{READ}  t=$((t + n))\n  c=$((c + 1))\ndone«¦ < s.csv»\navg=$((t / c))\necho $avg",
        SALES,
    ),
    '«echo "a b" | ¦»read -r x y«¦ <<< "a b"»\necho "$x $y"',
    'f() {\n  «local ¦»best=3\n}\nf\necho "$best"',
    (f"«¦t=0\n»{READ}  t=$((t + n))\ndone < s.csv\necho $t", SALES),
    "«totl¦total»=5\nfor n in 1 2; do\n  total=$((total + n))\ndone\necho $total",
    (
        f"declare -A t\n{READ}  t[$item]=$((«${{t[$item]}}¦${{t[$item]:-0}}» + n))\ndone < s.csv\necho ${{t[pen]}}",
        SALES,
    ),
    (f"«¦declare -A »t=()\n{READ}  t[$item]=$n\ndone < s.csv\necho ${{t[pen]}}", SALES),
    "«¦declare -A »p=([pen]=1 [ink]=2)\necho ${p[ink]}",
    "a=(1 2)\nfor ((i = 0; i «<=¦<» ${#a[@]}; i++)); do\n  echo ${a[i]}\ndone",
    "a=(1 2)\nif [ «$a[1]¦${a[1]}» -gt 1 ]; then echo y; fi",
    'n=a\necho "«$n_old¦${n}_old» «${ n }¦${n}» «${n.upper()}¦${n^^}»"',
    'n=2 t=0\nfor i in «{1..$n}¦$(seq 1 "$n")»; do\n  t=$((t + i))\ndone\necho $t',
    'echo a b | awk "{print «$2¦\\$2»}"',
    'if [ -n "«$DEBUG_IT¦${DEBUG_IT:-}»" ]; then echo a; fi\nmode=«$1¦${1:-}»\nif [ -z "$mode" ]; then mode=x; fi\necho $mode',
    # Functions
    "show_total() { echo 1; }\n«show_totl¦show_total»",
    "«¦# Greets.\nf() {\n  echo a\n}\n\n»f\n«\n# Greets.\nf() {\n  echo a\n}\n¦»echo b",
    ('main() {\n  echo "$1"\n}\nmain«¦ "$@"»', {}, "a"),
    "for a in 1; do\n  «local ¦»b=$a\ndone\n«ehco¦echo» $b\nprintf «¦-- »'--\\n'",
    'log() {\n  «[[ $1 == v ]] && echo "$1"¦if [[ $1 == v ]]; then echo "$1"; fi»\n}\nlog q\necho end',
    'f() {\n  for a in 1 2; do\n    «[ $a = 1 ] && echo $a¦if [ $a = 1 ]; then echo $a; fi»\n  done\n}\nx=$(f)\necho "$x"',
    'f() {\n  [ "$1" = a ] || return«¦ 0»\n  echo a\n}\nf b\necho end',
    "add() {\n  «return¦echo» $(($1 + $2))\n}\n«add 1 2\ns=$?¦s=$(add 1 2)»\necho $s",
    # Statuses that are no errors
    (
        "n=$(grep -c cap s.csv«¦ || [[ $? -eq 1 ]]»)\nm=$(«grep cap s.csv¦{ grep cap s.csv || [[ $? -eq 1 ]]; }» | wc -l)\necho $n $m",
        SALES,
    ),
    ('read -r v < v.txt«¦ || [[ -n $v ]]»\necho "$v"', {"v.txt": "1.2"}),
    "read -r -d '' text <<EOF«¦ || [[ -n $text ]]»\nhello\nEOF\necho \"$text\"",
    """seq 200000 | «head -n 2¦awk -v n="2" 'NR <= n'»""",
    (
        'declare -A c\nfor k in a b a; do\n  «((c[$k]++))¦c[$k]=$((${c[$k]:-0} + 1))»\ndone\necho "${c[a]}"'
    ),
    # Values
    "i=0\ni=«$i+1¦$(($i+1))»\nif [ $i -lt 3 ]; then echo y; fi",
    'title=«Sales report¦"Sales report"»\nyear=«basename /a/b¦$(basename /a/b)»\necho "$title $year"',
    ("n=$(wc -l «¦< »s.csv)\necho $((n + 1))", SALES),
    ("f=s.csv\ncat «'$f'¦\"$f\"»", SALES),
    ('used=$1\nif [ «"$used"¦"${used%\\%}"» -gt 80 ]; then echo "$used"; fi', {}, "85%"),
    (
        '«¦loud=0\n»while getopts "n:v" o; do\n  case $o in v) loud=1 ;; *) ;; esac\ndone\n«¦shift $((OPTIND - 1))\n»if ((loud)); then echo v; fi\ncat < "$1"',
        SALES,
        "-n",
        "2",
        "s.csv",
    ),
    'names=(a b c d e f g h i j)\nm=$(echo 09)\necho "${names[«$m¦10#$m»]}"',
    'ok() { [ "$1" = a ]; }\nif «[ ok a ]¦ok a»; then echo y; fi\nn=2\nif «$n -gt 1¦[[ $n -gt 1 ]]»; then echo z; fi',
    "main() {\n  «local ¦»note=a\n  trap 'echo \"$note\"' EXIT\n}\nmain",
    '«print¦echo» "a"',
    "mode=0755 month=08\necho $((«month¦10#$month» + 1)) $((mode & 0700))",
    'a=(1 2)\nfor ((i = 0; i «<=¦<» ${#a[@]}; i++)); do echo "${a[i]}"; done',
    # Tables
    (f"{READ}«¦  n=${{n%$'\\r'}}\n»  echo $((n + 1))\ndone < s.csv", {"s.csv": "a,1\r\nb,2\r\n"}),
    (
        f"t=0\n{READ}  t=$((t + n))\ndone < «s.csv¦<(tail -n +2 s.csv)»\necho $t",
        {"s.csv": "item,units\npen,3\nink,4\n"},
    ),
    (
        'while «¦IFS=, »read -r item n; do\n  if [ "$n" -gt 3 ]; then echo "$item"; fi\ndone < s.csv',
        SALES,
    ),
]
LEFT = [
    ("NO_TOOL=1\nno_tool $NO_TOOL", "install the program no_tool"),
    ("no_such_tool --version", "install the program no_such_tool"),
    ("docker-composer up", "install the program docker-composer"),
    ('echo "$DEPLOY_TOKEN"', "set the environment variable DEPLOY_TOKEN"),
    (': "${TOKEN:?give a token}"', "give a token"),
    ('file=$1\necho "$file"', "other arguments"),
    ('if [ -z "$1" ]; then\n  echo usage >&2\n  exit 1\nfi', "other arguments"),
    ('main() {\n  echo "$1"\n}\nmain "$@"', "other arguments"),
    ("cat absent.txt", "the file absent.txt does not exist"),
    (("file=$1\nwc -l $file", {}, "absent.txt"), "the file absent.txt does not exist"),
    ("source ./absent.sh", "absent.sh does not exist"),
    ("n=$(grep -c a absent.txt)", "absent.txt does not exist"),
    (
        (f"t=0\n{READ}  t=$((t + n))\ndone < s.csv", {"s.csv": "a,1\nb,2\nc,many\nd,4\n"}),
        "line 3 of",
    ),
    ((f'{READ}  [ "$n" -gt 1 ]\ndone < s.csv', {"s.csv": "a,2\nb,2\nc,n/a\nd,4\n"}), "line 3 of"),
    (("echo $(($1 + 1))", {}, "ten"), "'ten' is not a number"),
    ('bad=1\n[ "$bad" -eq 0 ]', "own check"),
    ("check() {\n  return 1\n}\ncheck", "chose to exit"),
    ("f() {\n  exit 4\n}\nx=$(f)", "chose to exit"),
    ("n=1\r\necho $((n + 1))", "dos2unix"),
    (
        'require_ready() { [[ -f ready.flag ]] || return; echo ready; }\nrequire_ready\necho "deploying"',
        "chose to end",
    ),
    ('check() { [ "$1" -gt 5 ] && echo "valid"; }\ncheck 3\necho "deploying"', "own check"),
    (('grep -q OK status.txt && echo "all tests passed"', {"status.txt": "FAILED\n"}), "own check"),
]
IN_DOUBT = [
    'opening=100\nfor n in 1 2; do balance=$((balance + n)); done\necho "$balance"',
    'for w in a b; do\n  echo "$line $w"\n  line=$((line + 1))\ndone',
    'square() { local n=$1; echo $((n * n)); }\nfor k in 1 2 3; do\n  s=$(square "$k")\n  square 9 >&2\n  echo "$n -> $s"\ndone',
    'a=(x y)\ni=1\nwhile [ "$i" -le "${#a[@]}" ]; do\n  echo "${a[i]}"\n  i=$((i + 1))\ndone',
    'list[idx]=a\necho "${list[@]}"',
    'file=a.txt\necho "size: $file_size"',
    'mode=slow\nif [ "$mode" = fast ]; then workers=1; fi\necho "starting $workers workers"',
    "a=2.5\necho $((a * 2))",
    ("v=$(grep cap s.csv)\necho $v", SALES),
    "a=0\necho $((4 / a))",
]


def strict(case):
    return STRICT + case if isinstance(case, str) else (STRICT + case[0], *case[1:])


@pytest.mark.parametrize("case", MENDED, ids=range(len(MENDED)))
def test_mended(tmp_path, caplog, case):
    assert_mends(tmp_path, "main.sh", strict(case))
    assert not caplog.records


@pytest.mark.parametrize("case, advice", LEFT, ids=range(len(LEFT)))
def test_what_is_no_bug_is_left(tmp_path, case, advice):
    said = verdict(tmp_path, "main.sh", strict(case))
    assert said.startswith("left") and advice in said


@pytest.mark.parametrize("case", IN_DOUBT)
def test_a_guess_is_not_applied(tmp_path, case):
    assert verdict(tmp_path, "main.sh", strict(case)).startswith("not repaired")


def test_a_file_beside_the_script_is_found_from_any_folder(tmp_path):
    source = 'set -e\nsource «./lib.sh¦"$(dirname "${BASH_SOURCE[0]}")/lib.sh"»\nf'
    assert_mends(tmp_path, "bin/main.sh", (source, {"bin/lib.sh": "f() { echo a; }\n"}))


def test_a_child_script_is_mended(tmp_path):
    child = {"child.sh": "set -eu\nn« = ¦=»1\necho $n\n"}
    assert_mends(tmp_path, "main.sh", ("set -e\nbash child.sh", child))
