"""A short list, from the installed library, of what a missing name may have become."""

import ast
import re

from reknit import spelling
from reknit.case import Case
from reknit.languages.python.scene import Scene
from reknit.records.evidence import Value

SHORT_LIST = 5


def of(case: Case) -> list[str]:
    error = case.failure.error
    scene = Scene(case) if case.failure.frame else None
    if error.owner and error.catalog and error.owner.type != "NoneType":
        missing = error.details.get("member", "")
        ranked = sorted(error.catalog.items(), key=lambda pair: -_relevance(missing, *pair))
        is_small = len(ranked) <= 2 * SHORT_LIST
        listed = (
            ranked
            if is_small
            else [pair for pair in ranked[:SHORT_LIST] if _relevance(missing, *pair)]
        )
        return [
            "It has only: " if is_small else "It has: ",
            *(_entry(*pair) for pair in listed),
        ] * bool(listed)
    if scene and scene.is_parsed and error.is_a("TypeError") and "argument" in error.message:
        called = {
            scene.file.source(call.func): scene.value(call.func)
            for call in scene.suspects(ast.Call)
        }
        known = [(name, value) for name, value in called.items() if value and value.signature]
        return [f"Signature: {_entry(name, value)}{_options(value)}" for name, value in known]
    return []


def _relevance(missing: str, name: str, value: Value) -> float:
    wanted = spelling.senses(missing)
    in_name, in_summary = (len(wanted & spelling.senses(text)) for text in (name, value.doc))
    return 2 * in_name + in_summary + 3 * spelling.likeness(missing, name)


def _entry(name: str, value: Value) -> str:
    summary = re.split(r"(?<=\.)\s|\n", value.doc.strip())[0][:80]
    return f"{name}{(value.signature or '')[:120]}" + f"  # {summary}" * bool(summary)


def _options(function: Value) -> str:
    """The lines of its docstring that each describe a parameter."""
    names = "|".join(re.findall(r"\w+", function.signature or ""))
    described = (
        re.findall(rf"(?m)^\s*(?::param )?((?:{names})\b.{{0,80}})", function.doc) if names else []
    )
    return "".join(f"\n{line}" for line in described[: 2 * SHORT_LIST])
