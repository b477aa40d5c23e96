"""How long a repair takes in each sandbox, its check and the program's own runs included.

Usage: python bench/sandboxes.py NAME...    such as bubblewrap landlock podman
"""

import sys
import tempfile
from pathlib import Path

from speed import REKNIT, medians

FILES = 20_000


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = [f"{REKNIT} --sandbox {each} typo.py" for each in names]
        small = medians(folder, 7, *commands)
        for number in range(FILES):
            (folder / f"part{number % 200}").mkdir(exist_ok=True)
            (folder / f"part{number % 200}/{number}.txt").write_text("data\n" * 200)
        large = medians(folder, 3, *commands)
    for each, one, many in zip(names, small, large, strict=True):
        print(f"{each:12}{one:.2f} s alone, {many:.2f} s among {FILES:,} files")


if __name__ == "__main__":
    main(sys.argv[1:])
