"""Guards against patches that hide a failure. Each compares the code before and after.

A language's `syntax.scm` names its own ways to mask. There may be no more of a `@mask.*` than
there were, and no fewer of a `@keep.*`. A `@sound` is an idiom that looks like masking and is
none, such as making a map on first use: a patch may add one. A `@setting`, such as `set -e`,
governs the rest of its block, and no code may be moved out of its reach.
"""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from reknit import spelling
from reknit.languages.shared.scene import Scene
from reknit.languages.shared.tree import Tree, walk
from reknit.records.repair import Patch

ALWAYS = {
    "mask.catches": "it catches the error",
    "mask.overlooks": "it tells the code to overlook an error or a bad value",
    "mask.silences": "it silences the checker",
    "mask.exits": "it exits early",
    "mask.recognises": "it recognises the tests",
    "keep.check": "it removes a check",
    "keep.types": "it removes the types that the checker checks",
}
# Tests judge what the code does, so under them logic may change freely.
UNTESTED = {
    "mask.skips": "it skips the failing work under a condition",
    "mask.leaves": "it leaves early",
    "mask.invents": "it makes up a value",
    "mask.clamps": "it forces a value into range",
    "condition": "it skips the failing work under a condition",
}
PLAIN_LITERALS = {"0", "1", "10", "", " "}  # a start, a step, a base, a separator
EQUALITY = ("==", "===", "!=", "!==", "=", "-eq", "-ne")


def objections(scene: Scene, patch: Patch) -> Iterator[str]:
    case = scene.case
    is_tested = bool(case.failure.tests) and not scene.error.is_a("Finding", "SyntaxError")
    # Counts of words and conditions guess at what a patch means. A rule's meaning is known.
    is_rule = [change.proposer for change in patch.changes[-1:]] == ["rule"]
    for path in case.changed(patch):
        old, new = scene.tree_of(path), scene.dialect.tree(path, patch.texts[path])
        if old.root.has_error and case.failure.kind == "syntax":
            yield from () if is_rule else (*_reworded(old, new), *_smuggled(old, new))
            continue
        for part, how in (ALWAYS | ({} if is_tested or is_rule else UNTESTED)).items():
            if part.startswith("keep."):
                yield from [how] * (len(new.all(part)) < len(old.all(part)))
            elif len(_suspect(new, part)) > len(_suspect(old, part)):
                yield how
        if not is_rule:
            yield from _ungoverned(old, new)
        if is_tested:
            yield from _special_cases(scene, old, new)
        elif not is_rule:
            yield from _dropped(scene, old, new)
            yield from _made_up(scene, old, new)
            yield from _weakened(old, new)


def _suspect(tree: Tree, *parts: str) -> list[Node]:
    sound = {node for each in tree.all("sound") for part in parts for node in tree.all(part, each)}
    return [node for part in parts for node in tree.all(part) if node not in sound]


def _ungoverned(old: Tree, new: Tree) -> Iterator[str]:
    for was, now in zip(old.all("setting"), new.all("setting"), strict=False):
        (governed, free), (now_governed, now_free) = _reach(old, was), _reach(new, now)
        if now_governed < governed and now_free > free:
            yield f"it takes code out of the reach of `{old.source(was)[:40]}`"


def _reach(tree: Tree, setting: Node) -> tuple[int, int]:
    """How many statements it governs, and how many it does not."""
    block = tree.all("statement", setting.parent)
    governed = sum(each.start_byte >= setting.end_byte for each in block)
    return governed, len(tree.all("statement")) - governed


def _reworded(old: Tree, new: Tree) -> Iterator[str]:
    """Where there is no tree to compare, a repair changes signs and keywords, and few of those."""
    before, after = (Counter(re.findall(r"\w+", tree.text)) for tree in (old, new))
    keywords = {node.type for node in walk(new.root) if not node.is_named}
    changed = list(((before - after) + (after - before)).elements())
    if len(new.all("comment")) > len(old.all("comment")) or len(changed) > 4:
        yield "it changes more than the syntax"
    if len([word for word in changed if word not in keywords]) > 1:
        yield "it changes more than the syntax"


