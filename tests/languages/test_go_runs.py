"""Whole runs of Go programs: the ways to launch one, its tests, and a hang."""

import pytest
from go_tables import program
from runtimes import assert_mended, equip, lay, mends, sides

MODULE = "module shop\n\ngo 1.19\n"
TWICE = "package main\n\nfunc twice(n int) int {\n\treturn 2 * n\n}\n"
MAIN = 'package main\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nfunc main() {\n\tfmt.Println(twice(2), os.Args[1:])\n}\n'
CART = "package cart\n\nfunc Total(prices []int) int {\n\ttotal «=¦:=» 0\n\tfor i := 0; i «<=¦<» len(prices); i++ {\n\t\ttotal += prices[i]\n\t}\n\treturn total\n}\n"
CART_TEST = 'package cart\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {\n\tif got := Total([]int{1, 2}); got != 3 {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n'


def test_files_and_a_package_run_as_under_go_run(box):
    lay(equip(box), {"app/go.mod": MODULE, "app/main.go": MAIN, "app/twice.go": TWICE})
    for words in (["app/main.go", "app/twice.go"], ["app"]):
        result = box.reknit(*words, "-x")
        assert (result.stdout, result.stderr, result.returncode) == ("4 [-x]\n", "", 0)


def test_a_module_in_a_subfolder_is_healed_and_no_trial_uses_the_users_cache(box):
    files = {
        "app/go.mod": MODULE,
        "app/cmd/main.go": 'package main\n\nimport (\n\t"fmt"\n«¦\t"shop/rates"\n»)\n\nfunc main() {\n\tfmt.Println(rates.«tax¦Tax»(50))\n}\n',
        "app/rates/rates.go": "package rates\n\nfunc «tax¦Tax»(net int) int {\n\treturn net / 10\n}\n",
    }
    lay(equip(box), files)
    cache = box.shell("go env GOCACHE").stdout.strip()
    assert box.reknit("--dry-run", "app/cmd").verdict == "suggested"
    # With the user's cache out of reach, only the trials can build.
    (box.home / "blocked").write_text("")
    result = box.reknit("fix", "--last", "--dry-run", GOCACHE=str(box.home / "blocked"))
    assert "proved" in result.last_line and cache not in result.stderr
    assert_mended(box, files, box.reknit("app/cmd"))


def test_a_build_error_and_a_panic_under_go_test(box):
    files = {"go.mod": MODULE, "cart/cart.go": CART, "cart/cart_test.go": CART_TEST}
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--test", "cd cart && go test"), "verified")


def test_a_logged_error_is_judged_by_its_cause(box):
    code = """
    line, _ := bufio.NewReader(os.Stdin).ReadString('\\n')
    n, err := strconv.Atoi(«line¦strings.TrimSpace(line)»)
    if err != nil {
        log.Fatal(err)
    }
    fmt.Println(n * 2)
    """
    assert mends(box, {"main.go": program(code)}, stdin="21\n").stdout == "42\n"


@pytest.mark.full
@pytest.mark.parametrize("sizes", ["[]int{1, 2}", "make([]int, len(os.Args))"])
def test_a_hang_is_found_under_a_timeout(box, sizes):
    """The optimiser would give the first loop line 1, and the second the line above it."""
    code = """
    sizes, i, total := SIZES, 0, 0
    for i < len(sizes) {
        total += sizes[i]«¦
        i++»
    }
    fmt.Println(total)
    """
    files = {"main.go": program(code.replace("SIZES", sizes))}
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--timeout", "10", "main.go"))


@pytest.mark.full
def test_vet_refuses_a_repair_that_it_newly_faults(box, model):
    source = 'package main\n\nimport "fmt"\n\nfunc main() {\n\tnames, n := []string{"a"}, 2\n\tfmt.Printf("%s\\n", names[n])\n}\n'
    model.says(source.replace("names[n]", "len(names)+n"))
    equip(box).write("main.go", source)
    result = box.reknit("--json", "--max-iter", "1", "main.go")
    assert "a new static error" in result.stderr and box.read("main.go") == source


@pytest.mark.parametrize(
    "module, said",
    [(None, "go mod init"), (f"{MODULE}\nrequire example.com/a v1.0.0\n", "go mod ")],
)
def test_nothing_is_downloaded_or_set_up(box, module, said):
    files = {"app/main.go": 'package main\n\nimport "example.com/a"\n\nfunc main() { a.Run() }\n'}
    lay(equip(box), files | ({"app/go.mod": module} if module else {}))
    result = box.reknit("app", GOPROXY="off")
    assert result.verdict == "left" and said in result.last_line


@pytest.mark.full
def test_vet_judges_the_repair_of_a_program_that_did_not_compile(box, model):
    code = 'count, name := 2, "a"\nfmt.Printf("%d\\n", «who¦name»)\nfmt.Println(count, name)'
    source, answer = sides(program(code))
    model.says(answer)
    equip(box).write("main.go", source)
    result = box.reknit("--json", "--max-iter", "1", "main.go")
    assert "a new static error" in result.stderr and box.read("main.go") == source


@pytest.mark.full
def test_what_vet_could_not_see_before_is_not_blamed_on_the_repair(box):
    code = """
    sizes «=¦:=» []int{1, 2}
    fmt.Println("sizes:\\n")
    for i := 0; i «<=¦<» len(sizes); i++ {
        fmt.Println(sizes[i])
    }
    """
    mends(box, {"main.go": program(code)})


def test_a_relative_temporary_folder_is_not_sought_in_the_module(box):
    files = {"app/go.mod": MODULE, "app/main.go": program("total := 6\nfmt.Println(«totla¦total»)")}
    lay(equip(box), files)
    (box.root / "temporary").mkdir()
    result = box.reknit("app", TMPDIR="temporary")
    assert_mended(box, files, result)
    assert result.stdout == "6\n" and not any((box.root / "temporary").iterdir())
