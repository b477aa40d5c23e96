"""The sandboxes that this system has, and how to run a program in each."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import textwrap
from pathlib import Path

import pytest

from reknit import sandbox
from reknit.records.job import Settings
from reknit.seams.sandbox import Enclosure

IMAGE = "localhost/reknit-tests"
NATIVE = [
    pytest.param(
        each.name,
        marks=pytest.mark.skipif(
            not (each.holds or os.environ.get("CI")), reason=f"{each.problem}"
        ),
    )
    for each in sandbox.survey(Settings())
]
BACK_ENDS = [
    *NATIVE,
    *(pytest.param(name, marks=pytest.mark.full) for name in ("podman", "podman with an image")),
]


def settings_for(back_end):
    name, _, detail = back_end.partition(" ")
    return Settings(sandbox=name, image=image() if "image" in detail else None)


def flags_for(back_end):
    settings = settings_for(back_end)
    return ["--sandbox", settings.sandbox, *["--image", settings.image] * bool(settings.image)]


def image():
    """A small system made of this one's files, since none can be pulled."""
    if subprocess.run(["podman", "image", "exists", IMAGE]).returncode:
        names = ("sh", "bash", "cat", "env", "mkdir", "rm", "ls", "sleep", "python3")
        programs = [shutil.which(name, path="/usr/bin") for name in names]
        modules = Path(sysconfig.get_config_var("DESTSHARED")).glob("*.so")
        listing = subprocess.run(["ldd", *programs, sys.executable, *modules], capture_output=True)
        libraries = set(re.findall(r"\s(/(?:usr/)?lib\S+) \(", listing.stdout.decode()))
        for name in ("libpthread", "libdl", "librt", "libresolv"):  # which wheels expect
            libraries |= set(map(str, Path("/lib").glob(f"*/{name}.so.?")))
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
            for path in (*programs, *libraries, os.path.realpath("/usr/bin/python3")):
                tar.add(path)
            for folder in Path("/usr/lib").glob("python3.*"):
                tar.add(folder, filter=lambda entry: None if "config-" in entry.name else entry)
            tar.add("/bin/sh")
            tar.addfile(tarfile.TarInfo("etc/only-in-the-image"))
        subprocess.run(["podman", "import", "-", IMAGE], input=archive.getvalue(), check=True)
    return IMAGE


class Trials:
    def __init__(self, box, back_end):
        self.box, self.settings = box, settings_for(back_end)
        self.shared = box.root.parent / "shared"
        self.shared.mkdir()

    def run(self, code, seconds=60, readable=(), files=None, keep=(), stdin=os.devnull, **settings):
        """`code` is Python's, or a whole command."""
        box = self.box
        enclosure = Enclosure(
            str(box.root),
            {"MARK": "it's\nkept", "PATH": "/usr/bin:/bin"},
            (sys.prefix, sys.base_prefix, sys.executable, *map(str, readable)),
            (str(box.root),),
            (str(box.home),),
            str(self.shared),
        )
        if isinstance(code, str):
            code = [sys.executable, "-S", "-c", "import os\n" + textwrap.dedent(code)]
        chosen = sandbox.best(self.settings._replace(**settings))
        with contextlib.closing(chosen.open(enclosure)) as session, open(stdin) as stream:
            return session.run(code, files or {}, stream.fileno(), keep, seconds)

    def output(self, code, **options):
        result = self.run(code, **options)
        assert result.ending.status == 0, result.errors
        return result.output.decode()
