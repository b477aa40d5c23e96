"""A bracket that is missing, surplus or of the wrong kind."""

import itertools
import re
from collections.abc import Iterator

from reknit.languages.javascript.code import CALLS, NAMES
from reknit.languages.javascript.flow import Flow
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.javascript import _layout
from reknit.records.repair import Edit, Reading

ERRORS = ("SyntaxError",)
UNARY = r"Math\.(round|floor|ceil|abs|sqrt)|Number|String|parseFloat|Object\.(keys|values|entries)"


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.tree.root.has_error:
        return
    if by_layout := list(_by_layout(scene)):
        yield from by_layout
        return
    path = scene.frame.path
    for token, following in _layout.near_error(scene):
        for closer in ")]}":
            added = Edit(path, token.end, token.end, " " * (closer == "}" != token.text) + closer)
            if _is_sound(scene, added):
                # Closers are lost from among others far oftener than from between two operands.
                is_last = following.text in (";", "{", ")", "]", "}") or following.line > token.line
                yield Reading(f"a `{closer}` is missing", 0.7 if is_last else 0.6, (added,))
            changed = Edit(path, token.start, token.end, closer)
            if token.text in ")]}" and _is_sound(scene, changed):
                yield Reading(f"`{token.text}` should be `{closer}`", 0.75, (changed,))
        dropped = Edit(path, token.start, token.end, "")
        if token.text in ")]}" and _is_sound(scene, dropped):
            # In `a + b) * c`, it is the opening one that is lost.
            support = 0.4 if following.text in ("*", "/", "%", "**") else 0.6
            yield Reading(f"a `{token.text}` is surplus", support, (dropped,))


def _is_sound(scene: Scene, edit: Edit) -> bool:
    """Whether it parses, and into calls that make sense."""
    root = _layout.parsed(scene, edit)
    if not root:
        return False
    flow = Flow([root.tree])
    line = root.tree.text.count("\n", 0, edit.start) + 1
    for call in (each for each in flow.all(*CALLS) if line in each.lines):
        if re.fullmatch(UNARY, call.callee.text) and len(call.arguments) != 1:
            return False
        functions = flow.functions(call.callee) if call.callee.type in NAMES else []
        if not all(each.takes(call) for each in functions):
            return False
    return not any(line in each.lines for each in flow.all("sequence_expression"))


def _by_layout(scene: Scene) -> Iterator[Reading]:
    """A block ends where the indentation returns to that of the line that opened it."""
    tree = scene.tree
    grouped = itertools.groupby(_layout.tokens(tree.text), lambda token: token.line)
    lines = [list(tokens) for _, tokens in grouped]
    depths = [len(tree.indent(line[0].line)) for line in lines]
    for index, line in enumerate(lines):
        after = next((n for n in range(index + 1, len(lines)) if depths[n] <= depths[index]), None)
        inside = lines[index + 1 : after]
        is_closed = after and lines[after][0].text in ")]}" and depths[after] == depths[index]
        first, last = line[0], line[-1]
        if last.text in _layout.CLOSERS and inside and not is_closed:
            at, closers = tree.offset(inside[-1][-1].line + 1), _closers(line)
            closers += ";" * (closers != "}" and ";\n" in tree.text)
            reason = f"the block from line {first.line} is never closed"
            edit = Edit(tree.path, at, at, f"{tree.indent(first.line)}{closers}\n")
        elif last.text in (")", "else", "=>") and inside and is_closed:
            reason, edit = "the block is never opened", Edit(tree.path, last.end, last.end, " {")
        elif first == last and last.text == "}" and depths[index - 1] <= depths[index]:
            reason = "a `}` is surplus"
            edit = Edit(tree.path, tree.offset(first.line), tree.offset(first.line + 1), "")
        else:
            continue
        if _layout.parsed(scene, edit):
            yield Reading(reason, 0.85, (edit,))


def _closers(line: list[_layout.Token]) -> str:
    """For all that a line leaves open."""
    needed = ""
    for token in line:
        if token.text in _layout.CLOSERS:
            needed = _layout.CLOSERS[token.text] + needed
        elif needed.startswith(token.text):
            needed = needed[1:]
    return needed
