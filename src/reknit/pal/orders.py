"""Have a model answer an order. It may look at the live program, but run nothing there."""

import ast
import re
import textwrap
from dataclasses import dataclass
from typing import Literal

from reknit.debugging import tools
from reknit.debugging.inquiry import Inquiry, worded
from reknit.languages.python import parser
from reknit.languages.python.tree import called, find
from reknit.llm import prompting
from reknit.pal.face import AtPrompt
from reknit.records.evidence import Runtime
from reknit.seams.model import Model
from reknit.secrets import Masker

SAMPLES = 3
MAX_TOKENS, SMALL_TOKENS = 1500, 250
RESULT = "Assign the answer to `pal.RESULT`."
MODULE = "jrf_pdb_agent_lib"
ANSWERS = re.compile(r"\bpal(?=\.(?:RESULT|EXCEPTION|AiException)\b)")


@dataclass(frozen=True)
class Order:
    """A call of `pal.do` with no code, as the probe describes it."""

    text: str
    path: str
    line: int
    variables: list[str]
    pal: Literal["library", "other", "unbound"]  # what that name is there
    python: tuple[str, list[int]]

    @property
    def runtime(self) -> Runtime:
        return Runtime(self.python[0], tuple(self.python[1]))


def answer(
    model: Model, face: AtPrompt, masker: Masker, order: Order, wants_result: bool, seconds: float
) -> str | None:
    """The code, with secrets still masked."""
    variables = "\n".join(order.variables) or "(none)"
    question = prompting.filled("order.txt", variables=variables, order=order.text)
    inquiry = Inquiry(model, face, masker, question, seconds)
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
    code = _usable(inquiry.said, order, wants_result)
    while not code and inquiry.attempt < SAMPLES:
        code = _usable(inquiry.write(request, limit, "```python\n", ("```",)), order, wants_result)
        inquiry.attempt += 1
    return code


def _usable(reply: str, order: Order, wants_result: bool) -> str | None:
    code = textwrap.dedent(prompting.code_in(reply) or "").strip()
    if parser.problem(code, order.runtime):
        return None
    root = parser.parse(code, order.runtime)
    # To hand the order back, as small models do, would never end.
    if not root.body or any(called(each) == "pal.do" for each in find(root, ast.Call)):
        return None
    if wants_result and not ANSWERS.search(code):
        code = _last_value(code, root.body[-1]) or code
    if order.pal == "library" or not ANSWERS.search(code):
        return code
    if order.pal == "other":
        return f"import {MODULE}\n" + ANSWERS.sub(MODULE, code)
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
