"""Keeps a trace in files, where it outlives a crash or a hang. trace.go reads them."""

from __future__ import annotations

import mmap
import os
from _thread import allocate_lock

from .wire import Message, encode

# A runner's reply has a cap on its size.
_MOST_MEBIBYTES = 16
_COUNT_DIGITS = 20


class Recording:
    def __init__(self, scratch: str, most_steps: int) -> None:
        self.is_cut = False
        self._steps_left, self._bytes_left = most_steps, _MOST_MEBIBYTES << 20
        self._calls, self._counting = 0, allocate_lock()
        self._notes: set[str] = set()
        self._file = open(os.path.join(scratch, "steps"), "wb", buffering=0)
        # There may be millions of calls, and a write to memory costs no system call.
        with open(os.path.join(scratch, "calls"), "w+b", buffering=0) as file:
            file.write(b"0" * _COUNT_DIGITS)
            self._count = mmap.mmap(file.fileno(), _COUNT_DIGITS)

    def count_call(self) -> int:
        """Gives the number of a new outermost call."""
        with self._counting:
            self._calls += 1
            self._count[:] = b"%0*d" % (_COUNT_DIGITS, self._calls)
            return self._calls

    def add(self, step: Message) -> None:
        self._steps_left -= step["event"] == "line"
        if self._bytes_left < 0:
            self.note(f"The values filled {_MOST_MEBIBYTES} MiB, so the trace ends before it has all the steps that were asked for.")
        self.is_cut = self._steps_left < 0 or self._bytes_left < 0
        self._write({"cut": True} if self.is_cut else {"step": step})

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.add(text)
            self._write({"note": text})

    def _write(self, record: Message) -> None:
        self._bytes_left -= self._file.write((encode(record) + "\n").encode())
