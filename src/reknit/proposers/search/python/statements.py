"""A statement or a condition that is missing, surplus or in the wrong place."""

import ast
import re
import textwrap
from collections.abc import Iterator

from reknit.languages.python.tree import FUNCTIONS, LOOPS, Tree, find, parameters
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Reading

MAX_LINES = 8
SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


def _block(site: Site, statement: ast.AST) -> list[ast.stmt]:
    holder = site.tree.parent(statement)
    return next(
        (each for each in vars(holder).values() if isinstance(each, list) and statement in each), []
    )


def _lines(tree: Tree, first: ast.stmt, last: ast.stmt | None = None) -> tuple[int, int]:
    return tree.offset(first.lineno), tree.offset(((last or first).end_lineno or 0) + 1)


def _text(tree: Tree, first: ast.stmt, last: ast.stmt | None = None) -> str:
    return tree.text[slice(*_lines(tree, first, last))].rstrip("\n") + "\n"


def _is_movable(site: Site) -> bool:
    statement = site.statement
    is_elif = site.tree.source(statement).startswith("elif")
    return (
        isinstance(site.body, FUNCTIONS)
        and not is_elif
        and (statement.end_lineno or 0) - statement.lineno < MAX_LINES
    )


def removed(site: Site) -> Iterator[Reading]:
    tree, statement = site.tree, site.statement
    first = tree.lines[statement.lineno - 1].strip()[:50]
    if (
        _is_movable(site)
        and len(_block(site, statement)) > 1
        and isinstance(statement, (*SIMPLE, ast.If))
    ):
        yield site.edited(f"no `{first}`", 0.52, tree.splice(*_lines(tree, statement), ""))
    if _is_movable(site) and isinstance(statement, ast.If) and not statement.orelse:
        body = textwrap.indent(
            textwrap.dedent(_text(tree, statement.body[0], statement.body[-1])),
            tree.indent(statement),
        )
        yield site.edited(
            f"no condition `{first}`", 0.48, tree.splice(*_lines(tree, statement), body)
        )
    if isinstance(statement, ast.If):
        start, end = tree.span(statement)[0], tree.span(statement.test)[0]
        word = tree.text[start:end].strip(" (")
        other = {"if": "elif", "elif": "if"}.get(word, word)
        yield site.edited(
            f"`{other}` for `{word}`", 0.6, tree.splice(start, start + len(word), other)
        )
        if word == "if":
            yield site.edited("`while` for `if`", 0.55, tree.splice(start, start + 2, "while"))


def moved(site: Site) -> Iterator[Reading]:
    tree, statement = site.tree, site.statement
    block = _block(site, statement)
    if not _is_movable(site) or not block:
        return
    index, holder, text = block.index(statement), tree.parent(statement), _text(tree, statement)
    first = text.strip().partition("\n")[0][:50]

    def indented(indent: str) -> str:
        return textwrap.indent(textwrap.dedent(text), indent)

    if index:
        before = block[index - 1]
        yield site.edited(
            f"`{first}` one step earlier",
            0.58,
            tree.splice(*_lines(tree, before, statement), text + _text(tree, before)),
        )
        if isinstance(before, (*LOOPS, ast.If)) and not before.orelse:
            yield site.edited(
                f"`{first}` inside the block above",
                0.58,
                tree.splice(*_lines(tree, statement), indented(tree.indent(before.body[-1]))),
            )
    if isinstance(holder, (*LOOPS, ast.If)) and len(block) > 1:
        if statement is block[-1]:
            yield site.edited(
                f"`{first}` after its block",
                0.62,
                tree.splice(*_lines(tree, statement), indented(tree.indent(holder))),
            )
        if statement is holder.body[0]:
            head = tree.text[tree.offset(holder.lineno) : tree.offset(statement.lineno)]
            yield site.edited(
                f"`{first}` before its block",
                0.58,
                tree.splice(*_lines(tree, holder, statement), indented(tree.indent(holder)) + head),
            )
    following = block[index + 1] if block[index + 1 :] else None
    if isinstance(following, LOOPS) and isinstance(statement, ast.Assign):
        head = tree.text[tree.offset(following.lineno) : tree.offset(following.body[0].lineno)]
        edit = tree.splice(
            tree.offset(statement.lineno),
            tree.offset(following.body[0].lineno),
            head + indented(tree.indent(following.body[0])),
        )
        yield site.edited(f"`{first}` inside the loop", 0.58, edit)


