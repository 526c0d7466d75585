"""Line coverage. Each line costs something only the first time that a test runs it."""

from __future__ import annotations

import dis
import mmap
import sys
import threading
from types import CodeType, FrameType
from typing import Any, Callable, Dict, Protocol, Set

from .sources import Sources
from .wire import Lines

Seen = Dict[str, Set[int]]
TraceFunction = Callable[[FrameType, str, Any], Any]


def merge(into: Seen, more: Seen) -> None:
    for name, numbers in more.items():
        into.setdefault(name, set()).update(numbers)


def listed(seen: Seen) -> Lines:
    return {name: list(numbers) for name, numbers in list(seen.items())}


class Recorder(Protocol):
    def add(self, name: str, line: int) -> None:
        """Hears of each line as it first runs."""


class Journal:
    """The lines of the running test, in memory that the server shares, so that they outlive a crash."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, 32 << 20)

    def add(self, name: str, line: int) -> None:
        try:
            self._memory.write(f"{line} {name}\n".encode(errors="replace"))
        except ValueError:
            pass  # Full, after half a million lines.

    def clear(self) -> None:
        used = self._used()
        self._memory[:used] = bytes(used)
        self._memory.seek(0)

    def read(self) -> Lines:
        lines: Lines = {}
        for record in self._memory[: self._used()].decode(errors="replace").split("\n")[:-1]:
            line, _, name = record.partition(" ")
            if line.isdigit():
                lines.setdefault(name, []).append(int(line))
        return lines

    def _used(self) -> int:
        end = self._memory.find(b"\0", 0)
        return len(self._memory) if end < 0 else end


class Tracer:
    """Sees nothing. It serves runs without coverage."""

    def __init__(self, sources: Sources, journal: Recorder) -> None:
        self._name, self._journal = sources.name, journal
        self._seen: Seen = {}

    def take(self) -> Seen:
        """Gives the lines that have run since the last call. The first call starts the tracing."""
        seen, self._seen = self._seen, {}
        self._arm()
        return seen

    def continue_in_fork(self, journal: Recorder) -> None:
        self._journal = journal
        self.take()

    def _arm(self) -> None:
        pass

    def _record(self, name: str, line: int) -> None:
        if line:
            self._seen.setdefault(name, set()).add(line)
            self._journal.add(name, line)


class _Monitor(Tracer):
    """For Python 3.12 and later. Only the project's code gets line events, and each switches itself off."""

    def __init__(self, sources: Sources, journal: Recorder) -> None:
        super().__init__(sources, journal)
        self._api = api = getattr(sys, "monitoring")
        # Debuggers, coverage.py and Hypothesis take the lower numbers.
        self._tool = next(tool for tool in range(4, -1, -1) if api.get_tool(tool) is None)
        self._spent: dict[int, CodeType] = {}
        api.use_tool_id(self._tool, "bugmap")
        api.register_callback(self._tool, api.events.PY_START, self._on_start)
        api.register_callback(self._tool, api.events.LINE, self._on_line)
        api.set_events(self._tool, api.events.PY_START)

    def _arm(self) -> None:
        # restart_events would also wake every function of pytest's, for each test.
        spent, self._spent = self._spent, {}
        for code in list(spent.values()):
            self._api.set_local_events(self._tool, code, 0)
            self._api.set_local_events(self._tool, code, self._api.events.LINE)

    def _on_start(self, code: CodeType, _offset: int) -> object:
        if self._name(code.co_filename):
            self._api.set_local_events(self._tool, code, self._api.events.LINE)
        return self._api.DISABLE

    def _on_line(self, code: CodeType, line: int) -> object:
        self._spent[id(code)] = code
        self._record(self._name(code.co_filename), line)
        return self._api.DISABLE


class _SetTrace(Tracer):
    """Declines frames outside the project, and those of code with no line left to see."""

    def __init__(self, sources: Sources, journal: Recorder) -> None:
        super().__init__(sources, journal)
        self._touched: list[tuple[set[int], frozenset[int]]] = []
        self._on_call = self._call_tracer()
        threading.settrace(self._on_call)

    def _arm(self) -> None:
        touched, self._touched = self._touched, []
        for unseen, lines in touched:
            unseen.update(lines)
        # A RecursionError in a trace function switches it off, as does a test with a tracer of its own.
        sys.settrace(self._on_call)

    def _call_tracer(self) -> TraceFunction:
        foreign: set[str] = set()
        # By id, as hashing code is slow. Holding the code keeps its id from being used again.
        known: dict[int, tuple[set[int], TraceFunction, CodeType]] = {}

        def on_call(frame: FrameType, _event: str, _arg: Any) -> TraceFunction | None:
            code = frame.f_code
            if code.co_filename in foreign:
                return None
            entry = known.get(id(code))
            if entry is None:
                if not self._name(code.co_filename):
                    foreign.add(code.co_filename)
                    return None
                entry = known[id(code)] = self._line_tracer(code)
            return entry[1] if entry[0] else None

        return on_call

    def _line_tracer(self, code: CodeType) -> tuple[set[int], TraceFunction, CodeType]:
        unseen = {line for _, line in dis.findlinestarts(code) if line}
        if sys.version_info >= (3, 11) and len(unseen) > 1 and not code.co_name.startswith("<"):
            unseen.discard(code.co_firstlineno)  # A def has an instruction, but no line event.
        lines, name, main = frozenset(unseen), self._name(code.co_filename), threading.get_ident()

        def on_line(frame: FrameType, event: str, _arg: Any) -> None:
            if frame.f_lineno in unseen and event == "line":
                if len(unseen) == len(lines):
                    self._touched.append((unseen, lines))
                unseen.discard(frame.f_lineno)
                self._record(name, frame.f_lineno)
                # Another thread's frame may live on into the next test.
                if not unseen and threading.get_ident() == main:
                    frame.f_trace = None

        return unseen, on_line, code


def start(sources: Sources, journal: Recorder, wanted: bool) -> Tracer:
    kind = Tracer if not wanted else _Monitor if hasattr(sys, "monitoring") else _SetTrace
    tracer = kind(sources, journal)
    tracer.take()
    return tracer
