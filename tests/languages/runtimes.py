"""A project in any language, on real runtimes. `make test-full` runs these again on the newest."""

import os
import re
import shutil

import pytest
from conftest import TOOLS, tool

IS_NEWEST = bool(os.environ.get("REKNIT_TEST_NEWEST"))


def equip(box):
    """Put the runtimes on the box's PATH. Build caches are shared, as a user's are between runs."""
    for program in ("node", "ruby", "rspec", "go", "shellcheck"):
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    newest = [tool(f"{name}/bin") for name in ("nodejs", "ruby", "go") if IS_NEWEST]
    box.env["PATH"] = os.pathsep.join([*newest, box.env["PATH"], tool("node/node_modules/.bin")])
    box.env["XDG_CACHE_HOME"] = str(TOOLS / "caches")
    box.env["npm_config_update_notifier"] = "false"
    box.env["REKNIT_TIME_LIMIT"] = "300"  # on a slow machine, the default would end a search
    return box


def with_packages(box):
    """As after `npm install`."""
    (box.root / "node_modules").symlink_to(tool("node/node_modules"))


def sides(marked):
    """In a source, «old¦new» marks what is to change."""
    return [re.sub(r"(?s)«(.*?)¦(.*?)»", side, marked) for side in (r"\1", r"\2")]


def lay(box, files):
    for name, marked in files.items():
        box.write(name, sides(marked)[0].encode())


def assert_mended(box, files, result, verdict="repaired"):
    assert (result.verdict, result.returncode) == (verdict, 0), result.stderr
    assert {name: box.read(name) for name in files} == {
        name: sides(text)[1] for name, text in files.items()
    }


def mends(box, files, *arguments, **options):
    """The first file is run, and all are healed with no model into just what they mark."""
    lay(equip(box), files)
    result = box.reknit("--rerun", next(iter(files)), *arguments, **options)
    assert_mended(box, files, result)
    return result


def leaves(box, files, *arguments, **options):
    lay(equip(box), files)
    result = box.reknit("--rerun", next(iter(files)), *arguments, **options)
    assert result.verdict != "repaired", result.stderr
    assert {name: box.read(name) for name in files} == files
    return result
