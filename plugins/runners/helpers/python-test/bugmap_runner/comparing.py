"""Stops at the calls that tests make of one function, and has its versions called there. compare.go reads the results."""

from __future__ import annotations

import gc
import os
import sys
import tokenize
from functools import partial
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE
from time import perf_counter
from types import CodeType, FrameType, FunctionType
from typing import Any

from . import confining
from .calling import Caller, Signature
from .sources import Sources
from .stepping import ignore, outer_call
from .variations import Arguments
from .wire import Comparison, Message, encode

_MOST_COMPARED = 8
_MOST_SEEN = 500
# In a tuple, where freezegun does not look.
_CLOCK = (perf_counter,)


class Comparer:
    def __init__(self, comparison: Comparison, sources: Sources) -> None:
        self._comparison = comparison
        self._sources = sources
        self._root = sources.settings.root + os.sep
        self._versions = _compile_versions(comparison, self._root + comparison.file)
        self._file = open(os.path.join(sources.settings.scratch, "inputs"), "ab", buffering=0)
        self._seconds_left = comparison.seconds
        self._seen: set[str] = set()
        self._test = ""
        self._left = _MOST_COMPARED
        self._left_in_test = 0

    def begin(self, test: str) -> None:
        """Each test gets its share of the calls that are compared."""
        tests = self._comparison.tests
        self._test = test
        self._left_in_test = -(-self._left // (len(tests) - tests.index(test)))
        if confining.IS_POSSIBLE:
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        code = frame.f_code
        if not _is_wanted(code, self._comparison) or self._sources.name(code.co_filename) != self._comparison.file:
            return None
        is_resumed = frame.f_trace is not None
        if not is_resumed and len(self._seen) < _MOST_SEEN and outer_call(frame) is None:
            self._take_call(frame)
        frame.f_trace_lines = False
        # The mark keeps a generator from being taken each time that it resumes.
        return ignore

    def _take_call(self, frame: FrameType) -> None:
        signature = Signature(frame.f_code)
        arguments = {name: frame.f_locals[name] for name in signature.names}
        call = signature.write(arguments, self._root)
        if call in self._seen:
            return
        self._seen.add(call)
        inputs: list[Message] = []
        if self._left_in_test > 0 and self._seconds_left > 0 and not frame.f_code.co_flags & (CO_COROUTINE | CO_ASYNC_GENERATOR):
            began = _CLOCK[0]()
            inputs = self._compare(frame.f_code, arguments, call)
            self._seconds_left -= _CLOCK[0]() - began
            self._left -= 1
            self._left_in_test -= 1
        for record in [{"call": call}, *inputs]:
            self._file.write((encode({**record, "test": self._test}) + "\n").encode())

    def _compare(self, code: CodeType, arguments: Arguments, given: str) -> list[Message]:
        functions = [thing for thing in gc.get_referrers(code) if type(thing) is FunctionType]
        if len(functions) != 1:
            return []
        caller = Caller(functions[0], self._versions, self._sources, self._root)
        seconds = self._comparison.seconds / (len(self._versions) + 1)

        def behaviours(version: CodeType, backwards: bool = False) -> dict[str, Message]:
            return dict(confining.run(partial(caller.call_all, version, arguments, backwards), seconds))

        # Run in another order, the first version shows which calls depend on chance, the time or earlier calls.
        control = behaviours(self._versions[0], backwards=True)
        if not control:
            return []
        by_version = [behaviours(version) for version in self._versions]
        return [
            {"call": call, "varied": call != given, "behaviours": [found.get(call, {}) for found in by_version]}
            for call, first in by_version[0].items()
            if first == control.get(call)
        ]


def _is_wanted(code: CodeType, comparison: Comparison) -> bool:
    return code.co_name == comparison.function and code.co_firstlineno == comparison.first


def _compile_versions(comparison: Comparison, path: str) -> list[CodeType]:
    """Compiles each within its file, whose classes and future imports change its code."""
    with tokenize.open(path) as file:
        lines = file.readlines()
    before = "".join(lines[: comparison.first - 1])
    after = "".join(lines[comparison.last :])
    versions = []
    for text in comparison.versions:
        code = compile(before + text + after, path, "exec", dont_inherit=True)
        versions.append(next(inner for inner in _all_code(code) if _is_wanted(inner, comparison)))
    return versions


def _all_code(code: CodeType) -> list[CodeType]:
    return [code] + [inner for constant in code.co_consts if isinstance(constant, CodeType) for inner in _all_code(constant)]
