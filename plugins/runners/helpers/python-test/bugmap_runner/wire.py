"""What the runner and this package tell each other, as one JSON object a line. wire.go is the other end."""

from __future__ import annotations

import json
import os
import sys
from typing import Any, Dict, List

Message = Dict[str, Any]
Lines = Dict[str, List[int]]

MOST_OUTPUT, CUT = 32 << 10, "[… cut by bugmap …]\n"


class Settings:
    """What stays the same for all requests."""

    def __init__(self, given: Message) -> None:
        self.given = given
        self.tool: str = given["tool"]
        self.script: str = given["script"]
        self.args: list[str] = given["args"] or []
        self.as_module: bool = given["as_module"]
        self.root: str = os.path.realpath(given["root"])
        self.original: str = os.path.realpath(given["original"])
        self.scratch: str = given["scratch"]
        self.warmth: int = given["warmth"]
        self.folder = os.getcwd()
        self.packages = self._absolute(given["packages"])
        self.ignored = self._absolute(given["ignored"])
        self.starts = self._absolute(given["starts"])

    def _absolute(self, names: list[str] | None) -> list[str]:
        return [os.path.normpath(os.path.join(self.root, name)) for name in names or []]


class Focus:
    """What to trace, as the SDK's Focus has it."""

    def __init__(self, given: Message) -> None:
        self.file: str = given["file"]
        self.name: str = "<lambda>" if given["kind"] == "lambda" else given["function"]
        self.first: int = given["first"]
        self.statements: list[int] = given["statements"]
        self.call: int = given["call"]
        self.most_steps: int = given["most_steps"]
        self.value_length: int = given["value_length"]


class Comparison:
    """What to compare, as the SDK's Comparison has it."""

    def __init__(self, given: Message) -> None:
        self.tests: list[str] = given["tests"]
        self.file: str = given["file"]
        self.function: str = given["function"]
        self.first: int = given["first"]
        self.last: int = given["last"]
        self.versions: list[str] = given["versions"]
        self.seconds: float = given["seconds"]


class Request:
    """One run of tests, or a listing. With no tests named, it is of everything or of what the command selects."""

    def __init__(self, given: Message) -> None:
        self.tests: list[str] = given.get("tests", [])
        self.settled: set[str] = set(given.get("settled", []))
        self.changed: list[str] = given.get("changed", [])
        self.everything: bool = given.get("everything", False)
        self.listing: bool = given.get("listing", False)
        self.coverage: bool = given.get("coverage", False)
        self.crash_proof: bool = given.get("crash_proof", False)
        self.stop_at_failure: bool = given.get("stop_at_failure", False)
        self.learn: bool = given.get("learn", False)
        self.prime: bool = given.get("prime", False)
        self.swap: str = given.get("swap", "")
        self.seconds: float = given.get("seconds", float("inf"))
        self.focus = Focus(given["focus"]) if "focus" in given else None
        self.comparison = Comparison(given["comparison"]) if "comparison" in given else None


class Wire:
    """Takes over standard input and output, and leaves the tests an empty input and a log file."""

    def __init__(self, scratch: str) -> None:
        self.input, self.output = os.dup(0), os.dup(1)
        self.owner = os.getpid()
        self._unread = b""
        self._log_path = os.path.join(scratch, "log")
        self.log = os.open(self._log_path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_TRUNC)
        empty = os.open(os.devnull, os.O_RDONLY)
        os.dup2(empty, 0)
        os.close(empty)
        os.dup2(self.log, 1)
        os.dup2(self.log, 2)

    def listen_to(self, descriptor: int) -> None:
        self.input, self._unread = descriptor, b""

    def has_unread(self) -> bool:
        return b"\n" in self._unread

    def receive(self) -> Message:
        """Gives an empty message when the runner is gone."""
        while not self.has_unread():
            more = os.read(self.input, 1 << 16)
            if not more:
                return {}
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        message: Message = decode(line.decode())
        return message

    def send(self, event: str, **fields: Any) -> None:
        # A test's own fork may find its way back here.
        if _getpid() != self.owner:
            return
        # A killed writer leaves half a line, which the next one must end.
        content = (("\n" if event in ("stuck", "exited") else "") + encode({"event": event, **fields}) + "\n").encode()
        while content:
            content = content[_write(self.output, content) :]

    def log_size(self) -> int:
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream is not None and not stream.closed:
                stream.flush()
        return _fstat(self.log).st_size

    def logged(self, since: int = 0) -> str:
        """Gives the end of what was printed."""
        size = self.log_size()
        if size <= since:
            return ""
        with _open(self._log_path, "rb") as log:
            start = log.seek(max(since, size - MOST_OUTPUT))
            return (CUT if start > since else "") + log.read(MOST_OUTPUT).decode(errors="replace")


# Tests replace these with mocks.
_write, _getpid, _fstat, _open = os.write, os.getpid, os.fstat, open
encode, decode = json.JSONEncoder(separators=(",", ":")).encode, json.JSONDecoder().decode
