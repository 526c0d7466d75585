"""Describes an exception, at a cost that a deep recursion does not raise."""

from __future__ import annotations

import linecache
import os
import re
import traceback
from types import FrameType
from typing import Iterable, NamedTuple

from . import tracing
from .wire import Message

_MACHINERY = re.compile(r"[\\/](_pytest|pluggy|unittest|bugmap_runner|importlib)[\\/]|^<frozen ")
_VOLATILE = re.compile(r"(?<=at 0x)[0-9a-fA-F]+|(?<=[\\/]pytest-)\d+|(?<= id=')\d+(?='>)|(?<=\.\.\.)[0-9a-fx]{4,}(?=>)")
_SETUP_FUNCTIONS = ("setUp", "asyncSetUp", "setUpClass", "setUpModule")
_MOST_CALLS, _MOST_LINKS, _LONGEST_MESSAGE, _LONGEST_TEXT = 60, 8, 2000, 32 << 10


class Failure(NamedTuple):
    message: str
    trace: str = ""
    frames: tuple[Message, ...] = ()
    in_setup: bool = False


class _Call(NamedTuple):
    file: str
    line: int
    function: str


def stable_message(message: str) -> str:
    """Removes what differs between two runs of the same code."""
    return _VOLATILE.sub("…", message[:_LONGEST_MESSAGE]).strip()


def describe(error: BaseException, root: str) -> Failure:
    chain = [error]
    while len(chain) < _MOST_LINKS:
        cause = _cause(chain[-1])
        if cause is None or any(cause is link for link in chain):
            break
        chain.append(cause)
    texts: list[str] = []
    frames: list[_Call] = []
    for link in reversed(chain):
        calls = _calls(traceback.walk_tb(link.__traceback__), root)
        if isinstance(link, SyntaxError) and link.filename and link.lineno:
            calls.append(_Call(str(link.filename), link.lineno, "<module>"))
        texts.append(_trace(calls) + _headline(link) + "\n")
        frames += reversed(calls)
    trace = "\nThe above exception led to this one:\n\n".join(texts)
    in_setup = bool(frames) and frames[-1].function in _SETUP_FUNCTIONS
    return Failure(stable_message(_headline(error)), trace, _as_frames(frames), in_setup)


def describe_stack(frame: FrameType | None, root: str) -> Failure:
    calls = _calls(reversed(list(traceback.walk_stack(frame))), root) if frame else []
    return Failure("", _trace(calls), _as_frames(reversed(calls)))


def _cause(error: BaseException) -> BaseException | None:
    if any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__):
        member: BaseException = getattr(error, "exceptions")[0]
        return member
    return error.__cause__ if error.__suppress_context__ else error.__context__


def _calls(stack: Iterable[tuple[FrameType, int]], root: str) -> list[_Call]:
    """Keeps the innermost of equal calls. Outermost first, as the stack is."""
    calls = [(frame.f_code.co_filename, line or 0, frame.f_code.co_name) for frame, line in stack]
    for index, (file, _, function) in enumerate(calls):
        if file == tracing.__file__:
            # The tracer met the recursion limit, or was interrupted. A call that it was told of has not begun.
            del calls[index - (function == "on_call") :]
            break
    distinct = [_Call(*call) for call in dict.fromkeys(reversed(calls))]
    shown = [call for call in distinct if not _MACHINERY.search(call.file.replace(root + os.sep, "", 1))]
    if len(shown) > _MOST_CALLS:
        shown = shown[: _MOST_CALLS - 10] + shown[-10:]
    return shown[::-1]


def _headline(error: BaseException) -> str:
    try:
        text = str(error)[:_LONGEST_TEXT]
    except Exception:
        text = "<str() failed>"
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _trace(calls: list[_Call]) -> str:
    text = "Traceback (most recent call last):\n"
    for file, line, function in calls:
        text += f'  File "{file}", line {line}, in {function}\n    {linecache.getline(file, line).strip()}\n'
    return text


def _as_frames(calls: Iterable[_Call]) -> tuple[Message, ...]:
    real = [call for call in dict.fromkeys(calls) if not call.file.startswith("<")]
    return tuple({"file": os.path.realpath(file), "line": line, "function": function} for file, line, function in real)
