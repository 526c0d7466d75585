"""Keeps out of coverage what a tool runs to word a failed assertion.

Only failing tests would run a __repr__ in that way, so it would lead the spectrum.
"""

from __future__ import annotations

import importlib
import pprint
import sys
from types import SimpleNamespace
from typing import Any, Callable

from .tracing import Seen, Tracer, merge

_FORMATTERS = {
    "_pytest.assertion.rewrite": ("_saferepr", "_call_reprcompare", "_format_assertmsg"),
    "unittest.case": ("safe_repr", "_common_shorten_repr"),
}


class WithoutFormatting:
    """Gives a tracer's other lines."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._kept: Seen = {}
        self._is_formatting = False
        case = importlib.import_module("unittest.case")
        setattr(case, "pprint", SimpleNamespace(**{**vars(pprint), "pformat": self._unrecorded(pprint.pformat)}))
        for name, functions in _FORMATTERS.items():
            module = sys.modules.get(name)
            for function in functions:
                if hasattr(module, function):
                    setattr(module, function, self._unrecorded(getattr(module, function)))

    def take(self) -> Seen:
        lines = self._kept
        self._kept = {}
        merge(lines, self._tracer.take())
        return lines

    def _unrecorded(self, formatter: Callable[..., object]) -> Callable[..., object]:
        def call(*args: Any, **named: Any) -> object:
            if self._is_formatting:
                return formatter(*args, **named)
            self._kept = self.take()
            self._is_formatting = True
            try:
                return formatter(*args, **named)
            finally:
                self._is_formatting = False
                self._tracer.take()

        return call
