"""Each runtime under Landlock, which is what a machine without bubblewrap has."""

import sys

import pytest
from runtimes import mends

SCRIPTS = {
    "main.js": "const total = 6;\nconsole.log(«totla¦total»);\n",
    "main.sh": "set -u\ntotal=6\necho $«totla¦total»\n",
    "main.rb": "total = 6\nputs «totla¦total»\n",
    "main.go": 'package main\n\nimport "fmt"\n\nfunc main() {\n\ttotal := 6\n\tfmt.Println(«totla¦total»)\n}\n',
}


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_is_repaired(box, name):
    assert mends(box, {name: SCRIPTS[name]}, REKNIT_SANDBOX="landlock").stdout == "6\n"
