"""Makes imports reach the copy's code as it is now, and keeps them from writing into the user's folders."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import py_compile
import sys
import traceback
import warnings
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any, Sequence

from . import installs
from .wire import Settings

_STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__))
_HELPERS = os.path.dirname(os.path.realpath(__file__))


def is_under(path: str, folder: str) -> bool:
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder.rstrip(os.sep) + os.sep))


def is_installed(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


def is_standard(path: str) -> bool:
    return is_under(os.path.realpath(path), _STANDARD_LIBRARY) and not is_installed(path)


def file_of(module: object) -> str:
    """Does not wake a lazy module."""
    try:
        return str(object.__getattribute__(module, "__dict__").get("__file__") or "")
    except AttributeError:
        return ""


def _inside(path: str, root: str) -> str:
    """Gives the name of a project's own file or folder, from its root, and "" for a dependency's."""
    path = os.path.realpath(path)
    if not is_under(path, root) or is_under(path, _STANDARD_LIBRARY) or is_under(path, _HELPERS):
        return ""
    name = os.path.relpath(path, root)
    return "" if is_installed(name) else name


def _remove_bytecode(path: str) -> None:
    with contextlib.suppress(OSError):
        os.remove(importlib.util.cache_from_source(path))


class Sources:
    """Knows which files are the project's."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.notes: list[str] = []
        self._names: dict[str, str] = {}
        self._shadows: dict[str, str] = {}

    def name(self, path: str) -> str:
        """Gives a file's slashed path from the root, or "" if it is not the project's."""
        if path not in self._names:
            real = path and not path.startswith("<")
            self._names[path] = _inside(path, self.settings.root).replace(os.sep, "/") if real else ""
        return self._names[path]

    def loaded(self) -> list[str]:
        return [name for name, module in list(sys.modules.items()) if self.name(file_of(module))]

    def in_copy(self, path: str) -> str:
        name = _inside(path, self.settings.original)
        moved = os.path.normpath(os.path.join(self.settings.root, name))
        return moved if name and os.path.exists(moved) else path

    def arrange(self) -> None:
        before = set(sys.path)
        mapped: list[str] = []
        if self.settings.root != self.settings.original:
            sys.path[:] = [self.in_copy(entry) for entry in sys.path]
            sys.meta_path.insert(0, _Redirector(self))
            for name, module in list(sys.modules.items()):
                if name.startswith("__editable__"):
                    places = getattr(module, "MAPPING", {}).values()
                    mapped += [self.in_copy(os.path.dirname(place)) for place in places]
        for name, module in list(sys.modules.items()):
            if file_of(module) and _inside(file_of(module), self.settings.original):
                del sys.modules[name]
        for package in self.settings.packages:
            self._prefer_source(package)
        if self._shadows:
            sys.meta_path.append(installs.BuiltParts(self._shadows))
        # A Python that a test starts must find the copy too.
        added = [entry for entry in sys.path if entry not in before] + mapped
        if added:
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*added, os.environ.get("PYTHONPATH")]))
        self._cache_only_the_project()

    def _prefer_source(self, package: str) -> None:
        src = os.path.join(package, "src")
        for name, installed in installs.copied_from(package).items():
            folder = next((folder for folder in (src, package, os.path.join(package, "lib")) if installs.holds(folder, name)), "")
            if folder:
                self._shadows[name] = installed
                self.notes.append(f"{name} is installed as a copy; the tests ran its source in {self.name(folder)}/ instead")
                sys.path.insert(0, folder)
        if is_under(self.settings.folder, package) and src not in sys.path:
            absent = [name for name in installs.modules_in(src) if name not in sys.modules and not importlib.util.find_spec(name)]
            if absent:
                self.notes.append(f"{absent[0]} is not installed; {self.name(src)}/ was added to the import path")
                sys.path.append(src)

    def _cache_only_the_project(self) -> None:
        store = SourceFileLoader.set_data

        def store_own(loader: SourceFileLoader, path: str, *rest: Any, **named: Any) -> None:
            if self.name(path):
                store(loader, path, *rest, **named)

        setattr(SourceFileLoader, "set_data", store_own)
        sys.dont_write_bytecode = False

    def recompile(self, changed: list[str]) -> str:
        """Replaces the bytecode of changed files, whatever their times say. Gives their syntax errors."""
        errors = ""
        for name in changed:
            path = os.path.join(self.settings.root, name)
            if not name.endswith(".py"):
                continue
            _remove_bytecode(path)
            try:
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always")
                    py_compile.compile(path, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
                if caught:
                    _remove_bytecode(path)  # The tests' own filters may make errors of those warnings.
            except py_compile.PyCompileError as error:
                errors += "".join(traceback.format_exception_only(type(error.exc_value), error.exc_value))
            except OSError:
                pass  # With no bytecode, an import compiles it.
        return errors


class _Redirector:
    """Moves into the copy whatever another finder, such as an editable install's, finds in the user's folder."""

    def __init__(self, sources: Sources) -> None:
        self._in_copy = sources.in_copy

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is None:
                continue
            if not spec.has_location or not spec.origin or self._in_copy(spec.origin) == spec.origin:
                return spec
            return importlib.util.spec_from_file_location(name, self._in_copy(spec.origin))
        return None
