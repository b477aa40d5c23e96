"""From a request to the job that the loop takes."""

import io
import os
import shlex
import sys
import tokenize
from typing import NamedTuple

from reknit import folders
from reknit.languages import SUFFIXES
from reknit.project import Project
from reknit.records.job import COMMAND_LINE, Job, Settings, UsageError
from reknit.server.schemas import File, NewJob
from reknit.server.site import Site, is_test

SUBMITTED_SECONDS = 30
MAX_NAME, MAX_PATH = 200, 1000  # bytes
RUNNERS = {
    "python": f"{os.path.basename(sys.executable)} -m pytest -q {{tests}}",
    "javascript": "node --test {tests}",
    "typescript": "tsx --test {tests}",
    "ruby": "ruby -I. -e 'ARGV.shift(ARGV.size).each {{ |test| load test }}' {tests}",
    "bash": "{each_in_bash}",
    "go": "go test *.go",
}


class Plan(NamedTuple):
    job: Job
    project: Project
    is_trusted: bool  # the project's own, so that its first run is a real one
    contents: dict[str, bytes]  # the files to write first


def plan(request: NewJob, site: Site, folder: str) -> Plan:
    """Raises UsageError for a request that cannot be run. `folder` is for submitted files."""
    if request.script and request.test:
        raise UsageError("give a script or a test command, not both")
    settings = _settings(request, site)
    if request.files:
        return _submitted(request, settings, folder)
    if request.tests:
        raise UsageError("there are tests, but no source files to repair")
    project = Project(site.root, settings.editable)
    if request.test and request.test.strip():
        is_offered = request.test in site.tests()
        if project.is_loose and not is_offered:
            raise UsageError(f"{site.root} is too wide for a sandbox; serve a project's own folder")
        return Plan(_tests(request, request.test, site.cwd, settings), project, is_offered, {})
    if not request.script:
        raise UsageError("give source files, or a script or test command in the project")
    path = os.path.realpath(os.path.join(site.cwd, request.script))
    if not folders.inside(path, site.root) or not os.path.isfile(path):
        raise UsageError(f"there is no script {request.script!r} in the project")
    return Plan(_script(request, request.script, site.cwd, settings), project, True, {})


def _settings(request: NewJob, site: Site) -> Settings:
    """Never from submitted files, which could name a remote model or open the network."""
    flags: dict[str, object] = {"max_iter": request.attempts}
    if request.models is not None:
        flags["model"] = request.models or "none"
    optional = ("timeout", "dry_run", "rerun")
    flags |= {key: value for key in optional if (value := getattr(request, key))}
    try:
        settings = site.settings(**flags)._replace(bug=request.bug.strip())
    except UsageError as error:
        raise UsageError(str(error).removeprefix(f"{COMMAND_LINE.name}: --")) from None
    for name in set(settings.model or ()) - set(site.settings().model or ()):
        if name.endswith(".gguf") and not folders.inside(os.path.realpath(name), site.root):
            raise UsageError(f"{name} is outside the project; name it with reknit serve --model")
    return settings


def _submitted(request: NewJob, settings: Settings, folder: str) -> Plan:
    everything = [*request.files, *request.tests]
    _require_plain([file.path for file in everything])
    contents = {os.path.join(folder, file.path): _encoded(file) for file in everything}
    tests = [file.path for file in request.tests]
    tests = tests or [file.path for file in request.files if is_test(file.path)]
    project = Project(folder, tests=frozenset(os.path.join(folder, path) for path in tests))
    # Nothing that a run does in the sandbox lasts, so a rerun repeats no effect.
    timeout = settings.timeout or SUBMITTED_SECONDS
    settings = settings._replace(python=sys.executable, editable=(), rerun=True, timeout=timeout)
    command = (request.test or "").strip()
    if command or (tests and not request.script):
        job = _tests(request, command or _runner(tests), folder, settings)
        return Plan(job, project, False, contents)
    script = request.script or request.files[0].path
    if os.path.join(folder, script) not in contents:
        raise UsageError(f"the script {script!r} is not one of the files")
    return Plan(_script(request, script, folder, settings), project, False, contents)


def _script(request: NewJob, path: str, cwd: str, settings: Settings) -> Job:
    return Job("./" * path.startswith("-") + path, tuple(request.args), "script", cwd, settings)


def _tests(request: NewJob, command: str, cwd: str, settings: Settings) -> Job:
    if request.args or request.stdin:
        raise UsageError("arguments and input are for a script, not for tests")
    return Job(command, (), "test", cwd, settings)


def _runner(paths: list[str]) -> str:
    languages = {path: SUFFIXES.get(os.path.splitext(path)[1].lower()) for path in paths}
    for language, command in RUNNERS.items():
        if tests := [path for path in paths if languages[path] == language]:
            command = "rspec -I. {tests}" if tests[0].endswith("_spec.rb") else command
            each_in_bash = " && ".join(shlex.join(["bash", path]) for path in tests)
            return command.format(tests=shlex.join(tests), each_in_bash=each_in_bash)
    raise UsageError(f"no test runner is known for {paths[0]}; give the test command")


def _require_plain(paths: list[str]) -> None:
    for index, path in enumerate(paths):
        parts = path.split("/")
        is_odd = any(part[:1] in ("", ".", "-") or len(part.encode()) > MAX_NAME for part in parts)
        if is_odd or "\\" in path or not path.isprintable() or len(path.encode()) > MAX_PATH:
            raise UsageError(
                f"{path[:100]!r} is no name for a file: it must be a short relative path,"
                " with no part that starts with a dot or a dash"
            )
        for other in paths[:index]:
            if folders.inside(path, other) or folders.inside(other, path):
                raise UsageError(f"two files are named {min(path, other, key=len)}")


def _encoded(file: File) -> bytes:
    encoding: str = file.encoding or "utf-8"
    try:
        if not file.encoding and file.path.lower().endswith(".py"):
            encoding = tokenize.detect_encoding(io.BytesIO(file.text.encode()).readline)[0]
        return file.text.encode(encoding.removesuffix("-sig"))
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise UsageError(f"{file.path} does not fit its encoding: {error}") from error
