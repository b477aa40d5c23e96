"""Programs and data of any size, made from a seed."""

import random
from typing import NamedTuple

SMALL, LARGE = 20, 10_000  # lines
WORDS = ("order", "price", "stock", "client", "invoice", "parcel", "route", "ledger", "budget")


class Language(NamedTuple):
    script: str
    launcher: str
    function: str  # five lines
    ending: str  # it calls FIRST, keeps that in KEPT, and prints USED
    heading: str = ""


LANGUAGES = {
    "Python": Language(
        "main.py",
        "python",
        "def NAME(count):\n    amount = count + NUMBER\n    return amount * 2\n\n\n",
        "KEPT = FIRST(3)\nprint(USED)\n",
    ),
    "JavaScript": Language(
        "main.js",
        "node",
        "function NAME(count) {\n  const amount = count + NUMBER;\n  return amount * 2;\n}\n\n",
        "const KEPT = FIRST(3);\nconsole.log(USED);\n",
    ),
    "TypeScript": Language(
        "main.ts",
        "tsx",
        "function NAME(count: number) {\n  const amount = count + NUMBER;\n  return amount;\n}\n\n",
        "const KEPT = FIRST(3);\nconsole.log(USED);\n",
    ),
    "Bash": Language(
        "main.sh",
        "bash",
        'NAME() {\n  local amount=$(($1 + NUMBER))\n  echo "$amount"\n}\n\n',
        'KEPT=$(FIRST 3)\necho "$USED"\n',
        "set -eu\n",
    ),
    "Ruby": Language(
        "main.rb",
        "ruby",
        "def NAME(count)\n  amount = count + NUMBER\n  amount * 2\nend\n\n",
        "KEPT = FIRST(3)\nputs USED\n",
    ),
    "Go": Language(
        "main.go",
        "go run",
        "func NAME(count int) int {\n\tamount := count + NUMBER\n\treturn amount * 2\n}\n\n",
        "var KEPT = FIRST(3)\n\nfunc main() { fmt.Println(USED) }\n",
        'package main\n\nimport "fmt"\n\n',
    ),
}
PYTHON = LANGUAGES["Python"]


def name(chance: random.Random) -> str:
    return "_".join(chance.sample(WORDS, 2))


def misspelt(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word))
    return word[:at] + word[at + 1 :]


def functions(lines: int, chance: random.Random) -> dict[str, int]:
    """For each function's name, the number that it adds."""
    return {f"{name(chance)}{index}": chance.randrange(2, 999) for index in range(lines // 5)}


def definitions(language: Language, numbers: dict[str, int]) -> str:
    return language.heading + "".join(
        language.function.replace("NAME", each).replace("NUMBER", str(number))
        for each, number in numbers.items()
    )


def program(
    language: Language, lines: int, chance: random.Random, is_broken: bool
) -> dict[str, str]:
    numbers, kept = functions(lines, chance), f"final_{chance.choice(WORDS)}"
    ending = language.ending.replace("FIRST", next(iter(numbers))).replace("KEPT", kept)
    used = misspelt(kept, chance) if is_broken else kept
    return {language.script: definitions(language, numbers) + ending.replace("USED", used)}


def table(rows: int, chance: random.Random) -> str:
    return "item,units\n" + "".join(
        f"{chance.choice(WORDS)},{chance.randrange(100)}\n" for _ in range(rows)
    )


def data_files(count: int) -> dict[str, str]:
    return {f"data/part{number % 200}/{number}.txt": "data\n" * 200 for number in range(count)}
