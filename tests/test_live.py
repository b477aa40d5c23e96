"""Healing a step."""

import shutil
import sys
from pathlib import Path

from live import run, shown, verdicts

from reknit.subjects.step import swap

EXAMPLES = Path(__file__).parent.parent / "examples"


def test_the_pipeline_runs_its_first_step_once_and_can_be_undone(box):
    shutil.copytree(EXAMPLES / "pipeline", box.root, dirs_exist_ok=True)
    before = box.read("pipeline.py")
    result = box.execute([sys.executable, "pipeline.py", "0"])
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("extracting") == 1
    assert "north #################### 17" in result.stdout
    assert box.read("pipeline.py") == before.replace("charts.bar_chart", "charts.draw_bars")
    assert box.reknit("undo").returncode == 0
    assert box.read("pipeline.py") == before


def test_old_references_instances_and_closures_get_the_repair(box):
    box.write(
        "shop.py", "import lib\nRATE = None\ndef price(n):\n    return lib.read_text(n) * RATE\n"
    )
    source = """
        import dataclasses, enum, functools, os, threading
        import shop
        from shop import price

        def logged(function):
            @functools.wraps(function)
            def wrapper(*args):
                return function(*args)
            return wrapper

        class Size(enum.Enum):
            BIG = 3

        @dataclasses.dataclass
        class Base:
            size: Size
            def count(self):
                return self.size.value

        class Cart(Base):
            @logged
            @reknit.heal
            @logged
            def total(self, extra=1):
                with LOCK:
                    return price(super().count()) + offset() + extra

        @functools.cache
        def offset():
            return SETTINGS.offset

        class Settings:
            def __init__(self):
                self.values = {"offset": 100}
            def __getattr__(self, name):
                return self.values[name] if name in self.values else object.__getattribute__(self, name)

        def maker(n):
            return lambda: lib.read_text(n)

        LOCK, SETTINGS, shop.RATE = threading.Lock(), Settings(), 10
        assert "REKNIT_TRIAL" not in os.environ, "the top level ran again"
        cart, closure = Cart(Size.BIG), maker(5)
        bound = cart.total
        show(bound)
        show(closure)
        show(price, 1)
    """
    assert shown(run(box, source)) == [161, 10, 20]
    assert verdicts(box) == ["repaired"]
    assert "read_text" not in box.read("main.py") + box.read("shop.py")


def test_two_faults_and_a_new_import_in_a_coroutine(box):
    source = """
        import asyncio, traceback

        @reknit.heal
        async def step(value):
            await asyncio.sleep(0)
            return math.floor(lib.read_text(value))

        def later():
            return traceback.extract_stack()[-1].line

        show(asyncio.run, step(2.25))
        show(later)
    """
    # The import moves every line, so the untouched function needs new code too.
    assert shown(run(box, source)) == [4, "return traceback.extract_stack()[-1].line"]
    assert verdicts(box) == ["repaired"]


def test_a_repair_may_name_what_the_step_did_not_and_the_step_may_look_names_up(box):
    box.write("shop/__init__.py", ""), box.write("shop/rates.txt", "")
    source = """
        import importlib.resources, shop
        TABLES = {"a": [1, 2]}
        WEIGHTS = [3, 4]

        @reknit.heal
        def step(name):
            importlib.resources.files(shop).joinpath("rates.txt").read_text()
            return globals()[name]["a"] + WEIHGTS
        show(step, "TABLES")
    """
    assert shown(run(box, source)) == [[1, 2, 3, 4]]


def test_a_generator_is_retried_only_before_its_first_item(box):
    source = """
        @reknit.heal
        def early(n):
            for each in range(n):
                yield lib.read_text(each)

        @reknit.heal(idempotent=True)
        def late(n):
            yield 0
            yield lib.write_text(n)

        show(list, early(3))
        show(list, late(3))
        show(list, late(3))
    """
    first, second, third = shown(run(box, source))
    assert (first, third) == ([0, 2, 4], [0, 4])
    assert "repaired: not rerun: the generator has handed out items" in second


