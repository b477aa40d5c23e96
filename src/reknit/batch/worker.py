"""The process of one job. It finds its order in a file, and leaves its answer there."""

import pickle
import sys

from reknit.batch.work import answer

if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        result = answer(*pickle.load(file))
    with open(sys.argv[1], "wb") as out:
        pickle.dump(result, out)
