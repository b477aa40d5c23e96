import sys

# With -m the user's folder comes first, where a `random.py` would pass for the standard one.
if not sys.flags.safe_path:
    sys.path.append(sys.path.pop(0))

from wolverine.command import main

main()
