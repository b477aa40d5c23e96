"""A real `reknit serve` for the tests of the API and of the page. PYTEST_DONT_REWRITE"""

import json
import time

import httpx
import psutil
import pytest
from conftest import TYPO

SLUG = "def slug(title):\n    return title\n"
SLUG_TESTS = """from slugs import slug


def test_plain():
    assert slug("home") == "home"


def test_words():
    assert slug("About Us") == "about-us"
"""
WRONG_SLUGS = [
    f"def slug(title):\n    return title.{call}()" for call in ("lower", "upper", "strip")
]
RIGHT_SLUG = 'def slug(title):\n    return title.lower().replace(" ", "-")'
RIVALS = "def area(width, height):\n    return width % height\n"
RIVALS_TESTS = "from main import area\n\n\ndef test_area():\n    assert area(2, 2) == 4\n    assert area(0, 0) == 0\n"
WAITS = "import time\nprint('waiting')\ntime.sleep(600)\n"
FILLS_HOME = "import os\nos.system('cat /dev/zero > ~/filler')\n"


def small_home(box):
    """A command under which home is a disk of 1 MB."""
    mounts = ["--dev-bind", "/", "/", "--size", str(1 << 20), "--tmpfs", box.home]
    return ["bwrap", "--die-with-parent", *mounts]


def submission(source=TYPO, tests=None, **options):
    request = {"files": [{"path": "main.py", "text": source}], **options}
    return request | ({"tests": [{"path": "test_main.py", "text": tests}]} if tests else {})


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def command_of(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


def has_ended(process):
    return not command_of(process)


class Workbench:
    def __init__(self, box, *words, under=()):
        self.process = box.start("serve", *words, under=under)
        self.address = self.process.stdout.readline().rpartition(" ")[2].strip()
        assert self.address, self.process.stderr.read()
        self.url, self.token = self.address.split("/?token=")
        self.port = self.url.rpartition(":")[2]
        headers = {"Authorization": f"Bearer {self.token}"}
        self.api = httpx.Client(
            base_url=f"{self.url}/api", headers=headers, timeout=120, trust_env=False, verify=False
        )

    def submit(self, request):
        answer = self.api.post("/jobs", json=request)
        assert answer.status_code == 202, answer.text
        return answer.json()["id"]

    def stream(self, job, after=0):
        headers = {"Last-Event-ID": str(after)}
        with self.api.stream("GET", f"/jobs/{job}/events", headers=headers) as answer:
            for line in answer.iter_lines():
                if line.startswith("data: "):
                    event = json.loads(line[6:])
                elif line.startswith("id: "):
                    yield event | {"number": int(line[4:])}

    def wait_for_output(self, job):
        return next(event for event in self.stream(job) if event["event"] == "output")

    def job(self, number):
        return self.api.get(f"/jobs/{number}").json()

    def run(self, request):
        """The job once it has ended, with its events."""
        number = self.submit(request)
        events = list(self.stream(number))
        output = "".join(event["text"] for event in events if event["event"] == "output")
        return self.job(number) | {"events": events, "output": output}

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.api.close()
        self.process.terminate()
        return self.process.communicate(timeout=60)[1]


@pytest.fixture
def workbench(box):
    """Start a server in the box's project. It must end with nothing on stderr."""
    started = []

    def start(*words, **options):
        started.append(Workbench(box, "--port", "0", *words, **options))
        return started[-1]

    yield start
    assert [each.stop() for each in started] == [""] * len(started)
