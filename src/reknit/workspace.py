"""The project's source as it was when first read, and a patch's effect on its bytes."""

import codecs
import functools
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from reknit import diffs
from reknit.project import Project
from reknit.records.evidence import shown
from reknit.records.job import ReknitError
from reknit.records.repair import Edit, Patch

MAX_SOURCE = 8 << 20
UNCHANGED = Patch()


class Unreadable(ReknitError):
    pass


def line_starts(lines: Iterable[str]) -> list[int]:
    """The offset of each line, and then that of the end."""
    return [0, *itertools.accumulate(map(len, lines))]


@functools.lru_cache(maxsize=16)  # each guard and trial of a patch asks again
def _hunks(old: str, new: str) -> list[diffs.Hunk]:
    return diffs.hunks(diffs.lines(old), diffs.lines(new))


@dataclass(frozen=True)
class Source:
    data: bytes
    encoding: str
    text: str  # with `\n` line ends and no BOM

    def encoded(self, text: str) -> bytes:
        """The bytes of a new text. Lines that it shares with the old one keep theirs."""
        bom = codecs.BOM_UTF8 if self.data.startswith(codecs.BOM_UTF8) else b""
        raw = self.data[len(bom) :].splitlines(keepends=True)
        new = diffs.lines(text)
        result = list(raw)
        for hunk in reversed(_hunks(self.text, text)):
            nearby = raw[hunk.old.start : hunk.old.start + 1] + raw[:1]
            ending = re.search(rb"\r\n|\r|\n|\Z", b"".join(nearby))
            assert ending
            result[hunk.old.start : hunk.old.stop] = [
                new[index]
                .encode(self.encoding.removesuffix("-sig"))
                .replace(b"\n", ending[0] or b"\n")
                for index in hunk.new
            ]
        # Where line ends are mixed, a blank line's `\n` must not join the `\r` before it.
        for index, line in enumerate(result):
            if line == b"\n" and index and result[index - 1].endswith(b"\r"):
                result[index] = b"\r\n"
        return bom + b"".join(result)


class Workspace:
    def __init__(self, project: Project, encoding: Callable[[bytes], str]) -> None:
        self.project = project
        self._encoding = encoding
        self._sources: dict[str, Source] = {}

    def source(self, path: str) -> Source:
        if path not in self._sources:
            try:
                with open(path, "rb") as file:
                    data = file.read(MAX_SOURCE + 1)
                if len(data) > MAX_SOURCE:
                    raise ValueError(f"it is over the limit of {MAX_SOURCE >> 20} MB")
                encoding = self._encoding(data)
                text = re.sub(r"\r\n?", "\n", data.decode(encoding))
            except (OSError, ValueError, SyntaxError) as error:
                raise Unreadable(f"cannot read {shown(path)}: {error}") from error
            self._sources[path] = Source(data, encoding, text)
        return self._sources[path]

    def text(self, path: str, patch: Patch = UNCHANGED) -> str:
        return patch.texts[path] if path in patch.texts else self.source(path).text

    def encoded(self, patch: Patch) -> dict[str, bytes]:
        return {path: self.source(path).encoded(text) for path, text in patch.texts.items()}

    def contents(self, patch: Patch, base: Patch) -> dict[str, tuple[bytes, bytes]]:
        """The bytes, before and after, of each file in which a patch goes beyond another."""
        return {
            path: (
                self.source(path).encoded(self.text(path, base)),
                self.source(path).encoded(text),
            )
            for path, text in patch.texts.items()
            if text != self.text(path, base)
        }

    def hunks(self, path: str, before: Patch, after: Patch) -> list[diffs.Hunk]:
        return _hunks(self.text(path, before), self.text(path, after))

    def edits(self, before: Patch, after: Patch) -> list[Edit]:
        edits = []
        for path, text in after.texts.items():
            old, new = diffs.lines(self.text(path, before)), diffs.lines(text)
            starts = line_starts(old)
            for hunk in self.hunks(path, before, after):
                start, end = starts[hunk.old.start], starts[hunk.old.stop]
                edits.append(Edit(path, start, end, "".join(new[hunk.new.start : hunk.new.stop])))
        return edits

    def diff(self, patch: Patch, base: Patch = UNCHANGED) -> str:
        parts = []
        for path, text in sorted(patch.texts.items()):
            name, hunks = shown(path).lstrip("/"), diffs.unified(self.text(path, base), text)
            parts += [f"--- a/{name}\n+++ b/{name}\n{hunks}"] * bool(hunks)
        return "".join(parts)
