"""A hash is asked for a key in another form than it has: a symbol for text, or a slip."""

import functools
import re
from collections.abc import Iterable, Iterator

from reknit import spelling
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._flow import MAPPING, Flow
from reknit.proposers.rules.ruby._program import ON_NIL, arguments, calls, key_of, method, value_of
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("NoMethodError", "TypeError", "KeyError", "ArgumentError")
ASKING = ("fetch", "dig", "key?", "has_key?", "values_at", "fetch_values", "slice")


def read(scene: Scene) -> Iterator[Reading]:
    tables = [
        each for each in calls(scene, "read", "foreach", "parse") if each["receiver"].text == "CSV"
    ]
    if scene.matching("no implicit conversion of (String|Symbol) into Integer"):
        yield from reading("without `headers: true` a row is an array", 0.8, _headed(scene, tables))
    if not scene.matching(ON_NIL) and not scene.error.is_a("KeyError"):
        return
    flow, loaded = Flow(scene), _loaded_keys(scene)
    suspects = [*flow.suspects(), *(scene.on_line("call") if scene.error.is_a("KeyError") else ())]
    # `nil.to_f` is 0 and `nil.to_s` is empty, so an earlier miss may have passed in silence.
    held = {
        key: _keys(flow, look_up, loaded)
        for look_up in scene.everywhere("element_reference", "call")
        for key in _asked(look_up)
        if key_of(key)
    }
    absent = {key: keys for key, keys in held.items() if keys and key_of(key) not in keys}
    blamed = [key for key in absent if any(key in _asked(each) for each in suspects)]
    twins = {key: _twin(key) for key, keys in absent.items() if _twin(key) in keys}
    if twins.keys() & set(blamed):
        edits = [_rekeyed(key, twin) for key, twin in twins.items()]
        yield from reading("a symbol and a string are different keys", 0.88, edits)
    for typed in (key for key in blamed if key not in twins):
        names = {key.strip(':"'): key for key in absent[typed]}
        name = key_of(typed).strip(':"')
        for meant, likeness in (spelling.near(name, names) or _shortened(name, names))[:3]:
            same = [key for key in absent if key_of(key) == key_of(typed)]
            edits = [_rekeyed(key, names[meant]) for key in same]
            yield from reading(f"`{typed}` is a slip for `{names[meant]}`", likeness, edits)


def _shortened(typed: str, names: Iterable[str]) -> list[tuple[str, float]]:
    """As `min` for `minimum`, or `idx` for `index`."""
    akin = [
        name
        for name in names
        if spelling.senses(name) == spelling.senses(typed)
        or (min(len(name), len(typed)) > 2 and (name.startswith(typed) or typed.startswith(name)))
    ]
    # With more words, as in `price` and `price_code`, it is another thing.
    return [(name, 0.55) for name in akin if name.count("_") == typed.count("_")]


def _asked(look_up: Code) -> list[Code]:
    if look_up.type == "element_reference":
        return look_up.children[1:2]
    asked = arguments(look_up) if method(look_up) in ASKING else []
    return asked[:1] if method(look_up) == "fetch" else asked


def _twin(key: Code) -> str:
    name = key_of(key).strip(':"')
    return f'"{name}"' if key_of(key).startswith(":") else f":{name}"


def _rekeyed(key: Code, meant: str) -> Edit:
    text = key.tree.text
    return key.replaced(
        meant.replace('"', "'") if 'require "' not in text and "'" in text else meant
    )


def _keys(flow: Flow, look_up: Code, loaded: set[str]) -> set[str]:
    holder = look_up["object"] or look_up["receiver"]
    if holder.text == "ENV":
        return set()
    if (held := value_of(flow.scene, holder)) and held.keys and method(look_up) != "dig":
        return set(held.keys)
    origins = flow.origins(holder)
    literals = [each for each in origins if each.type == "hash"]
    if not literals and not any(each.text.startswith("Hash.new") for each in origins):
        # A hash of the program's own, with the same names, may have come by a way not followed.
        return loaded if not loaded or _is_loaded(flow, holder) else loaded | _own_keys(flow.scene)
    pairs = (pair for each in literals for pair in each.find("pair"))
    stored = flow.scene.having("left.object", holder.text, "assignment")
    added = (each["left"].child(1) for each in stored)
    return {*(key_of(pair["key"]) for pair in pairs), *map(key_of, added)} - {""}


@functools.lru_cache(maxsize=1)
def _own_keys(scene: Scene) -> set[str]:
    return {key_of(pair["key"]) for pair in scene.everywhere("pair")}


def _is_loaded(flow: Flow, holder: Code) -> bool:
    """Whether it is a part of what a parser gave."""
    found = flow.origins(holder)
    for each in found:
        if each["receiver"].text in ("JSON", "YAML", "CSV"):
            return True
        call = each.inside("call") if each.parent.type == "block_parameters" else None
        whole = each["object"] or (None if method(each) in MAPPING else each["receiver"])
        if call:
            whole = call if method(call) == "foreach" else call["receiver"]
        found += [part for part in flow.origins(whole) if part not in found] if whole else []
    return False


def _loaded_keys(scene: Scene) -> set[str]:
    """The keys of the JSON, YAML or CSV that the program reads."""
    source = "".join(tree.text for tree in scene.trees)
    names = []
    for text in (*scene.case.failure.inputs.values(), source):
        if "JSON" in source:
            names += re.findall(r'"([^"\n]+)"\s*:', text)
        if "YAML" in source and text is not source:
            names += re.findall(r"(?m)^[ -]*(\w+):", text)
        if "CSV" in source and text is not source:
            names += [each.strip('"') for each in re.split("[,;\t]", text.partition("\n")[0])]
    if "header_converters: :symbol" in source:
        return {":" + name.strip().lower().replace(" ", "_") for name in names}
    is_symbolized = re.search("symbolize_names: true|&:to_sym", source)
    return {f":{name}" if is_symbolized else f'"{name}"' for name in names}


def _headed(scene: Scene, tables: list[Code]) -> Iterator[Edit]:
    asked = [key_of(each.child(1)) for each in scene.on_line("element_reference")]
    columns = {key.strip(':"') for key in _loaded_keys(scene)}
    named = [key for key in asked if key.strip(':"') in columns]
    if named and len(tables) == 1 and not tables[0]["arguments"].matching("headers:"):
        symbols = ", header_converters: :symbol" * named[0].startswith(":")
        if not tables[0].parent.matching(r"\.(drop|shift)\b"):
            yield arguments(tables[0])[-1].followed(f", headers: true{symbols}")
