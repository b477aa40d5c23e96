"""pytest: a plugin that records outcomes, or that serves trials once the tests are collected."""

from __future__ import annotations

import inspect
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
        self.outcome, self.seconds = "passed", 0.0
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
            vars(config.option).update(numprocesses=0, dist="no", tx=[], tbstyle="no", lf=False)
        yield

    def pytest_collection(self) -> None:
        self.recorder.hide()  # not earlier: pytest-xdist's workers must inherit the probe

    def pytest_assertrepr_compare(self, left: object, right: object) -> None:
        self.compared = (left, right)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.recorder.current, self.compared = nodeid, ()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.recorder.write("uncollected", report.nodeid)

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
            from . import worker

            self.items = {item.nodeid: item for item in session.items}
            worker.serve(self.recorder, list(self.items), self.run)

    def run(self, name: str, following: str | None) -> bool:
        item = self.items[name]
        given = getattr(getattr(item, "callspec", None), "params", {})
        is_plain = type(item).__name__ == "Function" and not item.cls
        is_plain = is_plain and {mark.name for mark in item.iter_markers()} <= {"parametrize"}
        # A test that needs nothing from pytest runs many times faster without it.
        if is_plain and set(item.fixturenames) == set(given) and _is_direct(item):
            item.obj(**given)
            return True
        from _pytest.runner import runtestprotocol

        self.outcome = "passed"
        item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
        reports = runtestprotocol(item, log=False, nextitem=self.items.get(following or ""))
        return self.outcome == "passed" and all(report.passed for report in reports)


def _is_direct(item: Any) -> bool:
    definitions = item._fixtureinfo.name2fixturedefs.values()
    is_fixture = any(
        each[-1].func.__name__ != "get_direct_param_fixture_func" for each in definitions
    )
    return not is_fixture and not inspect.iscoroutinefunction(item.obj)
