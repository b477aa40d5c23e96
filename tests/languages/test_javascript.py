"""Node and TypeScript: healthy runs, what is no bug, masking, effects and the ways to launch."""

import os

import pytest
from conftest import tool
from javascript_cases.data import reading
from javascript_cases.judging import Judge, files_of
from runtimes import assert_mended, equip, lay, mends, sides, with_packages

from reknit.languages.javascript import effects, failures
from reknit.languages.javascript.dialect import JAVASCRIPT, TYPESCRIPT, UNPARSED
from reknit.languages.shared.dialect import findings_in
from reknit.languages.shared.tree import Tree
from reknit.records.repair import Patch

EACH = "for (const row of JSON.parse(READ)) console.log(row.tags.length);"
NO_BUGS = {
    "npm install left-pad": "require('left-pad');",
    "npm install @acme/kit": {"main.mjs": "import '@acme/kit/part';"},
    "settings.json does not exist": "require('./settings.json');",
    "variable SHOP_URL": "const { SHOP_URL } = process.env;\nconst trim = (url) => url.trim();\ntrim(SHOP_URL);",
    "argument 2": "const [, out] = process.argv.slice(2);\nrequire('fs').readFileSync(out);",
    "data.txt is not valid JSON": reading("JSON.parse(READ);", '{"a": '),
    "line 2 of data.txt has no `tags`": reading(EACH, '[{"n": 1, "tags": []},\n{"n": 2}]'),
    "`tags` is null at line 2": reading(EACH, '[{"tags": []},\n{"tags": null}]'),
    "row at line 3": reading(
        "for (const line of READ.split('\\n')) line.split(',')[2].trim();",
        "a,b,c\nd,e,f\ng,h\ni,j,k",
    ),
    "'soon' at line 3": reading(
        "for (const day of READ.split('\\n')) new Date(day).toISOString();",
        "2020-01-01\n2020-01-02\nsoon\n2020-01-03",
    ),
    "rejects its input: too big": "class Refusal extends RangeError {}\nnew Promise((_, reject) => reject(new Refusal('too big')));",
    "rejects its input: bad line": "throw new SyntaxError('bad line');",
    "rejects its input: 'no'": "throw 'no';",
    "absent.txt does not exist": "require('fs').promises.readFile('absent.txt').catch((e) => { console.error(e.message); process.exitCode = 1; });",
}
MASKS = [
    "«¦try { »console.log(row.a.b);«¦ } catch {}»",
    "console.log(row.a«¦?».b);",
    "console.log(«row.a¦(row.a ?? {})».b);",
    "console.log(«row.a¦Object(row.a)».b);",
    "«¦if (row.a) »console.log(row.a.b);",
    "«¦process.on('uncaughtException', () => {});\n»console.log(row.a.b);",
    "«¦// @ts-ignore\n»console.log(row.a.b);",
    "console.log(«row¦(row as any)».a.b);",
    "console.log(row.a«¦!».b);",
]
HANDLED = "try { console.log({}.a.b); } catch (error) { console.error(error); process.exit(1); }"
PLAIN = """
const { Worker, isMainThread, parentPort } = require('worker_threads');
const ours = Object.keys(process.env).filter((name) => /ORDERS|SEED/.test(name));
const seen = [process.execArgv, ours, require.main === module, Object.keys(require.cache).length];
if (!isMainThread) parentPort.postMessage([seen, Math.random()]);
else if (process.send) console.log('child', seen);
else {
  console.log(seen, require('fs').openSync(__filename));
  const ask = () => new Promise((tell) => new Worker(__filename).on('message', tell));
  Promise.all([ask(), ask()]).then(([one, other]) => {
    console.log(one[0], one[1] === other[1]);
    require('child_process').fork(__filename).on('exit', () => process.kill(process.pid, 'SIGUSR2'));
  });
  const alive = setInterval(() => {}, 1000);
  process.on('SIGUSR2', () => clearInterval(alive));
}
"""
TYPED = "const total: number = 6;\nconsole.log(«totla¦total»);\n"


@pytest.mark.parametrize("said", NO_BUGS)
def test_what_is_no_bug_gets_advice(box, monkeypatch, said):
    judge = Judge(box, monkeypatch, files_of(NO_BUGS[said]))
    assert said in (judge.language.triage(judge.case) or "")


def test_each_way_to_mask_is_refused(box, monkeypatch):
    start = "const row: Record<string, { b: 1 }> = {};\n"
    judge = Judge(box, monkeypatch, {"main.ts": start + sides(MASKS[0])[0]})
    for mask in MASKS:
        patch = Patch({str(box.root / "main.ts"): start + sides(mask)[1]})
        assert judge.language.masking(judge.case, patch), mask


@pytest.mark.parametrize(
    "source, old, new",
    [(HANDLED, "exit(1)", "exit(0)"), ("console.log({}.a.b;", ".b;", "?.b);")],
)
def test_masking_within_what_is_there_is_refused(box, monkeypatch, source, old, new):
    judge = Judge(box, monkeypatch, {"main.js": source})
    patch = Patch({str(box.root / "main.js"): source.replace(old, new)})
    assert judge.language.masking(judge.case, patch)


@pytest.mark.parametrize(
    "source, is_harmless",
    [
        (
            "const fs = require('fs'); fs.readFileSync(link); process.stdout.write(a.open, 'open')",
            True,
        ),
        ("const fs = require('fs'); fs.promises.rm('a')", False),
        ("const fs = require('fs'); names.forEach(fs.rm)", False),
        ("const fs = require('fs'); fs[verb]('a')", False),
        ("import { rename as move } from 'node:fs/promises'", False),
        ("require('fs').appendFileSync('a', 'b')", False),
        ("await fetch(address)", False),
        ("const files = require('fs').promises; await files.readFile(require('path').sep)", True),
        ("const files = require('fs').promises; names.map(files.rm)", False),
        ("const { rename: move } = require('fs').promises", False),
        ("const move = promisify(require('fs').rename)", False),
        ("await import(`./steps/${name}.js`)", False),
        ("require(path)", False),
        ("module.require('child_process')", False),
    ],
)
def test_effects_are_read_from_the_source(source, is_harmless):
    assert any(effects.of(Tree(JAVASCRIPT, "main.js", source), ["fs"])) != is_harmless


