"""An array where a hash or one element is wanted, and a block whose parameters do not fit."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import FOLDING, Flow
from reknit.proposers.rules.ruby._program import BLOCKS, method
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NoMethodError", "TypeError", "ArgumentError")
OF_A_HASH = ("keys", "values", "each_pair", "each_key", "each_value", "key?", "transform_values")
RANKS = ("rank", "position", "number")  # as people count
INDEXES = ("i", "j", "idx", "index", "n", *RANKS)


def read(scene: Scene) -> Iterator[Reading]:
    flow, name = Flow(scene), _program.missing_name(scene)
    is_keyed = scene.matching("no implicit conversion of (String|Symbol) into Integer")
    if is_keyed or _program.owner(scene) == "Array":
        for call in (each for each in flow.suspects() if each.type == "call"):
            yield from _of_an_array(call, bool(is_keyed) or name in OF_A_HASH)
    blocks = [each for line in scene.on_line() for each in line.around(*BLOCKS)]
    for block in dict.fromkeys(blocks):
        yield from _parameters(scene, block)
    if scene.matching("comparison of (Hash|Array) with") or name == "<=>":
        for call in scene.on_line("call"):
            takes_one = len(call["block"]["parameters"].children) == 1
            if method(call) in ("sort", "max", "min") and takes_one:
                edits = [call["method"].followed("_by")]
                yield from reading("the block gives a key, not a comparison", 0.85, edits)


def _of_an_array(call: Code, wants_hash: bool) -> Iterator[Reading]:
    name, result = method(call), call["block"]["body"].child(-1)
    is_pair = result.type == "array" and len(result.children) == 2
    is_of_pairs = len(call["block"]["parameters"].children) == 2
    if wants_hash and (
        (name == "map" and is_pair) or (name == "sort_by" and is_of_pairs) or name == "zip"
    ):
        yield Reading(f"`{name}` gives pairs, not a hash", 0.8, (call.followed(".to_h"),))
    elif name in ("select", "filter", "find_all") and result["operator"].text == "==":
        support = 0.4 if _doubts.is_plural(call.parent["left"].text) else 0.7
        edit = call["method"].replaced("find")
        yield Reading(f"`{name}` gives all that match; `find` one", support, (edit,))
    elif name in ("first", "last") and call["arguments"].text == "(1)":
        yield Reading(f"`{name}(1)` gives an array", 0.8, (call["arguments"].replaced(""),))


def _parameters(scene: Scene, block: Code) -> Iterator[Reading]:
    call, names = block.parent, block["parameters"].children
    held = [scene.frame.variables.get(each.text) for each in names]
    types = [each.type if each else "" for each in held]
    name = method(call)

    def written(*parts: object) -> tuple[Edit]:
        return (block["parameters"].replaced(f"|{', '.join(map(str, parts))}|"),)

    if (
        len(names) == 2
        and name in ("each", "map")
        and types[1] == "NilClass"
        and names[1].text in INDEXES
    ):
        is_rank = names[1].text in RANKS and not block.matching(r"\+ *1\b")
        counting = "_with_index" if name == "each" else ".with_index"
        edit = call["method"].followed(".with_index(1)" if is_rank else counting)
        yield Reading(f"`{name}` gives no index", 0.8, (edit,))
    elif (
        len(names) == 2
        and "with_index" in name
        and names[0].text in INDEXES
        and types[1] == "Integer"
    ):
        yield Reading("the index comes second", 0.85, written(*names[::-1]))
    elif len(names) == 2 and name in ("each_with_object", *FOLDING):
        changed = names[1] if name in FOLDING else names[0]
        if block["body"].matching(rf"\b{changed}(\[.*\] *[-+|]*=(?!=)|(\[.*\])? *<<)"):
            yield Reading(
                f"`{name}` gives its two the other way round", 0.85, written(*names[::-1])
            )
    elif len(names) == 3 and types[2] == "NilClass":
        if name in FOLDING:
            yield Reading(
                "a pair needs brackets", 0.85, written(names[0], f"({names[1]}, {names[2]})")
            )
        elif call["method"].matching("with_(index|object)"):
            yield Reading(
                "a pair needs brackets", 0.85, written(f"({names[0]}, {names[1]})", names[2])
            )
    elif len(names) == 1 and types == ["Array"] and name in ("each", "map", "sum", "select"):
        holder = scene.frame.variables.get(call["receiver"].text)
        if holder and holder.type == "Hash" and not block["body"].matching(rf"{names[0]}\[[01]\]"):
            edit = call["receiver"].followed(".values")
            support = 0.4 if names[0].matching(r"^(k|key|name|id|word)$") else 0.6
            yield Reading("a hash gives pairs, and the block wants values", support, (edit,))
