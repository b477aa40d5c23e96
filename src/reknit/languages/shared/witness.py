"""Put what a run showed into the form that Python's probe gives."""

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from reknit import diffs, languages
from reknit.languages.report import Findings, entries
from reknit.languages.shared.code import Code
from reknit.languages.shared.dialect import Described, Dialect, Entries
from reknit.languages.shared.marks import Marks
from reknit.languages.shared.tree import Tree
from reknit.records.evidence import shown
from reknit.records.job import Ending
from reknit.records.repair import Patch
from reknit.seams import Line
from reknit.workspace import UNCHANGED, Unreadable, Workspace

MAX_SOURCES = 200
MAX_FRAMES = 40
MAX_PATH = 300


class Witness:
    is_terse = True

    def __init__(self, dialect: Dialect, workspace: Workspace) -> None:
        self.dialect, self.workspace = dialect, workspace
        self.nonsense = dialect.nonsense
        self._marks = self.marks(UNCHANGED)

    def marks(self, patch: Patch) -> Marks:
        return Marks(self.dialect, lambda path: self.workspace.text(path, patch))

    def files(self, patch: Patch, watch: Collection[Line]) -> dict[str, bytes]:
        self._marks = self.marks(patch)
        self._marks.watch(watch)
        return self.workspace.encoded(Patch({**patch.texts, **self._marks.texts}))

    def findings(self, report: bytes, errors: str, ending: Ending, patch: Patch) -> Findings:
        found = list(entries(report))
        ran = self._marks.ran(found)[""] | self.dialect.lines_run(report)
        findings: Findings = {"ran": list(ran), "runtime": self.dialect.runtime}
        error = self.dialect.error(report, errors, ending) if self.dialect.executable else None
        if not error and not ending.status:
            return findings
        if error:
            findings["error"] = self.completed(error, found, patch)
        stack = [frame["path"] for frame in findings.get("error", {}).get("frames", ())]
        sources = self.sources([*self.dialect.entry_files(), *stack], patch)
        findings["runtime"] = self.dialect.runtime | {"loaded": list(sources)}
        # A program that was not built has not run. One that builds others may pass on their errors.
        is_built = not (error and error.get("before_start")) or not (
            self.sources(self.dialect.entry_files(), patch).keys() >= set(stack)
        )
        findings["footprint"] = {
            "read": self._named_files(sources, patch),
            "written": [],
            "effects": self._effects(sources, patch) if is_built else [],
        }
        return findings

    def completed(self, error: Described, found: Entries, patch: Patch) -> Described:
        """With its frames, their source, and the values that a trial saw as it was raised."""
        frames = error.get("frames") or self.dialect.frames(error.get("stack", ""))
        frames = frames or self.dialect.origin(error, self._roots(patch))
        frames = [self._with_code(frame, patch) for frame in frames[-MAX_FRAMES:]]
        seen = [
            each for kind, each in found if kind == "seen" and each["message"] == error["message"]
        ]
        own = [frame for frame in reversed(frames) if "code" in frame]
        # The last error of that text, as it was first raised: a handler may have passed it on.
        for values in (values for each in reversed(seen) for values in each["values"]):
            for frame in own:
                if frame["line"] == values["line"] and "variables" not in frame:
                    frame.update(values)
                    break
        kept: Described = {
            key: error[key]
            for key in ("type", "message", "families", "details", "owner")
            if key in error
        }
        if "cause" in error:
            kept["cause"] = self.completed(error["cause"], found, patch)
        return kept | {"frames": frames, "module": self.dialect.name}

    def _tree(self, path: str, patch: Patch) -> Tree:
        return self.dialect.tree(path, self.workspace.text(path, patch))

    def _roots(self, patch: Patch) -> Iterator[Code]:
        for path in self.sources(self.dialect.entry_files(), patch):
            with contextlib.suppress(Unreadable):
                tree = self._tree(path, patch)
                yield Code(tree, tree.root)

    def _with_code(self, frame: Described, patch: Patch) -> Described:
        path = os.path.realpath(os.path.join(self.dialect.job.cwd, frame["path"]))
        if not self._is_source(path):
            return frame
        with contextlib.suppress(Unreadable):
            lines = diffs.lines(self.workspace.text(path, patch)) or [""]
            line = max(1, min(frame["line"], len(lines)))
            return frame | {"path": path, "line": line, "code": lines[line - 1].strip()[:300]}
        return frame

    def _is_source(self, path: str) -> bool:
        return os.path.isfile(path) and self.workspace.project.owns(path)

    def sources(self, starts: Iterable[str], patch: Patch) -> dict[str, list[str]]:
        """The project's files that these bring in, each with the libraries that it uses."""
        found: dict[str, list[str]] = {}
        waiting = list(filter(self._is_source, starts))
        for path in waiting:
            if path in found or len(found) >= MAX_SOURCES:
                continue
            libraries = found[path] = []
            try:
                tree = self._tree(path, patch)
            except Unreadable:
                libraries.append(shown(path))
                continue
            for name in map(tree.text_of, tree.all("import")):
                meant = map(os.path.realpath, self.dialect.imported(path, name))
                own = list(filter(self._is_source, meant))
                waiting += (each for each in own if not each.endswith(".json"))
                libraries += [name] * (not own)
        return found

    def _effects(self, sources: dict[str, list[str]], patch: Patch) -> list[str]:
        """No probe hears these languages' effects, so the source must show that there are none."""
        if not 0 < len(sources) < MAX_SOURCES:
            return ["did something that Reknit could not observe"]
        effects: list[str] = []
        for path, libraries in sources.items():
            try:
                tree = self._tree(path, patch)
                effects += self.dialect.effects(tree, libraries)
            except Unreadable:
                effects.append(f"run {shown(path)}")
        return [f"may have {effect}" for effect in dict.fromkeys(effects)]

    def _named_files(self, sources: Iterable[str], patch: Patch) -> list[str]:
        """The data that the run is likely to have read: files that its source or arguments name."""
        job, paths = self.dialect.job, []
        for path in sources:
            with contextlib.suppress(Unreadable):
                tree = self._tree(path, patch)
                names = {tree.text_of(each).partition("\0")[0] for each in tree.all("string")}
                for folder in (job.cwd, os.path.dirname(path)):
                    paths += [os.path.join(folder, name[:MAX_PATH]) for name in sorted(names)]
        paths += [os.path.join(job.cwd, word[:MAX_PATH]) for word in job.args]
        files = [os.path.realpath(path) for path in paths if os.path.isfile(path)]
        return [path for path in dict.fromkeys(files) if not languages.of_file(path)]


def last(found: Entries, kind: str) -> Any:
    return next((content for each, content in reversed(found) if each == kind), None)
