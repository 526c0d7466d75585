"""Tells the runner how a request is going, in the same way for all tools."""

from __future__ import annotations

import atexit
import faulthandler
import os
import sys
from time import perf_counter
from types import FrameType
from typing import Callable, NoReturn, Protocol, Sequence, TypeVar

from . import c_tracer, children, failures, tracing
from .comparing import Comparer
from .failures import Failure
from .formatting import WithoutFormatting
from .preload import Observer
from .sources import Sources
from .stepping import Stepper
from .swapping import Load
from .wire import CUT, MOST_OUTPUT, Request, Wire

T = TypeVar("T")
# Tests replace these. freezegun looks for clocks among a module's attributes, but not inside them.
_CLOCK, _exit = (perf_counter,), os._exit


class Server(Protocol):
    sources: Sources

    def serve(self) -> Progress:
        """Returns once for each request, in a process of its own."""


def printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


class Progress:
    """One request, in the process that runs it."""

    def __init__(self, request: Request, wire: Wire, sources: Sources, journal: tracing.Journal) -> None:
        self.request, self.wire, self.sources = request, wire, sources
        self.collected = False
        self._journal = journal
        self._started = self._collected = self._began = _CLOCK[0]()
        self._has_failed = False
        self._lines: tracing.Seen = {}
        self._loaded: tracing.Seen = {}
        self._unloadable: dict[str, tuple[str, Failure, tracing.Seen]] = {}
        self._observer = Observer() if request.learn else None
        errors = sources.recompile(request.changed)
        if errors:
            self.give_up(errors)
        faulthandler.enable(wire.log, all_threads=False)
        borrowed = c_tracer.borrow(sources, journal, wire) if request.coverage and not request.crash_proof else None
        tracer = borrowed or tracing.start(sources, journal, request.coverage)
        self._tracer: tracing.Tracer | WithoutFormatting = WithoutFormatting(tracer) if request.coverage else tracer
        self._children = children.Watcher(sources, tracer) if request.coverage else None
        self._stepper = Stepper(request.focus, sources, wire) if request.focus else None
        self._comparer = Comparer(request.comparison, sources) if request.comparison else None
        self._priming: tuple[Load, Callable[[], Request]] | None = None
        self.screened = False
        # Why a tool's process must not be forked for each edit, if it must not.
        self.objection = ""

    def prime(self, serve: Callable[[], Request]) -> None:
        """Has this process call serve once the tests are loaded. That returns in a fork, for each screened request."""
        self._priming = Load(self.sources), serve

    def _screen(self, load: Load, serve: Callable[[], Request], loaded: set[str]) -> None:
        objection = load.end() or self.objection
        if objection:
            self.note(f"{objection}, so the tests are loaded anew for each edit")
        if objection or self._unloadable:
            return
        self.request, self.screened = serve(), True
        self._started = _CLOCK[0]()
        errors = self.sources.recompile(self.request.changed)
        if errors:
            self.give_up(errors)
        if not loaded.issuperset(self.request.tests) or self.request.swap and not load.swap(self.request.swap):
            self.wire.send("declined")
            _exit(0)

    def describe(self, error: BaseException) -> Failure:
        return failures.describe(error, self.sources.settings.root)

    def loading(self, unit: str, file: str) -> None:
        """A unit is a file or module of tests. It stands for them as a test when it cannot be loaded."""
        self.wire.send("loading", id=unit, file=self.sources.name(file))

    def failed_to_load(self, unit: str, file: str, failure: Failure) -> None:
        tracing.merge(self._loaded, self._tracer.take())
        lines: tracing.Seen = {}
        tracing.merge(lines, self._loaded)
        self._unloadable.setdefault(unit, (self.sources.name(file), failure, lines))

    def select(self, found: Sequence[tuple[str, str, T]]) -> list[tuple[str, str, T]]:
        """Ends the loading. Takes and gives tests as an ID, a file and the tool's own object."""
        self.collected = True
        if self._stepper:
            self._stepper.end_stage()
        tracing.merge(self._loaded, self._tracer.take())
        by_id: dict[str, tuple[str, str, T]] = {}
        for name, file, test in found:
            unique, count = printable(name), 1
            while unique in by_id:
                count += 1
                unique = f"{printable(name)} #{count}"
            by_id[unique] = (unique, self.sources.name(file), test)
        if self._priming:
            self._screen(*self._priming, set(by_id))
        chosen = [by_id[name] for name in self.request.tests or by_id if name in by_id and name not in self.request.settled]
        for unit, (file, failure, lines) in self._unloadable.items():
            self.wire.send("unloadable", result=self._result(unit, file, "failed", failure, "", lines))
        tests = [{"id": name, "file": file} for name, file, _ in chosen] if self.request.listing else []
        self.wire.send("collected", tests=tests, count=len(chosen), lines=tracing.listed(self._loaded), elapsed=self._elapsed())
        self._collected = _CLOCK[0]()
        return [] if self.request.listing else chosen

    def may_go_on(self) -> bool:
        """However long the tests took to load, they get half of the time to run."""
        has_time = self._elapsed() < self.request.seconds or _CLOCK[0]() - self._collected < self.request.seconds / 2
        return has_time and not (self._has_failed and self.request.stop_at_failure)

    def begin(self, name: str, file: str) -> None:
        self._tracer.take()
        self._journal.clear()
        self._lines = {}
        if self._children:
            self._children.uncovered = ""
        if self._comparer:
            self._comparer.begin(name)
        self.wire.send("began", id=name, file=file, elapsed=self._elapsed())
        self._began = _CLOCK[0]()

    def take_lines(self) -> tracing.Seen:
        """Gives what ran since the last call, for a fixture that later tests share. This test keeps it too."""
        lines = self._tracer.take()
        if self._children:
            tracing.merge(lines, self._children.take())
        self.credit(lines)
        return lines

    def credit(self, lines: tracing.Seen) -> None:
        tracing.merge(self._lines, lines)

    def end(self, name: str, file: str, failure: Failure | None, skipped: bool, output: str) -> None:
        self.take_lines()
        if self._stepper:
            self._stepper.end_stage()
        self._has_failed |= failure is not None
        outcome = "failed" if failure else "skipped" if skipped else "passed"
        self.wire.send("result", result=self._result(name, file, outcome, failure, output, self._lines), elapsed=self._elapsed())

    def _result(self, name: str, file: str, outcome: str, failure: Failure | None, output: str, lines: tracing.Seen) -> object:
        message, trace, frames, in_setup = failure or Failure("")
        if len(output) > MOST_OUTPUT:
            output = CUT + output[-MOST_OUTPUT:]
        return {
            "id": name, "file": file, "outcome": outcome, "seconds": _CLOCK[0]() - self._began, "message": message,
            "output": trace + output, "frames": frames, "in_setup": in_setup, "lines": tracing.listed(lines),
            "uncovered": self._children.uncovered if self._children else "",
        }  # fmt: skip

    def _elapsed(self) -> float:
        return _CLOCK[0]() - self._started

    def note(self, text: str) -> None:
        self.wire.send("note", text=text)

    def interrupt(self, frame: FrameType | None) -> NoReturn:
        try:
            sys.setrecursionlimit(sys.getrecursionlimit() + 100)
            self.take_lines()
            lines = tracing.listed(self._lines)
            stack = failures.describe_stack(frame, self.sources.settings.root)
            self.wire.send("stuck", result={"output": stack.trace, "frames": stack.frames, "lines": lines})
        finally:
            _exit(1)

    def give_up(self, output: str) -> NoReturn:
        self.wire.send("broken", text=output or "the tests were not collected")
        _exit(1)

    def finish(self) -> NoReturn:
        if not self.collected:
            self.give_up(self.wire.logged())
        self.wire.send("finished", modules=self._observer.findings(self.sources) if self._observer else None)
        # Waiting for threads and freeing every object, as a normal exit does, would only cost time.
        atexit._run_exitfuncs()
        _exit(0)
