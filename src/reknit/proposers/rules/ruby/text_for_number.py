"""Text that was read is used as a number or a date. It is converted where it is read.

`Integer` and `Float` refuse bad input, where `to_i` and `to_f` would turn it into 0.
"""

import re
from collections.abc import Iterator

from reknit import bad_data
from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.ruby._flow import FOLDING, Flow
from reknit.proposers.rules.ruby._program import arguments, method, statement, value_of
from reknit.proposers.rules.ruby._text import Texts
from reknit.proposers.rules.ruby.missing_require import requiring
from reknit.proposers.rules.shared._code import reading
from reknit.records.repair import Edit, Reading

ERRORS = ("TypeError", "ArgumentError", "NoMethodError")
SIGNS = {"+", "-", "*", "/", "%", "**", "<", "<=", ">", ">=", "+=", "-=", "*=", "/="}
OF_NUMBERS = re.compile(
    r"round|floor|ceil|abs|times|upto|downto|step|divmod|fdiv|(even|odd|zero|positive|negative)\?"
    r"|strftime|year|month|day|wday"
)
TAKING_NUMBERS = re.compile(r"first|last|take|drop|each_slice|each_cons|round|upto|sqrt|[lr]just")
ORDERING = ("sum", "sort_by", "max_by", "min_by")
FRACTIONAL = re.compile("price|cost|amount|rate|weight|temp|balance|percent|celsius|km|kg")


def read(scene: Scene) -> Iterator[Reading]:
    is_about_text = scene.error.owner and scene.error.owner.type == "String"
    if not is_about_text and not scene.matching("String|bad value for range|expected numeric"):
        return
    texts = Texts(Flow(scene))
    operands = [each for each in _numeric_uses(scene) if _may_be_text(scene, each)]
    sites = {site: _form(texts, site) for each in operands for site in _sites(texts, each)}
    edits = [edit for site, form in sites.items() if form for edit in _converted(texts, site, form)]
    if any(form.startswith("Date") for form in sites.values()):
        edits += requiring(scene.root, "date")
    yield from reading("text is used as a number, and is now converted as it is read", 0.78, edits)

    held = {each: value_of(scene, each) for each in operands}
    forms = {each.text: _form(texts, each) for each, value in held.items() if value}
    same = [
        each for each in scene.everywhere(*{each.type for each in held}) if forms.get(each.text)
    ]
    edits = [_wrapped(each, forms[each.text]) for each in same if _is_computed_with(each)]
    yield from reading("text is used as a number", 0.55, edits if held else ())


def _numeric_uses(scene: Scene) -> Iterator[Code]:
    for each in scene.on_line("binary", "operator_assignment"):
        if each["operator"].text in SIGNS and not _joins_text(each):
            yield from (each["left"], each["right"])
    for each in scene.on_line("range", "unary"):
        yield from each.children
    for each in scene.on_line("element_reference"):
        if (held := value_of(scene, each["object"])) and held.type == "Array":
            yield each.child(1)
    for call in scene.on_line("call"):
        if OF_NUMBERS.fullmatch(method(call)):
            yield call["receiver"]
        if TAKING_NUMBERS.fullmatch(method(call)):
            yield from arguments(call)
        if method(call) in ("sum", *FOLDING):
            yield call["block"]["body"].child(-1) or call


def _joins_text(operation: Code) -> bool:
    while operation.parent["operator"].text == "+":
        operation = operation.parent
    while operation["operator"].text in ("+", "%") and operation["right"].type != "string":
        operation = operation["left"]
    return "string" in (operation.type, operation["right"].type)


def _may_be_text(scene: Scene, code: Code) -> bool:
    held = value_of(scene, code) if code else None
    return bool(code) and (not held or held.type == "String")


def _sites(texts: Texts, operand: Code) -> list[Code]:
    """Where it became text: one value, or a list of them. `"3" * 2` is text too."""
    found, waiting = [], [(operand, 0)]
    for start, depth in waiting:
        for each in texts.flow.origins(start, until=lambda code: texts.own_depth(code) is not None):
            more: list[tuple[Code, int]] = []
            if texts.own_depth(each) == depth:
                is_element = (
                    each.parent.type == "block_parameters" and len(each.parent.children) == 1
                )
                if is_element and depth == 0:
                    more = [(each.parent.parent.parent["receiver"], 1)]
                elif ordered := _ordered(texts, each):
                    more = [(ordered, 1)]
                else:
                    found.append(each)
            elif each["operator"].text in ("+", "*") and not _joins_text(each):
                more = [(each["left"], 0), (each["right"], 0)]
            elif method(each) in ("sum", *FOLDING) and each == operand:
                more = [(each["receiver"], 1)]
                more += [(part, 0) for part in texts.flow.elements(each["receiver"])]
            waiting += [pair for pair in more if pair not in waiting]
    # Of a list whose elements are each converted, nothing is left to convert.
    return [each for each in found if not any(other in each and other != each for other in found)]


