"""An order's code in the source: put it into its call, or change it where it is written."""

import ast
import contextlib
import functools
import shlex

from reknit.journal import Entry, Journal
from reknit.languages.python import parser
from reknit.languages.python.language import Python
from reknit.languages.python.tree import Tree, find, literal, tree_of
from reknit.pal.orders import Order
from reknit.project import Project
from reknit.records.events import Notice
from reknit.records.evidence import Runtime, shown
from reknit.records.job import Job, ReknitError
from reknit.records.repair import Change, Edit, Patch, applied
from reknit.seams import Face
from reknit.secrets import Masker
from reknit.workspace import UNCHANGED, Unreadable, Workspace

PARAMETERS = ("order", "current_code")
PROOF = "it was accepted, and ran without an error"


class Site:
    """The call of `pal.do` that gave an order."""

    def __init__(self, project: Project, order: Order) -> None:
        self._workspace = Workspace(project, Python().encoding)
        self._path, self._line, self._order = order.path, order.line, order.text
        self._runtime = order.runtime

    @functools.cached_property
    def _found(self) -> tuple[Tree, ast.Call] | None:
        """Only where the order is a fixed text: code for one order is wrong for another."""
        with contextlib.suppress(Unreadable, SyntaxError):
            tree = tree_of(self._path, self._workspace.text(self._path), self._runtime)
            calls = [
                call
                for call in find(tree.root, ast.Call)
                if call.lineno <= self._line <= (call.end_lineno or 0)
                if literal(_arguments(call).get("order")) == self._order
            ]
            return (tree, calls[0]) if len(calls) == 1 else None
        return None

    @property
    def wants_result(self) -> bool:
        return not self._found or not isinstance(self._found[0].parent(self._found[1]), ast.Expr)

    def save(self, code: str, job: Job, journal: Journal, face: Face) -> None:
        workspace, place = self._workspace, f"{shown(self._path)}:{self._line}"
        if not self._found or not workspace.project.may_edit(self._path):
            raise ReknitError(
                "not saved: the order is no fixed text in a file that Reknit may edit"
            )
        tree, call = self._found
        patch = Patch({self._path: applied(tree.text, [self._edit(tree, call, code)])})
        masker = Masker()
        entry = Entry(
            workspace.project.root,
            masker.mask(shlex.join(("pal", *job.words))),
            f"{place}: an order with no code",
            "suggested",
            changes=(Change(masker.mask(f"save the code for {self._order!r}"), "pal"),),
            proof=PROOF,
            diff=masker.mask(workspace.diff(patch)),
        )
        number = journal.add(entry, workspace.contents(patch, UNCHANGED), (None, b""))
        if job.settings.dry_run:
            return face.emit(Notice(f"this is a dry run; to save it: reknit apply {number}"))
        journal.apply(number, exactly=True)
        journal.conclude(number, "repaired", f"saved in {place}")
        return face.emit(Notice(f"saved in {place}; to undo: reknit undo {number}"))

    def _edit(self, tree: Tree, call: ast.Call, code: str) -> Edit:
        # On one line, so that the lines of the running program keep their numbers.
        is_utf8 = self._workspace.source(self._path).encoding.startswith("utf-8")
        code = repr(code) if is_utf8 else ascii(code)
        given = _arguments(call)
        if len(given) < len(call.args) + len(call.keywords):
            raise ReknitError("not saved: the call's arguments are not written out")
        if tree.enclosing(call, ast.JoinedStr) and self._runtime.version < (3, 12):
            raise ReknitError("not saved: before Python 3.12, an f-string cannot hold the code")
        if "current_code" not in given:
            # From the end, as the order may stand in brackets of its own.
            start, end = tree.span(given["order"])[1], tree.span(call)[1] - 1
            between = "".join(line.partition("#")[0] for line in tree.text[start:end].split("\n"))
            at = end if ")" in between else start
            comma = "" if at == end and between.rstrip().endswith(",") else ", "
            return tree.splice(at, at, f"{comma}current_code={code}")
        if not isinstance(old := given["current_code"], ast.Constant) or old.value:
            raise ReknitError("not saved: the call has a `current_code` of its own")
        return tree.replace(old, code)


def _arguments(call: ast.Call) -> dict[str, ast.expr]:
    plain = [each for each in call.args if not isinstance(each, ast.Starred)]
    named = {each.arg: each.value for each in call.keywords if each.arg}
    return dict(zip(PARAMETERS, plain, strict=False)) | named


def rewritten(source: str, old: str, new: str, runtime: Runtime) -> str | None:
    """Source with `new` for the string `old`, which may be in the code of another order."""
    if parser.problem(source, runtime):
        return None
    tree = tree_of("", source, runtime)
    for node in find(tree.root, ast.Constant):
        value = node.value
        if not isinstance(value, str) or isinstance(tree.parent(node), ast.JoinedStr):
            continue
        inner = rewritten(value, old, new, runtime) if "do(" in value else None
        if (wanted := new if value == old else inner) is not None:
            kept = tree.source(node).replace(value, wanted)  # its quotes and lines, if they can be
            with contextlib.suppress(SyntaxError, ValueError):
                if ast.literal_eval(f"({kept})") == wanted:
                    return applied(source, [tree.replace(node, kept)])
            return applied(source, [tree.replace(node, repr(wanted))])
    return None
