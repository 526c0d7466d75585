"""Writes a value on one line, at a cost that its size hardly raises.

The project's own __repr__, properties and iterators are never run: they may change what is traced, or not end. For the
same reason nothing here uses isinstance on a value, which would ask a lazy proxy for its __class__.
"""

from __future__ import annotations

import re
import sys
import types
from array import array
from collections import OrderedDict, deque
from enum import Enum
from itertools import islice
from typing import Any, Iterable, Iterator, NamedTuple

from .sources import file_of, is_installed

_UNPRINTABLE, _ELLIPSIS = "<unprintable>", "…"
_DEEPEST = 12
# Python refuses to write more than 4,300 decimal digits.
_MOST_DECIMAL_BITS = 14_000
_SCALARS = (bool, int, float, complex, range, type(None), type(...), type(NotImplemented), type)
# The repr of these packages' values says more than their fields do, and changes nothing.
_TRUSTED = {"datetime", "decimal", "fractions", "ipaddress", "pathlib", "re", "uuid", "zoneinfo", "numpy", "pandas", "torch"}
_ADDRESS, _LINE_BREAK = re.compile(r" at 0x[0-9a-fA-F]+"), re.compile(r"\s*\n\s*")
_NAMED = (types.FunctionType, types.BuiltinFunctionType, types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]", array: "[]", **dict.fromkeys(_VIEWS, "[]")}


class _Group(NamedTuple):
    """A member is a value. With a joint, it is a key and a value for ": ", and a name and a value for "="."""

    opening: str
    members: list[Any]
    closing: str
    joint: str = ""


class _Field(NamedTuple):
    """Stands among the members of a group that has no joint."""

    name: str
    value: Any


