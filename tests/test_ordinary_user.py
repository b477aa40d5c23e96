"""Where the tests run as root, as in CI, those of the sandboxes run again without it."""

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
LEFT_OUT = ("reknit", "anthropic", "openai", "litellm", "django", "mypy", "playwright", "numpy")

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
        shutil.copytree(ROOT / "src/reknit", packages / "reknit")
        shutil.copytree(ROOT / "tests", folder / "tests", ignore=shutil.ignore_patterns("__py*"))
        shutil.copy(ROOT / "pyproject.toml", folder / "tests")
        for program in ("reknit", "pytest", "ty"):
            copied = Path(shutil.copy(Path(sys.prefix, "bin", program), environment / "bin"))
            copied.write_bytes(copied.read_bytes().replace(sys.prefix.encode(), bytes(environment)))
        for own in ("home", "tests"):
            (folder / own).mkdir(exist_ok=True)
            shutil.chown(folder / own, USER)
        folder.chmod(0o755)
        yield folder


@pytest.mark.parametrize(
    ("file", "chosen"),
    [
        ("test_sandbox.py", "not Linux"),
        ("test_sandbox_repairs.py", "heals or mends or missing"),
        ("test_new_users.py", "laptop"),
    ],
)
def test_the_sandboxes_hold_and_heal(installed, file, chosen):
    command = [installed / "env/bin/pytest", "-q", f"tests/{file}", "-k", chosen]
    done = subprocess.run(
        [*command, "-p", "no:cacheprovider", f"--basetemp={installed}/home/t"],
        cwd=installed,
        env={"PATH": "/usr/bin:/bin", "HOME": str(installed / "home"), "LANG": "C.UTF-8"},
        user=USER,
        group=pwd.getpwnam(USER).pw_gid,
        extra_groups=[],
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr
