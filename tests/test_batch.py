"""`reknit batch`, on the local cores and on a real Dask cluster."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
import shop
from conftest import MENDED, TYPO
from workbench import RIVALS, RIVALS_TESTS, has_ended, until

from reknit.batch import jobs as jobs_file
from reknit.batch import packing
from reknit.batch.ledger import Ledger, Result
from reknit.batch.work import work

SHARED = "def area(side):\n    return side * sdie\n\n\ndef half(number):\n    return nubmer / 2\n"


def jobs(box, *lines):
    box.write("jobs.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def results(output):
    return [(each["job"], each["verdict"]) for each in map(json.loads, output.splitlines())]


def started(box, name):
    """The process of a gated script."""
    path = box.home / name
    return psutil.Process(int(until(lambda: path.exists() and path.read_text())))


def gated(box, name):
    """A script that says that it has started, and then waits for the file `go`."""
    gate = f"import os, time\nif 'REKNIT_TRIAL' not in os.environ:\n    print(os.getpid(), file=open({str(box.home / name)!r}, 'w'), flush=True)\n    while not os.path.exists({str(box.home / 'go')!r}):\n        time.sleep(0.02)\n"
    box.write(f"{name}/main.py", gate + TYPO)
    return {"id": name, "run": "main.py", "cwd": name}


def test_each_job_has_a_result_and_a_repair_can_be_undone(box):
    box.write("a/main.py", TYPO)
    box.write("b/main.py", "import sys\nassert input() == sys.argv[1]\n")
    box.write("c/main.py", TYPO)
    box.write("c/reknit.toml", "dry_run = true")
    box.write("d/shop.py", shop.WRONG)
    box.write("d/test_shop.py", shop.TESTS)
    jobs(
        box,
        {"run": "a/main.py"},
        {"run": ["main.py", "a b"], "cwd": "b", "stdin": "a b\n"},
        {"run": "c/main.py"},
        {"test": shop.PYTEST, "cwd": "d"},
        {"run": "nowhere.py"},
    )
    done = box.reknit("batch", "jobs.jsonl")
    verdicts = dict(line.split(": ")[:2] for line in done.stdout.splitlines())
    assert verdicts == {
        "1": "repaired",
        "2": "healthy",
        "3": "suggested",
        "4": "verified",
        "5": "error",
    }
    assert done.returncode == 1 and "5 jobs" in done.stderr
    assert (box.read("a/main.py"), box.read("d/shop.py")) == (MENDED, shop.RIGHT)
    assert box.read("c/main.py") == TYPO and len(box.reknit("log").stdout.splitlines()) == 3
    box.reknit("undo", "a/main.py")
    assert box.read("a/main.py") == TYPO


def test_jobs_that_share_a_file_do_not_collide(box):
    box.write("shapes.py", SHARED)
    for name, call in (("a", "area"), ("b", "half"), ("c", "area")):
        box.write(f"{name}.py", f"import shapes\nprint(shapes.{call}(4))\n")
    jobs(box, *({"run": f"{name}.py"} for name in "abc"))
    done = box.reknit("batch", "--workers", "3", "--json", "jobs.jsonl")
    assert sorted(verdict for _, verdict in results(done.stdout)) == [
        "healthy",
        "repaired",
        "repaired",
    ]
    assert box.read("shapes.py") == SHARED.replace("sdie", "side").replace("nubmer", "number")


def test_a_tie_saves_each_rival(box):
    box.write("main.py", RIVALS)
    box.write("test_main.py", RIVALS_TESTS)
    jobs(box, {"test": shop.PYTEST})
    line = box.reknit("batch", "jobs.jsonl").stdout
    assert "to take it: reknit apply 1 or 2" in line and box.read("main.py") == RIVALS
    taken = []
    for number in "12":
        assert box.reknit("apply", number).returncode == 0
        taken.append(box.read("main.py"))
        box.reknit("undo", number)
    assert len({RIVALS, *taken}) == 3


def test_its_jobs_stop_with_it_and_it_resumes_with_other_options(box):
    box.write(
        "quick/main.py", f"print(end='x', file=open({str(box.home / 'runs')!r}, 'a'))\n{TYPO}"
    )
    jobs(box, {"id": "quick", "run": "quick/main.py"}, gated(box, "slow"))
    with box.start("batch", "--workers", "1", "--json", "jobs.jsonl") as first:
        script = started(box, "slow")
        first.kill()
    until(lambda: has_ended(script))
    (box.home / "go").touch()
    done = box.reknit("batch", "--timeout", "100", "--json", "jobs.jsonl")
    assert results(done.stdout) == [("quick", "repaired"), ("slow", "repaired")]
    assert (box.home / "runs").read_text() == "x" and not done.returncode


def test_a_batch_from_a_pipe_resumes(box, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(box.home))
    (box.home / "reknit").mkdir()
    box.write("main.py", TYPO)
    jobs(box, {"id": "one", "run": "main.py"})
    orders = jobs_file.read(str(box.root / "jobs.jsonl"), {})
    for name, known in (("first", []), ("second", ["one"])):
        os.mkfifo(box.root / name)
        with contextlib.closing(Ledger(str(box.root / name), orders)) as ledger:
            assert list(ledger.results) == known
            ledger.add(Result("one", "repaired", ""))


@pytest.mark.parametrize(
    "line",
    [
        "reknit batch - < lists/jobs",
        "reknit batch <(cat lists/jobs)",
        "iconv -t utf-16 lists/jobs > wide && reknit batch wide",
    ],
)
def test_jobs_come_from_a_pipe_or_from_powershell(box, line):
    box.write("café.py", MENDED)
    box.write("lists/jobs", '{"run": "café.py"}\r\n{"run": "a.py", "cwd": "gone"}\r\n')
    said = sorted(box.shell(line).stdout.splitlines())
    assert said == ["1: healthy", f"2: error: there is no folder {box.root / 'gone'}"]


def test_a_workers_copy_is_the_same_project_without_its_keys(box, monkeypatch):
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    box.write("shop/.git/HEAD", "")
    box.write("shop/.env.local", "KEY=1")
    box.write("shop/page_cache/sums.py", TYPO)
    source = "import os, sys\nassert '.env.local' not in os.listdir('shop')\nsys.path.append('shop')\nimport page_cache.sums\n"
    box.write("shop/tools/main.py", source)
    jobs(box, {"run": "shop/tools/main.py"})
    (order,) = jobs_file.read(str(box.root / "jobs.jsonl"), {})
    with packing.unpacked(packing.packed(order.root), order) as copy:
        answer = work(copy)
    assert answer.saved[0].contents == {"page_cache/sums.py": (TYPO.encode(), MENDED.encode())}, (
        answer
    )
    assert answer.is_proved and not box.journal.exists()


@pytest.mark.parametrize(
    "line, cause",
    [
        ("{", "line 2"),
        ('{"run": "a.py", "cdw": "."}', "cdw"),
        ('{"run": 3}', "must be text"),
        ('{"id": 1, "run": "a.py"}', "the id"),
        ("[" * 100_000, "line 2"),
        ('{"run": "a.py", "stdin": "\\ud800"}', "line 2"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_named_and_nothing_runs(box, line, cause):
    box.write("main.py", TYPO)
    box.write("jobs.jsonl", b'\xef\xbb\xbf{"run": "main.py"}\r\n' + line.encode())
    done = box.reknit("batch", "jobs.jsonl")
    assert (done.returncode, box.read("main.py")) == (2, TYPO) and cause in done.stderr


def kill(process):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def cluster(box, tmp_path):
    """A way to start a batch on it, and its two workers."""
    found = tmp_path / "scheduler.json"
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def owned(process):
        stack.enter_context(process)
        stack.callback(kill, process)
        return process

    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, *options, "--scheduler-file", found]
        return owned(subprocess.Popen(command, env=box.env, cwd=box.home, start_new_session=True))

    def batch():
        words = ["--json", "--workers", "3", "--scheduler", address, "jobs.jsonl"]
        return owned(box.start("batch", *words))

    with contextlib.ExitStack() as stack:
        dask("scheduler", "--port", "0")
        until(lambda: found.exists() and found.read_text().endswith("}"))
        address = json.loads(found.read_text())["address"]
        yield batch, [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]


@pytest.mark.full
def test_a_cluster_loses_no_job_with_a_worker_and_applies_none_twice(box, cluster):
    (start, workers), names = cluster, ["a", "b", "c", "d"]
    jobs(box, *(gated(box, name) for name in names))
    batch = start()
    until(lambda: sum((box.home / name).exists() for name in names) == 2)
    kill(workers[0])
    (box.home / "go").touch()
    output, errors = batch.communicate(timeout=120)
    assert sorted(results(output)) == [(name, "repaired") for name in names], errors
    assert all(box.read(f"{name}/main.py").endswith(MENDED) for name in names)
    assert len(box.reknit("log").stdout.splitlines()) == len(names)


@pytest.mark.full
@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGKILL])
def test_a_clusters_jobs_stop_with_their_caller_and_resume(box, cluster, way):
    start, _ = cluster
    jobs(box, gated(box, "slow"))
    batch, script = start(), started(box, "slow")
    batch.send_signal(way)
    assert batch.wait(120) == -way
    until(lambda: has_ended(script))
    (box.home / "go").touch()
    assert results(start().communicate(timeout=120)[0]) == [("slow", "repaired")]
