"""Record each test's outcome in the folder that `REKNIT_PROBE` names."""

import os
import sys

from .. import report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_ERRORS = 12
MAX_COMPARED = 1000
RUNNERS = {"_pytest.config": "with_pytest", "unittest.runner": "with_unittest"}


class Recorder:
    def __init__(self, site: str) -> None:
        self.site = site
        self.folder = os.environ["REKNIT_PROBE"]
        with open(os.path.join(self.folder, "orders")) as file:
            self.orders = eval(file.read())  # Reknit wrote this itself
        self.runner: str | None = None
        self.current = ""
        self.places: set[object] = set()

    def claim(self, runner: str) -> bool:
        """The first runner in a process is the user's. Any that its tests start are not."""
        if self.runner:
            return False
        self.runner = runner
        self.write("started", sys.executable)
        if "socket" not in self.orders:
            from . import endless

            endless.watch()
        return True

    def hide(self) -> None:
        """From here on the tests see the environment of a plain run."""
        for name in ("REKNIT_PROBE", "REKNIT_PLAIN_PATH"):
            os.environ.pop(name, None)
        if self.orders.get("intrudes"):  # else a runner that a test starts would be heard too
            os.environ["REKNIT_PROBE"] = ""
        rest = [
            each for each in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if each != self.site
        ]
        if any(rest):
            os.environ["PYTHONPATH"] = os.pathsep.join(rest)

    def write(self, kind: str, content: object) -> None:
        # Not `open`, which a test may have replaced.
        descriptor = _open(os.path.join(self.folder, "report"), os.O_WRONLY | os.O_APPEND)
        _write(descriptor, ascii((kind, content)).encode() + b"\n")
        _close(descriptor)

    def supporting(self, modules: "list[Any]") -> None:
        """Name the files of tests, fixtures and the runner's settings."""
        settings = sys.modules.get(os.environ.get("DJANGO_SETTINGS_MODULE", ""))
        files = {
            vars(each).get("__file__") for each in (*modules, settings) if type(each) is type(sys)
        }
        self.write("supporting", sorted(filter(None, files)))

    def failed(self, test: str, error: BaseException, compared: "tuple[Any, ...]" = ()) -> None:
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        place = (type(error), trace and (trace.tb_frame.f_code, trace.tb_lineno))
        if place not in self.places and len(self.places) < MAX_ERRORS:
            self.places.add(place)
            self.describe(test, lambda capture: capture.raised(error), compared)

    def describe(self, test: str, how: "Any", compared: "tuple[Any, ...]" = ()) -> None:
        try:
            module = report.import_capture()
            capture = module.Capture(self.orders["editable"])
            sides = [module.views.whole(side, MAX_COMPARED) for side in compared]
            self.write("runtime", capture.runtime())
            self.write("error", (test, how(capture), sides))
        except Exception as trouble:
            self.write("trouble", type(trouble).__name__)

    def ran_too_long(self, number: int, frame: object) -> None:
        if self.current:  # else it is stuck before any test, as at an import
            self.write("test", (self.current, "failed", 0.0))
        self.describe(self.current, lambda capture: capture.stuck(frame))
        os._exit(report.TIMED_OUT)

    def find_spec(self, name: str, path: "Any", target: object = None) -> "Any":
        """As a finder of modules: hook each runner as soon as it has been imported."""
        if name not in RUNNERS or self.runner:
            return None
        others = (each.find_spec(name, path) for each in sys.meta_path if each is not self)
        spec: Any = next(filter(None, others), None)
        if spec:
            load = spec.loader.exec_module

            def load_and_hook(module: object) -> None:
                load(module)
                __import__(f"{__package__}.{RUNNERS[name]}", fromlist=["hook"]).hook(module, self)

            spec.loader.exec_module = load_and_hook
        return spec


_open, _write, _close = os.open, os.write, os.close


def install(site: str) -> None:
    recorder = Recorder(site)
    sys.meta_path.insert(0, recorder)
    if recorder.orders["alarm"]:
        __import__("_signal").signal(recorder.orders["alarm"], recorder.ran_too_long)
    if "REKNIT_REPLAY_PLAN" in os.environ:
        from .. import debugger

        debugger.attend_tests(recorder)
    if recorder.orders.get("covers"):
        import atexit

        from . import covering

        lines_run = covering.start(recorder.orders)
        main = vars(sys.modules["__main__"])
        # By the time of `atexit`, Python has taken a script's `__file__` away.
        atexit.register(
            lambda: recorder.write("lines", (getattr(main["__loader__"], "path", ""), lines_run()))
        )
    original = sys.excepthook

    def uncaught(kind: "Any", error: BaseException, trace: "Any") -> None:
        recorder.failed("", error)
        original(kind, error, trace)

    sys.excepthook = uncaught
