"""Code in each language, submitted to the workbench: it runs only in the sealed sandbox."""

import pytest
from runtimes import equip, sides

pytest_plugins = ["workbench"]

NODE_TEST = "import test from 'node:test';\nimport assert from 'node:assert';\nimport {{ add }} from './{0}';\ntest('adds', () => {{\n  assert.equal(add(2, 3), 5);\n  assert.equal(add(7, 1), 8);\n}});\n"
SUBMISSIONS = {
    "javascript": {
        "sum.mjs": "export function add(a, b) {\n  return a «-¦+» b;\n}\n",
        "check.mjs": NODE_TEST.format("sum.mjs"),
    },
    "bash": {"sum.sh": 'set -u\ntotal=6\necho "$«totla¦total»"\n'},
    "typescript": {
        "sum.ts": "export function add(a: number, b: number): number {\n  return a «-¦+» b;\n}\n",
        "sum.test.ts": NODE_TEST.format("sum.ts"),
    },
    "typescript script": {"sum.ts": "const total: number = 6;\nconsole.log(«totla¦total»);\n"},
    "bash tests": {
        "sum.sh": "add() {\n  echo $(($1 «-¦+» $2))\n}\n",
        "check.sh": '. ./sum.sh\n[ "$(add 2 3)" = 5 ] && [ "$(add 7 1)" = 8 ] || { echo wrong; exit 1; }\n',
    },
    "ruby": {
        "sum.rb": "def add(a, b)\n  a «-¦+» b\nend\n",
        "sum_test.rb": "require 'minitest/autorun'\nrequire 'sum'\nclass SumTest < Minitest::Test\n  def test_add\n    assert_equal [5, 8], [add(2, 3), add(7, 1)]\n  end\nend\n",
    },
    "ruby script": {"sum.rb": "total = 6\nputs «totla¦total»\n"},
    "go": {
        "sum.go": "package sum\n\nfunc Add(a, b int) int {\n\treturn a «-¦+» b\n}\n",
        "sum_test.go": 'package sum\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 || Add(7, 1) != 8 {\n\t\tt.Error("wrong")\n\t}\n}\n',
    },
    "go script": {
        "sum.go": 'package main\n\nimport "fmt"\n\nfunc main() {\n\ttotal := 6\n\tfmt.Println(«totla¦total»)\n}\n'
    },
}
QUICK = ("javascript", "bash")


@pytest.mark.full
@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.full] * (name not in QUICK)) for name in SUBMISSIONS],
)
def test_it_is_repaired_with_no_command_given(box, workbench, name):
    equip(box)
    marked = SUBMISSIONS[name]
    source, *tests = ({"path": path, "text": sides(text)[0]} for path, text in marked.items())
    job = workbench().run({"files": [source], "tests": tests, "timeout": 120})
    assert job["verdict"] == ("verified" if tests else "repaired"), (job["message"], job["output"])
    assert job["repairs"][0]["files"][0]["after"] == sides(marked[source["path"]])[1]
    assert any(event["event"] == "source" for event in job["events"])
