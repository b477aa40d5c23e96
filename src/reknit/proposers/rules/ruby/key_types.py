"""A key that the program read is text, with its line end, and the hash has others."""

from collections.abc import Iterator

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import ON_NIL, bracketed, key_of, method, value_of
from reknit.proposers.rules.ruby._text import Texts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("NoMethodError", "TypeError", "KeyError", "ArgumentError")
ASKING = ("fetch", "key?", "has_key?", "include?")


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching(ON_NIL) and not scene.error.is_a("KeyError"):
        return
    flow = Flow(scene)
    for look_up in dict.fromkeys([*flow.suspects(), *scene.on_line("call")]):
        holder, key = _sides(look_up)
        if not key or key_of(key):
            continue
        keys, asked = _keys(flow, holder), _asked(flow, key)
        if not keys or not asked or asked in keys:
            continue
        name = asked.strip(':"')
        forms = {f":{name}": "{}.to_sym", f'"{name}"': "{}.to_s", name: "Integer({}, 10)"}
        for form in (form for meant, form in forms.items() if meant in keys):
            others = map(_sides, scene.everywhere("element_reference", "call"))
            same = [
                each
                for table, each in others
                if table.text == holder.text and each.text == key.text
            ]
            edits = [each.replaced(form.format(bracketed(each))) for each in same]
            yield from reading(
                f"the keys of `{holder}` are of another type than `{key}`", 0.8, edits
            )
        if (bare := name.removesuffix("\\n").strip()) != name and {f'"{bare}"', f":{bare}"} & keys:
            yield from _stripped(flow, key)


def _sides(look_up: Code) -> tuple[Code, Code]:
    if method(look_up) in ASKING:
        return look_up["receiver"], look_up["arguments"].child(0)
    return look_up["object"], look_up.child(1) if look_up["object"] else look_up["object"]


def _keys(flow: Flow, holder: Code) -> set[str]:
    if held := value_of(flow.scene, holder):
        return set(held.keys)
    pairs = (pair for each in flow.origins(holder) if each.type == "hash" for pair in each.children)
    return {key_of(pair["key"]) or pair["key"].text for pair in pairs}


def _asked(flow: Flow, key: Code) -> str:
    scene = flow.scene
    if found := scene.matching("key not found: (.*)"):
        return found[1]
    if held := value_of(scene, key) or scene.frame.variables.get(key.text):
        return held.text
    texts = Texts(flow)
    samples = (
        sample
        for each in flow.origins(key)
        if texts.own_depth(each) == 0
        for sample in texts.samples(each)
    )
    return next((f'"{sample}"' for sample in samples), "")


def _stripped(flow: Flow, key: Code) -> Iterator[Reading]:
    origins = flow.origins(key["receiver"] if method(key) == "to_sym" else key)
    wholes = [
        each.parent.parent["right"]
        for each in origins
        if each.parent.type == "left_assignment_list"
    ]
    wholes += flow.origins(*(each["object"] for each in origins))
    edits = [each.followed(".map(&:strip)") for each in wholes if method(each) == "split"]
    edits += [each.followed(".chomp") for each in origins if "gets" in (each.text, method(each))]
    reason = f"`{key}` still has its line end, or spaces"
    yield from reading(reason, 0.85, edits) or reading(reason, 0.6, [key.followed(".strip")])
