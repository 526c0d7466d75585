"""Line coverage in the processes that tests start. Each writes its lines to a file that is named after its number."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from . import tracing
from .sources import Sources
from .wire import Settings

# Has the settings, as JSON. for_children/sitecustomize.py looks for it.
VARIABLE = "BUGMAP_CHILD"
# Tests replace these with mocks.
_open, _write, _close, _listdir, _read_file = os.open, os.write, os.close, os.listdir, open


def _folder(settings: Settings) -> str:
    return os.path.join(settings.scratch, "children")


class _File:
    """It is opened for each line, since a child may close descriptors that it does not know."""

    def __init__(self, settings: Settings) -> None:
        self._path = os.path.join(_folder(settings), str(os.getpid()))

    def add(self, name: str, line: int) -> None:
        try:
            descriptor = _open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
            _write(descriptor, f"{line} {name}\n".encode(errors="replace"))
            _close(descriptor)
        except OSError:
            pass  # The child's own work goes on.


def _follow_forks(settings: Settings, tracer: tracing.Tracer) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: tracer.continue_in_fork(_File(settings)))


def begin() -> None:
    """Runs in a new Python as it starts."""
    settings = Settings(json.loads(os.environ[VARIABLE]))
    _follow_forks(settings, tracing.start(Sources(settings), _File(settings), True))


def _is_alive(process: int) -> bool:
    try:
        if os.name == "posix":  # Elsewhere this would end it.
            os.kill(process, 0)
            return True
    except OSError:
        pass
    return False


class Watcher:
    """Has the children of this process covered, and collects their lines."""

    def __init__(self, sources: Sources, tracer: tracing.Tracer) -> None:
        settings = sources.settings
        self._folder = _folder(settings)
        # By process, how much of its file has been read, and the lines in that.
        self._sizes: dict[str, int] = {}
        self._lines: dict[str, tracing.Seen] = {}
        # The command of a Python that was started in a way that keeps the tracer out.
        self.uncovered = ""
        os.makedirs(self._folder, exist_ok=True)
        for name in os.listdir(self._folder):
            os.remove(os.path.join(self._folder, name))
        self._hook = os.path.join(settings.scratch, "for_children")
        os.environ[VARIABLE] = json.dumps({**settings.given, "args": []})
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [self._hook, os.environ.get("PYTHONPATH")]))
        _follow_forks(settings, tracer)
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "subprocess.Popen":
            return
        _, command, _, env = arguments
        words = [os.fsdecode(word) for word in command] if isinstance(command, list) else str(command).split()
        env = os.environ if env is None else env
        is_hooked = VARIABLE in env and self._hook in env.get("PYTHONPATH", "") and {"-I", "-E", "-S"}.isdisjoint(words[1:3])
        if words and not is_hooked and (os.path.basename(words[0]).startswith("python") or words[0].endswith(".py")):
            self.uncovered = " ".join([os.path.basename(words[0]), *words[1:]])[:80]

    def take(self) -> tracing.Seen:
        """A process records a line only once, so one that lives on counts with all its lines for every test."""
        seen: tracing.Seen = {}
        for process in _listdir(self._folder):
            with _read_file(os.path.join(self._folder, process), "rb") as file:
                file.seek(self._sizes.get(process, 0))
                records = file.read().split(b"\n")[:-1]
            lines = self._lines.setdefault(process, {})
            for record in records:
                self._sizes[process] = self._sizes.get(process, 0) + len(record) + 1
                line, _, name = record.decode(errors="replace").partition(" ")
                lines.setdefault(name, set()).add(int(line))
            is_alive = _is_alive(int(process))
            if records or is_alive:
                tracing.merge(seen, lines)
            if not is_alive:
                del self._lines[process]
        return seen
