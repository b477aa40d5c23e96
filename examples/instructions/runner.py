"""Runs the JSON instructions in steps/. One names a method that has been renamed.

    python runner.py
"""

import importlib
import json
from pathlib import Path

import reknit

STEPS = Path(__file__).parent / "steps"


@reknit.on_error(key="MissingMethod")
def fix_code(error):
    print(f"{error.step}: {error.message}")
    for method in error.available_methods():
        print("  there is", method)
    return reknit.RETRY if error.repair() else reknit.RAISE


@reknit.heal(editable=STEPS)
def run(path):
    instruction = json.loads(path.read_text())
    module = importlib.import_module(instruction["module"])
    return getattr(module, instruction["method"])(**instruction["parameters"])


if __name__ == "__main__":
    for path in sorted(STEPS.glob("*.json")):
        print(f"{path.stem}: {run(path)}")
