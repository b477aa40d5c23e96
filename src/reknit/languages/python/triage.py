"""Is the failure a fault of the code? If not, what the user should do instead."""

import ast
import os
import re
import shlex
import sys

from reknit.case import Case
from reknit.languages.python import data_faults, flow, packages
from reknit.languages.python.scene import Scene
from reknit.languages.python.tree import called, dotted, find, literal, method
from reknit.languages.triage import before_source, system_error
from reknit.records.evidence import Error, Failure, shown

PLAIN_FAULTS = ("NameError", "AttributeError", "TypeError", "SyntaxError")
DATABASE_STATE = (
    r"(?i)no such table|unable to open|locked|connect|readonly|malformed|not a database"
)


def advice(case: Case) -> str | None:
    failure, error = case.failure, case.failure.error
    if said := before_source(failure):
        return said
    if failure.kind == "syntax":
        return None
    if failure.kind == "timeout":
        return _waiting(failure)
    scene = Scene(case) if failure.frame else None
    if scene and not scene.is_parsed:
        scene = None
    # To reject a test's input is as much a fault as to give a wrong answer.
    if scene and not failure.tests and (rejected := _rejected(scene)):
        return rejected
    if hidden := _hidden_module(case):
        return hidden
    for each in error.chain():
        if outside := _outside(case, each):
            return outside
        if each.is_a(*PLAIN_FAULTS):  # a slip inside a handler is a fault, whatever it handled
            break
    if failure.tests:
        return _unset(scene) if scene else None
    if not failure.frame:
        return "the failure is outside the project's own code"
    return (_unset(scene) or _usage(scene) or data_faults.advice(scene)) if scene else None


def _hidden_module(case: Case) -> str | None:
    """Reknit edits files and does not rename them."""
    owner = case.failure.error.owner
    path = owner.defined[0] if owner and owner.type == "module" and owner.defined else ""
    name = os.path.basename(path).removesuffix(".py")
    if (
        not path
        or not case.workspace.project.owns(path)
        or (owner and owner.text != f"<module {name}>")
    ):
        return None
    if name in sys.stdlib_module_names:
        return f"{shown(path)} hides the standard module `{name}`; rename the file"
    others = [entry for entry in case.failure.runtime.search_path if entry.endswith("-packages")]
    if any(os.path.isdir(os.path.join(entry, name)) for entry in others):
        return f"{shown(path)} hides the installed package `{name}`; rename the file"
    return None


def _waiting(failure: Failure) -> str | None:
    if not failure.frame:
        return "it was stuck outside Python code, or gave no stack; allow it more --timeout"
    waits = any(
        each.module.partition(".")[0] in ("socket", "ssl", "subprocess")
        for each in failure.error.frames
    )
    if waits or re.search(r"\binput\(|stdin\.read|\.(recv|accept)\(", failure.frame.code):
        return f"it was waiting for input, a connection or a program at {failure.frame.place}"
    return None


def _rejected(scene: Scene) -> str | None:
    """The project's own `raise` or `assert`. A bare `raise` just passes an error on."""
    statement, error = scene.statement, scene.error
    if not scene.is_direct:
        return None
    if isinstance(statement, ast.Assert) and error.is_a("AssertionError"):
        # One that calls the project's code with fixed values is a test of it, not of the input.
        calls = [
            call
            for call in find(statement.test, ast.Call)
            if flow.functions_named(scene, method(call))
        ]
        if calls and not any(find(argument, ast.Name) for call in calls for argument in call.args):
            return None
    elif not isinstance(statement, ast.Raise) or not _is_what_was_raised(scene, statement):
        return None
    if error.cause and (outside := _outside(scene.case, error.cause)):
        return outside
    said = f": {error.message.partition(chr(10))[0][:300]}" if error.message else ""
    return f"the program's own check at {scene.frame.place} rejects its input{said}"


