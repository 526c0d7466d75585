"""Puts the functions of an edited file in the place of those that are loaded, where a new import would do no more."""

from __future__ import annotations

import gc
import os
import sys
import threading
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType, FunctionType, GeneratorType
from typing import Any

from .sources import Sources, is_under

# What a load that does these has made outside its memory would be shared by all the runs that are forked from it.
_OPENINGS = ("socket.__new__", "sqlite3.connect", "subprocess.Popen", "os.fork", "os.system", "os.posix_spawn", "mmap.__new__")
_WRITINGS = ("open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink", "os.link", "os.truncate")
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR


class Load:
    """Watches the project and its tests being imported."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        # Code is kept by its id, as equal code is not the same code.
        self._ran: dict[int, CodeType] = {}
        self._functions: dict[int, list[FunctionType]] = {}
        self._modules: dict[str, list[CodeType]] = {}
        self._watching, self._objection = True, ""
        sys.addaudithook(self._audit)
        sys.settrace(self._enter)
        threading.settrace(self._enter)

    def _enter(self, frame: FrameType, event: str, argument: object) -> None:
        code = frame.f_code
        self._ran[id(code)] = code

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect" and ("mode=memory" in str(arguments[0]) or arguments[0] == ":memory:"):
            return
        if self._watching and (event in _OPENINGS or event in _WRITINGS and self._is_write(event, arguments)):
            frame: FrameType | None = sys._getframe()
            while frame and not self._sources.name(frame.f_code.co_filename):
                frame = frame.f_back
            if frame:
                self._objection = f"{self._sources.name(frame.f_code.co_filename)} calls {event} while it loads"

    def _is_write(self, event: str, arguments: tuple[Any, ...]) -> bool:
        if isinstance(arguments[0], int) or event == "open" and not arguments[2] & _WRITE_FLAGS:
            return False
        path = os.fsdecode(arguments[0])
        return "__pycache__" not in path and path != os.devnull and not is_under(path, self._sources.settings.scratch)

    def end(self) -> str:
        """Says why this process must not be forked for each edit, or nothing."""
        watched = sys.gettrace() == self._enter
        self._watching = False
        if not watched:
            return "the tests set a tracer while they load"
        sys.settrace(None)
        threading.settrace(None)  # type: ignore[arg-type]
        for code in self._ran.values():
            if code.co_name == "<module>":
                self._modules.setdefault(self._sources.name(code.co_filename), []).append(code)
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                self._functions.setdefault(id(thing.__code__), []).append(thing)
            elif type(thing) is GeneratorType:
                self._ran[id(thing.gi_code)] = thing.gi_code
        return "a thread outlives the loading" if threading.active_count() > 1 else self._objection

    def swap(self, name: str) -> bool:
        """Reports whether this process now runs the file as it is. If not, it is good for nothing."""
        return name.endswith(".py") and all(self._swap_module(old) for old in self._modules.get(name, []))

    def _swap_module(self, old: CodeType) -> bool:
        new = SourceFileLoader("edited", old.co_filename).get_code("edited")
        return new is not None and self._swap(old, new)

    def _swap(self, old: CodeType, new: CodeType) -> bool:
        if old == new:
            return True
        functions = self._functions.get(id(old), [])
        if id(old) in self._ran:
            # What it did while loading stands, so only the code that it defines may differ.
            if _own_part(old) != _own_part(new) or not all(map(self._swap, _nested(old), _nested(new))):
                return False
        elif not functions or _signature(old) != _signature(new):
            # A decorator has made other code of it, or may have gone by what it was. Lines put in above it change nothing.
            return _has_only_moved(old, new)
        for function in functions:
            function.__code__ = new
        return True


def _nested(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _has_only_moved(old: CodeType, new: CodeType) -> bool:
    return _own_part(old) == _own_part(new) and all(map(_has_only_moved, _nested(old), _nested(new)))


def _signature(code: CodeType) -> object:
    counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    return code.co_name, code.co_flags, code.co_freevars, counts, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def _own_part(code: CodeType) -> object:
    # repr tells 1 from 1.0 and True.
    constants = [None if isinstance(constant, CodeType) else repr(constant) for constant in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_cellvars
    return _signature(code), code.co_code, constants, names, getattr(code, "co_exceptiontable", b"")
