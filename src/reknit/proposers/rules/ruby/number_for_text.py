"""`+` joins text only to text."""

import itertools
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import Flow
from reknit.proposers.rules.ruby._program import bracketed, method, value_of
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Reading

ERRORS = ("TypeError", "NoMethodError")
NO_TEXT = (
    r"no implicit conversion of (Integer|Float|Symbol|Date|Time|true|false|Rational) into String"
)
GIVING_TEXT = r"to_s|join|[lr]just|center|upcase|downcase|capitalize|strip|chomp|format|strftime"
OF_TEXT = ("ljust", "rjust", "center")


def read(scene: Scene) -> Iterator[Reading]:
    flow = Flow(scene)
    if scene.matching(NO_TEXT) or scene.matching(
        "String can't be coerced|method .\\+' for .*Symbol"
    ):
        chains = [
            _terms(each)
            for each in scene.everywhere("binary", "operator_assignment")
            if _is_whole(each)
        ]
        chains = [terms for terms in chains if any(_is_text(flow, each) for each in terms)]
        here = [
            terms for terms in chains if terms[0].line <= scene.frame.line <= terms[-1].last_line
        ]
        loose = {each.text for terms in here for each in terms if not _is_text(flow, each)}
        # Two numbers side by side may have been meant as a sum.
        is_plain = not any(
            _is_number(scene, one) and _is_number(scene, other)
            for terms in here
            for one, other in itertools.pairwise(terms)
        )
        edits = [
            each.replaced(f"{bracketed(each)}.to_s")
            for terms in chains
            if any(each.find("string") for each in terms)
            for each in terms
            if loose
            and not _is_text(flow, each)
            and each != each.inside("operator_assignment")["left"]
        ]
        yield from reading("`+` does not turn a value into text", 0.8 if is_plain else 0.45, edits)
    if (
        _program.owner(scene) in ("Integer", "Float", "Symbol")
        and _program.missing_name(scene) in OF_TEXT
    ):
        edits = [each["receiver"].followed(".to_s") for each in _program.failed_calls(scene)]
        yield from reading("only text can be padded", 0.85, edits)


def _is_whole(code: Code) -> bool:
    return code["operator"].text in ("+", "+=") and code.parent["operator"].text not in ("+", "+=")


def _terms(code: Code) -> list[Code]:
    if code["operator"].text not in ("+", "+="):
        return [code]
    return [*_terms(code["left"]), *_terms(code["right"])]


def _is_number(scene: Scene, code: Code) -> bool:
    held = value_of(scene, code)
    return bool(held and bad_data.NUMBER.fullmatch(held.text.strip('"'))) or code.type == "integer"


def _is_text(flow: Flow, code: Code) -> bool:
    if held := value_of(flow.scene, code):
        return held.type in ("String", "NilClass")  # `to_s` would hide a nil
    return any(
        "string" in (each.type, each["left"].type)
        or (method(each) and each["method"].matching(GIVING_TEXT))
        for each in flow.origins(code)
    )
