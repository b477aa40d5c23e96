"""Promise 6: only the project's source changes, and only the bytes that must."""

import os
import sys

import pytest
from conftest import MENDED, TYPO

SAVED = {
    "CRLF": b"total = 6\r\nprint(totla)\r\n",
    "CR": b"total = 6\rprint(totla)\r",
    "mixed line ends": b"# one\ntotal = 6\r\nprint(totla)\n# two\r\n",
    "BOM": b"\xef\xbb\xbftotal = 6; print(totla)\n",
    "Latin-1": b"# coding: latin-1\ntotal = 6\nprint('\xe9' and totla)  # caf\xe9\n",
    "wide characters": "total = 6\nprint('日本😀' and totla)\n".encode(),
    "tabs": b"if True:\n\ttotal = 6\n\tprint(totla)\t# tab\n",
    "form feed": b"total = 6\n\x0c\nprint(totla)\n",
    "no last line end": b"total = 6\nprint(totla)",
}


@pytest.mark.parametrize("way", SAVED)
def test_other_bytes_stay(box, python, way):
    result = box.heal(SAVED[way], flags=["--python", python])
    assert result.stdout == "6\n", result.stderr
    assert (box.root / "main.py").read_bytes() == SAVED[way].replace(b"totla", b"total")
    box.reknit("undo")
    assert (box.root / "main.py").read_bytes() == SAVED[way]


def test_a_new_line_gets_the_files_line_end_and_follows_the_bom(box):
    box.heal(b"\xef\xbb\xbfprint(math.floor(6.5))\r\n")
    assert (
        box.root / "main.py"
    ).read_bytes() == b"\xef\xbb\xbfimport math\r\nprint(math.floor(6.5))\r\n"


@pytest.mark.parametrize(
    "name",
    [
        "my script (1).py",
        "-x.py",
        "résumé.py",
        "no_suffix",
        "a'b\"$c.py",
        os.fsdecode(b"\xff.py"),
        "log",
    ],
)
def test_odd_names(box, name):
    box.write(name, TYPO)
    assert box.reknit("--", name).stdout == "6\n"
    assert box.reknit("log").returncode == box.reknit("undo", f"./{name}").returncode == 0
    assert box.read(name) == TYPO


def test_mode_and_links_stay(box):
    real = box.write("real.py", TYPO)
    real.chmod(0o751)
    (box.root / "main.py").symlink_to("real.py")
    os.link(real, box.root / "twin.py")
    assert box.reknit("main.py").stdout == "6\n"
    assert (box.root / "main.py").is_symlink()
    assert (box.read("twin.py"), real.stat().st_mode & 0o777) == (MENDED, 0o751)


def test_a_read_only_file_gets_a_suggestion(box):
    box.write("main.py", TYPO).chmod(0o444)
    assert "main.py is read-only" in box.reknit("main.py").last_line
    assert box.read("main.py") == TYPO


@pytest.mark.parametrize(
    "path",
    [
        "tests/helper.py",
        "test_it.py",
        "vendor/lib.py",
        "app/migrations/first.py",
        "env/lib/site-packages/lib.py",
        "../outside/lib.py",
    ],
)
def test_protected_code_changes_only_when_named(box, path):
    folder, name = os.path.split(path)
    box.write(path, TYPO)
    box.write("main.py", f"import sys\nsys.path.append({folder!r})\nimport {name[:-3]}\n")
    assert box.reknit("main.py").returncode == 1
    assert box.read(path) == TYPO
    assert box.reknit("--editable", path, "main.py").stdout == "6\n"
    assert box.read(path) == MENDED


def test_the_project_reaches_to_the_repository_root(box):
    (box.root / ".git").mkdir()
    box.write("lib/helper.py", TYPO)
    box.write("bin/main.py", "import sys\nsys.path.append('lib')\nimport helper\n")
    assert box.reknit("bin/main.py").stdout == "6\n"


def test_in_home_the_project_is_only_what_ran(box):
    (box.home / "diary").write_text("private")
    (box.home / "helper.py").write_text(TYPO)
    (box.home / "main.py").write_text(
        "import helper, os\nprint(os.path.exists('diary'))\nassert not os.path.exists('diary')\n"
    )
    result = box.reknit("--dry-run", "main.py", cwd=box.home)
    assert "proved" in result.last_line, result.stderr


def test_a_package_installed_in_editable_mode_runs_the_patched_code(box):
    box.write("pyproject.toml", "")
    box.write("src/pkg/__init__.py", TYPO)
    environment = box.home / "env"
    box.execute([sys.executable, "-m", "venv", "--without-pip", str(environment)])
    next(environment.glob("lib/*/site-packages")).joinpath("pkg.pth").write_text(
        str(box.root / "src")
    )
    # The patch has the same size, and comes within the same second, as the cached bytecode.
    assert box.heal("import pkg\n", VIRTUAL_ENV=str(environment)).stdout == "6\n"
    box.reknit("undo")
    assert box.execute([str(environment / "bin/python"), "main.py"]).returncode == 1


def test_an_installed_script_is_not_the_projects(box):
    box.write("env/pyvenv.cfg", "")
    box.write("env/bin/tool", TYPO)
    assert box.reknit("env/bin/tool").returncode == 1
    assert box.read("env/bin/tool") == TYPO
