"""`reknit doctor`: what is in effect here, and for each problem the way to fix it."""

import contextlib
import os
import shlex
import socket
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from reknit import folders, languages, sandbox, settings
from reknit.cli import options, wolverine_settings, wording
from reknit.cli.face import Unattended
from reknit.journal import Journal
from reknit.languages.javascript import launcher as javascript
from reknit.languages.python import launcher
from reknit.llm import cascade, hub, providers
from reknit.project import Project
from reknit.records.job import COMMAND_LINE, Job, Origin, Settings, UsageError
from reknit.records.model import Reply
from reknit.seams.model import Model, ModelError
from reknit.secrets import Masker

OLDEST_PYTHON = (3, 9)
# A script of each language, the program that runs it, and Debian's and Homebrew's packages.
RUNTIMES = {
    "JavaScript": ("any.js", "node", "nodejs", "node"),
    "TypeScript": ("any.ts", "tsx or ts-node", "", ""),
    "Bash": ("any.sh", "bash", "bash", "bash"),
    "Ruby": ("any.rb", "ruby", "ruby", "ruby"),
    "Go": ("any.go", "go", "golang-go", "go"),
}
STYLES = {"ok": "green", "note": "yellow", "problem": "bold red", "": ""}
DEFAULT = Origin("default")


class Finding(NamedTuple):
    level: Literal["ok", "note", "problem", ""]  # a note: what not every user needs
    text: str
    fix: str = ""


def run(words: list[str]) -> int:
    flags = options.parse(words, "doctor")
    masker, problems = Masker(), 0
    for title, findings in _sections(flags):
        lines = [(title, "bold")]
        for level, text, fix in findings:
            lines.append((f"  {level:<8} {masker.mask(text)}", STYLES[level]))
            lines += [(f"           fix: {masker.mask(fix)}", "")] * bool(fix)
            problems += level == "problem"
        wording.write(sys.stdout, lines)
    wording.write(sys.stdout, [(f"{problems or 'no'} problem{'s' * (problems != 1)}", "bold")])
    return int(bool(problems))


def _sections(flags: dict[str, object]) -> Iterator[tuple[str, list[Finding]]]:
    cwd = os.getcwd()
    project = Project.around(cwd)
    chosen, broken = _loaded(flags, cwd, project, None)
    job = Job("", (), "script", cwd, chosen)
    yield "Python", [_python(job, project)]
    with ThreadPoolExecutor() as pool:
        yield "Runtimes", list(pool.map(lambda each: _runtime(each, job, project), RUNTIMES))
    yield "Sandbox", list(_sandboxes(chosen))
    with contextlib.closing(Journal(or_in_memory=True)) as journal:
        fix = "export XDG_STATE_HOME=A_FOLDER_OF_YOURS"
        kept = Finding("ok", journal.path)
        yield "Journal", [Finding("problem", journal.problem, fix) if journal.problem else kept]
        if broken:
            yield "Settings", broken
            return
        yield "Models", list(model_findings(chosen, journal))
        yield "Settings", list(_settings(chosen))
        if theirs := _wolverine(flags, cwd, project, chosen, journal):
            yield "Under the wolverine command", theirs


def _wolverine(
    flags: dict[str, object], cwd: str, project: Project, ours: Settings, journal: Journal
) -> list[Finding]:
    has_file = os.path.isfile(wolverine_settings.FILE)
    if not (has_file or settings.variable(ours, list(wolverine_settings.VARIABLES))):
        return []
    dialect, complaints = wolverine_settings.dialect(cwd)
    theirs, broken = _loaded(flags, cwd, project, dialect)
    found = broken or [*model_findings(theirs, journal), *_settings(theirs, apart_from=ours)]
    found += [Finding("problem", each, "correct or remove it there") for each in complaints]
    # A DEFAULT_MODEL may as well be the program's own.
    return [
        each._replace(level="note") if each.level == "problem" and not has_file else each
        for each in found
    ]


def _loaded(
    flags: dict[str, object], cwd: str, project: Project, dialect: settings.Dialect | None
) -> tuple[Settings, list[Finding]]:
    try:
        return settings.load(flags, cwd, project.root, dialect), []
    except UsageError as error:
        if str(error).startswith(COMMAND_LINE.name):
            raise
        fix = "correct or remove it there, and run `reknit doctor` again"
        return Settings(), [Finding("problem", str(error), fix)]


