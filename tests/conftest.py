import contextlib
import json
import math
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pexpect
import pytest

REKNIT = str(Path(sys.executable).with_name("reknit"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
TOOLS = Path(os.environ.get("REKNIT_TEST_TOOLS") or CACHE / "reknit-tests")


RULE_TABLES = re.compile(r"tests/rules/|_rules\.py|test_go_(names|panics|types)\.py")


def pytest_configure():
    """Under `nohup` or `&` some signals are ignored, and the programs under test would inherit that."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tables of rules are too long for CI, which runs every fourth row. `full` has the rest."""
    rows = [item for item in items if RULE_TABLES.search(item.nodeid) and "[" in item.name]
    for index, item in enumerate(rows):
        if index % 4:
            item.add_marker(pytest.mark.full)


def tool(name):
    """Something that scripts/install-test-tools installs."""
    if not (TOOLS / name).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return str(TOOLS / name)


class Result(subprocess.CompletedProcess):
    @property
    def last_line(self):
        return self.stderr.splitlines()[-1]

    @property
    def verdict(self):
        assert self.last_line.startswith("reknit: "), self.stderr
        return self.last_line.split(": ")[1]


class Box:
    """A project, a home and a journal of its own."""

    def __init__(self, folder, closed_port):
        self.root, self.home = folder / "project", folder / "home"
        self.root.mkdir()
        self.home.mkdir()
        self.journal = self.home / ".local/state/reknit/journal.db"
        self.env = {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "REKNIT_MODEL": "none",
            "OLLAMA_HOST": f"127.0.0.1:{closed_port}",
            "HF_ENDPOINT": f"http://127.0.0.1:{closed_port}",
        }

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)
        return path

    def read(self, name):
        return (self.root / name).read_text()

    def execute(self, command, stdin="", cwd=None, **env):
        done = subprocess.run(
            command,
            input=stdin,
            cwd=cwd or self.root,
            env=self.env | env,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=150,
            start_new_session=True,
        )
        assert "a rule failed" not in done.stderr, done.stderr
        return Result(command, done.returncode, done.stdout, done.stderr)

    def reknit(self, *words, **options):
        return self.execute([REKNIT, *words], **options)

    def shell(self, line, **options):
        return self.execute(["bash", "-c", line], **options)

    def heal(self, source, *words, flags=(), **options):
        self.write("main.py", source)
        return self.reknit(*flags, "main.py", *words, **options)

    def start(self, *words, under=()):
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [*under, REKNIT, *words],
            cwd=self.root,
            env=self.env,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
            start_new_session=True,
        )

    def terminal(self, *words, **env):
        env = self.env | {"TERM": "xterm-256color"} | env
        return pexpect.spawn(
            REKNIT,
            list(words),
            cwd=self.root,
            env=env,
            encoding="utf-8",
            timeout=120,
            dimensions=(50, 200),
        )

    def without_sandbox(self):
        folder = self.home / "bin"
        folder.mkdir()
        (folder / "python").symlink_to(os.path.realpath(sys.executable))
        assert not shutil.which("bwrap", path=folder)
        self.env |= {"PATH": str(folder), "REKNIT_SANDBOX": "bubblewrap"}


@contextlib.contextmanager
def reserved_port():
    """For a server that sets SO_REUSEADDR, as most do. Meanwhile nobody else is given the port."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def box(tmp_path):
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        yield Box(tmp_path, unlistened.getsockname()[1])


@pytest.fixture
def serve():
    """Start a loopback server for a request handler, and give its address."""
    servers = []

    def start(handler):
        handler.log_message = lambda *_: None
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


class ScriptedOllama:
    """Speaks Ollama's protocol. Each model gives its replies in turn, and then its last for ever."""

    def __init__(self):
        self.replies = {}
        self.listing = {}
        self.requests = []
        self.parameters, self.odds, self.lines = 7e9, {}, []  # the last two, as a small model

    def says(self, *codes, model="small", **listing):
        self.replies[model] = [f"```python\n{textwrap.dedent(code).strip()}\n```" for code in codes]
        self.listing[model] = {"name": model, "details": {"parameter_size": "7B"}} | listing

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]

    def answer(self, path, request):
        if path == "/api/tags":
            return 200, {"models": list(self.listing.values())}
        if request["model"] not in self.replies:
            return 404, {"error": f"model '{request['model']}' not found"}
        if request.get("_debug_render_only"):
            return 200, {"_debug_info": {"rendered_template": request["messages"][0]["content"]}}
        if path == "/api/generate":
            tops = [
                {"token": token, "logprob": math.log(odds)} for token, odds in self.odds.items()
            ]
            line = self.lines.pop(0) if self.lines and "logprobs" not in request else ""
            return 200, {
                "response": line,
                "done": True,
                "done_reason": "stop",
                "logprobs": [{"top_logprobs": tops}],
            }
        if path == "/api/show":
            return 200, {
                "model_info": {"general.parameter_count": self.parameters},
                "capabilities": ["completion"],
            }
        if path != "/api/chat":
            return 400, {"error": "this model cannot do that"}
        self.requests.append(request)
        replies = self.replies[request["model"]]
        message = {"role": "assistant", "content": replies.pop(0) if replies[1:] else replies[0]}
        return 200, {"message": message, "done": True, "prompt_eval_count": 30, "eval_count": 10}


@pytest.fixture
def model(box, serve):
    scripted = ScriptedOllama()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, answer = scripted.answer(self.path, json.loads(body or "{}"))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode() + b"\n")

        do_GET = do_POST

    box.env |= {"OLLAMA_HOST": serve(Handler), "REKNIT_MODEL": "ollama/small"}
    return scripted


@pytest.fixture(params=["3.9", "ours", "3.13"])
def python(request):
    return sys.executable if request.param == "ours" else tool(f"python{request.param}/bin/python")


@pytest.fixture
def mends(box):
    """Check that a source is healed with no model into just the expected one.

    In a source, «old¦new» marks what is to change.
    """

    def check(marked, *arguments, stdin="", flags=(), **env):
        before, after = (
            re.sub(r"«(.*?)¦(.*?)»", side, marked + "\n", flags=re.DOTALL)
            for side in (r"\1", r"\2")
        )
        result = box.heal(
            before.encode(), *arguments, stdin=stdin, flags=["--rerun", *flags], **env
        )
        assert result.verdict == "repaired", result.stderr
        assert box.read("main.py") == after
        return result

    return check


@pytest.fixture
def leaves(box):
    def check(source, stdin=""):
        result = box.heal(source.encode() + b"\n", stdin=stdin, flags=["--rerun"])
        assert result.verdict != "repaired", result.stderr
        assert box.read("main.py") == source + "\n"

    return check


TYPO = "total = 6\nprint(totla)\n"
MENDED = "total = 6\nprint(total)\n"
