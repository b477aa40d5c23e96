"""Heal old releases from PyPI that break on today's Python or today's dependencies.

Usage: python bench/old_releases.py FOLDER PYTHON3.11 PYTHON3.13 [SET or RELEASE...]

Each release is unpacked beside a short program that uses it, and the two are the project. A repair
is right if the program, run plainly afterwards, prints what the package's documentation promises.
FOLDER keeps the downloads and each run's messages. No model is used.
"""

import os
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

REKNIT = Path(sys.executable).with_name("reknit")
PLAN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


def install(python: Path, *words: str | Path) -> None:
    subprocess.run([python, "-m", "pip", "install", "-q", "--no-compile", *words], check=True)


def environment(folder: Path, base: str, version: str) -> Path:
    python = folder / version / "bin/python"
    if not python.exists():
        subprocess.run([base, "-m", "venv", folder / version], check=True)
        install(python, *PLAN["dependencies"])
    return python


def heal(folder: Path, python: Path, case: dict[str, str]) -> str:
    release, place = folder / case["release"], folder / "runs" / case["release"]
    if not release.exists():
        install(python, "--no-deps", "--target", release, case["release"])
    shutil.rmtree(place, ignore_errors=True)
    project = shutil.copytree(release, place / "project")
    (project / "main.py").write_text(case["program"])
    variables = os.environ | {"REKNIT_MODEL": "none", "XDG_STATE_HOME": str(place)}

    def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            words, cwd=project, env=variables, input="", capture_output=True, text=True
        )

    if not run(python, "main.py").returncode:
        return "not broken"
    started = time.perf_counter()
    said = run(REKNIT, "--python", python, "--editable", ".", "--rerun", "main.py").stderr
    seconds = time.perf_counter() - started
    (place / "messages").write_text(said)
    verdict = said.splitlines()[-1].removeprefix("reknit: ")
    if verdict.startswith("repaired"):
        is_right = run(python, "main.py").stdout.strip() == case["prints"]
        verdict = "repaired, right" if is_right else "repaired, WRONG"
    return f"{seconds:4.1f} s  {verdict[:160]}"


def main(folder: str, python311: str, python313: str, *names: str) -> None:
    bases = {"3.11": python311, "3.13": python313}
    for case in PLAN["case"]:
        if not names or {case["set"], case["release"]} & {*names}:
            python = environment(Path(folder).resolve(), bases[case["python"]], case["python"])
            outcome = heal(Path(folder).resolve(), python, case)
            print(f"{case['release']:24} {case['python']}  {outcome}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
