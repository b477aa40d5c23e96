"""A wheel, an sdist and a git URL, each installed outside the checkout by each installer."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from conftest import MENDED, TYPO

pytestmark = pytest.mark.full

CHECKOUT = Path(__file__).parents[1]
TOOLS = Path(sys.executable).parent


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([TOOLS / "uv", "build", "--quiet", "--out-dir", folder, CHECKOUT], check=True)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{CHECKOUT.as_uri()}",
    }


@pytest.mark.parametrize("installer", ["pip", "pipx", "uv"])
@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_it_heals_a_script_and_serves_the_page(box, releases, form, installer):
    home, programs = box.home / "installed", box.home / "installed/bin"
    places = {"PIPX_HOME": home, "UV_TOOL_DIR": home / "tools"}
    places |= dict.fromkeys(("PIPX_BIN_DIR", "PIPX_MAN_DIR", "UV_TOOL_BIN_DIR"), programs)
    commands = {
        "pip": [
            [sys.executable, "-m", "venv", home],
            [programs / "pip", "install", "--no-compile", releases[form]],
        ],
        "pipx": [[TOOLS / "pipx", "install", releases[form]]],
        "uv": [[TOOLS / "uv", "tool", "install", "--python", sys.executable, releases[form]]],
    }
    for command in commands[installer]:
        subprocess.run(command, env=os.environ | places, cwd=box.home, check=True)

    box.write("main.py", TYPO)
    assert box.execute([programs / "reknit", "main.py"]).verdict == "repaired"
    assert box.read("main.py") == MENDED
    serve = [programs / "reknit", "serve", "--port", "0"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(serve, cwd=box.root, env=box.env, **options) as server:
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://[^/]+", line))
            )
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                script = re.search(r'<script[^>]* src="([^"]+)"', client.get("/").text)[1]
                assert "javascript" in client.get(script).headers["content-type"]
        finally:
            server.terminate()
