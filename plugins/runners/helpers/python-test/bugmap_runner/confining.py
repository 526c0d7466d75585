"""Runs work in a fork that can change nothing outside itself."""

from __future__ import annotations

import os
import signal
import sys
from typing import Any, Callable, Iterable

from .wire import decode, encode

# A process with no files can still do these.
_REFUSED = ("open", "os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "ctypes.", "signal.", "_thread.", "syslog.", "resource.")
# The names that tests may replace with mocks.
_pipe, _close, _write, _exit, _waitpid, _listdir, _open = os.pipe, os.close, os.write, os._exit, os.waitpid, os.listdir, open
_fork = getattr(os, "fork", None)

IS_POSSIBLE = _fork is not None


class Interrupted(BaseException):
    """Ends a call that takes too long, or that reaches outside its process."""


class Confinement:
    """Exists only in a fork. It counts interruptions, as the project's code may catch one."""

    def __init__(self, kept: int, seconds: float) -> None:
        import resource  # Windows has none, and no fork either.

        self.interruptions = 0
        for descriptor in map(int, _listdir("/dev/fd")):
            if descriptor != kept:
                os.closerange(descriptor, descriptor + 1)
        # This stops code in C too, such as a database's driver.
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
        signal.signal(signal.SIGVTALRM, self._interrupt)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        sys.addaudithook(self._audit)

    def allow(self, seconds: float) -> None:
        """Interrupts after that much time on the processor, or never if it is 0."""
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)

    def _audit(self, event: str, _arguments: tuple[Any, ...]) -> None:
        if event.startswith(_REFUSED):
            self._interrupt()

    def _interrupt(self, *_: object) -> None:
        self.interruptions += 1
        raise Interrupted


def run(work: Callable[[Confinement], Iterable[Any]], seconds: float) -> list[Any]:
    """Gives the JSON values that the work made before it ended, failed or ran out of time."""
    assert _fork is not None
    reading, writing = _pipe()
    child = _fork()
    if child == 0:
        try:
            for value in work(Confinement(writing, seconds)):
                content = (encode(value) + "\n").encode()
                while content:
                    content = content[_write(writing, content) :]
        finally:
            _exit(0)
    _close(writing)
    with _open(reading, "rb") as pipe:
        lines = pipe.read().split(b"\n")
    _waitpid(child, 0)
    return [decode(line.decode()) for line in lines[:-1]]
