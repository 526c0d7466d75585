"""Runs a request with unittest."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
import warnings
from types import ModuleType
from typing import Any, Iterator

from . import tracing
from .failures import Failure
from .progress import Progress, Server
from .sources import file_of

# Ends the ID of a module that stands for its tests.
_UNIT = " (import)"


def flatten(suite: Any) -> Iterator[Any]:
    if isinstance(suite, unittest.BaseTestSuite):
        for member in suite:
            yield from flatten(member)
    elif type(suite).__module__ != "unittest.loader" or hasattr(suite, "_exception"):
        yield suite


class Loader(unittest.TestLoader):
    """Tells of each module that it imports, and keeps the exception where unittest keeps only its text."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress
        self.unloadable: set[str] = set()

    def _get_module_from_name(self, name: str) -> ModuleType:
        if name + _UNIT in self._progress.request.settled:
            raise unittest.SkipTest(name)
        self._progress.loading(name + _UNIT, "")
        try:
            return importlib.import_module(name)
        except unittest.SkipTest:
            raise
        except BaseException as error:
            self.unloadable.add(name)
            self._progress.failed_to_load(name + _UNIT, "", self._progress.describe(error))
            raise unittest.SkipTest(name) from None

    def module_tests(self, name: str) -> list[Any]:
        try:
            return list(flatten(self.loadTestsFromModule(self._get_module_from_name(name))))
        except unittest.SkipTest:
            return []

    def named_tests(self) -> list[Any] | None:
        """Gives the tests in the modules of the request's IDs, or None if only a discovery can find them all."""
        names = self._progress.request.tests
        modules = dict.fromkeys(_module_in(name[: -len(_UNIT)] if name.endswith(_UNIT) else name) for name in names)
        tests = [test for module in modules if module for test in self.module_tests(module)]
        missing = {name for name in names if not name.endswith(_UNIT)} - {test.id() for test in tests}
        # A load_tests function can give tests that are not named after its module.
        return tests if not missing or self.unloadable else None

    def loadTestsFromName(self, name: str, module: ModuleType | None = None) -> unittest.TestSuite:
        if module is None:
            try:
                self._get_module_from_name(_module_in(name) or name)
            except unittest.SkipTest:
                return unittest.TestSuite()
        return super().loadTestsFromName(name, module)


def _module_in(name: str) -> str:
    """Gives the longest start of a dotted name that is a file or folder, without importing it."""
    parts = name.split(".")
    for count in range(len(parts), 0, -1):
        for folder in sys.path:
            path = os.path.join(folder, *parts[:count])
            if os.path.isfile(path + ".py") or os.path.isdir(path):
                return ".".join(parts[:count])
    return ""


class _Command(unittest.TestProgram):
    """Reads the user's arguments, and loads nothing until asked."""

    def createTests(self, from_discovery: bool = False, Loader: Any = None) -> None:
        self.discovers = from_discovery

    def runTests(self) -> None:
        pass


def _collect(progress: Progress) -> list[Any]:
    request, settings = progress.request, progress.sources.settings
    command: Any = _Command(module=None, argv=["python -m unittest", *settings.args])
    places = [(start, "test*.py", None) for start in settings.starts]
    if command.discovers and (settings.args or not places):
        places = [(command.start, command.pattern, command.top)]
    named = [] if command.discovers else command.testNames
    loader = Loader(progress)

    if request.tests:
        sys.path[:0] = [os.path.abspath(top or start) for start, _, top in places if os.path.isdir(top or start)]
        wanted = loader.named_tests()
        if wanted is not None:
            return wanted
    elif not request.everything:
        loader.testNamePatterns = command.testNamePatterns or None
        if named:
            return list(flatten(loader.loadTestsFromNames(named)))

    tests: list[unittest.TestCase] = []
    for start, pattern, top in places:
        setattr(loader, "_top_level_dir", None)
        tests += flatten(loader.discover(start, pattern, top))
    found = {test.id() for test in tests}
    for module in dict.fromkeys(map(_module_in, named)):
        tests += [test for test in loader.module_tests(module) if test.id() not in found]
    return tests


class _Result(unittest.TestResult):
    """Keeps what became of the current test, and of the class and module fixtures that tests share."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress
        self.failure: Failure | None = None
        self.was_skipped = self.started = False
        self.fixture_lines: tracing.Seen = {}

    def startTest(self, test: unittest.TestCase) -> None:
        self.started, self.fixture_lines = True, self._progress.take_lines()

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        failure = self._progress.describe(err[1])
        if not isinstance(test, unittest.TestCase) and str(test).startswith("tearDown"):
            self._progress.note(f"{test} failed: {failure.message}")
        else:
            self.failure = self.failure or failure

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.was_skipped |= type(test).__name__ != "_SubTest"

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.was_skipped = True

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.failure = Failure("unexpected success")


class _Suite(unittest.TestSuite):
    """unittest sets fixtures up between taking a test and running it, so a test starts when it is taken."""

    _cleanup = False

    def __init__(self, progress: Progress, chosen: list[tuple[str, str, Any]], result: _Result) -> None:
        super().__init__()
        self._progress, self._chosen, self._result = progress, chosen, result

    def __iter__(self) -> Iterator[Any]:
        progress, result = self._progress, self._result
        shared: dict[type, tracing.Seen] = {}
        for name, file, test in self._chosen:
            if not progress.may_go_on():
                return
            before = result.failure, result.was_skipped
            result.failure, result.was_skipped, result.started = None, False, False
            logged = progress.wire.log_size()
            progress.begin(name, file)
            yield test
            if not result.started:
                result.fixture_lines = progress.take_lines()
                # A failed fixture is told of once, for the first of its tests.
                if result.failure is None and not result.was_skipped:
                    result.failure, result.was_skipped = before
            progress.credit(shared.setdefault(type(test), result.fixture_lines))
            progress.end(name, file, result.failure, result.was_skipped, progress.wire.logged(logged))


def select(progress: Progress, tests: list[Any]) -> list[tuple[str, str, Any]]:
    return progress.select([(test.id(), file_of(sys.modules.get(type(test).__module__)), test) for test in tests])


def run_chosen(progress: Progress, chosen: list[tuple[str, str, Any]]) -> unittest.TestResult:
    if not sys.warnoptions:
        warnings.simplefilter("default")
    result = _Result(progress)
    return _Suite(progress, chosen, result).run(result)


def run(server: Server) -> None:
    progress = server.serve()
    run_chosen(progress, select(progress, _collect(progress)))
    progress.finish()
