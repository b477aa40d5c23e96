"""Parse in the syntax of the user's Python, which may be newer than Reknit's."""

import ast
import atexit
import functools
import json
import os
import subprocess
import sys
import warnings
from typing import Any

from reknit.languages.launching import PROBE
from reknit.records.evidence import Runtime


def parse(text: str, runtime: Runtime) -> ast.Module:
    """Raises SyntaxError. The tree is shared, and must not be changed."""
    result = _parse(text, runtime.executable, runtime.version[:2])
    if isinstance(result, SyntaxError):
        raise result
    return result


def problem(text: str, runtime: Runtime) -> SyntaxError | None:
    result = _parse(text, runtime.executable, runtime.version[:2])
    return result if isinstance(result, SyntaxError) else None


@functools.lru_cache(maxsize=128)
def _parse(text: str, executable: str, version: tuple[int, ...]) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            compile(tree, "<source>", "exec", dont_inherit=True)
        return tree
    except (RecursionError, MemoryError, ValueError) as error:
        return SyntaxError(str(error))
    except SyntaxError as error:
        if version <= sys.version_info[:2]:
            return error
    helper = _helper(executable)
    assert helper.stdin and helper.stdout
    print(json.dumps(text), file=helper.stdin, flush=True)
    answer = json.loads(helper.stdout.readline())
    if "error" in answer:
        message, line, column = answer["error"]
        return SyntaxError(message, ("<source>", line, column, ""))
    module: ast.Module = _decode(answer["tree"])
    return module


@functools.cache
def _helper(executable: str) -> subprocess.Popen[str]:
    command = [executable, "-I", "-S", os.path.join(PROBE, "parse.py")]
    helper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(helper.communicate)
    return helper


def _decode(data: Any) -> Any:
    if isinstance(data, list):
        return [_decode(each) for each in data]
    if "literal" in data:
        return ast.literal_eval(data["literal"])
    fields = {name: _decode(value) for name, value in data["fields"].items()}
    node = _node_class(data["kind"], data["base"], tuple(fields))()
    vars(node).update(fields, **data["place"])
    return node


@functools.cache
def _node_class(name: str, base: str, fields: tuple[str, ...]) -> Any:
    """A kind of node that this Python lacks is made on the spot, so that `ast.walk` enters it."""
    return getattr(ast, name, None) or type(
        name, (getattr(ast, base, ast.AST),), {"_fields": fields}
    )
