"""Starts line coverage in a Python that a test has started. It is first on the PYTHONPATH of such a process."""

import importlib.machinery
import importlib.util
import os
import sys


def _cover(here: str) -> None:
    sys.path.insert(0, os.path.dirname(here))
    try:
        importlib.import_module("bugmap_runner.children").begin()
    finally:
        del sys.path[0]


def _run_hidden_module(here: str) -> None:
    """Runs the sitecustomize that this one hides, if there is one."""
    others = [folder for folder in sys.path if folder != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


_run_hidden_module(os.path.dirname(__file__))
if "BUGMAP_CHILD" in os.environ and sys.version_info >= (3, 8):
    _cover(os.path.dirname(__file__))
