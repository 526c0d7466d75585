"""Bends pytest's options to a request, after it has parsed them, so that every flag of the user's stays valid."""

from __future__ import annotations

import fnmatch
import glob
import importlib
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import pytest
from _pytest import config as pytest_config
from _pytest import fixtures
from _pytest.assertion import rewrite

from .sources import is_under
from .wire import Request, Settings

_ALWAYS: dict[str, object] = {
    "maxfail": 0, "stepwise": False, "stepwise_skip": False, "continue_on_collection_errors": True,
    "usepdb": False, "trace": False, "collectonly": False, "no_header": True, "no_summary": True,
    "xmlpath": None, "htmlpath": None, "pastebin": None, "color": "no", "tbstyle": "short",
    "numprocesses": 0, "dist": "no", "distload": False, "tx": [], "looponfail": False, "forked": False,  # xdist
    "cov_source": [],
    "randomly_reorganize": False, "random_order_enabled": False, "random_order_bucket": "none",
    "reruns": 0,
}  # fmt: skip
_BY_HISTORY = ("lf", "failedfirst", "newfirst", "testmon")


def disable_options(options: Any, request: Request) -> None:
    known = vars(options)
    known.update({name: value for name, value in _ALWAYS.items() if name in known})
    if known.get("randomly_seed") == "default":
        known["randomly_seed"] = 0
    if request.tests or request.everything:
        known.update({name: False for name in _BY_HISTORY if name in known})


def select_tests(config: Any, request: Request, settings: Settings) -> None:
    """Chooses the files to collect."""
    options = config.option
    avoided = set(settings.ignored) | {_file(unit, settings) for unit in request.settled if "::" not in unit}
    if request.tests:
        options.keyword, options.markexpr, options.deselect, options.pyargs = "", "", None, False
        files = [file for file in dict.fromkeys(_file(test, settings) for test in request.tests) if os.path.exists(file)]
        config.args = files
        if int(pytest.__version__.partition(".")[0]) >= 7:
            config.pluginmanager.register(_OnlyFiles(files))
        return
    if request.everything:
        # What the project's own settings leave out, such as tests that need a network, stays out.
        for flag, name in (("-k", "keyword"), ("-m", "markexpr"), ("--deselect", "deselect")):
            if any(arg.startswith(flag) for arg in settings.args):
                setattr(options, name, "")
        config.args = _whole_suite(config, settings)
    options.ignore = [*(options.ignore or []), *avoided]
    config.args = [arg for arg in config.args if _file(arg, settings) not in avoided]


def _file(test: str, settings: Settings) -> str:
    return os.path.normpath(os.path.join(settings.folder, test.partition("::")[0]))


def _whole_suite(config: Any, settings: Settings) -> list[str]:
    if config.option.pyargs:
        return list(config.getini("testpaths") or config.args)
    root = str(getattr(config, "rootpath", None) or config.rootdir)
    top = root if is_under(settings.folder, root) and is_under(root, settings.root) else settings.folder
    patterns = [os.path.join(glob.escape(root), pattern) for pattern in config.getini("testpaths")]
    paths = [os.path.normpath(path) for pattern in patterns for path in sorted(glob.glob(pattern, recursive=True))] or [top]
    for named in dict.fromkeys(_file(arg, settings) for arg in config.args):
        usual = os.path.isdir(named) or any(fnmatch.fnmatch(os.path.basename(named), p) for p in config.getini("python_files"))
        if os.path.exists(named) and named not in paths and not (usual and any(is_under(named, path) for path in paths)):
            paths.append(named)
    return paths


class _OnlyFiles:
    """Since version 8, pytest makes a node for every neighbour of a file that it is given."""

    def __init__(self, files: list[str]) -> None:
        self._on_the_way = {parent for file in files for parent in (Path(file), *Path(file).parents)}
        self._folders = [file for file in files if os.path.isdir(file)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        wanted = collection_path in self._on_the_way or collection_path.name == "__init__.py"
        return None if wanted or any(is_under(str(collection_path), folder) for folder in self._folders) else True


def cache_rewritten_code(scratch: str) -> None:
    """The user's own cache has their paths in it, and that of a plugin is in a folder which must not change."""

    def folder_for(file_path: Path) -> Path:
        return Path(scratch, "rewritten", f"{zlib.crc32(os.fsencode(file_path)):x}-{zlib.crc32(file_path.read_bytes()):x}")

    rewrite.get_cache_dir = folder_for


def skip_needless_fixture_search() -> None:
    """A third of a short run goes to searching pytest's own modules for fixtures. Most have none."""
    for name in pytest_config.default_plugins:
        importlib.import_module("_pytest." + name)
    search = fixtures.FixtureManager.parsefactories
    own = [module for name, module in sys.modules.items() if name.startswith("_pytest.")]
    barren = {id(module) for module in own if not any(fixtures.getfixturemarker(value) for value in list(vars(module).values()))}

    def search_unless_empty(manager: Any, *rest: Any, **named: Any) -> None:
        if barren.isdisjoint(map(id, (*rest, *named.values()))):
            search(manager, *rest, **named)

    setattr(fixtures.FixtureManager, "parsefactories", search_unless_empty)
