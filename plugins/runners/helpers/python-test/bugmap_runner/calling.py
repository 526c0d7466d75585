"""Calls one version of a function on some arguments and their variations, and says how it behaved. The calls are made in a fork."""

from __future__ import annotations

import copy
import gc
import io
import sys
from dis import opname
from functools import lru_cache
from hashlib import sha256
from inspect import CO_GENERATOR, CO_VARARGS, CO_VARKEYWORDS
from itertools import islice
from types import CodeType, FunctionType
from typing import Any, Iterator, Sequence

from .confining import Confinement, Interrupted
from .sources import Sources
from .values import Printer
from .variations import Arguments, Variations
from .wire import Message

_MOST_INPUTS = 32
_MOST_YIELDS = 50
_MOST_INTERRUPTIONS = 3
_CALL_SECONDS = 0.03
_SHOWN_LENGTH = 140
_COMPARED_LENGTH = 1000
_CACHE = type(lru_cache(len))


class Signature:
    """The names of a function's parameters, by how they are passed."""

    def __init__(self, code: CodeType) -> None:
        names = iter(code.co_varnames)
        self._name = code.co_name
        self._positional = list(islice(names, code.co_argcount))
        self._keywords = list(islice(names, code.co_kwonlyargcount))
        self._rest = [next(names)] if code.co_flags & CO_VARARGS else []
        self._more = [next(names)] if code.co_flags & CO_VARKEYWORDS else []
        self.names = self._positional + self._keywords + self._rest + self._more

    def split(self, arguments: Arguments) -> tuple[list[Any], Arguments]:
        """Gives the positional arguments of a call, and those by keyword."""
        positional = [arguments[name] for name in self._positional]
        keywords = {name: arguments[name] for name in self._keywords}
        for name in self._rest:
            positional.extend(arguments[name])
        for name in self._more:
            keywords.update(arguments[name])
        return positional, keywords

    def write(self, arguments: Arguments, root: str) -> str:
        show = Printer(root, _SHOWN_LENGTH).show
        positional, keywords = self.split(arguments)
        parts = [show(value) for value in positional] + [f"{name}={show(value)}" for name, value in keywords.items()]
        if self._positional[:1] in (["self"], ["cls"]):
            return f"{parts[0]}.{self._name}({', '.join(parts[1:])})"
        return f"{self._name}({', '.join(parts)})"


class Caller:
    def __init__(self, function: FunctionType, versions: Sequence[CodeType], sources: Sources, root: str) -> None:
        self._function = function
        self._sources = sources
        self._root = root
        self._signature = Signature(function.__code__)
        self._short = Printer(root, _SHOWN_LENGTH)
        self._long = Printer(root, _COMPARED_LENGTH)
        constants = [value for code in versions for value in code.co_consts if value != function.__doc__]
        self._variations = Variations(constants, self._short.own_fields)
        self._globals = sorted({name for code in versions for name in code.co_names})
        near = [*gc.get_referrers(function), *function.__globals__.values()]
        self._caches = [thing for thing in near if type(thing) is _CACHE]

    def call_all(self, version: CodeType, arguments: Arguments, backwards: bool, confinement: Confinement) -> Iterator[Any]:
        """Gives the text of each call with its behaviour, which is empty if it is unknown."""
        inputs = {self._signature.write(arguments, self._root): arguments}
        for varied in islice(self._variations.of_arguments(arguments), 4 * _MOST_INPUTS):
            inputs.setdefault(self._signature.write(varied, self._root), varied)
        calls = list(inputs)[:_MOST_INPUTS]
        self._function.__code__ = version
        for call in reversed(calls) if backwards else calls:
            interruptions = confinement.interruptions
            if interruptions >= _MOST_INTERRUPTIONS:
                return
            try:
                behaviour = self._call(inputs[call], confinement)
            except (Interrupted, OSError, MemoryError):
                behaviour = {}
            yield call, behaviour if confinement.interruptions == interruptions else {}

    def _call(self, given: Arguments, confinement: Confinement) -> Message:
        # A cache around the function or its helpers has the results of another version.
        for cache in self._caches:
            cache.cache_clear()
        arguments = copy.deepcopy(given)
        positional, keywords = self._signature.split(arguments)
        printed = io.StringIO()
        sys.stdout = printed
        sys.stderr = printed
        event = "return"
        is_crash = False
        confinement.allow(_CALL_SECONDS)
        try:
            value = self._function(*positional, **keywords)
            if self._function.__code__.co_flags & CO_GENERATOR:
                event = "yield"
                value = list(islice(value, _MOST_YIELDS))
        except (OSError, MemoryError):
            raise  # The confinement may be the cause.
        except (Exception, SystemExit) as error:
            event = "throw"
            value = error
            is_crash = not self._is_deliberate(error)
        finally:
            confinement.allow(0)
        state = self._state(arguments)
        compared = [event, self._long.show(type(value) if is_crash else value), printed.getvalue()]
        compared += [self._long.show(part) for part in state.values()]
        return {
            "event": event,
            "value": self._short.show(value),
            "crash": is_crash,
            "state": [{"name": name, "value": self._short.show(part)} for name, part in state.items()],
            "hash": sha256(ascii(compared).encode()).hexdigest()[:16],
        }

    def _is_deliberate(self, error: BaseException) -> bool:
        trace = error.__traceback__
        assert trace is not None
        while trace.tb_next:
            trace = trace.tb_next
        code = trace.tb_frame.f_code
        return opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS" and bool(self._sources.name(code.co_filename))

    def _state(self, arguments: Arguments) -> dict[str, Any]:
        known = self._function.__globals__
        variables = {name: known[name] for name in self._globals if name in known and not callable(known[name])}
        variables.update(arguments)
        state: dict[str, Any] = {}
        for name, value in variables.items():
            fields = self._short.own_fields(value)
            state.update({f"{name}.{field}": part for field, part in fields.items()} or {name: value})
        return state
