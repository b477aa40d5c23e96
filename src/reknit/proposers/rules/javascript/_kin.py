"""Other places in the source that hold the same thing, and so have the same fault."""

from reknit.languages.javascript.code import LOOKUPS, NAMES, Code, Edits, joined
from reknit.languages.javascript.flow import declaration, uses
from reknit.records.repair import Edit


def alike(code: Code) -> list[Code]:
    """The expressions in its file that read the same variable or the same member of one."""
    if code.type in NAMES:
        return uses(declaration(code)) or [code]
    if code.type not in LOOKUPS:
        return [code]
    base = declaration(code.first(code.find("identifier")))
    same = (each for each in code.root.find(code.type) if each.text == code.text)
    return [each for each in same if declaration(each.first(each.find("identifier"))) == base]


def accesses(member: Code) -> list[Code]:
    """Of the same member of the same thing."""
    found = (each.access for each in alike(member.receiver))
    return [each for each in found if each.name == member.name]


def is_key(use: Code, table: Code) -> bool:
    """As in `table[use]` or `table.get(use)`."""
    lookup = use.passed_to if use.passed_to.name == "get" else use.parent
    return use in (lookup["index"], lookup.argument) and lookup.receiver.text == table.text


def renamed(binding: Code, name: str) -> Edits:
    """Where it is taken from an object, as in `{ a } = b`, the key changes too."""
    edit = Edit(binding.tree.path, binding.start, binding.end, name)
    return (edit, *joined(each.becomes(name) for each in uses(binding)))
