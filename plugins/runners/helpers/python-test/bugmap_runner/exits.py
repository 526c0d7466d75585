"""Tells how a frame was left. sys.settrace has one event for a return, a throw, a yield and an await."""

from __future__ import annotations

import gc
from dis import opname
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import FrameType

RESUMABLE = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR


def has_returned(frame: FrameType) -> bool:
    return opname[frame.f_code.co_code[frame.f_lasti]] in ("RETURN_VALUE", "RETURN_CONST")


def is_at_pause(frame: FrameType) -> bool:
    """An exception that is thrown into a paused frame leaves it at the same place."""
    here, *following = [opname[code] for code in frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 4 : 2]]
    # From Python 3.13 a frame pauses after its yield. Before 3.11 it pauses ahead of a YIELD_FROM.
    return bool(frame.f_code.co_flags & RESUMABLE) and (here in ("YIELD_VALUE", "RESUME") or following == ["YIELD_FROM"])


def yielded(frame: FrameType, passed: object) -> list[object]:
    """Gives the value that a pausing frame yields, or nothing if it only awaits."""
    if frame.f_code.co_flags & CO_GENERATOR:
        return [passed]
    return gc.get_referents(passed) if type(passed).__name__ == "async_generator_wrapped_value" else []
