"""JavaScript and TypeScript, as a Dialect. One project may hold both."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_javascript
import tree_sitter_typescript

from reknit.languages import SUFFIXES, launching, of_file
from reknit.languages.javascript import effects, failures, runners, triage
from reknit.languages.shared import dialect
from reknit.languages.shared.dialect import Confine, Described, Entries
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
ENDINGS = [suffix for suffix, name in SUFFIXES.items() if name.endswith("script")]


class Dialect(dialect.Dialect):
    title = "Node.js"
    programs = ("node", "nodejs")
    install = "get it from https://nodejs.org, or with `sudo apt install nodejs`"
    defining = "function"
    place = failures.PLACE
    printing = re.compile(r"\bconsole\.log\(")

    def grammar(self, path: str) -> Grammar:
        if of_file(path) != "typescript":
            return JAVASCRIPT
        return TSX if path.endswith(".tsx") else TYPESCRIPT

    def imported(self, path: str, name: str) -> list[str]:
        if not name.startswith((".", "/")):
            return []
        base = os.path.join(os.path.dirname(path), name)
        stems = (re.sub(r"\.[cm]?js$", "", base), os.path.join(base, "index"))
        return [base, *(stem + ending for stem in stems for ending in (*ENDINGS, ".json"))]

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        return effects.of(tree, libraries)

    def describe(self) -> dict[str, Any]:
        facts = "JSON.stringify([process.execPath, process.versions.node])"
        node, version = json.loads(self.ask("--print", facts)[-1])
        tools = [
            os.path.realpath(path)
            for path in launching.on_path("tsx", "npm")
            if os.path.exists(path)
        ]
        homes = [os.path.dirname(os.path.dirname(node))]
        homes += [
            path[: path.index("/node_modules/") + 13] for path in tools if "/node_modules/" in path
        ]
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
        return failures.of_script(report, errors, ending)

    def frames(self, stack: str) -> list[Described]:
        return [each | {"path": failures.path_of(each["path"])} for each in super().frames(stack)]

    def marker(self, path: str, number: int) -> str:
        process = "process" if self.grammar(path) is JAVASCRIPT else "(globalThis as any).process"
        return f";{process}.reknit({number});"

    def test_variables(self) -> list[str]:
        return runners.variables(self.job, self.project, self.runtime)

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        return runners.completed(entries, folder, output, self.job.cwd)

    def advice(self, scene: Scene) -> str | None:
        return triage.advice(scene)

    def syntax_command(self, path: str, text: str) -> list[str] | None:
        if self.grammar(path) is not JAVASCRIPT or path.endswith(".jsx"):
            return None
        tree = self.tree(path, text)
        is_module = any(each.type.endswith("port_statement") for each in tree.root.children)
        kind = "module" if is_module or path.endswith(".mjs") else "commonjs"
        return [self.runtime["executable"], "--check", f"--input-type={kind}"]

    def findings(self, paths: list[str], confine: Confine) -> list[str]:
        folder = os.path.dirname(paths[0])
        checkers, settings = (
            launching.upwards(folder, name) for name in ("node_modules/.bin/tsc", "tsconfig.json")
        )
        typed = [path for path in paths if of_file(path) == "typescript"]
        if not checkers or not typed:
            return []
        what = (
            ["--project", settings[0]]
            if settings
            else ["--target", "esnext", "--module", "nodenext", *typed]
        )
        said = confine([checkers[0], "--noEmit", "--pretty", "false", *what])
        return [
            f"{found['path']}: {found['message']}" for found in failures.TYPE_ERROR.finditer(said)
        ]
