"""Ruby, as a Dialect."""

import io
import os
import re
import tokenize
from collections.abc import Iterator
from typing import Any

import tree_sitter_ruby

from reknit.languages.ruby import effects, failures, hints, launcher, triage
from reknit.languages.shared import dialect
from reknit.languages.shared.dialect import Described, Entries
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Grammar, Tree
from reknit.records.job import Ending

RUBY = Grammar(tree_sitter_ruby.language, os.path.join(os.path.dirname(__file__), "syntax.scm"))


class Dialect(dialect.Dialect):
    title = "Ruby"
    programs = ("ruby",)
    install = "get it from https://www.ruby-lang.org, or with `sudo apt install ruby`"
    defining = "def"
    causes = hints.CAUSES
    place = failures.PLACE
    printing = re.compile(r"^\s*(puts|print|printf|pp?)\b", re.MULTILINE)

    def grammar(self, path: str) -> Grammar:
        return RUBY

    def encoding(self, source: bytes) -> str:
        # Ruby's magic comment has the form of Python's.
        return tokenize.detect_encoding(io.BytesIO(source).readline)[0]

    def imported(self, path: str, name: str) -> list[str]:
        folders = (os.path.dirname(path), os.path.join(self.project.root, "lib"), self.job.cwd)
        return [os.path.join(folder, name.removesuffix(".rb") + ".rb") for folder in folders]

    def effects(self, tree: Tree, libraries: list[str]) -> Iterator[str]:
        return effects.of(tree, libraries)

    def describe(self) -> dict[str, Any]:
        facts = "puts RUBY_VERSION, RbConfig.ruby, RbConfig::CONFIG['prefix'], Gem.path, $LOAD_PATH"
        version, ruby, prefix, *libraries = self.ask("-e", facts)
        return {
            "executable": ruby,
            "version": [int(part) for part in version.split(".")],
            "homes": [prefix],
            "search_path": libraries,
        }

    def error(self, report: bytes, errors: str, ending: Ending) -> Described | None:
        return failures.of_script(report, errors) if ending.status or report else None

    def marker(self, path: str, number: int) -> str:
        return f"::ReknitProbe.mark({number});"

    def test_variables(self) -> list[str]:
        # RUBYOPT is split at spaces, and RUBYLIB is not.
        folder = os.path.dirname(os.path.dirname(launcher.HOOK))
        path = os.pathsep.join(filter(None, (os.environ.get("RUBYLIB"), folder)))
        return [f"RUBYLIB={path}", f"RUBYOPT=-rruby/probe {os.environ.get('RUBYOPT', '')}"]

    def test_entries(self, entries: Entries, folder: str, output: str) -> Entries:
        def classified(test: str, error: Described, compared: list[str]) -> object:
            return test, failures.classified(error, output), compared

        return [(kind, classified(*each) if kind == "error" else each) for kind, each in entries]

    def advice(self, scene: Scene) -> str | None:
        return triage.advice(scene)

    def syntax_command(self, path: str, text: str) -> list[str]:
        return [self.runtime["executable"], "--disable-gems", "-c"]