def test_an_import_by_require_in_typescript_is_seen():
    tree = Tree(TYPESCRIPT, "main.ts", "import shell = require('child_process');")
    assert list(map(tree.text_of, tree.all("import"))) == ["child_process"]


def test_a_folder_whose_entry_is_unknown_is_an_effect(tmp_path):
    (tmp_path / "store").mkdir()
    tree = Tree(JAVASCRIPT, str(tmp_path / "main.js"), "")
    assert list(effects.of(tree, ["./store", "./absent"])) == ["used ./store"]


def test_workers_children_and_signals_are_as_in_a_plain_run(box):
    equip(box).write("main.js", PLAIN)
    result, plain = box.reknit("main.js"), box.shell("node main.js")
    assert "child" in plain.stdout
    assert (result.stdout, result.stderr, result.returncode) == (plain.stdout, "", 0)


def test_faults_behind_a_rejection_a_cause_and_a_quiet_exit_are_mended_in_turn(box):
    source = """async function main() {
  const rows = [{ name: 'a' }];
  console.log(rows[0].«nmae¦name».length);
  try {
    rows.«append¦push»(1);
  } catch (cause) {
    throw new Error('cannot add', { cause });
  }
  try {
    console.log(«rwos¦rows».length);
  } catch {
    process.exit(2);
  }
}
main();
"""
    assert mends(box, {"main.js": source}).stdout == "1\n2\n"


def test_a_crash_under_the_test_runner_is_mended_by_rule(box):
    files = {
        "seen.js": "exports.count = (n) => {\n  const all = new Set();\n  all.«push¦add»(n);\n  return all.size;\n};\n",
        "seen.test.js": "require('node:test')('one', () => {\n  require('assert').equal(require('./seen').count(1), 1);\n});\n",
    }
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--test", "node --test"), "verified")


@pytest.mark.full
@pytest.mark.parametrize("command", ["jest", "vitest run --globals"])
def test_a_crash_under_jest_or_vitest_is_mended_by_rule(box, command):
    files = {
        "seen.js": "exports.count = (n) => {\n  const all = new Set();\n  all.«push¦add»(n);\n  return all.size;\n};\n",
        "seen.test.js": "test('one', () => {\n  expect(require('./seen').count(1)).toBe(1);\n});\n",
        "package.json": "{}",
    }
    lay(equip(box), files)
    with_packages(box)
    assert_mended(box, files, box.reknit("--test", command), "verified")


@pytest.mark.full
@pytest.mark.parametrize("name", ["main.mts", "main.cts"])
def test_the_projects_tsx_runs_and_its_tsc_checks(box, name):
    with_packages(box)
    mends(box, {name: TYPED})


@pytest.mark.parametrize(
    "line, is_final",
    [
        ("let a = (1;", True),
        ("let a = 'b;", True),
        ("let a = { b: 1, b: 2 };", False),
        pytest.param("for (;;) { function f() { break; } }", False, marks=pytest.mark.full),
        pytest.param("let a = ;", True, marks=pytest.mark.full),
    ],
)
def test_an_error_of_tscs_is_final_just_where_it_checks_no_types(box, line, is_final):
    box.write("main.ts", f"{line}\nexport const n: number = '';\n")
    flags = [
        "--noEmit",
        "--skipLibCheck",
        "--target",
        "es2020",
        "--lib",
        "es5",
        "--pretty",
        "false",
    ]
    said = box.execute([tool("node/node_modules/.bin/tsc"), *flags, "main.ts"]).stdout
    found = findings_in(said, failures.TYPE_ERROR, UNPARSED)
    assert "main.ts(1," in said and "error TS1" in said
    assert any(each.is_final for each in found) == is_final == ("TS2322" not in said)


@pytest.mark.full
def test_the_errors_of_the_projects_ts_node_are_mended(box):
    (box.root / "node_modules/.bin").mkdir(parents=True)
    for name in (".bin/ts-node", ".bin/tsc", "typescript", "@types"):
        (box.root / "node_modules" / name).symlink_to(tool(f"node/node_modules/{name}"))
    settings = '{"compilerOptions": {"target": "es2022", "module": "commonjs", "types": ["node"], "skipLibCheck": true}}'
    source = TYPED + "«const¦let» n = 1;\nn++;\nconsole.log([n].«lenght¦length»);\n"
    mends(box, {"main.ts": source, "tsconfig.json": settings})


@pytest.mark.full
def test_a_new_node_runs_typescript_itself(box):
    box.env["PATH"] = tool("nodejs/bin") + os.pathsep + box.env["PATH"]
    source = "import { «¦type »Row, one } from './rows«¦.ts»';\nconst row: Row = one;\nconsole.log(row.«nmae¦name».length);\n"
    rows = "export interface Row { name: string }\nexport const one = { name: 'a' };\n"
    mends(box, {"main.ts": source, "rows.ts": rows})


def test_an_old_node_with_no_loader_is_left_with_the_way_to_get_one(box):
    if int(box.shell("node --version").stdout[1:].partition(".")[0]) >= 22:
        pytest.skip("this Node runs TypeScript")
    box.write("main.ts", sides(TYPED)[1])
    result = box.reknit("main.ts")
    assert result.verdict == "left" and "install tsx" in result.last_line
