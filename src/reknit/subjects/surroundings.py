"""The files around a run: what it read, what changed, and what its trials may see."""

import hashlib
import os
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from reknit import files, sandbox
from reknit.folders import home, inside
from reknit.languages import SUFFIXES
from reknit.languages.launching import PROBE
from reknit.project import FOREIGN_FOLDERS, Project, is_shared
from reknit.records.evidence import Error, Failure, Footprint, Runtime, shown
from reknit.records.job import Job, ReknitError, Settings
from reknit.seams import Face
from reknit.seams.sandbox import Enclosure, Session

LONG_REPLAY_SECONDS = 60
MAX_INPUTS = 20
MAX_INPUT_BYTES = 8 << 20
MAX_SCANNED = 5000
MAX_MOUNTS = 200
PLAIN_VARIABLES = ("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ")
CODE = (".py", ".pyc", ".pyi", ".so", ".pth")


def inputs(read: Iterable[str], failure: Failure, stdin: bytes | bytearray) -> dict[str, str]:
    """The start of stdin and of the data files last opened, latest first."""
    libraries = (*failure.runtime.homes, "/etc", "/proc", "/sys", PROBE)
    paths = [
        path
        for path in read
        if os.path.isfile(path) and not path.endswith(CODE) and path not in failure.runtime.loaded
        if not any(inside(path, library) for library in libraries)
    ]
    texts = {}
    room = MAX_INPUT_BYTES
    for path in reversed(paths[-MAX_INPUTS:]):
        if room > 0 and os.access(path, os.R_OK):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                texts[path] = file.read(room)
            room -= len(texts[path])
    if stdin:
        texts["stdin"] = stdin[:MAX_INPUT_BYTES].decode(errors="replace").replace("\r\n", "\n")
    return texts


def changed_files(folders: Iterable[str], since: float, heard: Collection[str]) -> list[str]:
    """Files that changed during the run unheard by the probe: by native code, or by others."""
    known = {os.path.realpath(path) for path in heard}
    changed = []
    for entry in nearest_files(folder for folder in set(folders) if not is_shared(folder)):
        explained = entry.path.removesuffix("-wal").removesuffix("-shm") in known
        if not explained and not entry.name.endswith((*CODE, ".log")):
            changed += [entry.path] * files.changed_since(entry.path, since)
    return list(dict.fromkeys(changed))[:MAX_MOUNTS]


def sources_in(folder: str) -> dict[str, list[str]]:
    """By language, nearest first."""
    found: dict[str, list[str]] = {}
    for entry in () if is_shared(folder) else nearest_files([folder]):
        if name := SUFFIXES.get(os.path.splitext(entry.name)[1]):
            found.setdefault(name, []).append(entry.path)
    return found


def nearest_files(folders: Iterable[str]) -> Iterator[os.DirEntry[str]]:
    waiting, seen = deque(folders), 0
    while waiting:
        try:
            with os.scandir(waiting.popleft()) as entries:
                for entry in entries:
                    if (seen := seen + 1) > MAX_SCANNED:
                        return
                    if entry.name.startswith(".") or entry.name in (*FOREIGN_FOLDERS, "venv"):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    elif entry.is_file(follow_symlinks=False):
                        yield entry
        except OSError:
            continue


def enclosure(
    job: Job,
    project: Project,
    environment: Mapping[str, str],
    runtime: Runtime,
    footprint: Footprint,
    also: Iterable[str],
) -> Enclosure:
    """The interpreter, the project, and the files that the run read or was given."""
    words = [word.partition("=")[2] if word[:1] == "-" else word for word in job.words]
    named = [
        os.path.abspath(os.path.join(job.cwd, word)) for word in words if word and len(word) < 4000
    ]
    tools = [folder for folder in os.get_exec_path(environment) if os.path.isabs(folder)]
    libraries = environment.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    touched = [*named, *footprint.written, *footprint.read[-MAX_MOUNTS:]]
    installed = [PROBE, runtime.executable, *runtime.homes, *runtime.search_path]
    # In a loose project such as home, the probe's list of what ran is all that can be shown.
    readable = [*installed, *tools, *filter(os.path.isabs, libraries), *runtime.loaded]
    readable += [path for path in footprint.read if os.path.isfile(path)][-MAX_MOUNTS:]
    folders = [job.cwd, home(), environment.get("TMPDIR", "/tmp"), *map(os.path.dirname, touched)]
    folders += filter(os.path.isdir, footprint.read[-MAX_MOUNTS:])
    writable = [
        project.root,
        job.cwd,
        *named,
        *footprint.written,
        *also,
    ]
    writable += filter(os.path.isdir, footprint.read[-MAX_MOUNTS:])
    return Enclosure(
        cwd=job.cwd,
        environment={**environment, "REKNIT_TRIAL": "1"},  # a step must not heal itself in a trial
        readable=narrow(readable),
        writable=narrow(writable),
        empty=tuple(dict.fromkeys(filter(os.path.isdir, folders))),
        shared=runtime.cache,
    )


def session(job: Job, project: Project, wanted: Enclosure) -> Session:
    """Under a seal, nothing that a run asked for widens what the next one sees."""
    if not project.seal:
        return sandbox.best(job.settings).open(wanted)
    environment = {
        name: value
        for name, value in wanted.environment.items()
        if name in PLAIN_VARIABLES or name not in os.environ  # or it is a launcher's own
    }
    sealed = replace(
        wanted,
        environment=environment,
        readable=project.seal.visible,
        writable=narrow([project.root]),
        empty=(job.cwd, home()),
        hidden=project.seal.hidden,
    )
    return sandbox.best(offline(job.settings)).open(sealed)


def offline(settings: Settings) -> Settings:
    return settings._replace(allow_network=False, allow_connect=())


def narrow(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(path for path in dict.fromkeys(paths) if not is_shared(os.path.realpath(path)))


def hidden_place(error: Error, cwd: str) -> str | None:
    """A file or folder that a trial could not find, though it exists outside the sandbox."""
    for each in error.chain():
        if each.is_a("FileNotFoundError") and "filename" in each.details:
            path = os.path.realpath(
                os.path.join(cwd, each.details.get("path", each.details["filename"]))
            )
            if os.path.exists(path):
                return path
    return None


def is_private(path: str) -> bool:
    return any(
        inside(path, folder) for folder in (home(), "/home", "/root", "/run", "/dev", "/proc")
    )


def too_long(seconds: float, face: Face) -> str | None:
    question = f"Each trial may take as long as the run, {seconds:.0f} s. Go on?"
    if seconds > LONG_REPLAY_SECONDS and not face.ask(question):
        return f"it ran for {seconds:.0f} s, and so long a replay needs your yes"
    return None


def stamps(paths: Iterable[str]) -> dict[str, str]:
    return {path: hashlib.sha256(files.read(path) or b"").hexdigest() for path in paths}


def require_unchanged(recorded: Mapping[str, str]) -> None:
    for path, stamp in stamps(recorded).items():
        if stamp != recorded[path]:
            raise ReknitError(f"{shown(path)} has changed since that failure; run it again")
