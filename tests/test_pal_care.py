"""`reknit pal` keeps secrets and source safe, and an order's code sees what its caller sees."""

from test_debugger import calls
from test_pal import IMPORT, WAITING, pal
from test_pal_help import ORDER


def test_an_orders_classes_and_comprehensions_see_the_callers_names(box):
    source = """
        import os, jrf_pdb_agent_lib as pal
        def work(global_rate):
            a = pal.do("", "class A:\\n  sep = os.sep\\npal.RESULT = A.sep")
            b = pal.do("", "pal.RESULT = sum(n * global_rate for n in (1, 2))  # not global")
            pal.do("", "globals()['made'] = 1")
            print(a, b, made)
        work(2)
    """
    assert pal(box, source).stdout.endswith("/ 6 1\n")


def test_input_that_ends_within_a_breakpoints_commands_quits(box):
    box.write("main.py", WAITING)
    said = box.shell("reknit pal main.py | head -c 5000", stdin="b 3\ncommands 1\np x\n").stdout
    assert said.endswith("pal: quit\n")


def test_ci_never_prompts_and_fails_with_1(box):
    assert pal(box, WAITING, flags=["--ci"], stdin="c\n").stdout.endswith("pal: quit\n")
    assert pal(box, "raise SystemExit(4)", flags=["--ci"]).returncode == 1


def test_secrets_within_values_and_typed_ones_reach_neither_model_nor_log(box, model):
    box.write("config.py", "API_KEY = 'hush-' + 'module'\nclass Db:\n  token = 'hush-' + 'class'\n")
    source = """
        import config, types, jrf_pdb_agent_lib as pal
        input("Your API key: ")
        app = types.SimpleNamespace(sites=[{"db": {"password": "hush-" + "deep"}}])
        pal.do("Look.")
    """
    looks = ["config.API_KEY", "config.Db.token", "app.sites[0]['db']['password']"]
    model.says("pass")
    model.replies["small"][:0] = calls(
        *(("evaluate", {"expression": each}) for each in looks), ("ready", {})
    )
    pal(box, source, stdin="hush-typed\n")
    heard, log = model.prompts[-1], box.read("pdb_session.log")
    assert (heard.count("<secret-"), log.count("<secret-")) == (3, 4) and "hush" not in heard + log


def test_no_mask_hides_a_part_of_the_code_that_is_to_be_accepted(box, model):
    model.says('token = \'open("ran", "w")\'\npal.RESULT = eval(token)')
    assert 'open("ran", "w")' in pal(box, ORDER, stdin="n\n").stdout


def test_saving_does_not_break_an_f_string(box, model):
    source = f"{IMPORT}x = 21\nprint(f\"got {{pal.do('Double x.')}}\")\n"
    model.says('y = x * len("ab")\npal.RESULT = y')
    said = pal(box, source, stdin="s\n").stdout
    assert said.endswith("got 42\n") and ("not saved" in said) == (box.read("main.py") == source)
    assert pal(box, box.read("main.py"), "--pal-yes").stdout.endswith("got 42\n")


def test_threads_keep_their_orders_apart(box):
    source = """
        import threading, jrf_pdb_agent_lib as pal
        from concurrent.futures import ThreadPoolExecutor
        both = threading.Barrier(2)
        def work(n):
            return pal.do("", "both.wait(); pal.RESULT = n; both.wait()")
        with ThreadPoolExecutor(2) as pool:
            apart = list(pool.map(work, (1, 2)))
            print(apart, pal.do("", "pool.submit(setattr, pal, 'RESULT', 3).result()"))
    """
    assert pal(box, source).stdout.endswith("[1, 2] 3\n")


def test_a_pool_does_not_wait_for_a_worker_that_quit(box):
    source = """
        import multiprocessing, jrf_pdb_agent_lib as pal
        with multiprocessing.Pool(1) as pool:
            pool.map(pal.do, ["Well?"])
    """
    result = pal(box, source)
    assert (result.stdout.splitlines()[-1], result.returncode) == ("pal: quit", 0)


def test_a_closed_stdin_is_the_end_of_input(box):
    assert pal(box, "import sys\nsys.stdin.close()\n" + WAITING).stdout.endswith("pal: quit\n")
