"""Add an `await`, and all that it brings with it: `async`, and an `await` in each caller."""

import re

from reknit.languages.javascript import modules
from reknit.languages.javascript.code import FUNCTIONS, Code, Edits
from reknit.languages.javascript.flow import VISITING, Flow, uses
from reknit.records.repair import Edit


class Impossible(Exception):
    """The code is in a place that cannot wait, such as a constructor or a comparator."""


def awaited(flow: Flow, code: Code, before: str = "", after: str = "") -> Edits:
    return _Spread(flow).awaited(code, before, after)


def allowed(flow: Flow, code: Code) -> Edits:
    """For code that has its `await` already."""
    return _Spread(flow).allowed(code)


def is_awaited(call: Code) -> bool:
    return call.user.type == "await_expression" or call.access.name in ("then", "catch", "finally")


class _Spread:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.done: set[Code] = set()

    def awaited(self, code: Code, before: str = "", after: str = "") -> Edits:
        is_inner = code.parent.type != "parenthesized_expression" and (code.access or code.call)
        opening, closing = ("(", ")") if is_inner else ("", "")
        return self.allowed(code) + code.wrapped(f"{opening}await {before}", after + closing)

    def allowed(self, code: Code) -> Edits:
        function = code.function
        if not function:
            return () if modules.is_module(code.root) else self._in_main(code)
        if function.token("async") or function in self.done:
            return ()
        self.done.add(function)
        is_special = function.token("get") or function.token("set") or function.token("*")
        if is_special or function.name == "constructor":
            raise Impossible
        if function.passed_to.name == "forEach":
            return as_loop(function.passed_to) + self.allowed(function.passed_to)
        return self._made_async(function) + self._in_callers(function)

    def _made_async(self, function: Code) -> Edits:
        start = function["name"] if function.type == "method_definition" else function
        result = function["return_type"].inner
        is_plain = result and not result.text.startswith("Promise")
        return start.wrapped("async ") + (result.wrapped("Promise<", ">") if is_plain else ())

    def _in_callers(self, function: Code) -> Edits:
        edits: Edits = ()
        for call in self.flow.takers(function):
            if call.name == "map" and call.passed_to.callee.text != "Promise.all":
                edits += self.awaited(call, "Promise.all(", ")")
            elif call.name in (*VISITING, "reduce", "sort", "replace") and call.name != "map":
                raise Impossible
        for call in self.flow.calls(function):
            is_last = call.parent == call.statement and _ends_program(call.statement)
            if not is_last and not is_awaited(call):
                edits += self.awaited(call)
        return edits

    def _in_main(self, code: Code) -> Edits:
        """CommonJS cannot wait at its top level, so the rest of the file goes into a function."""
        root = code.root
        if root in self.done:
            return ()
        self.done.add(root)
        rest = [each for each in root.children if each.end > code.start]
        text = root.tree.text[rest[0].start : rest[-1].end]
        declared = root.all("binding")
        moved = [each for each in declared if each.start >= rest[0].start]
        is_needed = any(use.start < rest[0].start for each in moved for use in uses(each))
        has_block = any(len(each.lines) > 1 for each in root.find("template_string"))
        if is_needed or has_block or re.search(r"(?m)^import |\bexports?\b", text):
            raise Impossible
        name = root.free_name("main", "run")
        starts = [rest[0].start + line.start() for line in re.finditer(r"(?m)^.", text)]
        return (
            rest[0].preceded_by(f"async function {name}() {{")
            + tuple(Edit(root.tree.path, at, at, "  ") for at in starts)
            + rest[-1].followed_by(f"}}\n\n{name}(){root.semicolon}")
        )


def _ends_program(statement: Code) -> bool:
    later = [each for each in statement.parent.children if each.start > statement.start]
    return not statement.function and all(each.type in FUNCTIONS for each in later)


def as_loop(call: Code, may_return: bool = False) -> Edits:
    """`items.forEach((item) => {...})` as `for (const item of items) {...}`."""
    function, statement = call.argument, call.parent
    names = [each.pattern.text for each in function.parameters]
    returns = function.own("return_statement") and not may_return
    if statement.type != "expression_statement" or returns or len(names) not in (1, 2):
        raise Impossible
    heading = f"for (const {names[0]} of {call.receiver.text}) "
    if len(names) == 2:
        heading = f"for (const [{names[1]}, {names[0]}] of {call.receiver.operand}.entries()) "
    body, path = function["body"], call.tree.path
    ending = call.semicolon * (body.type != "statement_block")
    return Edit(path, statement.start, body.start, heading), Edit(
        path, body.end, statement.end, ending
    )
