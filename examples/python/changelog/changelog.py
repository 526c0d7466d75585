"""Turn commit subjects such as "feat(cli): add --quiet" into a changelog."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

SUBJECT = re.compile(r"(?P<kind>\w+)(?:\((?P<scope>[^)]+)\))?(?P<bang>!)?: (?P<text>.+)")
HEADINGS = {"feat": "Added", "fix": "Fixed", "perf": "Faster"}


@dataclass(frozen=True)
class Change:
    kind: str
    text: str
    scope: str | None = None
    breaking: bool = False


@dataclass(frozen=True)
class Release:
    version: str
    changes: tuple[Change, ...] = ()


def parse_subjects(subjects: Iterable[str]) -> tuple[Change, ...]:
    """Keep the subjects that matter to users."""
    changes = []
    for subject in subjects:
        match = SUBJECT.fullmatch(subject.strip())
        if match and match["kind"] in HEADINGS:
            breaking = match["bang"] is not None
            changes.append(Change(match["kind"], match["text"], match["scope"], breaking))
    return tuple(changes)


def next_version(version: str, changes: tuple[Change, ...]) -> str:
    major, minor, patch = (int(part) for part in version.split("."))
    if any(change.breaking for change in changes):
        return f"{major + 1}.0.0"
    if any(change.kind == "feat" for change in changes):
        return f"{major}.{minor + 1}.0"
    return f"{major}.{minor}.{patch + 1}"


def newest_first(releases: Iterable[Release]) -> list[Release]:
    return sorted(releases, key=lambda r: r.version, reverse=True)


def plan_release(history: list[Release], subjects: Iterable[str]) -> Release | None:
    """Return the release that these commits call for, if any."""
    changes = parse_subjects(subjects)
    if not changes:
        return None
    if not history:
        return Release("0.1.0", changes)
    latest = newest_first(history)[0]
    return Release(next_version(latest.version, changes), changes)


def render_change(change: Change) -> str:
    warning = "**Breaking:** " if change.breaking else ""
    scope = f"{change.scope}: " if change.scope else ""
    return f"- {warning}{scope}{change.text}"


def render_release(release: Release) -> str:
    lines = [f"## {release.version}"]
    for kind, heading in HEADINGS.items():
        entries = [render_change(c) for c in release.changes if c.kind == kind]
        if entries:
            lines += ["", f"### {heading}", *entries]
    return "\n".join(lines)


def render(history: list[Release]) -> str:
    sections = [render_release(release) for release in newest_first(history)]
    return "\n\n".join(["# Changelog", *sections]) + "\n"
