"""A block that lacks its `end`, or has one too many; and syntax from other languages."""

import re
from collections.abc import Iterator

from reknit.languages.shared.scene import Scene
from reknit.proposers.rules.shared._code import all_lines, on_lines, reading
from reknit.proposers.rules.shared._layout import Block, Line, code_lines, mismatches
from reknit.records.repair import Reading

ERRORS = ("SyntaxError", "UnknownName")
MIDDLES = ("else", "elsif", "when", "in", "rescue", "ensure", "private", "protected")
QUOTED = re.compile(
    r"""\#[^\n]*|'(?:\\.|[^'\\\n])*'|"(?:\\.|\#\{[^{}]*\}|[^"\\])*"|(?<=[(~ ])/(?! )(?:\\.|[^/\n])+/
    |<<[-~]['"]?(?P<end>\w+).*?\n\s*(?P=end)$|^=begin.*?^=end|^__END__.*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
OPENING = re.compile(
    r"^(?:private )?(?:def|class|module|if|unless|while|until|for|case|begin)\b"
    r"|= *(?:if|case|begin|unless)\b|\bdo(?: *\|[^|]*\|)?$"
)
CLOSED = re.compile(r"\bend$|^def [\w.?!]+(\(.*\))? += ")
WORDS = {
    "the word is `elsif`": (r"^(\s*)(?:else if|elseif|elif)\b", r"\1elsif"),
    "Ruby has no `++` or `--`": (r"(?<=[\w\]])([-+])\1(?=\s*(?:$|if |unless |\}|#))", r" \1= 1"),
    "no `:` ends such a line": (r"^(\s*(?:def|if|elsif|else|while|for|class|when)\b.*):$", r"\1"),
    "a block needs its `do`": (r"^(?!.*(?:\bdo|\{) *\|)(.*[\w)]) (\|[\w, ()]+\|)$", r"\1 do \2"),
    "the word is `rescue`": (r"^(\s*)(?:catch|except)\b(?= +[A-Z=]|$)", r"\1rescue"),
    "a comment starts with `#`": (r"^(\s*)//", r"\1#"),
    "the sign is `>=` or `<=`": (r"(\b(?:if|elsif|unless|while) [^{(]*) =([<>]) ", r"\1 \2= "),
    "the sign is `!=`": (r" (?:!==|<>) ", " != "),
    "no space stands between a method and its `(`": (r"(?<=\.)(\w+) (\([^()]*,)", r"\1\2"),
}


def read(scene: Scene) -> Iterator[Reading]:
    tree = scene.tree
    if not scene.error.is_a("SyntaxError"):
        # `elif x` parses, as a call.
        if scene.error.details["name"] in ("elif", "elseif"):
            reason, slip = next(iter(WORDS.items()))
            yield from reading(reason, 0.95, on_lines(tree, all_lines(tree), *slip))
        return
    lines = code_lines(tree, QUOTED)
    for reason, slip in WORDS.items():
        yield from reading(reason, 0.87, on_lines(tree, [line.number for line in lines], *slip))
    yield from mismatches(tree, lines, _opened, _first_word, ("end", "}"))
    if scene.matching("dynamic constant assignment"):
        for each in scene.everywhere("assignment"):
            name, holder = each["left"], each.inside("method", "singleton_method")
            if (
                name.type == "constant"
                and holder
                and not holder.matching(rf"\b{name.text.lower()}\b")
            ):
                uses = [use for use in holder.find("constant") if use.text == name.text]
                edits = [use.replaced(name.text.lower()) for use in uses]
                yield from reading("a method cannot set a constant", 0.8, edits)
    for name in re.findall(r"(?m)^\s*(?:class|module) ([a-z]\w*)", tree.text):
        pattern = rf"(?<=class ){name}\b|(?<=module ){name}\b|\b{name}(?=\.new\b)"
        edits = on_lines(tree, all_lines(tree), pattern, name.title().replace("_", ""))
        yield from reading("a class's name starts with a capital", 0.85, edits)


def _opened(line: Line) -> Block | None:
    if re.search(r"\{ *(\|[^|]*\|)?$", line.code):
        return Block("}")
    return (
        Block("end", MIDDLES)
        if OPENING.search(line.code) and not CLOSED.search(line.code)
        else None
    )


def _first_word(line: Line) -> str:
    found = re.match(r"\w+\b(?!:)|\}", line.code)
    return found[0] if found else ""
