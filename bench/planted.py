"""Plant one-line bugs in real projects with cosmic-ray, and see how `reknit --test` does.

Usage: python bench/planted.py RESULTS.jsonl PROJECT:SOURCE_FOLDER...

Each project is an unpacked source distribution whose tests pass under `python -m pytest`, with
cosmic-ray installed beside them. It must not be in a git repository, which would give the bug away.
A run that is stopped goes on where it was.
"""

import argparse
import ast
import contextlib
import difflib
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

TEST = f"{sys.executable} -m pytest -q --tb=no -p no:cacheprovider"


def run(command: list[str] | str, root: Path, source: str, seconds: float):
    environment = os.environ | {"PYTHONPATH": str((root / source).parent)}
    started = time.perf_counter()
    words = command.split() if isinstance(command, str) else command
    done = subprocess.run(
        words, cwd=root, env=environment, capture_output=True, text=True, timeout=seconds
    )
    return done, time.perf_counter() - started


def write(path: Path, text: str) -> None:
    path.write_text(text)
    for cached in path.parent.glob(f"__pycache__/{path.stem}.*"):
        cached.unlink()


def mutant(root: Path, source: str, chance: random.Random) -> tuple[Path, str] | None:
    """A kind of mutation, a file by its size, then an operator and a place: all by chance."""
    kinds = defaultdict(list)
    for name in sorted(plugins.operator_names()):
        if not plugins.get_operator(name).arguments() and "NoOp" not in name:
            kinds[name.partition("_")[0]].append(plugins.get_operator(name)())
    files = sorted((root / source).rglob("*.py"))
    (path,) = chance.choices(files, [each.stat().st_size for each in files])
    nodes = list(ast_nodes(get_ast(path.read_text())))
    places = [
        (operator, index)
        for operator in kinds[chance.choice(sorted(kinds))]
        for index in range(sum(len(list(operator.mutation_positions(node))) for node in nodes))
    ]
    return (path, mutate_code(path.read_text(), *chance.choice(places))) if places else None


def attempt(
    root: Path, source: str, path: Path, broken: str, suite: float, reknit: str
) -> dict | None:
    original = path.read_text()
    pairs = difflib.SequenceMatcher(
        None, original.splitlines(), broken.splitlines(), autojunk=False
    )
    changes = [each for each in pairs.get_opcodes() if each[0] != "equal"]
    if len(changes) != 1:
        return None
    line = changes[0][3] + 1
    sources = {each: each.read_text() for each in (root / source).rglob("*.py")}
    try:
        write(path, broken)
        # A bug is one that the tests notice, and that does not hang them.
        if not run(TEST, root, source, 3 * suite + 5)[0].returncode:
            return None
        done, seconds = run(
            [*reknit.split(), "--model", "none", "--json", "--test", TEST], root, source, 600
        )
        events = [
            json.loads(each) for each in done.stderr.splitlines() if each.startswith('{"schema')
        ]
        assert events, done.stderr[-3000:]
        restored = all(
            ast.dump(ast.parse(each.read_text())) == ast.dump(ast.parse(text))
            for each, text in sources.items()
        )
    except subprocess.TimeoutExpired:
        return None
    finally:
        for each, text in sources.items():
            if each.read_text() != text:
                write(each, text)
    statements = [each for each in ast.walk(ast.parse(broken)) if isinstance(each, ast.stmt)]
    start = max(
        (each.lineno for each in statements if each.lineno <= line <= each.end_lineno), default=line
    )
    place = f"{path.relative_to(root)}:{start}"
    searched = next((each for each in events if each["event"] == "searched"), {})
    return {
        "place": place,
        "bug": [text.splitlines()[line - 1].strip() for text in (original, broken)],
        "verdict": events[-1].get("verdict", done.stderr[-500:]),
        "message": events[-1].get("message"),
        "restored": restored,
        "ranked": place in searched.get("ranked", ()),
        "suspected": place in searched.get("suspects", ()),
        "edits": re.findall(
            r"(?m)^[-+] .*", "".join(each["diff"] for each in events if each["event"] == "proposed")
        ),
        "candidates_a_second": searched and searched["candidates"] / max(searched["seconds"], 1e-3),
        "seconds": seconds,
        "suite": suite,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("projects", nargs="+")
    parser.add_argument("--each", type=int, default=10, help="bugs for each project")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reknit", default="reknit", help="the command, with any options")
    options = parser.parse_args()
    results = []
    with contextlib.suppress(FileNotFoundError):
        results = [json.loads(line) for line in options.results.read_text().splitlines()]
    for project in options.projects:
        folder, source = project.split(":")
        root = Path(folder).resolve()
        done, suite = min(
            (run(TEST, root, source, 600) for _ in range(2)), key=lambda pair: pair[1]
        )
        assert not done.returncode, done.stdout[-2000:]
        draw = max((each["draw"] for each in results if each["project"] == root.name), default=0)
        while sum(each["project"] == root.name for each in results) < options.each:
            draw += 1
            planted = mutant(root, source, random.Random(f"{options.seed} {root.name} {draw}"))
            if planted and (result := attempt(root, source, *planted, suite, options.reknit)):
                results.append(result | {"project": root.name, "draw": draw})
                with options.results.open("a") as file:
                    print(json.dumps(results[-1]), file=file)
    verified = [each for each in results if each["verdict"] == "verified"]
    summary = {
        key: sum(each[key] for each in results) for key in ("ranked", "suspected", "restored")
    }
    summary |= {"bugs": len(results), "verified": len(verified)}
    summary["median_seconds"] = statistics.median(each["seconds"] for each in results)
    summary["median_allowed"] = statistics.median(5 * each["suite"] + 10 for each in results)
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
