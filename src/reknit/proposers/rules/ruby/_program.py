"""What Ruby's rules ask of a program and of the line that failed."""

import re

from reknit.languages.shared.code import Code
from reknit.languages.shared.scene import Scene
from reknit.records.evidence import Value

METHODS = ("method", "singleton_method")
BLOCKS = ("block", "do_block")
CLASSES = ("class", "module")
LOOPS = (*BLOCKS, "while", "until", "for")
BODIES = ("body_statement", "block_body", "then", "else", "do", "program", "begin")
ON_NIL = r"\bnil\b|NilClass"


def method(call: Code) -> str:
    return call["method"].text


def arguments(call: Code) -> list[Code]:
    return [each for each in call["arguments"].children if each.type != "block_argument"]


def calls(scene: Scene, *names: str) -> list[Code]:
    return [each for name in names for each in scene.having("method", name, "call")]


def definitions(scene: Scene, name: str) -> list[Code]:
    return scene.having("name", name, *METHODS)


def class_named(scene: Scene, name: str) -> Code:
    return scene.root.first(scene.having("name", name.split("::")[-1], *CLASSES))


def scope(code: Code) -> Code:
    return code.inside(*METHODS, *CLASSES, "program")


def local_uses(holder: Code, name: str) -> list[Code]:
    """Each place in a scope where a variable is named."""
    found = (each for each in holder.named(name) if each.type == "identifier")
    return [each for each in found if scope(each) == holder and each != each.parent["method"]]


def idle_parameters(definition: Code) -> set[str]:
    names = (each.text for each in definition["parameters"].all("binding"))
    return {name for name in names if len(local_uses(definition, name)) == 1}


def is_binding(code: Code) -> bool:
    return code.plays("binding") or code.parent.type == "rest_assignment"


def statement(code: Code) -> Code:
    while code.parent and code.parent.type not in BODIES:
        code = code.parent
    return code


def key_of(code: Code) -> str:
    """`:name` or `"name"` for a literal key, however it is written; else nothing."""
    if code.type in ("simple_symbol", "hash_key_symbol"):
        return ":" + code.text.lstrip(":")
    if code.type == "string" and not code.find("interpolation"):
        return f'"{code.text[1:-1]}"'
    return ""


def value_of(scene: Scene, code: Code) -> Value | None:
    is_here = code.tree is scene.tree and scene.frame.line in code.lines
    return scene.value(code) if is_here else None


def missing_name(scene: Scene) -> str:
    return scene.error.details.get("name", "")


def owner(scene: Scene) -> str:
    """The class of the object that lacks a method."""
    return scene.error.owner.type if scene.error.owner else ""


def failed_calls(scene: Scene) -> list[Code]:
    return [each for each in scene.on_line("call") if method(each) == missing_name(scene)]


def culprits(scene: Scene) -> list[Code]:
    """The parts of the failing line that may hold the value which the error is about."""
    name = missing_name(scene)
    operations = scene.on_line("binary", "operator_assignment")
    if scene.error.is_a("NoMethodError", "FrozenError"):
        found = [each["receiver"] for each in failed_calls(scene)]
        found += [
            each["left"] for each in operations if each["operator"].text in (name, f"{name}=")
        ]
        found += [each["object"] for each in scene.on_line("element_reference") if "[]" in name]
        found += [each["operand"] for each in scene.on_line("unary") if name == "-@"]
        wanted = owner(scene)
    else:
        found = [side for each in operations for side in (each["left"], each["right"])]
        found += [argument for call in scene.on_line("call") for argument in arguments(call)]
        found += [each["body"].child(-1) for each in scene.on_line(*BLOCKS)]
        found += [part for each in scene.on_line("element_reference") for part in each.children]
        wanted = "NilClass" if re.search(ON_NIL, scene.message) else ""
    values = {each: value_of(scene, each) for each in found if each}
    return [
        each for each, value in values.items() if not (wanted and value) or value.type == wanted
    ]


def bracketed(code: Code) -> str:
    """As the receiver of a method."""
    is_loose = code.type in ("binary", "unary", "conditional", "range")
    return f"({code})" if is_loose else code.text