def conditions(site: Site) -> Iterator[Reading]:
    """One more clause: one that the function has elsewhere, or a simple test of a variable."""
    tree = site.tree
    tests = [each.test for each in site.nodes((ast.If, ast.While, ast.IfExp))]  # type: ignore[attr-defined]
    tests += [each for comprehension in site.nodes(ast.comprehension) for each in comprehension.ifs]
    for test in tests:
        names = site.variables(test)[:4]
        clauses = (
            [tree.source(each) for each in find(site.body, ast.Compare)][:8]
            if isinstance(site.body, FUNCTIONS)
            else []
        )
        clauses += [
            form.format(name)
            for name in names
            for form in ("{}", "not {}", "{} > 0", "{} is not None")
        ]
        clauses += [
            f"{one} {sign} {other}"
            for one in names[:2]
            for other in names
            if other > one
            for sign in ("!=", "==", "<", ">")
        ]
        for clause in dict.fromkeys(clauses):
            for word in ("and", "or"):
                old = (
                    tree.atom(test)
                    if isinstance(test, ast.BoolOp | ast.IfExp)
                    else tree.source(test)
                )
                yield site.replaced(test, f"{old} {word} {clause}", 0.45)


def added(site: Site) -> Iterator[Reading]:
    tree, statement = site.tree, site.statement
    if not _is_movable(site) or not isinstance(site.body, FUNCTIONS):
        return
    own = [
        tree.source(each)
        for each in find(site.body, SIMPLE)
        if (
            each.lineno == each.end_lineno
            and not isinstance(getattr(each, "value", None), ast.Constant)
        )
        or isinstance(each, ast.Assign | ast.Return)
    ]
    names = site.variables(statement)
    usual = [
        form.format(name)
        for name in names[:5]
        for form in (
            "{} += 1",
            "{} -= 1",
            "{0} = abs({0})",
            "{0} = sorted({0})",
            "{0} = {0}.lower()",
            "{0} = {0}.strip()",
        )
    ]
    for code in dict.fromkeys(
        [*own[:12], *usual, *["break", "continue"] * bool(tree.loops(statement))]
    ):
        if "\n" not in code and code != tree.source(statement):
            yield site.edited(f"`{code[:50]}` here", 0.5, tree.before(statement, code))
            if statement is _block(site, statement)[-1] and not isinstance(statement, ast.Return):
                yield site.edited(f"`{code[:50]}` here", 0.5, tree.after(statement, code))
    if isinstance(statement, ast.If) and not statement.orelse and len(statement.body) == 1:
        # The other branch does the same to another variable.
        code, indent = tree.source(statement.body[0]), tree.indent(statement.body[0])
        target = re.match(r"\w+", code)
        for name in names if target and target[0] in names else ():
            branch = f"else:\n{indent}{name}{code[target.end() if target else 0 :]}"
            yield site.edited("an `else` branch", 0.5, tree.after(statement, branch))
    if statement is site.body.body[ast.get_docstring(site.body) is not None]:
        step = tree.indent(statement).removeprefix(tree.indent(site.body))
        for name in [each for each in parameters(site.body) if each not in ("self", "cls")][:3]:
            for result in ("None", "0", "[]", '""', "False", "True"):
                code = f"if not {name}:\n{tree.indent(statement)}{step}return {result}"
                yield site.edited(
                    f"a result of {result} where `{name}` is empty",
                    0.5,
                    tree.before(statement, code),
                )