def _python(job: Job, project: Project) -> Finding:
    fix = f"export REKNIT_PYTHON={shlex.quote(sys.executable)}, or pass --python"
    try:
        path = launcher.interpreter(job, project)
    except UsageError as error:
        return Finding("problem", str(error), fix)
    active = [home for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if (home := os.environ.get(name))]
    if "python" in job.settings.origins:
        source = job.settings.origins["python"].name
    elif any(folders.inside(path, home) for home in active):
        source = "the active environment"
    else:
        is_on_path = os.path.dirname(path) in os.get_exec_path()
        source = "PATH" if is_on_path else "the project's environment"
    version = _output([path, "-Ic", "import sys; print('%d.%d.%d' % sys.version_info[:3])"])
    numbers = tuple(int(part) for part in version.split(".") if part.isdecimal())
    if numbers < OLDEST_PYTHON:
        return Finding("problem", f"{path} (from {source}) is not Python 3.9 or later", fix)
    return Finding("ok", f"Python {version}, {path} (from {source})")


def _runtime(language: str, job: Job, project: Project) -> Finding:
    script, program, debian, homebrew = RUNTIMES[language]
    starter = languages.launcher(job._replace(target=script), project, 0)
    path = starter.executable
    if path and language == "TypeScript" and isinstance(starter, javascript.Launcher):
        path = starter.loader or path * javascript.strips_types(path)
    if path and (version := _output([path, "version" if program == "go" else "--version"])):
        return Finding("ok", f"{language}: {version}, {path}")
    fix = f"brew install {homebrew}" if sys.platform == "darwin" else f"sudo apt install {debian}"
    missing = f"{language}: no {program} runs here; only such scripts need it"
    return Finding("note", missing, fix if debian else "npm install --global tsx")


def _output(command: list[str]) -> str:
    """Its first line, or nothing if it does not run."""
    try:
        output = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return output.decode(errors="replace").strip().partition("\n")[0]


def _sandboxes(chosen: Settings) -> Iterator[Finding]:
    standings = sandbox.survey(chosen)
    used = next((each for each in standings if each.holds), None)
    for each in standings:
        if each.holds:
            yield Finding("ok", f"{each.name} holds" + ", and is used for trials" * (each is used))
        else:
            yield Finding("note", f"{each.name}: {each.problem}", each.fix or "")
    if not used:
        yield Finding("problem", "no sandbox holds, so repairs are only suggested; fix one above")


def model_findings(chosen: Settings, journal: Journal) -> Iterator[Finding]:
    names = chosen.model
    if names is None:
        found = cascade.installed(chosen)
        if not found:
            fix = f"ollama pull qwen2.5-coder, or export REKNIT_MODEL={cascade.DEFAULT}"
            text = f"none is named, and no Ollama at {chosen.ollama_host} has one; rules still run"
            yield Finding("note", text, fix)
        names = (found,) if found else ()
    elif not names:
        yield Finding("ok", "none, as asked; rules still run")
    models = cascade.Cascade(chosen, Unattended(), journal)  # so a check sends nothing anywhere new
    for name in names:
        if name.startswith("hf/") and not hub.cached(name):
            yield Finding("ok", f"{name}: it will be downloaded when first needed")
            continue
        try:
            model = models.named(name)
            model.prepare(Unattended())
            yield Finding("ok", f"{name}: {', '.join(_about(name, model, chosen))}")
        except ModelError as error:
            cause, _, fix = str(error).partition("; ")
            yield Finding("problem", f"{name}: {cause}", fix or "name another with --model")


def _about(name: str, model: Model, chosen: Settings) -> Iterator[str]:
    yield "remote" if model.is_remote else "local"
    if endpoint := providers.endpoint(name, chosen):
        source = f" (from {endpoint.origin.name})" if endpoint.origin else ""
        yield f"at {endpoint.address}{source}"
        if key := settings.variable(chosen, [endpoint.key_name]):
            yield f"with {key.name} (from {key.origin.name}; not tried)"
        if endpoint.is_loopback:
            _require_listener(endpoint.address)
    prices = [model.price(Reply("", *counts)) for counts in ((1000, 0), (0, 1000))]
    if None in prices:
        yield "price unknown"
    elif any(prices):
        yield (
            " and ".join(f"${(each or 0) * 1000:g}" for each in prices)
            + " a million tokens in and out"
        )


def _require_listener(address: str) -> None:
    parts = urlsplit(address)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        socket.create_connection((parts.hostname, port), 3).close()
    except OSError as error:
        raise ModelError(f"nothing answers at {address}; start its server") from error


def _settings(chosen: Settings, apart_from: Settings | None = None) -> Iterator[Finding]:
    for key in settings.READERS:
        value, origin = getattr(chosen, key), chosen.origins.get(key, DEFAULT)
        if not apart_from or origin != apart_from.origins.get(key, DEFAULT):
            if isinstance(value, tuple):
                value = ",".join(value) or "none"
            text = "not set" if value in (None, "") else str(value)
            yield Finding(
                "", f"{key} = {text.lower() if isinstance(value, bool) else text} ({origin.name})"
            )
    for note in () if apart_from else chosen.ignored:
        cause, _, fix = note.rpartition("; ")
        yield Finding("note", cause, fix)
