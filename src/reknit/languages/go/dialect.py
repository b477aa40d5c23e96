"""Go, as a Dialect."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import tree_sitter_go

from reknit import folders
from reknit.languages import launching
from reknit.languages.go import effects, events, failures, hints, launcher, library, triage
from reknit.languages.shared import dialect
from reknit.languages.shared.code import Code
from reknit.languages.shared.dialect import Confine, Described, Entries, Finding, findings_in
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Grammar, Tree, walk
from reknit.records.job import Ending
from reknit.records.repair import Edit

GO = Grammar(tree_sitter_go.language, os.path.join(os.path.dirname(__file__), "syntax.scm"))
UNCOMPILED = r"^vet: |package \S+ is not in |(provides|cannot find) package"
# What probe/go/marking.txt uses, under names that no program has.
IMPORTS = (
    '; import (reknitOs "os"; reknitFmt "fmt"; reknitText "strings"; reknitSync "sync";'
    ' reknitCall "syscall")'
)


class Dialect(dialect.Dialect):
    title = "Go"
    programs = ("go",)
    install = "get it from https://go.dev/dl, or with `sudo apt install golang-go`"
    defining = "func"
    causes = hints.CAUSES
    place = failures.PLACE
    printing = re.compile(r"\bfmt\.Print")

    def grammar(self, path: str) -> Grammar:
        return GO

    @property
    def targets(self) -> list[str]:
        return launcher.sources_of(self.job.cwd, [self.job.target, *self.job.args])

    @property
    def module(self) -> str:
        return launcher.module_of(self.targets[0])

    def entry_files(self) -> list[str]:
        return [path for each in self.targets for path in library.files_in(each) or [each]]

    def imported(self, path: str, name: str) -> list[str]:
        folder = library.folder_of(path, name)
        return library.files_in(folder) if folder else []

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        return effects.of(Code(tree, tree.root), libraries)

    def describe(self) -> dict[str, Any]:
        # It has no answer where the module asks for a Go that is not installed.
        answer = self.ask("env", "GOVERSION", "GOROOT", "GOMODCACHE", "GOENV")
        if not answer:
            return {}
        version, root, *needed = answer
        cache = folders.build_cache(bool(self.project.seal))
        os.makedirs(cache, mode=0o700, exist_ok=True)
        return {
            "executable": os.path.join(root, "bin", "go"),
            "version": [int(part) for part in re.findall(r"\d+", version)[:3]],
            "homes": [root, os.path.dirname(os.path.dirname(os.path.realpath(self.executable)))],
            "search_path": [path for path in needed if os.path.isabs(path)],
            "cache": cache,
        }

    def error(self, report: bytes, errors: str, ending: Ending) -> Described | None:
        if ending.timed_out:
            return failures.of_hang(errors)
        if not ending.status:
            return None
        last_words = errors.strip().rpartition("\n")[2]
        return (
            failures.of_panic(errors)
            or failures.of_build(errors, self.module)
            or failures.of_returned(last_words)
        )

    def origin(self, error: Described, roots: Iterator[Code]) -> list[Described]:
        return failures.origin(error, roots)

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

    def selection(self, tests: Sequence[str]) -> str:
        functions = {test.partition("::")[2].partition("/")[0] for test in tests}
        packages = {test.partition("::")[0] for test in tests}
        return " ".join([f"^({'|'.join(sorted(functions))})$", *sorted(packages)])

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        return [*entries, *events.entries(folder, output, self.job.cwd, library.folder_of)]

    def advice(self, scene: Scene) -> str | None:
        return triage.advice(scene)

    def hints(self, scene: Scene) -> list[str]:
        return [*super().hints(scene), *hints.types_at_hand(scene)]

    def findings(self, paths: list[str], confine: Confine) -> list[Finding]:
        is_loose = self.job.kind == "script" and not os.path.isdir(self.targets[0])
        what = self.targets if is_loose else sorted(set(map(os.path.dirname, paths)))
        vet = ["/usr/bin/env", *launcher.confined(self.project), self.executable, "vet", *what]
        said = confine(["/bin/sh", "-c", 'cd "$0" && exec "$@"', launcher.module_of(what[0]), *vet])
        return findings_in(said, failures.FINDING, UNCOMPILED)


def _suffix(path: str) -> str:
    """Keeps apart the helpers of the files of one package."""
    return os.fsencode(os.path.basename(path)).hex()
