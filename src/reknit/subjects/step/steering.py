"""A step's arguments may be a stranger's text. They are data: they must not decide a patch."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from reknit.languages.python.tree import dotted, find
from reknit.records.evidence import Failure
from reknit.records.repair import Patch
from reknit.subjects.step.call import Call
from reknit.subjects.step.instructions import is_json
from reknit.subjects.step.pickling import texts_in
from reknit.subjects.step.snapshot import spaces_of
from reknit.subjects.step.swap import version
from reknit.workspace import Workspace

LIBRARIES = re.compile(
    r"(os\.(?!path\b)\w+|subprocess|socket|ssl|http|urllib\.request|urllib3|requests|httpx|aiohttp"
    r"|smtplib|ftplib|xmlrpc|webbrowser|importlib|runpy|ctypes|pickle|marshal|multiprocessing|pty"
    r"|shutil|builtins|sys\.modules)(\..*)?"
)
BUILT_IN = ("eval", "exec", "compile", "__import__", "__builtins__", "globals", "vars", "getattr")
# Of these, a patch may mend the arguments, but may not add a use.
ON_FILES = ("open", "unlink", "rmdir", "write_text", "write_bytes", "read_text", "read_bytes")
MEMBERS = re.compile(
    r"system|popen|exec[lv]\w*|\w*spawn\w*|fork\w*|kill\w*|connect\w*|\w+_connection|urlopen"
    r"|create_subprocess\w+|send(all|to|mail)?|execute\w*|__(?!init__|name__)\w+__"
)
DATA = (str, bytes, int, float, bool, list, tuple, dict, set)
OF_THE_CODE = r"(keyword|positional) argument|not callable|coroutine|await"


def reach(workspace: Workspace, base: Patch, patch: Patch) -> str | None:
    """The import, command or connection that a model brings in, if it does.

    A rule takes its names only from the code and from the installed libraries.
    """
    for path, text in patch.texts.items() if patch.guessed else ():
        if not is_json(path):
            old, new = (
                Counter(_reaches(ast.parse(each))) for each in (workspace.text(path, base), text)
            )
            if added := new - old:
                return f"it brings in {min(added)}, which a model may not in a running program"
    return None


def _reaches(tree: ast.Module) -> Iterator[str]:
    origins = {}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            name = ".".join(filter(None, (getattr(node, "module", None), alias.name)))
            origins[alias.asname or alias.name] = name
            yield f"an import of `{name}`"
    for node in ast.walk(tree):
        first, dot, rest = dotted(node.func if isinstance(node, ast.Call) else node).partition(".")
        name = origins.get(first, first) + dot + rest
        last = name.rpartition(".")[2]
        if name in BUILT_IN or LIBRARIES.fullmatch(name) or (dot and MEMBERS.fullmatch(last)):
            yield f"`{ast.unparse(node)}`"
        elif last in ON_FILES:
            yield f"`{last}`"
        elif isinstance(node, ast.Constant) and "://" in str(node.value):
            yield f"the address {node.value!r}"


def borrowed(workspace: Workspace, patch: Patch, sources: Iterable[str], call: Call) -> str | None:
    """A word in the patch's strings that the arguments have, and the project has not."""
    written: set[str] = {
        word
        for path, text in patch.texts.items()
        for node in (() if is_json(path) else find(version(path, text).tree, ast.Constant))
        if isinstance(node.value, str)
        for word in re.findall(r"\w+", node.value)
    }
    for path in {*patch.texts, *sources}:
        if written:
            written -= set(re.findall(r"\w+", workspace.text(path).replace("\\n", " ")))
    spaces = spaces_of(workspace.project, [call])
    given = texts_in([call.args, call.kwargs], spaces) if written else []
    for word in sorted(written):
        if any(word in each if isinstance(each, str) else word.encode() in each for each in given):
            return word
    return None


def may_be_the_data(failure: Failure) -> bool:
    """Whether the same code could pass with other values."""
    error = failure.error
    if error.is_a("AttributeError") and error.owner:
        if error.owner.type in ("NoneType", "SimpleNamespace"):
            return True
        is_data = error.owner.type in [kind.__name__ for kind in DATA]
        return is_data and any(hasattr(kind, error.details.get("member", "")) for kind in DATA)
    is_call = error.is_a("TypeError") and re.search(OF_THE_CODE, error.message)
    return not (is_call or error.is_a("NameError", "ImportError", "AttributeError"))
