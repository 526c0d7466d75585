"""Learns which libraries the tests import, so that the server can import them once for all."""

from __future__ import annotations

import importlib
import os
import sys
import threading
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from types import ModuleType
from typing import Sequence

from .sources import Sources, file_of, is_standard
from .wire import Message

# These patch other modules, or act on settings that the project makes before it imports them.
_ORDER_MATTERS = {"gevent", "eventlet", "django", "coverage", "typeguard", "beartype", "setuptools", "distutils", "this", "antigravity"}


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}


class Observer:
    """Notes the imports made while the environment is as the server has it: a library may read it on import."""

    def __init__(self) -> None:
        self._environment = _environment()
        self._names: dict[str, None] = {}
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        if _environment() == self._environment:
            self._names[name] = None

    def findings(self, sources: Sources) -> Message:
        own = sources.loaded()
        barred = _ORDER_MATTERS | {name.partition(".")[0] for name in own}
        files = {name: file_of(sys.modules.get(name)) for name in self._names}
        for name, file in files.items():
            # pytest wants to be the first to import what it rewrites.
            loader = vars(sys.modules[name]).get("__loader__") if file else None
            if loader and not isinstance(loader, (SourceFileLoader, ExtensionFileLoader)) and not is_standard(file):
                barred.add(name.partition(".")[0])
        patched = any(name in sys.modules for name in ("gevent.monkey", "eventlet.patcher"))
        names = [name for name, file in files.items() if file and not patched and name.partition(".")[0] not in barred]
        return {
            "standard": [name for name in names if is_standard(files[name])],
            "libraries": [name for name in names if not is_standard(files[name])],
            "own": own,
        }


def preload(modules: Message, sources: Sources) -> bool:
    """Reports whether this process is still fit to be forked."""
    try:
        for name in (modules.get("standard") or []) + (modules.get("libraries") or []):
            importlib.import_module(name)
    except BaseException:
        return False
    return is_clean(sources) and sys.modules.keys().isdisjoint(modules.get("own") or [])


def is_clean(sources: Sources) -> bool:
    return not sources.loaded() and threading.active_count() == 1
