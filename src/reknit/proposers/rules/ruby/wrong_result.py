"""A method or a block gives the value of its last line, and that is not its result."""

import re
from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import FOLDING, MAPPING, Flow
from reknit.proposers.rules.ruby._program import BLOCKS, METHODS, method
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NoMethodError", "TypeError", "ArgumentError")
LOOPING = ("each", "each_with_index", "each_line", "each_char", "each_pair", "times", "foreach")
PRINTING = ("puts", "print", "printf")
NO_VALUE = ("while", "until", "for", "if_modifier", "unless_modifier")
ACTING = r"\b(puts|print|printf|push|warn)\b|<<|\w!|[-+*|]=|\] *= "


def read(scene: Scene) -> Iterator[Reading]:
    flow = Flow(scene)
    suspects = flow.suspects()
    # The wrong value may be the list that the failing block goes through.
    loops = [each.parent for line in scene.on_line() for each in line.around(*BLOCKS)]
    lists = [each["receiver"] for each in (*loops, *scene.on_line("call"), *suspects)]
    for origin in dict.fromkeys([*suspects, *flow.origins(*lists)]):
        body = origin.parent
        is_last = body.type in ("body_statement", "block_body") and origin == body.child(-1)
        if method(origin) == "each" and _only_computes(origin["block"]):
            edits = [origin["method"].replaced("map")]
            yield from reading(
                "`each` gives the list that it was given; `map` the results", 0.8, edits
            )
        elif is_last and (body.parent.type in METHODS or method(body.parent.parent) in MAPPING):
            yield from _unreturned(origin)
    for fold in (each for each in (*loops, *suspects) if method(each) in FOLDING):
        memo, last = fold["block"]["parameters"].child(0), fold["block"]["body"].child(-1)
        if memo and last.matching(rf"^{memo}\[.*\] *([-+|]*=|<<)|^{memo} .* (if|unless) "):
            is_inline = last.line == fold["block"].last_line
            edit = last.followed(f"; {memo}") if is_inline else last.line_below(memo.text)
            yield Reading(f"the block must give `{memo}` to the next round", 0.85, (edit,))


def _only_computes(block: Code) -> bool:
    last = block["body"].child(-1)
    is_value = last and last.type not in ("assignment", "if", *NO_VALUE)
    return bool(is_value and not last.matching(ACTING))


def _unreturned(last: Code) -> Iterator[Reading]:
    is_printed = method(last) in PRINTING
    if not is_printed and method(last) not in LOOPING and last.type not in NO_VALUE:
        return
    earlier = [
        each["left"].text for each in last.parent.children if each["left"].type == "identifier"
    ]
    use = r"\b{}\b" if is_printed else r"\b{}(\[.*\])* *([-+*/|]*=(?!=)|<<|\.push|\.add|\.\w+!)"
    names = [name for name in dict.fromkeys(earlier) if re.search(use.format(name), last.text)]
    if last.type == "if_modifier" and last["body"]["left"].type == "identifier":
        names = [last["body"]["left"].text]
    is_undivided = _doubts.is_undivided(last.parent, last.parent.parent["name"].text)
    for name in names:
        reason = f"it gives the value of its last line, and not `{name}`"
        support = 0.4 if is_undivided else 0.75 if len(names) == 1 else 0.5
        yield Reading(reason, support, (last.line_below(name),))
    if is_printed and not names and len(given := _program.arguments(last)) == 1:
        # Whether it was also meant to print, nothing shows.
        support = 0.45 if given[0].type != "string" else 0.4
        yield Reading("`puts` gives nil", support, (last.replaced(given[0].text),))
