"""The API: jobs, their streams, the queue and the history."""

import sqlite3

import psutil
import pytest
from conftest import MENDED, TYPO
from workbench import FILLS_HOME, WAITS, command_of, has_ended, small_home, submission, until

from reknit.server.schemas import MAX_QUEUED

pytest_plugins = ["workbench"]


def test_a_submitted_script_is_repaired_and_its_stream_resumes(box, workbench):
    server = workbench()
    source = "import sys\ncount = int(input())\nprint(cuont * int(sys.argv[1]))\n"
    job = server.run(submission(source, args=["3"], stdin="4\n"))
    assert (job["verdict"], job["state"]) == ("repaired", "applied")
    assert job["output"].endswith("12\n")
    assert job["repairs"][0]["files"][0]["after"] == source.replace("cuont", "count")
    assert not list(box.root.iterdir())

    events = job["events"]
    assert [event["number"] for event in events] == list(range(1, len(events) + 1))
    assert (events[0]["status"], events[-1]["status"]) == ("queued", "finished")
    assert list(server.stream(job["id"], after=3)) == events[3:]
    assert not list(server.stream(job["id"], after=len(events)))

    assert b'"stdin":"4' in box.journal.read_bytes()
    box.reknit("forget")
    assert b'"stdin":"4' not in box.journal.read_bytes()
    assert not list(server.stream(job["id"]))
    assert server.job(job["id"])["repairs"] == job["repairs"]


def test_a_patch_applies_to_the_bytes_that_were_submitted(box, workbench):
    server = workbench()
    text = "# coding: latin-1\r\npassword = 'café-au-lait'\r\nprint(len(pasword))"
    job = server.run({"files": [{"path": "my app.py", "text": text}]})
    assert "au-lait" not in str(job)
    path = box.write("below/my app.py", text.encode("latin-1"))
    (box.home / "fix.patch").write_bytes(server.api.get(f"/jobs/{job['id']}/patch").content)
    assert box.shell("git init -q && cd below && git apply ~/fix.patch").returncode == 0
    repaired = server.api.get(f"/jobs/{job['id']}/file", params={"path": "my app.py"}).content
    assert path.read_bytes() == repaired == text.replace("pasword", "password").encode("latin-1")


def test_a_project_script_is_suggested_applied_and_undone(box, workbench):
    box.write("main.py", TYPO)
    box.write("json.py", "raise SystemExit('Reknit imported a file of the project')")
    box.write("tests/test_main.py", "")
    server = workbench("--test", "sh check.sh")
    offers = server.api.get("/project").json()
    assert offers["scripts"] == ["json.py", "main.py"]
    assert offers["tests"][0] == "sh check.sh" and "-m pytest" in offers["tests"][1]

    job = server.run({"script": "main.py", "dry_run": True})
    assert (job["verdict"], box.read("main.py")) == ("suggested", TYPO)
    assert server.api.post("/jobs/1/undo").status_code == 409
    assert server.api.post("/jobs/1/apply").json()["state"] == "applied"
    box.write("main.py", "total = 6\nprint(total + 1)\n")
    assert "edited meanwhile" in server.api.post("/jobs/1/undo").json()["detail"]
    box.write("main.py", MENDED)
    assert box.reknit("undo", "1").returncode == 0
    assert (server.job(1)["state"], box.read("main.py")) == ("undone", TYPO)


def test_the_history_is_paged_and_searched_and_has_every_face(box, workbench):
    server = workbench()
    assert server.run(submission(MENDED, bug="Ünder 100% of it"))["verdict"] == "healthy"
    box.heal(TYPO)
    (box.home / "other").mkdir()
    (box.home / "other/far.py").write_text("print(lenn('a'))\n")
    box.reknit("far.py", cwd=box.home / "other")

    def found(**query):
        page = server.api.get("/jobs", params=query).json()
        return [job["id"] for job in page["jobs"]], page["next"]

    assert (found(limit=2), found(limit=2, before=2)) == (([3, 2], 2), ([1], None))
    searches = {"TOTLA main.py": [2], "ünder": [1], "%": [1], "nameerror": [3, 2], "'--": []}
    searches |= {"*": [], "[a-z]": [], "#2": [2], "healthy": [1]}
    assert {words: found(q=words)[0] for words in searches} == searches
    assert found(outcome="healthy")[0] == [1]
    assert [server.job(number)["is_writable"] for number in (2, 3)] == [True, False]
    assert server.api.post("/jobs/3/undo").status_code == 403
    assert server.api.get("/jobs/4").status_code == 404


