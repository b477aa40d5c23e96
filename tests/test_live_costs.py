"""What the library costs a program that it does not repair."""

import sys

from live import run, shown


def test_healthy_calls_and_deliberate_errors_load_and_write_nothing(box):
    source = """
        import sys
        show(lambda: [name for name in sys.modules if name.startswith("reknit.")])

        class Uncopied:
            def __reduce_ex__(self, _):
                sys.exit("copied")

        @reknit.heal
        def step(thing: Uncopied, n: int = 1) -> int:
            "Its words."
            assert n != 2
            if n < 0:
                raise ValueError("negative")
            return n

        for n in (1, 2, -1):
            show(step, Uncopied(), n)
        show(step)
        show(lambda: sorted({"reknit.loop", "reknit.live.recovery", "logging", "inspect"} & set(sys.modules)))
        import inspect
        show(lambda: [str(inspect.signature(step)), step.__doc__])
    """
    result = run(box, source)
    signature = "(thing: __main__.Uncopied, n: int = 1) -> int"
    errors = ["AssertionError", "ValueError", "TypeError"]
    assert shown(result) == [[], 1, *errors, [], [signature, "Its words."]]
    assert not result.stderr and not box.journal.exists()


def test_disabled_it_is_the_plain_function(box):
    source = """
        reknit.install()
        reknit.on_error(lambda error: "handled")
        def step():
            return lib.read_text(1)
        show(lambda: reknit.heal(step) is step)
        step()
    """
    result = run(box, source, REKNIT_DISABLE="1")
    assert result.stdout == "true\n" and "reknit" not in result.stderr.replace(str(box.root), "")
    assert not box.journal.exists()


def test_the_types_keep_a_steps_signature(box):
    source = "import reknit\n@reknit.heal(idempotent=True)\ndef a(n: int) -> str: return ''\n@reknit.heal\ndef b(n: int) -> str: return ''\na('x')\nb('x')\n"
    box.write("main.py", source)
    result = box.execute(["ty", "check", "--python", sys.prefix, "--output-format", "concise"])
    assert result.stdout.count("invalid-argument-type") == 2, result.stdout


def test_an_argument_over_the_limit_is_refused_without_being_read(box):
    source = """
        import resource
        @reknit.heal
        def step(data):
            return lib.read_text(len(data))
        show(step, bytes(1 << 30))
        show(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
    """
    note, megabytes = shown(run(box, source))
    assert "`data` cannot be copied (it is over the limit of 256 MB)" in note and megabytes < 200


def test_a_repair_leaves_the_collector_as_it_was(box):
    source = """
        import gc
        gc.set_threshold(500, 7, 9)

        @reknit.heal
        def step():
            return lib.read_text(1), gc.get_threshold()
        show(step)
    """
    assert shown(run(box, source)) == [[2, [500, 7, 9]]]
