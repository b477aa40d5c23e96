"""A call whose arguments do not fit the method's parameters."""

import re
from collections.abc import Iterator

from reknit import spelling
from reknit.languages.shared.code import Code, texts
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import METHODS, arguments, is_binding, local_uses, scope
from reknit.proposers.rules.shared import _doubts
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("ArgumentError",)
LITERALS = {
    **dict.fromkeys(("string", "simple_symbol"), "text"),
    **dict.fromkeys(("integer", "float"), "number"),
    **dict.fromkeys(("true", "false"), "switch"),
}


def read(scene: Scene) -> Iterator[Reading]:
    if not scene.matching("wrong number of arguments|(missing|unknown) keyword"):
        return
    flow = Flow(scene)
    definitions = [each for each in scene.root.find(*METHODS) if each.line == scene.frame.line]
    for definition in definitions:
        fits = [_fitted(scene, call, definition) for call in flow.callers(definition)]
        found = [each for each in fits if each]
        if found:
            edits = [edit for each in found for edit in each.edits]
            yield from reading(found[0].reason, min(each.support for each in found), edits)
        yield from _to_the_parent(scene, definition)
    if not definitions:
        yield from _to_a_library(scene)


def _name(parameter: Code) -> str:
    return parameter["name"].text or parameter.text


def _fitted(scene: Scene, call: Code, definition: Code) -> Reading | None:
    parameters = definition["parameters"].children
    places = [each for each in parameters if each.type in ("identifier", "optional_parameter")]
    needed = [each.text for each in places if each.type == "identifier"]
    keywords = [each for each in parameters if each.type == "keyword_parameter"]
    plain = [each for each in arguments(call) if each.type != "pair"]
    pairs = {each["key"].text: each for each in arguments(call) if each.type == "pair"}
    unnamed = [_name(each) for each in keywords if _name(each) not in pairs]
    extra, lacking = plain[len(places) :], needed[len(plain) :]

    required = [_name(each) for each in keywords if not each["value"] and _name(each) in unnamed]
    if len(extra) == 1 and unnamed and (len(required) > 1 or _is_a(scene, extra[0], "hash")):
        return _as_keywords(scene, extra[0])
    if extra and len(extra) <= len(unnamed):
        given = texts(extra)
        free = (name for name in unnamed if name not in given)
        names = [each if each in unnamed else next(free) for each in given]
        edits = tuple(each.preceded(f"{name}: ") for each, name in zip(extra, names, strict=False))
        is_plain = set(given) == set(names) or len(extra) in (len(unnamed), len(required))
        fits = all(_fits(keywords, name, each) for name, each in zip(names, extra, strict=True))
        support = 0.4 if not fits else 0.85 if is_plain else 0.55
        return Reading("the method takes keywords", support, edits)
    rest = [_name(each) for each in places[len(plain) :]][: len(pairs)]
    if pairs and set(pairs) == set(rest):
        values = [pairs[name]["value"].text or name for name in rest]
        edits = tuple(
            pair.replaced(value) for pair, value in zip(pairs.values(), values, strict=True)
        )
        return Reading("the method takes no keywords", 0.85, edits)
    for typed in (key for key in pairs if keywords and key not in map(_name, keywords)):
        akin = [(name, 0.7) for name in unnamed if spelling.senses(name) & spelling.senses(typed)]
        only = [(name, 0.6) for name in unnamed if len(unnamed) == 1]
        for meant, likeness in spelling.near(typed, unnamed) or akin or only:
            fits = _fits(keywords, meant, pairs[typed]["value"])
            support = likeness if fits and not _doubts.are_two_things(typed, meant) else 0.4
            edit = pairs[typed]["key"].replaced(meant)
            return Reading(f"the keyword is `{meant}`", support, (edit,))
    if len(plain) == 1 and lacking and _is_a(scene, plain[0], "array|split"):
        if not _at_hand(call, lacking):
            return Reading(
                "an array needs `*` to give several arguments", 0.7, (plain[0].preceded("*"),)
            )
    if lacking and plain:
        return _completed(call, needed, plain)
    if required and (values := _at_hand(call, required)) and arguments(call):
        added = "".join(f", {name}: {value}" for name, value in zip(required, values, strict=True))
        return Reading(
            f"the call lacks `{required[0]}:`", 0.75, (arguments(call)[-1].followed(added),)
        )
    return None


