"""Steps through one function with sys.settrace. A traced run has no coverage, so nothing else of ours wants that hook."""

from __future__ import annotations

import os
import sys
import threading
from bisect import bisect_right
from time import perf_counter
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from . import exits
from .recording import Recording
from .sources import Sources
from .tracing import TraceFunction
from .values import Printer
from .wire import Focus, Wire

# Calls that showing a value may add to the stack.
_HEADROOM = 50
# The runner hears of each such stretch of stepping, and then waits anew. trace.go allows for one.
_BEAT_SECONDS = 0.5
# In a tuple, where freezegun does not look.
_CLOCK = (perf_counter,)
# As sdk.OuterMark.
_OUTER_MARK = " (outer)"
_DEFINITIONS = (FunctionType, ModuleType, type)


class Stepper:
    """Finds the function's calls in every thread, and has the chosen one followed."""

    def __init__(self, focus: Focus, sources: Sources, wire: Wire) -> None:
        self.focus, self._sources, self._wire = focus, sources, wire
        self.recording = Recording(sources.settings.scratch, focus.most_steps)
        self.printer = Printer(sources.settings.root + os.sep, focus.value_length)
        self._code: CodeType | None = None
        self._is_loading = True
        self._untold_seconds = 0.0
        self._hook: TraceFunction = self._on_call
        sys.setrecursionlimit(sys.getrecursionlimit() + _HEADROOM)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._leave_fork)
        threading.settrace(self._hook)
        sys.settrace(self._hook)

    def _leave_fork(self) -> None:
        self._hook = ignore
        threading.settrace(ignore)
        sys.settrace(None)

    def end_stage(self) -> None:
        """Comes after the loading, and after the test."""
        self._is_loading = False
        if sys.gettrace() is not self._hook:
            self.recording.note("The recursion limit, or a tracer of the project's own, switched the tracing off, so later steps and calls may be missing.")
            sys.settrace(self._hook)

    def _on_call(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        code = frame.f_code
        if code.co_name != self.focus.name or code is not self._code and not self._adopt(code):
            return None
        if frame.f_trace is not None:
            return frame.f_trace  # It resumes.
        caller = outer_call(frame)
        if caller is None:
            if self.recording.count_call() == self.focus.call:
                if self._is_loading:
                    self.recording.note("This call was made while the tests were being imported.")
                return _Call(self, 0)
        elif isinstance(caller.f_trace, _Call) and not self.recording.is_cut:
            return _Call(self, caller.f_trace.depth + 1)
        frame.f_trace_lines = False
        # The mark keeps a generator from being counted each time that it resumes.
        return ignore if code.co_flags & exits.RESUMABLE else None

    def _adopt(self, code: CodeType) -> bool:
        """Reports whether code is the function's. A module that is imported again has it anew."""
        if code.co_firstlineno != self.focus.first or self._sources.name(code.co_filename) != self.focus.file:
            return False
        if self._code is not None and code.co_name == "<lambda>" and code != self._code:
            self.recording.note(f"Line {self.focus.first} has several lambdas. The one that was called first was traced.")
            return False
        self._code = code
        return True

    def record(self, frame: FrameType, depth: int, event: str, value: str = "") -> None:
        began, code, known = _CLOCK[0](), frame.f_code, frame.f_locals
        names = dict.fromkeys(code.co_varnames + code.co_cellvars + code.co_freevars)
        # pytest's rewritten asserts have locals that are no identifiers, and super() has __class__.
        shown = [name for name in names if name in known and name.isidentifier() and name != "__class__"]
        variables = [{"name": name, "value": self.printer.show(known[name])} for name in shown]
        variables += [{"name": name + _OUTER_MARK, "value": self.printer.show(held)} for name, held in globals_of(frame)]
        self.recording.add({"depth": depth, "event": event, "line": frame.f_lineno or 0, "variables": variables, "value": value})
        self._untold_seconds += _CLOCK[0]() - began
        if self._untold_seconds > _BEAT_SECONDS:
            self._untold_seconds = 0
            self._wire.send("stepping")
        # Before 3.13 Python writes the locals back as they were last read, which would undo what another thread has
        # since done to a shared one.
        known = frame.f_locals


def globals_of(frame: FrameType) -> list[tuple[str, object]]:
    """Gives the module's variables that the function names, without its functions and imported modules."""
    named = [(name, frame.f_globals[name]) for name in frame.f_code.co_names if name in frame.f_globals]
    return [(name, held) for name, held in named if not issubclass(type(held), _DEFINITIONS)]


def outer_call(frame: FrameType) -> FrameType | None:
    """Gives the nearest call of the same function that this one is made within."""
    caller = frame.f_back
    while caller is not None and caller.f_code is not frame.f_code:
        caller = caller.f_back
    return caller


def ignore(_frame: FrameType, _event: str, _arg: Any) -> Any:
    return None


class _Call:
    """The trace function of one frame that is recorded."""

    def __init__(self, stepper: Stepper, depth: int) -> None:
        self._stepper, self.depth = stepper, depth
        # How many statements start at or before the last step. It is 0 at the start, and after a yield.
        self._statement = 0
        # Exceptions are kept as text, since holding one would keep its frames alive. These are by bytecode offset,
        # each with its line.
        self._raised: dict[int, tuple[int, str]] = {}
        self._latest = ""

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        if self._stepper.recording.is_cut:
            frame.f_trace_lines = False
        elif event == "line":
            self._on_line(frame)
        elif event == "exception":
            self._latest = self._stepper.printer.show(arg[1])
            self._raised[frame.f_lasti] = frame.f_lineno, self._latest
        elif event == "return":
            self._on_leaving(frame, arg)

    def _on_line(self, frame: FrameType) -> None:
        line = frame.f_lineno
        if self._raised:
            self._raised = {offset: raised for offset, raised in self._raised.items() if raised[0] != line}
        # A statement has an event for each of its lines, and from 3.12 for each turn of a comprehension in it.
        statement = bisect_right(self._stepper.focus.statements, line or 0)
        if statement and statement != self._statement:
            self._statement = statement
            # A bare raise, and the end of a finally, throw this with no event.
            if sys.exc_info()[1] is not None:
                self._latest = self._stepper.printer.show(sys.exc_info()[1])
            self._stepper.record(frame, self.depth, "line")

    def _on_leaving(self, frame: FrameType, passed: object) -> None:
        stepper, raised = self._stepper, self._raised.get(frame.f_lasti)
        if exits.has_returned(frame):
            stepper.record(frame, self.depth, "return", stepper.printer.show(passed))
        elif exits.is_at_pause(frame) and (passed is not None or not raised):
            for value in exits.yielded(frame, passed):
                self._statement = 0
                stepper.record(frame, self.depth, "yield", stepper.printer.show(value))
        else:
            thrown = raised[1] if raised else self._latest
            # A generator that is dropped, and has nothing to tidy up, just ends at its last yield.
            if self._statement or thrown != "GeneratorExit()":
                stepper.record(frame, self.depth, "throw", thrown)