def _ordered(texts: Texts, site: Code) -> Code | None:
    """The list that it was picked from by order. As text, 10 comes before 9."""
    for each in (site, *texts.flow.origins(site["object"] or site["receiver"])):
        while each.type == "call":
            if method(each) in ("sort", "max", "min") and texts.depth(each["receiver"]) == 1:
                return each["receiver"]
            each = each["receiver"]
    return None


def _form(texts: Texts, site: Code) -> str:
    """How to convert it, with `{}` for the text; nothing if it is no number."""
    scene = texts.scene
    samples = [each.strip() for each in texts.samples(site) if each.strip()]
    if samples and all(re.fullmatch(r"\d{4}-\d\d-\d\d", each) for each in samples):
        return "Date.parse({})"
    if any(re.fullmatch(r"0\d{4,}", each) for each in samples):
        return ""  # a code, whose zero would be lost
    numbers = [each for each in samples if bad_data.NUMBER.fullmatch(each)]
    if len(numbers) * 2 < len(samples) or (samples and not numbers):
        return ""
    if not samples:
        is_argument = (
            site.text.startswith("ARGV") or site.inside("assignment")["right"].text == "ARGV"
        )
        failure = scene.case.failure
        numbers = re.findall(
            r"[\d.]+\d", " ".join(failure.arguments if is_argument else failure.inputs.values())
        )
        is_mixed = len({each.count(".") for each in numbers} & {0, 1}) == 2
        if is_mixed and texts.own_depth(site) == 0 and not FRACTIONAL.search(site.parent.text):
            return ""  # nothing shows whether it is one of the whole numbers
    named = f"{site} {site.parent['left']} {site.parent['key']}"
    # Whole numbers in one run may be chance where the program prints fractions of them.
    is_measure = FRACTIONAL.search(named) and re.search(r"%[-\d]*\.\df", site.tree.text)
    if is_measure or any(each.count(".") == 1 for each in numbers):
        return "Float({})"
    has_default = site.parent["operator"].text == "||" or len(arguments(site)) > 1
    return "Integer({})" if has_default and site.matching("^(ARGV|ENV)") else "Integer({}, 10)"


def _converted(texts: Texts, site: Code, form: str) -> Iterator[Edit]:
    each_one = f".map {{ |text| {form.format('text')} }}"
    is_list = texts.own_depth(site) == 1
    if site.type == "identifier" and site.text != "gets":
        line = f"{site} = {site.text + each_one if is_list else form.format(site)}"
        yield from _after_guards(site, line)
    elif is_list:
        yield site.followed(each_one)
    else:
        yield _wrapped(site.parent if site.parent["operator"].text == "||" else site, form)
        # The same field, summed or sorted elsewhere, would go wrong without a sound.
        key = site.child(1).text if site.type == "element_reference" else None
        for other in texts.scene.everywhere("element_reference"):
            is_same = other.text == site.text or (other.child(1).text == key and not key.isdigit())
            if (
                is_same
                and other != site
                and _is_computed_with(other)
                and texts.own_depth(other) == 0
            ):
                yield _wrapped(other, form)


def _after_guards(binding: Code, line: str) -> Iterator[Edit]:
    """Lines that a guard skips, such as blank ones, need not hold numbers."""
    block = binding.parent.parent if binding.parent.type == "block_parameters" else None
    body = block["body"].children if block else statement(binding).parent.children
    for each in (each for each in body if each.start > binding.start):
        is_guard = each.matching(r"^(next|return|break|raise|abort)\b")
        if not is_guard or re.search(rf"\b{binding} *[<>]", each.text):
            yield each.line_above(line) if each.line > binding.line else each.preceded(f"{line}; ")
            return


def _wrapped(code: Code, form: str) -> Edit:
    return code.replaced(form.format(code))


def _is_computed_with(code: Code) -> bool:
    parent = code.parent
    if parent.type in ("binary", "operator_assignment"):
        is_target = parent.type == "operator_assignment" and code == parent["left"]
        return parent["operator"].text in SIGNS and not is_target and not _joins_text(parent)
    if parent.type in ("block_body", "body_statement", "array"):
        return method(code.inside("call")) in ORDERING
    is_receiver = code == parent["receiver"] and OF_NUMBERS.fullmatch(method(parent))
    return bool(is_receiver) or parent.type in ("unary", "range")
