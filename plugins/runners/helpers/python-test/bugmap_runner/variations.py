"""Makes values that are near to those that a test gave a function."""

from __future__ import annotations

import copy
from itertools import islice, zip_longest
from typing import Any, Callable, Dict, Iterable, Iterator, Sequence

Arguments = Dict[str, Any]
# Gives the fields of one of the project's own objects, and none for any other value.
FieldsOf = Callable[[object], Dict[str, Any]]

_DEEPEST = 2
_MOST_MEMBERS = 6


def in_turn(sources: Iterable[Iterable[Any]]) -> Iterator[Any]:
    """Gives the first of each source, then the second of each, and so on."""
    missing = object()
    for row in zip_longest(*sources, fillvalue=missing):
        yield from (value for value in row if value is not missing)


class Variations:
    """The constants are those of the function, as a boundary is often among them."""

    def __init__(self, constants: Sequence[object], fields_of: FieldsOf) -> None:
        self._constants = constants
        self._fields_of = fields_of

    def of_arguments(self, arguments: Arguments) -> Iterator[Arguments]:
        """Each has one argument changed. It shares the rest with the given ones."""
        return self._of_entries(arguments, 0)

    def _of_entries(self, entries: dict[Any, Any], depth: int) -> Iterator[dict[Any, Any]]:
        neighbours = list(islice(entries.values(), _MOST_MEMBERS))

        def of_entry(key: Any) -> Iterator[dict[Any, Any]]:
            for value in self._of_value(entries[key], neighbours, depth):
                yield {**entries, key: value}

        return in_turn(of_entry(key) for key in islice(entries, 2 * _MOST_MEMBERS))

    def _of_value(self, value: Any, neighbours: list[Any], depth: int) -> Iterable[Any]:
        kind = type(value)
        alike = [other for other in (*neighbours, *self._constants) if type(other) is kind]
        if kind is bool:
            return [not value]
        if kind in (int, float):
            return in_turn([[value + 1, value - 1, kind(0), -value, 2 * value], alike])
        if kind in (str, bytes):
            return in_turn([[*_reshaped(value), value.swapcase()], alike])
        if depth == _DEEPEST:
            return []
        if kind in (list, tuple):
            members = self._of_entries(dict(enumerate(value)), depth + 1)
            return in_turn([_reshaped(value), (kind(entries.values()) for entries in members)])
        if kind in (set, frozenset):
            return [kind(), kind(list(value)[1:])]
        if kind is dict:
            return in_turn([[dict(list(value.items())[1:]), {}], self._of_entries(value, depth + 1)])
        return (_with_fields(value, fields) for fields in self._of_entries(self._fields_of(value), depth + 1))


def _reshaped(series: Any) -> list[Any]:
    return [series[:-1], series[1:], series[::-1], series[:1], series + series[-1:], series[:0]]


def _with_fields(value: object, fields: dict[str, Any]) -> object:
    changed = copy.copy(value)
    for name, field in fields.items():
        object.__setattr__(changed, name, field)
    return changed
