"""A slow first step, and a last one that calls a function which has been renamed.

    python pipeline.py [SECONDS]
"""

import sys
import time

import charts

import reknit


@reknit.heal
def extract(seconds):
    print("extracting, which takes a while", flush=True)
    time.sleep(seconds)
    return [("north", 12), ("south", 7), ("north", 5), ("west", 9), ("south", 4)]


@reknit.heal
def total(rows):
    totals = {}
    for region, amount in rows:
        totals[region] = totals.get(region, 0) + amount
    return totals


@reknit.heal
def report(totals):
    return charts.bar_chart(totals, width=20)


if __name__ == "__main__":
    rows = extract(float(sys.argv[1]) if sys.argv[1:] else 5)
    print(report(total(rows)))
