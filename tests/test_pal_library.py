"""The parts of `jrf_pdb_agent_lib` that need no prompt, and its use without `reknit pal`."""

import re
import sys
from pathlib import Path

from test_pal import NESTED, pal


def test_the_module_works_under_plain_python(box):
    box.write("main.py", NESTED)
    result = box.execute([sys.executable, "main.py"], stdin="c\nc\nc\n")
    assert result.stdout.count("(Pdb)") == 3 and result.stdout.endswith("\n83\n")


def test_shared_memory_reaches_another_process_and_is_unlinked(box, python):
    name = f"reknit-test-{abs(hash(box.root))}"
    source = f"""
        import subprocess, sys, jrf_pdb_agent_lib as pal
        print("=", pal.receive("{name}"))
        pal.send("{name}", 1), pal.share_memory("{name}", "x" * 9000), pal.send("{name}", [2])
        pal.send("{name}", lambda: "no pickle")
        print("=", pal.receive("{name}"), pal.retrieve_shared_memory("{name}"))
        child = "import jrf_pdb_agent_lib as pal; print('=', pal.receive('{name}'))"
        subprocess.run([sys.executable, "-c", child])
    """
    said = pal(box, source, flags=["--python", python]).stdout
    assert re.findall("^= (.*)", said, re.MULTILINE) == ["None", "[2] [2]", "[2]"]
    assert said.count("pal: error") == 1 and not re.search("Warning|Traceback", said)
    assert not Path("/dev/shm", name).exists()


def test_context_is_saved_and_restored_and_a_module_reloaded(box, python):
    source = """
        import os, pickle, jrf_pdb_agent_lib as pal
        level, min = 1, 1
        def work():
            global level, min
            count, stream = 5, open(os.devnull)
            pal.preserve_full_context()
            count = level = min = 0
            pal.restore_full_context()
            print("=", count, level, min, pickle.load(open("context_snapshot.pkl", "rb")))
        work()
        pal.restore_full_context("absent.pkl"), pal.reload_module("absent")
        for number in (1, 2):
            with open("made.py", "w") as file:
                file.write(f"print('= made', {number})")
            pal.reload_module("made")
    """
    said = pal(box, source, flags=["--python", python]).stdout
    saved = "{'locals': {'count': 5}, 'globals': {'level': 1, 'min': 1}}"
    assert re.findall("^= (.*)", said, re.MULTILINE) == [f"5 1 0 {saved}", "made 1", "made 2"]
    assert said.count("pal: error") == 2