def _is_what_was_raised(scene: Scene, statement: ast.Raise) -> bool:
    if scene.node:
        return scene.node is statement and "must derive from" not in scene.message
    raised = called(statement.exc) or dotted(statement.exc)
    return not scene.error.is_a(*PLAIN_FAULTS) or raised.endswith(scene.error.type)


def _outside(case: Case, error: Error) -> str | None:
    """Something that the machine lacks or refuses."""
    if error.is_a("ModuleNotFoundError") or (error.is_a("ImportError") and not error.owner):
        return _missing_module(case, error)
    if error.is_a("OSError") and not error.is_a("UnsupportedOperation"):
        return system_error(error)
    if error.is_a("KeyError") and error.frames and error.frames[-1].module == "os":
        return f"set the environment variable {error.message.strip(chr(39))}"
    if error.is_a("EOFError"):
        return "the input ended before the program had read all that it needs; give it more"
    if error.is_a("MemoryError"):
        return "the program ran out of memory"
    if error.is_a("CalledProcessError", "TimeoutExpired"):
        return f"a program that it runs failed: {error.message}"
    if error.is_a("OperationalError", "DatabaseError") and re.search(DATABASE_STATE, error.message):
        return f"the database is not ready: {error.message.partition(chr(10))[0]}"
    if error.is_a("HTTPError", "APIError", "ClientError", "TransportError", "ConnectionError"):
        return f"a service that it needs failed: {error.message.partition(chr(10))[0]}"
    return None


def _missing_module(case: Case, error: Error) -> str | None:
    name = error.details.get("name", "")
    if not error.is_a("ModuleNotFoundError") or not name:
        broken = re.search(r"(?i)\binstall|shared object|undefined symbol", error.message)
        return f"an installed package is incomplete: {error.message}" if broken else None
    python = shlex.quote(shown(case.failure.runtime.executable))
    if name in packages.DROPPED:
        install = f"{python} -m pip install {packages.DROPPED[name]}"
        return f"Python no longer comes with the module {name}; to get it back: {install}"
    importer = [frame for frame in error.frames if not frame.path.startswith("<")][-1:]
    if importer and importer[0].own:
        if (
            "." in name
            or packages.meant(case, name)
            or packages.is_sibling(case, importer[0], name)
        ):
            return None
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names:
        return f"this Python lacks the standard module {top}; use one that has it (--python)"
    package = packages.DISTRIBUTIONS.get(top, top)
    return f"install the missing package: {python} -m pip install {package}"


def _unset(scene: Scene) -> str | None:
    """A None that came from the environment or from an option that was not given."""
    if "None" not in scene.message:
        return None
    for node in scene.within(ast.expr):
        value = scene.value(node)
        if value and value.type != "NoneType":
            continue
        for _, made, _ in flow.trail(scene, node):
            if isinstance(made, ast.Call) and called(made).endswith(("getenv", "environ.get")):
                name = literal(made.args[0]) if made.args else None
                if isinstance(name, str) and name not in os.environ:
                    return f"set the environment variable {name}"
            if (
                value
                and isinstance(made, ast.Attribute)
                and f"--{made.attr.replace('_', '-')}" in scene.text
            ):
                return f"the program needs the option --{made.attr.replace('_', '-')}"
    return None


def _usage(scene: Scene) -> str | None:
    too_few = scene.error.is_a("IndexError") or scene.matching(
        r"values to unpack|missing \d+ required"
    )
    kinds = (ast.Subscript, ast.Tuple, ast.Call)
    for node in scene.suspects(kinds) if too_few else ():
        holder = scene.file.parent(node)
        if isinstance(node, ast.Subscript):
            given = [node.value]
        elif isinstance(node, ast.Call):
            given = [each for each in node.args if isinstance(each, ast.Starred)]
        else:
            given = [holder.value] if isinstance(holder, ast.Assign) else []
        for source in (each for part in given for each in flow.origins(scene, part)):
            if not source.depth and dotted(source.node).endswith("argv"):
                count = len(scene.case.failure.arguments)
                return f"it needs other arguments than the {count} it got: see `{scene.frame.code}`"
    return None
