"""Have a model answer an order. It may look at the live program, but run nothing there."""

import ast
import textwrap
from typing import Any

from reknit.debugging import tools
from reknit.debugging.inquiry import Inquiry, worded
from reknit.languages.python.tree import called, dotted, find
from reknit.llm import prompting
from reknit.pal.face import AtPrompt
from reknit.records.job import Settings
from reknit.seams.model import Model
from reknit.secrets import Masker

SAMPLES = 3
MAX_TOKENS, SMALL_TOKENS = 1500, 250
RESULT = "Assign the answer to `pal.RESULT`."
MODULE = "jrf_pdb_agent_lib"


def answer(
    model: Model,
    face: AtPrompt,
    masker: Masker,
    call: dict[str, Any],
    wants_result: bool,
    settings: Settings,
) -> str | None:
    """The code, with secrets still masked."""
    variables = "\n".join(call["variables"]) or "(none)"
    question = prompting.filled("order.txt", variables=variables, order=call["order"])
    inquiry = Inquiry(model, face, masker, question, settings.time_limit)
    actions: tools.Actions = [
        (tools.LOOK, lambda expression: face.request("evaluate", expression)),
        (tools.FRAME, lambda number: face.request("frame", number)),
        (tools.SOURCE, lambda place: face.request("source", place)),
    ]
    inquiry.look(actions)
    face.say(
        f"reknit: {model.name} looked: {worded(step.call)} -> {' '.join(step.result.split())[:200]}"
        for step in inquiry.steps
    )
    request = prompting.filled("order_code.txt", result=RESULT * wants_result)
    limit = SMALL_TOKENS if model.is_small else MAX_TOKENS
    code = _usable(inquiry.said, call, wants_result)
    while not code and inquiry.attempt < SAMPLES:
        code = _usable(inquiry.write(request, limit, "```python\n", ("```",)), call, wants_result)
        inquiry.attempt += 1
    return code


def _usable(reply: str, call: dict[str, Any], wants_result: bool) -> str | None:
    code = textwrap.dedent(prompting.code_in(reply) or "").strip()
    try:
        root = ast.parse(code)
    except (SyntaxError, ValueError):
        return None
    # To hand the order back, as small models do, would never end.
    if not root.body or any(called(each) == "pal.do" for each in find(root, ast.Call)):
        return None
    names = [each for each in find(root, ast.Attribute) if dotted(each).startswith("pal.")]
    is_answered = any(each.attr in ("RESULT", "EXCEPTION") for each in names)
    if wants_result and not is_answered and (last := _last_value(code, root.body[-1])):
        code = last
    if call["has_pal"] or "pal." not in code:
        return code
    if call["is_pal_taken"]:
        for attribute in ("RESULT", "EXCEPTION"):
            code = code.replace(f"pal.{attribute}", f"{MODULE}.{attribute}")
        return f"import {MODULE}\n{code}"
    return f"import {MODULE} as pal\n{code}"


def _last_value(code: str, last: ast.stmt) -> str | None:
    """The code, made to return the value with which it ends."""
    if isinstance(last, ast.Assign) and isinstance(last.targets[0], ast.Name):
        return f"{code}\npal.RESULT = {last.targets[0].id}"
    if isinstance(last, ast.Expr) and called(last.value) != "print" and not last.col_offset:
        lines = code.split("\n")
        lines[last.lineno - 1] = "pal.RESULT = " + lines[last.lineno - 1]
        return "\n".join(lines)
    return None
