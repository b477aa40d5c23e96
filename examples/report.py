"""Revenue by region: report.py SALES.csv"""

import csv
import sys


def load(path):
    with open(path, newline="") as file:
        return [
            {"region": row["region"], "units": row["units"], "price": float(row["price"])}
            for row in csv.DictReader(file)
        ]


def main(path):
    revenue = defaultdict(float)
    for sale in load(path):
        revenue[sale["region"]] += sale["units"] * sale["price"]
    for region, total in sorted(revenue.items()):
        print(f"{regoin:<6}{total:>9.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