class Printer:
    def __init__(self, root: str, length: int) -> None:
        self._root, self._length = root, length
        # A member takes three characters with its comma, so these are more than fit.
        self._most_members = length // 3 + 2

    def show(self, value: object) -> str:
        head = self._one_end(value, self._length + 1, backwards=False)
        if len(head) <= self._length:
            return head
        kept = (self._length - 1) // 2
        tail = self._one_end(value, kept, backwards=True)
        return head[: self._length - 1 - kept] + _ELLIPSIS + tail[len(tail) - kept :]

    def own_fields(self, value: object) -> dict[str, Any]:
        """Gives none unless the value is an object of the project's own."""
        kind = type(value)
        return {} if issubclass(kind, (Enum, type)) or self._is_foreign(kind) else _fields(value)

    def _one_end(self, value: object, length: int, backwards: bool) -> str:
        text = ""
        for piece in self._pieces(value, backwards, ()):
            text = piece + text if backwards else text + piece
            if len(text) >= length:
                break
        return text

    def _pieces(self, value: object, backwards: bool, around: tuple[int, ...]) -> Iterator[str]:
        """Is lazy, so that the middle of a large value is never visited. around has the ids of the enclosing values."""
        if type(value) is _Field:
            named: list[Iterable[str]] = [[value.name + "="], self._pieces(value.value, backwards, around)]
            for piece in reversed(named) if backwards else named:
                yield from piece
            return
        try:
            form = value if type(value) is _Group else self._form(value, backwards)
        except Exception:
            form = _UNPRINTABLE
        if isinstance(form, str):
            yield form
        elif form.members and (id(value) in around or len(around) == _DEEPEST):
            yield form.opening + ("..." if id(value) in around else _ELLIPSIS) + form.closing
        else:
            around += (id(value),)
            yield form.closing if backwards else form.opening
            for index, member in enumerate(form.members):
                if index:
                    yield ", "
                if not form.joint:
                    yield from self._pieces(member, backwards, around)
                    continue
                key = [member[0]] if form.joint == "=" else self._pieces(member[0], backwards, around)
                parts: list[Iterable[str]] = [key, [form.joint], self._pieces(member[1], backwards, around)]
                for part in reversed(parts) if backwards else parts:
                    yield from part
            yield form.opening if backwards else form.closing

    def _form(self, value: object, backwards: bool) -> _Group | str:
        plain = self._plain(value)
        if plain:
            return plain
        collection = self._collection(value, backwards)
        if collection is None:
            return self._object(value, backwards)
        fields = self._added_fields(value)
        if not fields:
            return collection
        name = type(value).__name__ + "("
        members = [collection._replace(opening=collection.opening[len(name) :], closing=collection.closing[:-1]), *fields]
        return _Group(name, members[::-1] if backwards else members, ")")

    def _added_fields(self, value: object) -> list[_Field]:
        """Gives what the project's own subclass of a collection or an exception has besides."""
        return [_Field(name, field) for name, field in self.own_fields(value).items() if not name.startswith("__")]

    def _plain(self, value: Any) -> str:
        """Gives "" for a value that has parts."""
        kind = type(value)
        if issubclass(kind, Enum) and _fields(value).get("_name_"):
            return f"{kind.__name__}.{_fields(value)['_name_']}"
        if issubclass(kind, int) and int.bit_length(value) > _MOST_DECIMAL_BITS:
            return hex(value)
        base: Any
        for base in kind.__mro__:
            if base in _SCALARS:
                return str(base.__repr__(value))
            if base in (str, bytes, bytearray):
                if base.__len__(value) <= 2 * self._length:
                    return str(base.__repr__(value))
                return repr(base.__getitem__(value, slice(self._length)) + base.__getitem__(value, slice(-self._length, None)))
            if base.__module__.partition(".")[0] in _TRUSTED and "__repr__" in vars(base) and self._is_foreign(base):
                return _LINE_BREAK.sub(" ", _ADDRESS.sub("", base.__repr__(value)))
        if kind is types.MethodType and type(value.__func__) is types.FunctionType:
            return f"<method {value.__func__.__name__}>"
        if issubclass(kind, types.ModuleType):
            return f"<module {_fields(value).get('__name__')}>"
        return f"<{kind.__name__} {value.__name__}>" if kind in _NAMED else ""

    def _collection(self, value: Any, backwards: bool) -> _Group | None:
        kind, most = type(value), self._most_members
        base: Any = next((base for base in kind.__mro__ if base in _BRACKETS or base in (dict, OrderedDict)), None)
        if base is None:
            return None
        opening, closing = ("", "") if kind in (list, tuple, set, dict) else (kind.__name__ + "(", ")")
        if base in (dict, OrderedDict):
            items = base.items(value)
            return _Group(opening + "{", list(islice(reversed(items) if backwards else items, most)), "}" + closing, ": ")
        if base is tuple and hasattr(kind, "_fields"):
            named = list(zip(kind._fields, tuple.__iter__(value)))
            return _Group(opening, named[::-1] if backwards else named, closing, "=")
        if not backwards:
            members = list(islice(base.__iter__(value), most))
        elif hasattr(base, "__reversed__"):
            members = list(islice(base.__reversed__(value), most))
        else:
            members = list(reversed(deque(base.__iter__(value), most)))
        if not members and base in (set, frozenset):
            return _Group(kind.__name__ + "(", [], ")")
        comma = "," if base is tuple and len(members) == 1 else ""
        return _Group(opening + _BRACKETS[base][0], members, comma + _BRACKETS[base][1] + closing)

    def _object(self, value: Any, backwards: bool) -> _Group | str:
        kind = type(value)
        if issubclass(kind, BaseException):
            members, joint = [*vars(BaseException)["args"].__get__(value), *self._added_fields(value)], ""
        else:
            # What a library keeps private is no part of the project's state.
            foreign = self._is_foreign(kind)
            members, joint = [field for field in _fields(value).items() if not (foreign and field[0].startswith("_"))], "="
            if foreign and not members:
                return f"<{kind.__name__}>"
        return _Group(kind.__name__ + "(", members[::-1] if backwards else members, ")", joint)

    def _is_foreign(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        file = file_of(module)
        return module is not None and (not file.startswith(self._root) or is_installed(file))


def _fields(value: object) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for base in reversed(type(value).__mro__):
        holder = vars(base).get("__dict__")
        if type(holder) is types.GetSetDescriptorType or type(holder) is types.MemberDescriptorType:
            fields.update((name, field) for name, field in dict.copy(holder.__get__(value)).items() if type(name) is str)
        for name, slot in list(vars(base).items()) if "__slots__" in vars(base) else []:
            if type(slot) is types.MemberDescriptorType:
                try:
                    fields[name] = slot.__get__(value)
                except AttributeError:
                    pass  # It has no value yet.
    return fields
