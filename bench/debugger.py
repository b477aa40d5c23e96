"""`reknit --debugger` without the plain rewrite, for cases that a model has left unfixed.

Usage: python bench/debugger.py [options] SCRIPT [ARGS...]

All the time limit then goes to the debugger, and any repair by a model is its own.
"""

import sys

from reknit.cli import main
from reknit.proposers.model import ModelProposer

if __name__ == "__main__":
    ModelProposer.propose = lambda self, case: iter(())
    sys.argv.insert(1, "--debugger")
    main.main()