def _fits(keywords: list[Code], name: str, value: Code) -> bool:
    """Text is not meant for a keyword whose default is a number or a switch, nor the reverse."""
    default = next(each["value"] for each in keywords if _name(each) == name)
    return len({LITERALS.get(each.type) for each in (default, value)} - {None}) < 2


def _as_keywords(scene: Scene, given: Code) -> Reading:
    is_splat = given.type == "hash_splat_argument"
    has_text_keys = not _is_a(scene, given, "hash") and "symbolize_names" not in given.tree.text
    text = given.text if is_splat else f"**{given}"
    edit = given.replaced(text + ".transform_keys(&:to_sym)" * has_text_keys)
    return Reading("a hash gives keywords only with `**`, and symbols for keys", 0.85, (edit,))


def _is_a(scene: Scene, code: Code, kinds: str) -> bool:
    origins = Flow(scene).origins(code)
    return any(re.fullmatch(kinds, _program.method(each) or each.type) for each in origins)


def _at_hand(call: Code, names: list[str]) -> list[str]:
    """The variables of those names where the call is, if each has one."""
    found = []
    for name in names:
        is_local = any(
            is_binding(each) and each.start < call.start for each in local_uses(scope(call), name)
        )
        others = [each.text for each in call.root.find("constant") if each.text == name.upper()]
        others += [
            each.text
            for each in call.inside("class").find("instance_variable")
            if each.text[1:] == name
        ]
        found += [name] if is_local else others[:1]
    return found if len(found) == len(names) else []


def _completed(call: Code, needed: list[str], given: list[Code]) -> Reading | None:
    words = texts(given)
    is_by_name = all(word in needed for word in words)
    lacking = [name for name in needed if name not in words] if is_by_name else needed[len(given) :]
    values = dict(zip(lacking, _at_hand(call, lacking), strict=False))
    kept = [name for name in needed if name not in values]
    is_astray = any(
        word in needed and word != name for word, name in zip(words, kept, strict=False)
    )
    if not values or set(values.values()) & set(words) or is_astray:
        return None
    rest = iter(words)
    text = ", ".join(values[name] if name in values else next(rest) for name in needed)
    edit = Edit(call.tree.path, given[0].start, given[-1].end, text)
    return Reading(f"the call lacks `{lacking[0]}`", 0.75, (edit,))


def _to_the_parent(scene: Scene, definition: Code) -> Iterator[Reading]:
    frames = [each for each in scene.error.own_frames[-2:-1] if re.search(r"\bsuper\b", each.code)]
    for frame in frames:
        for word in scene.root_of(frame.path).find("super"):
            names = [_name(each) for each in definition["parameters"].children]
            given = [name for name in names if local_uses(scope(word), name)]
            if word.line == frame.line:
                call = word.parent if word == word.parent["method"] else word
                edit = call.replaced(f"super({', '.join(given)})")
                # One that the parent takes under another name would be left at its default.
                is_lost = given != names and _program.idle_parameters(scope(word)) - set(given)
                support = 0.4 if is_lost else 0.8
                yield Reading("`super` must pass on just what the parent takes", support, (edit,))


def _to_a_library(scene: Scene) -> Iterator[Reading]:
    for call in scene.on_line("call"):
        last = call["arguments"].child(-1)
        if call["receiver"].text in ("CSV", "File") and _is_a(scene, last, "hash"):
            yield Reading(
                "since Ruby 3, a hash needs `**` to give keywords", 0.85, (last.preceded("**"),)
            )
        if _program.method(call) == "replace" and len(arguments(call)) == 2:
            yield Reading(
                "Ruby replaces a part of a text with `gsub`",
                0.8,
                (call["method"].replaced("gsub"),),
            )
