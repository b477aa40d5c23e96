"""Where the tests run as root, as in CI, those of the sandboxes run again without it."""

import compileall
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
USER = "nobody"
LEFT_OUT = (
    "reknit",
    "anthropic",
    "openai",
    "litellm",
    "django",
    "mypy",
    "playwright",
    "numpy",
    "pandas",
    "sqlalchemy",
)

pytestmark = pytest.mark.skipif(os.getuid() != 0, reason="every test is run by an ordinary user")


@pytest.fixture(scope="module")
def installed():
    """Root's Python and checkout may be closed to others, so this is a copy on the system's."""
    with tempfile.TemporaryDirectory() as name:
        folder, version = Path(name), f"python{sysconfig.get_python_version()}"
        environment, packages = folder / "env", folder / "env/lib" / version / "site-packages"
        subprocess.run([f"/usr/bin/{version}", "-mvenv", "--without-pip", environment], check=True)
        linked = os.stat(name).st_dev == os.stat(sys.prefix).st_dev
        found = Path(sysconfig.get_path("purelib")).iterdir()
        wanted = [path for path in found if not any(part in path.name for part in LEFT_OUT)]
        subprocess.run(["cp", "-a", *["--link"] * linked, *wanted, packages], check=True)
        half_written = shutil.ignore_patterns("*.pyc.*")  # by another test's import
        shutil.copytree(ROOT / "src/reknit", packages / "reknit", ignore=half_written)
        compileall.compile_dir(packages / "reknit", quiet=1)
        shutil.copytree(ROOT / "tests", folder / "tests", ignore=shutil.ignore_patterns("__py*"))
        shutil.copy(ROOT / "pyproject.toml", folder / "tests")
        for program in ("reknit", "pytest", "ty"):
            copied = Path(shutil.copy(Path(sys.prefix, "bin", program), environment / "bin"))
            copied.write_bytes(copied.read_bytes().replace(sys.prefix.encode(), bytes(environment)))
        folder.chmod(0o755)
        (folder / "home").mkdir(0o700)
        shutil.chown(folder / "home", USER)
        yield folder


def as_the_user(installed, *command):
    home = str(installed / "home")
    done = subprocess.run(
        command,
        cwd=installed / "tests",
        env={"PATH": "/usr/bin:/bin", "HOME": home, "XDG_RUNTIME_DIR": home, "LANG": "C.UTF-8"},
        user=USER,
        group=pwd.getpwnam(USER).pw_gid,
        extra_groups=[],
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def passes(installed, *words):
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp={installed}/home/t"]
    as_the_user(installed, installed / "env/bin/pytest", *options, *words)


def test_the_sandboxes_hold(installed):
    passes(installed, "test_sandbox.py", "test_sandbox_programs.py", "-k", "not Linux")


@pytest.mark.full
def test_repairs_are_made(installed):
    chosen = "heals or mends or blocked or laptop"
    passes(installed, "test_sandbox_repairs.py", "test_new_users.py", "-k", chosen)


@pytest.mark.full
def test_containers_hold(installed):
    try:
        passes(installed, "test_sandbox.py", "-m", "full", "-x")
    finally:
        as_the_user(installed, "podman", "system", "migrate")  # ends its helper process
