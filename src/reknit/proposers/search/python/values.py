"""Another constant, variable or function. What the test expected and got suggests constants."""

import ast
import contextlib
import os
import re
from collections.abc import Iterator

from reknit import diffs, spelling
from reknit.languages.python.tree import FUNCTIONS, dotted, find, literal
from reknit.proposers.search.python.site import Site
from reknit.records.repair import Reading

SIBLINGS = (
    *(
        ("min", "max"),
        ("any", "all"),
        ("floor", "ceil", "round", "trunc"),
        ("int", "float", "round"),
    ),
    *(("startswith", "endswith"), ("lower", "upper", "swapcase", "title", "capitalize")),
    *(("strip", "lstrip", "rstrip"), ("find", "rfind", "count"), ("index", "rindex", "count")),
    *(
        ("split", "rsplit"),
        ("partition", "rpartition"),
        ("ljust", "rjust", "center"),
        ("sum", "len", "max"),
    ),
    *(("isupper", "islower", "isalpha", "isdigit", "isalnum"), ("keys", "values", "items")),
    *(("append", "extend"), ("pop", "popleft"), ("append", "appendleft"), ("sort", "reverse")),
    *(
        ("sorted", "reversed", "list", "set", "tuple"),
        ("match", "search", "fullmatch"),
        ("sin", "cos", "tan"),
    ),
    *(("union", "intersection", "difference"), ("bisect_left", "bisect_right"), ("mean", "median")),
    *(
        ("nlargest", "nsmallest"),
        ("copy", "deepcopy"),
        ("weekday", "isoweekday"),
        ("days", "seconds"),
    ),
    *(("log", "log2", "log10"), ("bin", "hex", "oct"), ("combinations", "permutations", "product")),
)
ITERATIONS = (ast.For, ast.AsyncFor, ast.comprehension)
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def _numbers(site: Site) -> Iterator[tuple[ast.expr, int | float]]:
    for node in site.values():
        is_negative = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)
        value = literal(node.operand if isinstance(node, ast.UnaryOp) and is_negative else node)
        if (
            type(value) in (int, float)
            and abs(value) < 1e15
            and not isinstance(site.tree.parent(node), ast.UnaryOp)
        ):
            yield node, -value if is_negative else value


def numbers(site: Site) -> Iterator[Reading]:
    for node, value in _numbers(site):
        for new in dict.fromkeys((value + 1, value - 1, 0, 1, 2, -value)):
            if new != value:
                yield site.replaced(node, repr(new), 0.7 if abs(new - value) == 1 else 0.6)


def wider_numbers(site: Site) -> Iterator[Reading]:
    sides = [
        [float(each) for each in NUMBER.findall(side)[:20] if len(each) < 16]
        for side in site.case.failure.compared
    ]
    gaps = (
        {sign * (a - b) for a, b in zip(*sides, strict=False) for sign in (1, -1)}
        if len(sides) == 2
        else set()
    )
    for node, value in _numbers(site):
        local = [
            each
            for each in site.constants
            if isinstance(each, int | float) and not isinstance(each, bool)
        ]
        usual = [value + 2, value - 2, -1, value * 10, value / 10, value * 2, value / 2, *local[:8]]
        for new in dict.fromkeys([*usual, *(value + gap for gap in sorted(gaps)[:6])]):
            new = int(new) if isinstance(value, int) and new == int(new) else round(new, 9)
            if new != value and type(new) is type(value):
                yield site.replaced(node, repr(new), 0.55 if new in usual else 0.45)


def strings(site: Site) -> Iterator[Reading]:
    for node in site.nodes(ast.Constant):
        old = node.value
        holder = site.tree.parent(node)
        if not isinstance(old, str) or isinstance(holder, ast.Expr):
            continue
        options = dict.fromkeys(_steered(site, old), 0.7)
        kin = [
            each
            for each in site.constants
            if isinstance(each, str) and abs(len(each) - len(old)) < 8
        ]
        for new in (
            *kin[:8],
            "",
            " ",
            old[:-1],
            old[1:],
            old.swapcase(),
            old.strip(),
            *_opposites(old),
        ):
            options.setdefault(new, 0.6)
        if isinstance(holder, ast.JoinedStr):
            # Before Python 3.12 a piece of an f-string has no position of its own.
            source = site.tree.source(holder)
            yield from (
                site.replaced(holder, source.replace(old, new), support)
                for new, support in options.items()
                if source.count(old) == 1 and new != old
            )
            continue
        quote = site.tree.source(node)[-1]
        for new, support in options.items():
            if new != old:
                yield site.replaced(
                    node,
                    repr(new) if quote == "'" or '"' in new else f'"{repr(new)[1:-1]}"',
                    support,
                )


