"""Finds installs of the project that are copies of it, which no edit would reach."""

from __future__ import annotations

import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Sequence


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def _read(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _entries(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def copied_from(package: str) -> dict[str, str]:
    """Gives the top-level modules that the distribution in a folder has installed, each with its own folder."""
    manifests = "\n".join(_read(package, name) for name in ("pyproject.toml", "setup.cfg", "setup.py"))
    declared = {_normalised(name) for name in re.findall(r"""(?i)\bname["']?\s*[=:]\s*["']?([\w.-]+)""", manifests)}
    copies = {}
    for site in sys.path:
        for entry in _entries(site) if declared and site.endswith("-packages") else []:
            if _normalised(entry.partition("-")[0]) not in declared or not entry.endswith("-info"):
                continue
            # An editable install lists only the files that point at the source.
            listing = _read(site, entry, "RECORD") or _read(site, entry, "top_level.txt")
            for name in set(re.findall(r"(?m)^(\w+)(?:/|\.py,|$)", listing)):
                if not name.startswith("__") and holds(site, name):
                    copies[name] = os.path.join(site, name)
    return copies


def holds(folder: str, name: str) -> bool:
    return os.path.isdir(os.path.join(folder, name)) or os.path.isfile(os.path.join(folder, name + ".py"))


def modules_in(folder: str) -> list[str]:
    """Gives none for a folder that is itself a package."""
    entries = _entries(folder)
    if "__init__.py" in entries:
        return []
    modules = [entry[:-3] for entry in entries if entry.endswith(".py")]
    packages = [entry for entry in entries if any(file.endswith(".py") for file in _entries(os.path.join(folder, entry)))]
    return [name for name in modules + packages if name.isidentifier() and not name.startswith("__")]


class BuiltParts:
    """Finds in an installed copy what its source lacks: compiled and generated modules."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        top, *rest = name.split(".")
        if not rest or top not in self._folders:
            return None
        return PathFinder.find_spec(name, [os.path.join(self._folders[top], *rest[:-1])])
