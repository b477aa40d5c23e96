"""JavaScript and TypeScript, as a Dialect. One project may hold both."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_javascript
import tree_sitter_typescript

from reknit.languages import launching, of_file
from reknit.languages.javascript import effects, failures, hints, modules, runners, triage
from reknit.languages.javascript.code import Code
from reknit.languages.shared import dialect
from reknit.languages.shared.dialect import Confine, Described, Entries, Finding, findings_in
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Grammar, Tree
from reknit.records.job import Ending

SYNTAX, UNTYPED, TYPES = (
    os.path.join(os.path.dirname(__file__), f"{name}.scm")
    for name in ("syntax", "untyped", "types")
)
JAVASCRIPT = Grammar(tree_sitter_javascript.language, SYNTAX, UNTYPED)
TYPESCRIPT = Grammar(tree_sitter_typescript.language_typescript, SYNTAX, TYPES)
TSX = Grammar(tree_sitter_typescript.language_tsx, SYNTAX, TYPES)
# The parser's own errors. After others from 1000 up, tsc goes on to check types.
UNPARSED = r"error TS1(00[235]|01[01]|068|109|110|12[4-9]|13[0-8]|14[146]|16[01]|43[4-9]|472):"


class Dialect(dialect.Dialect):
    title = "Node.js"
    programs = ("node", "nodejs")
    install = "get it from https://nodejs.org, or with `sudo apt install nodejs`"
    defining = "function"
    place = failures.PLACE
    nonsense = re.compile(r"\bNaN\b|\bundefined\b|\[object \w+\]|Invalid Date|Promise \{")
    printing = re.compile(r"\bconsole\.log\(")

    def grammar(self, path: str) -> Grammar:
        if of_file(path) != "typescript":
            return JAVASCRIPT
        return TSX if path.endswith(".tsx") else TYPESCRIPT

    def imported(self, path: str, name: str) -> list[str]:
        return modules.meant(path, name)

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        return effects.of(tree, libraries)

    def describe(self) -> dict[str, Any]:
        facts = "JSON.stringify([process.execPath, process.versions.node])"
        node, version = json.loads(self.ask("--print", facts)[-1])
        homes = [os.path.dirname(os.path.dirname(node))]
        for tool in filter(os.path.exists, launching.on_path("tsx", "npm")):
            homes += re.findall(r"^.*?/node_modules(?=/)", os.path.realpath(tool))
        # In a workspace, packages and settings lie above the project.
        above = launching.upwards(
            self.project.root, "node_modules", "package.json", "tsconfig.json"
        )
        return {
            "executable": node,
            "version": [int(part) for part in re.findall(r"\d+", version)[:3]],
            "homes": homes,
            "search_path": [
                *above,
                *filter(None, os.environ.get("NODE_PATH", "").split(os.pathsep)),
            ],
        }

    def error(self, report: bytes, errors: str, ending: Ending) -> Described | None:
        return failures.of_script(report, errors, ending, self.entry_files()[0])

    def frames(self, stack: str) -> list[Described]:
        return [each | {"path": failures.path_of(each["path"])} for each in super().frames(stack)]

    def marker(self, path: str, number: int) -> str:
        process = "process" if self.grammar(path) is JAVASCRIPT else "(globalThis as any).process"
        return f";{process}.reknit?.({number});"  # a child process has no probe

    def test_variables(self) -> list[str]:
        return runners.variables(self.job, self.project, self.runtime)

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        return runners.completed(entries, folder, output, self.job.cwd)

    def advice(self, scene: Scene) -> str | None:
        return triage.advice(scene)

    def hints(self, scene: Scene) -> list[str]:
        return list(hints.of(scene))

    def syntax_command(self, path: str, text: str) -> list[str] | None:
        if self.grammar(path) is not JAVASCRIPT or path.endswith(".jsx"):
            return None
        tree = self.tree(path, text)
        kind = "module" if modules.is_module(Code(tree, tree.root)) else "commonjs"
        return [self.runtime["executable"], "--check", f"--input-type={kind}"]

    def findings(self, paths: list[str], confine: Confine) -> list[Finding]:
        folder = os.path.dirname(paths[0])
        checkers = launching.upwards(folder, "node_modules/.bin/tsc")
        typed = [path for path in paths if of_file(path) == "typescript"]
        if not checkers or not typed:
            return []
        what = ["--target", "esnext", "--module", "nodenext", *typed]
        if settings := launching.upwards(folder, "tsconfig.json"):
            what = ["--project", settings[0]]
        elif launching.upwards(folder, "node_modules/@types/node"):
            what += ["--lib", "esnext", "--types", "node"]  # else it reads the browser's too
        # To check the libraries' declarations, which no patch changes, takes most of its time.
        said = confine([checkers[0], "--noEmit", "--skipLibCheck", "--pretty", "false", *what])
        return findings_in(said, failures.TYPE_ERROR, UNPARSED)
