"""Describes an example of a doctest that fails under pytest."""

from __future__ import annotations

import os

from . import failures
from .failures import Failure, stable_message


def describe(error: BaseException, root: str) -> Failure | None:
    """Gives None for an error that is no example's, such as a fixture's."""
    import doctest  # It loads pdb, which other tests need not wait for.

    first = getattr(error, "failures", [error])[0]
    if isinstance(first, doctest.UnexpectedException):
        failure = failures.describe(first.exc_info[1], root)
    elif isinstance(first, doctest.DocTestFailure):
        failure = Failure(stable_message(f"expected {_shown(first.example.want)}, got {_shown(first.got)}"))
    else:
        return None
    test, example = first.test, first.example
    trace = f">>> {example.source}{failure.trace or failure.message}\n"
    if test.filename is None or test.lineno is None:
        return failure._replace(trace=trace)
    frame = {"file": os.path.realpath(test.filename), "line": test.lineno + example.lineno + 1, "function": test.name}
    return Failure(failure.message, trace, (*failure.frames, frame))


def _shown(output: str) -> str:
    return output.strip().replace("\n", "\\n") or "nothing"
