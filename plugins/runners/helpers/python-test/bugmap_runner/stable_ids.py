"""Keeps the ID that a parametrised test first had, when its parameters hold a UUID, a time or a random number."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from typing import Sequence

# Tests replace these with mocks.
_open, _replace = open, os.replace


def stabilize(ids: Sequence[str], scratch: str) -> list[str]:
    """Takes all the IDs of some test functions, in the order in which they were collected.

    A case is followed by its position, and only while its function has as many cases as it had. The first IDs are kept
    in a file, as each run has a process of its own.
    """
    places: dict[str, list[int]] = defaultdict(list)
    for place, name in enumerate(ids):
        function, bracket, _ = name.partition("[")
        if bracket and "::" in function:
            places[function].append(place)
    if not places:
        return list(ids)

    path = os.path.join(scratch, "first-ids.json")
    first = _load(path)
    known_before = len(first)
    steadied = list(ids)
    for function, own_places in places.items():
        now = [ids[place] for place in own_places]
        before = first.setdefault(f"{len(now)} {function}", now)
        for place, name in zip(own_places, _follow(before, now)):
            steadied[place] = name
    if len(first) > known_before:
        _save(path, first)
    return steadied


def _follow(before: list[str], now: list[str]) -> list[str]:
    """A name that is still there keeps its test. The others are paired in order."""
    kept = set(before) & set(now)
    gone = iter([name for name in before if name not in kept])
    return [name if name in kept else next(gone, name) for name in now]


def _load(path: str) -> dict[str, list[str]]:
    try:
        with _open(path, encoding="ascii") as file:
            first: dict[str, list[str]] = json.load(file)
            return first
    except FileNotFoundError:
        return {}


def _save(path: str, first: dict[str, list[str]]) -> None:
    with _open(path + ".new", "w", encoding="ascii") as file:
        json.dump(first, file)
    _replace(path + ".new", path)
