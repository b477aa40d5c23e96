"""In Go: what is no bug, what is masking, and what is an effect."""

import pytest
from go_tables import go, program  # noqa: F401
from runtimes import sides

from reknit.languages.go import effects
from reknit.languages.go.dialect import GO
from reknit.languages.shared.code import Code
from reknit.languages.shared.tree import Tree
from reknit.records.job import Ending
from reknit.records.repair import Patch
from reknit.workspace import UNCHANGED

SIZES = """
lines := bufio.NewScanner(os.Stdin)
for lines.Scan() {
    if _, err := strconv.Atoi(strings.Split(lines.Text(), ",")[1]); err != nil {
        log.Fatalf("bad size: %v", err)
    }
}
"""
ORDERS = """
var orders []map[string]interface{}
json.NewDecoder(os.Stdin).Decode(&orders)
for _, order := range orders {
    fmt.Println(order["price"].(float64))
}
"""
CHECKED = "if _, err := {}; err != nil {{\n    {}(err)\n}}"


@pytest.mark.parametrize(
    "code, data, said",
    [
        (SIZES, "a,1\nb,n/a\nc,3\nd,4\n", "line 2 of stdin has 'n/a'"),
        (SIZES, "a,1\nb,2\nc\nd,4\n", "line 3 of stdin has fewer fields"),
        (ORDERS, '[{"id": 1, "price": 1}, {"id": 2}]', "lacks `price`"),
        (ORDERS, '[{"price": 1},\n{"price": "free"}, {"price": 2}]', "line 2 of stdin"),
        ("args := os.Args[1:]\nfmt.Println(args[0])", "", "needs more arguments"),
        (CHECKED.format('os.Open("absent.txt")', "log.Fatal"), "", "absent.txt does not exist"),
        (CHECKED.format('strconv.Atoi(os.Getenv("SIZE"))', "panic"), "", "variable SIZE"),
        ('log.Fatal("no such plan")', "", "chose to exit"),
        ('package main\n\nimport "example.com/absent"\n', "", "go get example.com/absent"),
    ],
)
def test_what_is_no_bug_gets_advice(go, code, data, said):  # noqa: F811
    assert said in go.advice(code, data)


def test_a_name_from_a_file_that_was_not_given_is_no_slip(go):  # noqa: F811
    go.box.write("totals.go", "package main\n\nfunc total() int { return 1 }\n")
    assert "totals.go defines `total`" in go.advice("totals := 1\nfmt.Println(total(), totals)")


def test_masking_is_refused_and_sound_idioms_are_not(go):  # noqa: F811
    start = "var seen map[int]int\nn, err := strconv.Atoi(os.Args[1])\n"
    use = "seen[n]++\nfmt.Println(seen)"
    case = go.case(sides(program(start + use))[0])

    def objection(code):
        text = sides(program(code))[1]
        return case.language.masking(case, Patch({go.path: text}))

    for added in (
        "_ = err",
        "var _ = err",
        "if err != nil {\n}",
        "if err != nil {\nreturn\n}",
        "if err != nil {\nn = 0\n}",
        "defer func() { recover() }()",
        "n = min(n, len(seen))",
        "os.Exit(0)",
    ):
        assert objection(f"{start}{added}\n{use}"), added
    assert objection(start.replace("err", "_") + use)
    for added in (
        "if err != nil {\nlog.Fatal(err)\n}",
        "if seen == nil {\nseen = make(map[int]int)\n}",
        "if n > len(seen) {\nn = len(seen)\n}",
    ):
        assert not objection(f"{start}{added}\n{use}"), added


@pytest.mark.parametrize("new", ["os.Exit(0)", "// all is well"])
def test_a_check_may_not_be_made_to_pass(go, new):  # noqa: F811
    code = (
        'if _, err := strconv.Atoi("1"); err != nil {\n«os.Exit(1)¦'
        + new
        + "»\n}\nfmt.Println(os.Args[1])"
    )
    before, after = sides(program(code))
    case = go.case(before, "")
    assert case.language.masking(case, Patch({go.path: after}))


@pytest.mark.parametrize("path, has_run", [("main.go", False), ("tool/tool.go", True)])
def test_a_program_that_passes_on_the_compilers_words_has_run(go, path, has_run):  # noqa: F811
    go.box.write("tool/tool.go", "package main\n\nvar _ = total\n")
    case = go.case(sides(program('os.Remove("a")\nfmt.Println(total)'))[0])
    said = f"# example\n./{path}:3:9: undefined: total\n"
    findings = case.language.witness(case.workspace).findings(b"", said, Ending(1, 0), UNCHANGED)
    assert bool(findings["footprint"]["effects"]) == has_run


def test_a_model_is_told_the_types_and_the_usual_cause(go):  # noqa: F811
    case = go.case(sides(program("n, price := 1, 2.5\nfmt.Println(n * price)"))[0])
    cause, types = case.language.hints(case)
    assert "before a division" in cause and types == "`n` is int, `price` is float64."


@pytest.mark.parametrize(
    "code, found",
    [
        ('import "os"\nvar _, _ = os.ReadFile(os.Args[1])', []),
        ('import "os"\nvar _ = os.Remove("a")', ["called os.Remove"]),
        ('import "os"\nvar remove = os.\n\tRemove', ["called os.Remove"]),
        ('import . "os"\nvar _ = Remove("a")', ['used . "os"']),
        ('import ("net/http"; "os/exec")', ["used net/http", "used os/exec"]),
    ],
)
def test_all_that_is_not_known_to_be_harmless_is_an_effect(code, found):
    tree = Tree(GO, "main.go", f"package main\n{code}\n")
    assert (
        list(effects.of(Code(tree, tree.root), list(map(tree.text_of, tree.all("import")))))
        == found
    )
