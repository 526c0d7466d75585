"""Line coverage by coverage.py's C tracer, where it happens to be installed. Before Python 3.12 nothing is faster."""

from __future__ import annotations

import importlib.util
import sys
import threading
from importlib.machinery import PathFinder
from types import FrameType
from typing import Any

from .sources import Sources
from .tracing import Journal, Recorder, Seen, Tracer, start
from .wire import Wire


class _Borrowed(Tracer):
    """It keeps no journal, so a crash loses its lines."""

    def __init__(self, sources: Sources, journal: Journal, extension: Any) -> None:
        super().__init__(sources, journal)
        self._sources = sources
        self._extension = extension
        self._data: dict[str, Any] = {}
        self._dispositions: dict[str, object] = {}
        self._main: object = None

    def take(self) -> Seen:
        seen: Seen = {}
        for name, lines in list(self._data.items()):
            if lines:
                seen[name] = set(lines) - {0}
                lines.clear()  # Running frames hold on to it.
        if self._main is None or sys.gettrace() is not self._main:
            self._main = self._start_here()
            threading.settrace(self._start_thread)
        return seen

    def continue_in_fork(self, journal: Recorder) -> None:
        start(self._sources, journal, True)

    def _start_here(self) -> Any:
        tracer = self._extension.CTracer()
        tracer.data, tracer.trace_arcs, tracer.file_tracers = self._data, False, {}
        tracer.should_trace, tracer.should_trace_cache = self._disposition, self._dispositions
        tracer.should_start_context = tracer.switch_context = tracer.concur_id_func = tracer.disable_plugin = None
        for hook in ("check_include", "warn", "lock_data", "unlock_data"):
            if hasattr(tracer, hook):
                setattr(tracer, hook, tuple if hook.endswith("_data") else lambda *_: True)
        return tracer.start()

    def _start_thread(self, frame: FrameType, event: str, arg: Any) -> Any:
        return self._start_here()(frame, event, arg)

    def _disposition(self, file: str, _frame: object) -> object:
        disposition = self._extension.CFileDisposition()
        disposition.source_filename, disposition.trace = self._name(file), bool(self._name(file))
        disposition.file_tracer, disposition.has_dynamic_filename = None, False
        return disposition

    def works(self) -> bool:
        """Its interface is not a public one, so it must first see a line that it is known to run."""
        trial = self._extension.CFileDisposition()
        trial.source_filename, trial.trace, trial.file_tracer, trial.has_dynamic_filename = "trial", True, None, False
        self._dispositions["<trial>"] = trial
        self.take()
        exec(compile("\nran = True", "<trial>", "exec"), {})
        return self.take() == {"trial": {2}}


def borrow(sources: Sources, journal: Journal, wire: Wire) -> Tracer | None:
    """Loads the extension alone: the rest of coverage.py is slow to import."""
    try:
        package = None if hasattr(sys, "monitoring") else importlib.util.find_spec("coverage")
        spec = package and PathFinder.find_spec("coverage.tracer", package.submodule_search_locations)
        if not spec or not spec.loader or sources.name(spec.origin or ""):
            return None
        # From here on a crash, even one of its own, has the runner try again without it.
        wire.send("fragile")
        extension = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(extension)
        tracer = _Borrowed(sources, journal, extension)
        if tracer.works():
            return tracer
    except Exception:
        pass
    sys.settrace(None)
    return None