def _opposites(text: str) -> Iterator[str]:
    for pair in ("()", "[]", "{}", "<>", "+-", ".,", "01"):
        if text and text in pair:
            yield pair.replace(text, "")


def _steered(site: Site, old: str) -> Iterator[str]:
    """The text with the very change that turns what the test got into what it expected."""
    sides = site.case.failure.compared
    for got, wanted in (sides, sides[::-1]) if len(sides) == 2 else ():
        with contextlib.suppress(SyntaxError, ValueError):
            got, wanted = (str(ast.literal_eval(side)) for side in (got, wanted))
        for split in (list, re.compile(r"\w+|\W").findall):
            before, after = split(got), split(wanted)
            for hunk in diffs.hunks(before, after)[:4]:
                was, now = (
                    "".join(before[hunk.old.start : hunk.old.stop]),
                    "".join(after[hunk.new.start : hunk.new.stop]),
                )
                if was and was in old:
                    yield old.replace(was, now)
                elif not was and old and len(now) < 4:
                    yield from (old + now, now + old)
    # A slip in a word shows against the same word in the test.
    frames = site.case.failure.error.own_frames
    tested = {
        word for frame in frames[:1] for word in re.findall(r"\w{4,}", site.case.text(frame.path))
    }
    yield from (word for word, _ in spelling.near(old, tested, 0.7) if len(old) < 40)


def stubs(site: Site) -> Iterator[Reading]:
    """An empty collection that is looped over or returned, where the real one was meant."""
    tree = site.tree
    for node in site.nodes((ast.List, ast.Tuple, ast.Dict)):
        holder = tree.parent(node)
        if tree.source(node)[1:-1].strip() or not isinstance(holder, (*ITERATIONS, ast.Return)):
            continue
        around = find(tree.enclosing(node, ast.ClassDef) or site.body, (ast.Attribute, *ITERATIONS))
        members = [dotted(each) for each in around if re.fullmatch(r"\w+\.\w+", dotted(each))]
        names = site.variables(node)
        looped = [tree.source(each.iter) for each in around if isinstance(each, ITERATIONS)]
        owned = [each for each in members if each.partition(".")[0] in ("self", *names)]
        is_pair = isinstance(getattr(holder, "target", None), ast.Tuple)
        forms = ("{}.items()", "enumerate({})") if is_pair else ("{}.values()", "range({})")
        options = dict.fromkeys(names, 0.7)
        for each in (*looped[:15], *(form.format(name) for name in names for form in forms)):
            options.setdefault(each, 0.65)
        for each in list(dict.fromkeys(owned))[:15]:
            options = dict.fromkeys((each, forms[0].format(each)), 0.6) | options
        yield from (site.replaced(node, text, support) for text, support in options.items())


def variables(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for node in site.nodes(ast.Name):
        known = site.variables(node)
        is_written = isinstance(node.ctx, ast.Store) and isinstance(
            tree.parent(node), ast.Assign | ast.AugAssign
        )
        if node.id in known and (is_written or isinstance(node.ctx, ast.Load)):
            yield from (
                site.replaced(node, other, 0.55 if is_written else 0.65)
                for other in known
                if other != node.id
            )
        elif node.id.isupper():
            others = [name for name in tree.visible(node) if name.isupper() and name != node.id]
            others.sort(key=lambda name: -len(os.path.commonprefix([name, node.id])))
            yield from (site.replaced(node, other, 0.6) for other in others[:6])
    for member in site.nodes(ast.Attribute):
        if receiver := dotted(member.value):
            scope = tree.enclosing(member, ast.ClassDef) if receiver == "self" else site.body
            kin = [
                each
                for each in find(scope or site.statement, ast.Attribute)
                if dotted(each.value) == receiver
            ]
            for other in list(dict.fromkeys(each.attr for each in kin))[:12]:
                if other != member.attr:
                    yield site.edited(
                        f"`.{other}` for `.{member.attr}`", 0.6, tree.rename(member, other)
                    )


def siblings(site: Site) -> Iterator[Reading]:
    tree = site.tree
    for node in site.nodes((ast.Name, ast.Attribute)):
        name = dotted(node).rpartition(".")[2]
        others = [other for group in SIBLINGS if name in group for other in group]
        if isinstance(node, ast.Name) and isinstance(tree.definition(name), FUNCTIONS):
            defined = [each.name for each in tree.root.body if isinstance(each, FUNCTIONS)]
            others += [
                each for each in defined if set(spelling.words(each)) & set(spelling.words(name))
            ][:6]
        elif isinstance(node, ast.Name) and node.id in site.variables(node):
            continue
        for other in dict.fromkeys(others):
            if other != name and not isinstance(getattr(node, "ctx", None), ast.Store):
                yield site.edited(f"`{other}` for `{name}`", 0.7, tree.rename(node, other))
