"""Runs a request through the project's own manage.py, so that its settings, test runner and databases apply."""

from __future__ import annotations

import os
import runpy
import sys
import unittest
from typing import Any

from .progress import Progress, Server
from .with_unittest import Loader, flatten, run_chosen, select


def _take_over(progress: Progress) -> None:
    """Replaces two steps of Django's runner. A project's own runner derives from that one."""
    from django.db import connections  # type: ignore[import-untyped]
    from django.test.runner import DiscoverRunner  # type: ignore[import-untyped]

    request = progress.request
    discover = DiscoverRunner.build_suite

    def rank_of(runner: Any, test: Any) -> int:
        """Tests that empty the database must come after those that roll back."""
        return next((i for i, kind in enumerate(runner.reorder_by) if isinstance(test, kind)), len(runner.reorder_by))

    def build_suite(runner: Any, test_labels: Any = None, *rest: Any, **named: Any) -> Any:
        runner.parallel = 0
        runner.interactive = False
        runner.test_loader = loader = Loader(progress)
        if request.tests or request.everything:
            runner.test_name_patterns = None
            runner.tags = set()
        tests = loader.named_tests() if request.tests else None
        if tests is None:
            tests = list(flatten(discover(runner, test_labels, *rest, **named)))
        if request.everything and test_labels:
            found = {test.id() for test in tests}
            tests += [test for test in flatten(discover(runner, None)) if test.id() not in found]
        if request.listing and not request.prime:
            select(progress, tests)
            progress.finish()
        return runner.test_suite(sorted(tests, key=lambda test: rank_of(runner, test)))

    def run_suite(runner: Any, suite: Any, **_: Any) -> unittest.TestResult:
        # The databases are made by now, and a fork gets its own copy only of one in memory.
        for connection in connections.all():
            if connection.connection and not (connection.vendor == "sqlite" and connection.is_in_memory_db()):
                progress.objection = f"the database {connection.alias} is not in memory"
        chosen = select(progress, list(flatten(suite)))
        return run_chosen(progress, sorted(chosen, key=lambda entry: rank_of(runner, entry[2])))

    DiscoverRunner.build_suite = build_suite
    DiscoverRunner.run_suite = run_suite


def run(server: Server) -> None:
    settings = server.sources.settings
    # Only this much is sure to read no settings.
    import django.core.management  # type: ignore[import-untyped]

    progress = server.serve()
    set_up = django.setup

    def set_up_and_take_over(*rest: Any, **named: Any) -> None:
        django.setup = set_up
        progress.loading("manage.py (import)", "")
        try:
            set_up(*rest, **named)
        except Exception as error:
            progress.failed_to_load("manage.py (import)", "", progress.describe(error))
            progress.select([])
            progress.finish()
        _take_over(progress)

    django.setup = set_up_and_take_over
    sys.argv = [settings.script or "django-admin", *settings.args]
    try:
        if settings.script:
            sys.path.insert(0, os.path.dirname(os.path.abspath(settings.script)))
            runpy.run_path(settings.script, run_name="__main__")
        else:
            django.core.management.execute_from_command_line()
    except SystemExit:
        pass  # Django has printed why.
    progress.finish()