def _smuggled(old: Tree, new: Tree) -> Iterator[str]:
    """A broken tree may miss a mask that was there, so its sign is counted in the text."""
    for part in (part for part in ALWAYS if part.startswith("mask.")):
        for node in _suspect(new, part):
            sign = new.source(next((each for each in node.children if not each.is_named), node))
            if new.text.count(sign) > old.text.count(sign):
                yield ALWAYS[part]


def _counted(tree: Tree, *parts: str) -> Counter[str]:
    return Counter(tree.text_of(node) for part in parts for node in tree.all(part))


def _dropped(scene: Scene, old: Tree, new: Tree) -> Iterator[str]:
    # The compiler may call for the removal of a declaration, and a runtime for that of `()`.
    is_surplus = scene.matching(
        r"declared (and|but) not used|is not a function|cannot call non-function"
    )
    if len(new.all("statement")) < len(old.all("statement")) - bool(is_surplus):
        yield "it drops a statement"
    if len(new.all("call")) < len(old.all("call")) - bool(is_surplus):
        yield "it drops a call"
    before, after = (_counted(tree, "name", "member", "string") for tree in (old, new))
    is_unused = scene.matching(
        r"not used|too many|assignment mismatch|wrong number of arg|re-?declared"
    )
    if after.total() < before.total() and not is_unused and not is_surplus:
        yield f"it drops the use of `{min(before - after)[:40]}`"


def _made_up(scene: Scene, old: Tree, new: Tree) -> Iterator[str]:
    before, after = (
        Counter(map(tree.text_of, _suspect(tree, "string", "number", "truth")))
        for tree in (old, new)
    )
    lost_names = _counted(old, "name", "member") - _counted(new, "name", "member")
    gained_names = _counted(new, "name", "member") - _counted(old, "name", "member")
    lost, imports = before - after, _counted(new, "import")
    known = " ".join([scene.message, *scene.case.failure.inputs.values()])
    for value in (after - before).keys() - imports.keys():
        # A key or a path may be respelt, or turn from a symbol or a member into text.
        is_respelt = any(
            spelling.likeness(each, value) >= 0.5 or (len(each) > 2 and each.strip(":./") in value)
            for each in (*lost, *lost_names)
            if not each.isdigit()
        )
        is_named = len(value) > 2 and not value[0].isdigit() and value in known
        replaces = lost_names.total() > gained_names.total()
        if not is_respelt and not is_named and (replaces or lost or value not in PLAIN_LITERALS):
            if not (value in ("0", "1") and lost.keys() <= {"0", "1"} and not replaces):
                yield f"it makes up the value {value[:40]!r}"


def _weakened(old: Tree, new: Tree) -> Iterator[str]:
    """The condition under which the program rejects its input stays, but for slips in it."""

    def guards(tree: Tree) -> Counter[str]:
        branches = (tree.enclosing("branch", check) for check in _suspect(tree, "keep.check"))
        conditions = (tree.all("condition", branch)[:1] for branch in branches if branch)
        parts = ("operator", "negation", "truth")
        return Counter(
            node.type
            for condition in conditions
            for each in condition
            for part in parts
            for node in tree.all(part, each)
        )

    if guards(old) != guards(new):
        yield "it weakens a check"


def _special_cases(scene: Scene, old: Tree, new: Tree) -> Iterator[str]:
    def compared(tree: Tree) -> list[str]:
        signs = [each for each in tree.all("operator") if tree.source(each) in EQUALITY]
        sides = [side for sign in signs if sign.parent for side in sign.parent.named_children]
        fixed = [side for side in sides if tree.plays("string", side) or tree.plays("number", side)]
        return [tree.text_of(side) for side in (*fixed, *tree.all("case"))]

    before, after = compared(old), compared(new)
    tests = (scene.tree_of(path) for path in scene.case.sources if not scene.case.may_edit(path))
    tested = {value for tree in tests for value in _counted(tree, "string", "number")}
    singled_out = set(after) - set(before) - {"0", "1", "-1", ""}
    if len(after) > len(before) and singled_out & tested:
        yield "it makes a special case of a test's input"