def test_what_is_not_healed_is_the_original_exception_with_a_note(box):
    source = """
        @reknit.heal
        def step(path):
            try:
                {}[path]
            except KeyError:
                return open(path).read()
        step("absent.txt")
    """
    result = run(box, source)
    assert result.returncode == 1
    assert "KeyError: 'absent.txt'" in result.stderr
    *_, code, _, error, note = result.stderr.splitlines()
    assert code.strip() == "return open(path).read()"
    assert error.startswith("FileNotFoundError")
    assert note.startswith("reknit: left: the file absent.txt does not exist")


def test_what_cannot_be_tried_or_written_is_suggested(box):
    source = """
        import os, socket, threading
        LINK, _ = socket.socketpair()

        @reknit.heal
        def given(thing):
            return lib.read_text(1)

        @reknit.heal
        def shared():
            return LINK.fileno() + lib.read_text(1)

        @reknit.heal
        def unsteady(pid):
            return lib.read_text(1) if os.getpid() == pid else 0

        @reknit.heal
        def read_only():
            return lib.read_text(1)

        show(given, LINK)
        show(shared)
        show(unsteady, os.getpid())
        os.chmod(__file__, 0o444)
        show(read_only)
    """
    notes = shown(run(box, source))
    reasons = [
        "`thing` cannot be copied",
        "`LINK` cannot be copied",
        "does not repeat",
        "read-only",
    ]
    for note, reason in zip(notes, reasons, strict=True):
        assert note.startswith("AttributeError | reknit: suggested: ") and reason in note
    assert "read_all" not in box.read("main.py")


def test_source_edited_since_it_was_imported_is_left(box):
    source = """
        import pathlib

        @reknit.heal
        def step(value):
            return lib.read_text(value)
        me = pathlib.Path(__file__)
        me.write_text(me.read_text().replace("text(value)", "text(-value)", 1))
        show(step, 4)
    """
    (note,) = shown(run(box, source))
    assert "has changed since it was imported" in note
    assert "lib.read_text(-value)" in box.read("main.py")


def test_a_repair_whose_real_retry_fails_is_rolled_back(box):
    source = """
        import os

        @reknit.heal(idempotent=True)
        def step(pid):
            return lib.read_text(1) // (os.getpid() - pid)
        show(step, os.getpid())
        show(step, 0)
    """
    first, second = shown(run(box, source))
    assert first.startswith("AttributeError | reknit: suggested: rolled back")
    assert second.startswith("AttributeError | reknit: suggested: as for an earlier failure")
    assert "read_all" not in box.read("main.py")


def test_a_changed_default_is_swapped_and_the_others_stay(tmp_path):
    before = "MARK = []\ndef step(a, mark=MARK, *, c=1):\n    return mark is MARK, b, c\n"
    after = before.replace("MARK, *, c=1", "MARK, b=2, *, c=3")
    space = {"__file__": (path := str(tmp_path / "steps.py"))}
    exec(compile(before, path, "exec"), space)
    step = space["step"]
    swap.into({"steps": space}, {path: (before, after)})
    assert step(0) == (True, 2, 3)


def test_a_step_that_began_before_another_was_repaired_gets_its_own_repair(box):
    source = """
        @reknit.heal
        def inner(n):
            return math.floor(n)

        @reknit.heal(idempotent=True)
        def outer(n):
            whole = inner(n)
            return lib.read_text(whole)
        show(outer, 2.5)
    """
    assert shown(run(box, source)) == [4]
    assert verdicts(box) == ["repaired", "repaired"]


def test_a_step_that_is_defined_after_a_repair_of_its_file_heals_too(box):
    source = """
        @reknit.heal
        def first(n):
            return math.floor(n)
        show(first, 2.5)

        @reknit.heal
        def second(n):
            return lib.read_text(n)
        show(second, 2)
    """
    assert shown(run(box, source)) == [2, 4]
