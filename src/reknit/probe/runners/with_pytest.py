"""pytest: a plugin that records outcomes, or that serves trials once the tests are collected."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Generator
from typing import Any

from .recorder import Recorder


def hook(config_module: Any, recorder: Recorder) -> None:
    def get_config(*arguments: Any, **options: Any) -> Any:
        config = original(*arguments, **options)
        if recorder.claim("pytest"):
            config.pluginmanager.register(Plugin(recorder), "reknit")
        return config

    original, config_module.get_config = config_module.get_config, get_config


def _marked(**options: bool) -> Any:
    """What `pytest.hookimpl` does; pytest is only half imported when this module is."""

    def mark(function: Any) -> Any:
        function.pytest_impl = options
        return function

    return mark


class Plugin:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.is_worker = "socket" in recorder.orders
        self.compared: tuple[Any, ...] = ()
        self.outcome = "passed"
        self.fixture_modules: set[str] = set()
        self.items: dict[str, Any] = {}

    @_marked(hookwrapper=True, tryfirst=True)  # type: ignore[untyped-decorator]
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        if self.is_worker:
            early_config.known_args_namespace.cov_source = None  # pytest-cov would take the tracer
        result = yield
        if result.excinfo:
            self.recorder.failed("", result.excinfo[1].__cause__ or result.excinfo[1])

    @_marked(hookwrapper=True, tryfirst=True)  # type: ignore[untyped-decorator]
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        if self.is_worker:
            vars(config.option).update(numprocesses=0, dist="no", tx=[], tbstyle="no")
        if self.recorder.orders.get("trial"):  # the real run has left its failures in the cache
            vars(config.option).update(lf=False, stepwise=False)
        if self.recorder.orders.get("whole"):
            vars(config.option).update(maxfail=0, continue_on_collection_errors=True)
        yield

    def pytest_collection(self) -> None:
        self.recorder.hide()  # not earlier: pytest-xdist's workers must inherit the probe

    def pytest_collection_finish(self, session: Any) -> None:
        tests = {
            item.module for item in session.items if hasattr(item, "originalname")
        }  # no doctests
        self.recorder.supporting([*session.config.pluginmanager.get_plugins(), *tests])

    @_marked(tryfirst=True)  # type: ignore[untyped-decorator]
    def pytest_fixture_setup(self, fixturedef: Any) -> None:
        name = getattr(fixturedef.func, "__module__", "")
        if name not in self.fixture_modules and not self.is_worker:
            self.fixture_modules.add(name)
            self.recorder.supporting([sys.modules.get(name)])

    def pytest_assertrepr_compare(self, left: object, right: object) -> None:
        self.compared = (left, right)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.recorder.current, self.compared = nodeid, ()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.recorder.write("uncollected", report.nodeid)
        elif report.skipped:
            self.recorder.write("test", (report.nodeid, "skipped", 0.0))

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if self.is_worker:
            return
        error = call.excinfo.value
        if type(error).__name__ == "CollectError":
            error = error.__cause__ or error
        self.recorder.failed(node.nodeid, error, self.compared)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not self.is_worker:
            self.recorder.write("test", (report.nodeid, report.outcome, report.duration))
        elif report.failed:
            self.outcome = "failed"  # a subtest's

    def pytest_sessionfinish(self) -> None:
        self.recorder.write("ended", None)

    @_marked(tryfirst=True)  # type: ignore[untyped-decorator]
    def pytest_runtestloop(self, session: Any) -> None:
        if self.is_worker:
            from _pytest.assertion import rewrite

            from . import worker

            # To explain a failed assertion takes time, and makes each `__repr__` a suspect.
            vars(rewrite).update(_saferepr=lambda _: "", _call_reprcompare=lambda *_: "")
            self.items = {item.nodeid: item for item in session.items}
            worker.serve(self.recorder, list(self.items), self.run)

    def run(self, name: str, following: str | None) -> bool:
        item = self.items[name]
        given = getattr(getattr(item, "callspec", None), "params", {})
        is_plain = type(item).__name__ == "Function" and not item.cls
        is_plain = is_plain and {mark.name for mark in item.iter_markers()} <= {"parametrize"}
        # A test that needs nothing from pytest runs many times faster without it.
        if is_plain and _is_direct(item):
            item.obj(**given)
            return True
        from _pytest.runner import runtestprotocol

        self.outcome = "passed"
        item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
        reports = runtestprotocol(item, log=False, nextitem=self.items.get(following or ""))
        return self.outcome == "passed" and all(report.passed for report in reports)


def _is_direct(item: Any) -> bool:
    """Whether its parameters go straight to it, and not through fixtures."""
    is_indirect = any(mark.kwargs.get("indirect") or mark.args[2:] for mark in item.iter_markers())
    named = {name for mark in item.iter_markers() for name in _parameters(mark)}
    return (
        not is_indirect
        and named == set(item.fixturenames)
        and not inspect.iscoroutinefunction(item.obj)
    )


def _parameters(mark: Any) -> list[str]:
    names = mark.args[0] if mark.args else mark.kwargs["argnames"]
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)
