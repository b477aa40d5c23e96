"""The server runs code, so it is closed by default."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import httpx
import psutil
import pytest
from conftest import TYPO, tool
from workbench import submission

from reknit.server.schemas import MAX_BODY, MAX_FILES

pytest_plugins = ["workbench"]

PRIVATE = "the-contents-of-a-private-file"
LOOKS_AROUND = """
import os, sys
sys.path.append({folder!r})
for path in {paths!r}:
    try:
        print(open(path).read())
    except OSError:
        print("cannot read", os.path.basename(path))
print(sorted(os.environ.values()))
open("made-in-the-sandbox", "w").close()
total = 6
"""


def test_only_this_machines_own_client_is_answered(workbench):
    server = workbench()
    listening = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    paths = server.api.get("/openapi.json").json()["paths"] | {"/api/openapi.json": ["get"]}
    with httpx.Client(base_url=server.url, trust_env=False) as stranger:
        for path, methods in paths.items():
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                for method in methods:
                    answer = stranger.request(method, path.replace("{id}", "1"), headers=headers)
                    assert answer.status_code == 401
        page = stranger.get("/")
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert server.token not in page.text

    for name, value, status in [
        ("Host", f"localhost:{server.port}", 200),
        ("Host", f"localhost.example:{server.port}", 403),
        ("Origin", server.url, 200),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ]:
        assert server.api.get("/jobs", headers={name: value}).status_code == status


def test_bad_requests_are_refused_with_their_cause(box, workbench):
    outside = box.home / "outside.py"
    outside.write_text(TYPO)
    (box.root / "link.py").symlink_to(outside)
    server = workbench()

    def named(*paths):
        return {"files": [{"path": path, "text": ""} for path in paths]}

    names = ["../a.py", "a/../../b.py", str(outside), ".git/config", "-a.py", "a\n", "a" * 300]
    for request, status, cause in [
        *((named(name), 422, "no name for a file") for name in names),
        *(({"script": name}, 422, "no script") for name in ("link.py", "../home/outside.py")),
        (named("a.py", "a.py/b.py"), 422, "two files"),
        ({}, 422, "give source files"),
        (submission(script=str(outside)), 422, "not one of the files"),
        (submission(models=[str(box.home / "model.gguf")]), 422, "outside the project"),
        (submission(attempts=0), 422, "attempts"),
        (submission("# coding: ascii\nprint('é')"), 422, "its encoding"),
        (submission("#" * MAX_BODY), 413, "2 MB"),
        (named(*map(str, range(MAX_FILES + 1))), 413, f"{MAX_FILES} items"),
    ]:
        answer = server.api.post("/jobs", json=request)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    as_json = {"Content-Type": "application/json"}
    unannounced = iter([b" " * MAX_BODY, b"{}"])
    assert server.api.post("/jobs", content=unannounced, headers=as_json).status_code == 413
    unpaired = b'{"files": [{"path": "a.py", "text": "\\ud800"}]}'
    assert server.api.post("/jobs", content=unpaired, headers=as_json).status_code == 422
    assert server.api.get("/jobs").json()["jobs"] == []


@pytest.mark.parametrize("kind", ["script", "tests"])
def test_submitted_code_sees_nothing_of_the_users(box, workbench, kind):
    paths = [box.home / "notes.txt", box.root / "data.txt", box.root.parent / "near/data.txt"]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(PRIVATE)
    box.env["SHOP_DATABASE"] = PRIVATE
    look = LOOKS_AROUND.format(folder=str(paths[2].parent), paths=[*map(str, paths)])
    # A trial or a rerun that saw more than the first run would fail here.
    look += f"assert not any(map(os.path.exists, {[*map(str, paths)]!r}))\n"
    if kind == "script":
        request = submission(look + "print(totla)\n")
    else:
        tests = f"{look}from main import six\ndef test_six():\n    assert six() == 6\n"
        request = submission("def six():\n    total = 6\n    return totla\n", tests)
        request["test"] = "python -m pytest -qs"
    job = workbench().run(request)
    assert job["verdict"] == {"script": "repaired", "tests": "verified"}[kind], job
    assert "cannot read notes.txt" in job["output"] and PRIVATE not in str(job)
    assert not list(box.root.parent.rglob("made-in-the-sandbox"))
    assert "no failure is on record" in box.reknit("fix", "--last", cwd=box.home).stderr


def test_a_project_inside_a_system_folder_is_hidden_too(box, workbench):
    if not os.access("/opt", os.W_OK):
        pytest.skip("only root can put a project in /opt")
    with tempfile.TemporaryDirectory(dir="/opt") as folder:
        box.root = Path(folder)
        private = box.write(".env", f"PRIVATE={PRIVATE}")
        source = LOOKS_AROUND.format(folder=folder, paths=[str(private)])
        assert workbench().run(submission(source))["output"].startswith("cannot read .env")


def test_only_an_offered_command_runs_for_real(box, workbench):
    box.write("data.txt", "in the project\n")
    server = workbench("--test", "touch offered")
    assert server.run({"test": "touch offered"})["verdict"] == "healthy"
    assert server.run({"test": "cat data.txt && touch typed"})["output"] == "in the project\n"
    assert sorted(os.listdir(box.root)) == ["data.txt", "offered"]


def test_without_a_sandbox_a_job_is_refused_with_the_fix(box, workbench):
    box.without_sandbox()
    server = workbench()
    refused = server.api.post("/jobs", json=submission())
    assert refused.status_code == 409
    assert server.api.get("/health").json()["sandbox"]["problem"] in refused.json()["detail"]
    assert "bubblewrap" in refused.text


@pytest.mark.parametrize("examples", [5, pytest.param(150, marks=pytest.mark.full)])
def test_schemathesis_finds_no_server_error_or_schema_breach(box, workbench, examples):
    # Whatever a made-up model is named, its address is the box's closed port.
    closed = box.env["HF_ENDPOINT"]
    box.env |= dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"], closed)
    box.env["NO_PROXY"] = "127.0.0.1"
    box.heal(TYPO)
    box.write("main.py", "import time\ntime.sleep(3600)\n")
    server = workbench("--workers", "1")
    server.submit({"script": "main.py"})  # it keeps the only worker, so made-up jobs stay queued
    checks = "not_a_server_error,ignored_auth,unsupported_method,negative_data_rejection,"
    checks += ",".join(f"{part}_conformance" for part in ("status_code", "content_type"))
    checks += ",response_headers_conformance,response_schema_conformance"
    config = box.home / "schemathesis.toml"
    config.write_text(
        '[checks.negative_data_rejection]\nexpected-statuses = ["4xx"]\n'
        "[[operations]]\ninclude-operation-id-regex = 'cancel|stream'\nparameters = {id = 1}\n"
    )
    command = [tool("schemathesis/bin/schemathesis"), "--config-file", config, "run"]
    command += [f"{server.url}/api/openapi.json", "-H", f"Authorization: Bearer {server.token}"]
    command += ["--checks", checks, "--seed", "1", "--max-examples", str(examples)]
    command += ["--phases", "coverage,fuzzing" if examples > 5 else "fuzzing"]
    result = subprocess.run(command, cwd=box.home, env=box.env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"Tested: 1\d", result.stdout), result.stdout
