"""`reknit why` and `reknit pal`."""

import random

import inputs
import timing
from inputs import LARGE, PYTHON, SMALL

LONG_RUN = """def scale(values):
    total = 0
    for value in values:
        total += value % 7
    return total - total
print(100 / scale(range(STEPS)))
"""
ORDERS = """import jrf_pdb_agent_lib as pal
rows = [(number, str(number)) for number in range(ROWS)]
for _ in range(ORDERS):
    print(pal.do("count the rows", "pal.RESULT = len(rows)"))
"""


def run(chance: random.Random) -> None:
    why = ("python main.py", "reknit why main.py")
    for lines in (SMALL, LARGE):
        files = inputs.program(PYTHON, lines, chance, is_broken=True)
        timing.compare(f"why, {lines:,} lines", files, *why)
    for steps in (10, 10_000_000):
        files = {"main.py": LONG_RUN.replace("STEPS", str(steps))}
        timing.compare(f"why, after a loop of {steps:,} steps", files, *why)
    for orders, rows in ((1, 10), (1, 1_000_000), (1000, 10)):
        files = {"main.py": ORDERS.replace("ROWS", str(rows)).replace("ORDERS", str(orders))}
        timing.compare(f"pal, orders: {orders:,}, rows: {rows:,}", files, "", "reknit pal main.py")
