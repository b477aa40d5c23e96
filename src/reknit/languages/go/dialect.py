"""Go, as a Dialect."""

import glob
import os
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_go

from reknit import files, folders
from reknit.languages import launching
from reknit.languages.go import effects, failures, launcher, triage
from reknit.languages.shared import dialect
from reknit.languages.shared.dialect import Confine, Described, Entries
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Grammar, Tree, walk
from reknit.records.job import Ending
from reknit.records.repair import Edit

GO = Grammar(tree_sitter_go.language, os.path.join(os.path.dirname(__file__), "syntax.scm"))
IMPORTS = '; import (reknitOs "os"; reknitFmt "fmt"; reknitText "strings"; reknitSync "sync"; reknitCall "syscall")'


class Dialect(dialect.Dialect):
    title = "Go"
    programs = ("go",)
    install = "get it from https://go.dev/dl, or with `sudo apt install golang-go`"
    defining = "func"
    place = failures.PLACE
    printing = re.compile(r"\bfmt\.Print")

    def grammar(self, path: str) -> Grammar:
        return GO

    @property
    def targets(self) -> list[str]:
        return launcher.sources_of(self.job.cwd, [self.job.target, *self.job.args])

    @property
    def module(self) -> str:
        return launcher.module_of(self.job.cwd if self.job.kind == "test" else self.targets[0])

    def entry_files(self) -> list[str]:
        return [path for each in self.targets for path in (_package(each) or [each])]

    def imported(self, path: str, name: str) -> list[str]:
        module = launcher.module_of(path)
        named = re.search(
            rb"(?m)^module\s+(\S+)", files.read(os.path.join(module, "go.mod")) or b""
        )
        prefix = named[1].decode(errors="replace") if named else None
        return (
            _package(module + name[len(prefix) :])
            if prefix and f"{name}/".startswith(f"{prefix}/")
            else []
        )

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        return effects.of(tree, libraries)

    def describe(self) -> dict[str, Any]:
        version, root, modules = self.ask("env", "GOVERSION", "GOROOT", "GOMODCACHE")
        cache = folders.build_cache(bool(self.project.seal))
        os.makedirs(cache, mode=0o700, exist_ok=True)
        return {
            "executable": os.path.join(root, "bin", "go"),
            "version": [int(part) for part in re.findall(r"\d+", version)[:3]],
            "homes": [root, os.path.dirname(os.path.dirname(os.path.realpath(self.executable)))],
            "search_path": [modules],
            "cache": cache,
        }

    def error(self, report: bytes, errors: str, ending: Ending) -> Described | None:
        return failures.of_output(errors, self.module) if ending.status else None

    def marker(self, path: str, number: int) -> str:
        return f"reknitMark{_suffix(path)}({number});"

    def marking(self, tree: Tree) -> list[Edit]:
        after = tree.span(next(walk(tree.root, "package_clause")))[1]
        with open(os.path.join(launching.PROBE, "go", "marking.txt")) as file:
            helper = file.read().replace("FILE", _suffix(tree.path))
        end = len(tree.text)
        return [Edit(tree.path, after, after, IMPORTS), Edit(tree.path, end, end, helper)]

    def test_variables(self) -> list[str]:
        path = os.pathsep.join([os.path.join(launching.PROBE, "go"), *os.get_exec_path()])
        return [*launcher.confined(self.project), f"PATH={path}", f"REKNIT_GO={self.executable}"]

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        return [
            *entries,
            *failures.of_tests(
                folder, output, self.job.cwd, lambda name: self.imported(self.job.cwd, name)
            ),
        ]

    def advice(self, scene: Scene) -> str | None:
        return triage.advice(scene)

    def findings(self, paths: list[str], confine: Confine) -> list[str]:
        is_loose = self.job.kind == "script" and not os.path.isdir(self.targets[0])
        what = self.targets if is_loose else sorted(set(map(os.path.dirname, paths)))
        vet = ["/usr/bin/env", *launcher.confined(self.project), self.executable, "vet", *what]
        said = confine(["/bin/sh", "-c", 'cd "$0" && exec "$@"', self.module, *vet])
        return [found["message"] for found in failures.FINDING.finditer(said)]


def _package(folder: str) -> list[str]:
    names = sorted(glob.glob("*.go", root_dir=folder))
    return [os.path.join(folder, name) for name in names if not name.endswith("_test.go")]


def _suffix(path: str) -> str:
    return os.fsencode(os.path.basename(path)).hex()