def test_the_queue_is_bounded_and_jobs_can_be_cancelled(box, workbench):
    box.write("main.py", WAITS)
    server = workbench("--workers", "1")
    running, queued = (server.submit({"script": "main.py"}) for _ in range(2))
    server.wait_for_output(running)
    family = psutil.Process(server.process.pid).children(recursive=True)
    assert server.job(queued)["status"] == "queued"
    with sqlite3.connect(box.journal, timeout=60) as database:
        copy = (
            "INSERT INTO jobs SELECT ?, 0, project, status, server, '', '' FROM jobs WHERE id = ?"
        )
        database.executemany(copy, [(1000 + each, queued) for each in range(MAX_QUEUED - 1)])
    refused = server.api.post("/jobs", json=submission())
    assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)

    for job in (queued, running):
        assert server.api.post(f"/jobs/{job}/cancel").status_code == 200
        assert list(server.stream(job))[-1]["status"] == "cancelled"
        assert server.api.post(f"/jobs/{job}/cancel").status_code == 409
    until(lambda: all(map(has_ended, family)))
    assert server.run(submission(MENDED))["verdict"] == "healthy"


@pytest.mark.parametrize("way", ["kill", "stop"])
def test_no_job_is_lost_or_stays_running_when_the_server_ends(workbench, way):
    server = workbench("--workers", "1")
    running, queued = server.submit(submission(WAITS, timeout=600)), server.submit(submission())
    process = psutil.Process(server.process.pid)
    until(lambda: any("boot.py" in command_of(each) for each in process.children(recursive=True)))
    family = process.children(recursive=True)
    getattr(server, way)()
    until(lambda: all(map(has_ended, family)))

    server = workbench()
    assert server.job(running)["status"] == "interrupted"
    assert list(server.stream(queued))[-2]["verdict"] == "repaired"


def test_a_second_server_leaves_the_jobs_of_the_first_until_it_dies(box, workbench):
    box.write("main.py", WAITS)
    first = workbench()
    first.wait_for_output(job := first.submit({"script": "main.py"}))
    second = workbench()
    assert second.job(job)["status"] == "running"
    assert "another server" in second.api.post(f"/jobs/{job}/cancel").text
    assert "already in use" in box.reknit("serve", "--port", first.port).stderr
    first.kill()
    assert list(second.stream(job))[-1]["status"] == "interrupted"


def test_a_full_disk_still_gets_the_diff_and_the_cause(box, workbench):
    box.write("main.py", FILLS_HOME + TYPO)
    box.write("clear.py", "import os\nos.remove(os.path.expanduser('~/filler'))\n")
    server = workbench(under=small_home(box))
    for request in ({"script": "main.py"}, submission()):  # it fills, and then it is full
        job = server.run(request)
        assert job["verdict"] == "suggested" and "disk is full" in job["message"]
        (repair,) = job["repairs"]
        assert repair["state"] == "none" and "+print(total)" in repair["diff"]
    assert box.read("main.py") == FILLS_HOME + TYPO
    assert [each["verdict"] for each in server.api.get("/jobs").json()["jobs"]] == ["suggested"]

    assert server.run({"script": "clear.py"})["verdict"] == "healthy"
    job = server.run(submission())
    assert (job["id"], job["verdict"]) == (2, "repaired")


def test_a_flood_of_output_is_cut_in_the_middle(box, workbench):
    box.write("main.py", "for number in range(100_000):\n    print(number, '.' * 20)\n")
    output = workbench().run({"script": "main.py"})["output"]
    assert "bytes left out" in output and len(output) < 200_000
    assert output.splitlines()[-1].startswith("99999 ")
