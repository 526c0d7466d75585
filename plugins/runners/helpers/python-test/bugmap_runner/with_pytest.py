"""Runs a request as a pytest plugin."""

from __future__ import annotations

import faulthandler
import os
import sys
from typing import Any, Generator

import pytest

from . import doctests, pytest_settings, stable_ids, tracing
from .failures import Failure, stable_message
from .progress import Progress, Server

Wrapper = Generator[None, Any, None]


def _path(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


class _Plugin:
    progress: Progress

    def __init__(self, server: Server) -> None:
        self._server, self._settings = server, server.sources.settings
        self._units: dict[str, str] = {}
        self._wanted_text = ""
        self._shared_lines: dict[str, tracing.Seen] = {}
        self._failure: Failure | None = None
        self._described: Failure | None = None
        self._skipped, self._output = False, ""
        self._ran_through = False
        self._collected: list[Any] = []

    def _unit(self, path: str) -> str:
        if path not in self._units:
            self._units[path] = os.path.relpath(path, self._settings.folder).replace(os.sep, "/")
        return self._units[path]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        # The last moment before any of the project is imported.
        self.progress = self._server.serve()
        pytest_settings.disable_options(early_config.known_args_namespace, self.progress.request)
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        request = self.progress.request
        pytest_settings.disable_options(config.option, request)
        pytest_settings.select_tests(config, request, self._settings)
        if request.stop_at_failure and len(request.tests) < 100:
            self._wanted_text = "\n".join(request.tests)
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> list[object] | None:
        """Skips parametrising functions that are not wanted."""
        if self._wanted_text and name not in self._wanted_text and name.isascii() and name.startswith("test"):
            if self._unit(_path(collector)) not in self.progress.request.tests:
                return []
        return None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        path = _path(collector)
        if isinstance(collector, pytest.File):
            self.progress.loading(self._unit(path), path)
        report = (yield).get_result()
        if report.failed:
            excinfo = getattr(getattr(report, "call", None), "excinfo", None)
            failure = self._describe_load(excinfo.value) if excinfo else _failure_from_report(report)
            self.progress.failed_to_load(self._unit(path), path, failure)

    def _describe_load(self, error: BaseException) -> Failure:
        wrapped = type(error).__name__ in ("CollectError", "ConftestImportFailure")
        return self.progress.describe(error.__cause__ if wrapped and error.__cause__ else error)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self) -> Wrapper:
        # pytest has pointed it elsewhere, and at all threads.
        faulthandler.enable(self.progress.wire.log, all_threads=False)
        yield

    def pytest_itemcollected(self, item: Any) -> None:
        """Sees every test in its own order, before any is deselected or moved."""
        self._collected.append(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        names = stable_ids.stabilize([self._id(item) for item in self._collected], self._settings.scratch)
        name_of = dict(zip(map(id, self._collected), names))
        found = {item.nodeid + _path(item): item for item in session.items}.values()
        chosen = self.progress.select([(name_of.get(id(item)) or self._id(item), _path(item), item) for item in found])
        for index, (name, file, item) in enumerate(chosen):
            if not self.progress.may_go_on():
                break
            self._run(name, file, item, chosen[index + 1][2] if index + 1 < len(chosen) else None)
        else:
            # The last test has torn the fixtures down, and the session is the primed process's to end.
            if self.progress.screened:
                self.progress.finish()
        self._ran_through = True
        return True

    def _id(self, item: Any) -> str:
        """Is relative to where the command runs, whatever pytest takes for its rootdir."""
        return self._unit(_path(item)) + "::" + str(item.nodeid.partition("::")[2] or item.name)

    def _run(self, name: str, file: str, item: Any, following: Any) -> None:
        self._failure, self._skipped, self._output = None, False, ""
        self._skip_formatting(item)
        self._describe_examples(item)
        uncaptured = item.config.getoption("capture", "no") == "no"
        logged = self.progress.wire.log_size() if uncaptured else 0
        self.progress.begin(name, file)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        for fixture in getattr(item, "fixturenames", ()):
            self.progress.credit(self._shared_lines.get(fixture, {}))
        output = self.progress.wire.logged(logged) if uncaptured else self._output
        self.progress.end(name, file, self._failure, self._skipped, output)

    def _skip_formatting(self, item: Any) -> None:
        """pytest parses the source of every frame for its traceback, which takes longer than most tests."""
        thorough = item._repr_failure_py

        def brief(excinfo: Any, *rest: Any, **named: Any) -> object:
            if type(excinfo.value).__name__ == "FixtureLookupError":
                return thorough(excinfo, *rest, **named)
            self._described = self.progress.describe(excinfo.value)
            return self._described.trace

        item._repr_failure_py = brief

    def _describe_examples(self, item: Any) -> None:
        """pytest's report of a doctest starts with the numbered lines of its docstring, and has no frames."""
        if not hasattr(item, "dtest"):
            return
        thorough = item.repr_failure

        def described(excinfo: Any) -> object:
            failure = doctests.describe(excinfo.value, self._settings.root)
            if failure is None:
                return thorough(excinfo)
            self._described = failure
            return failure.trace

        item.repr_failure = described

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        shared = fixturedef.scope != "function"
        if shared:
            self.progress.take_lines()
        yield
        if shared:
            self._shared_lines[fixturedef.argname] = self.progress.take_lines()

    def pytest_runtest_logreport(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if report.failed and self._failure is None:
            failure = self._described if self._described and report.longrepr == self._described.trace else _failure_from_report(report)
            self._failure = failure._replace(in_setup=failure.in_setup or report.when == "setup")
        self._skipped |= report.skipped and not is_subtest
        if report.when == "teardown":
            self._output = "".join(f"--- {title} ---\n{text}\n" for title, text in report.sections)

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        # What is left of pytest's own exit is mostly garbage collection.
        if self._ran_through:
            self.progress.finish()


def _failure_from_report(report: Any) -> Failure:
    """For failures that are no plain exception: missing fixtures, strict xfails."""
    text = str(report.longrepr)
    lines = text.strip().splitlines() or ["failed"]
    marked = [line[1:].strip() for line in lines if line.startswith("E ")]
    return Failure(stable_message("\n".join(marked or lines[-10:])), text + "\n")


def run(server: Server) -> None:
    settings = server.sources.settings
    pytest_settings.cache_rewritten_code(settings.scratch)
    pytest_settings.skip_needless_fixture_search()
    sys.argv = ["pytest", *settings.args]
    pytest.main(list(settings.args), plugins=[_Plugin(server)])
