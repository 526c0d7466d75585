import unittest

from changelog import (
    Change,
    Release,
    next_version,
    parse_subjects,
    plan_release,
    render,
    render_release,
)


class ChangelogTest(unittest.TestCase):
    def test_parses_scope_and_breaking_mark(self) -> None:
        changes = parse_subjects(["feat(cli)!: drop --legacy"])
        self.assertEqual(changes, (Change("feat", "drop --legacy", "cli", True),))

    def test_chores_make_no_release(self) -> None:
        self.assertIsNone(plan_release([], ["chore: tidy up", "Merge branch"]))

    def test_breaking_change_raises_the_major_version(self) -> None:
        changes = parse_subjects(["fix!: reject empty names"])
        self.assertEqual(next_version("1.4.2", changes), "2.0.0")

    def test_first_release(self) -> None:
        changes = (Change("feat", "add search"),)
        self.assertEqual(plan_release([], ["feat: add search"]), Release("0.1.0", changes))

    def test_plans_for_a_young_project(self) -> None:
        release = plan_release([Release("0.1.0"), Release("0.2.0")], ["fix: trim"])
        self.assertEqual(release and release.version, "0.2.1")

    def test_plans_for_a_mature_project(self) -> None:
        release = plan_release([Release("1.9.0"), Release("1.10.0")], ["feat: sync"])
        self.assertEqual(release and release.version, "1.11.0")

    def test_groups_changes_under_headings(self) -> None:
        changes = parse_subjects(["fix(db): close files", "feat: add export"])
        self.assertEqual(
            render_release(Release("1.1.0", changes)),
            "## 1.1.0\n\n### Added\n- add export\n\n### Fixed\n- db: close files",
        )

    def test_lists_the_latest_release_first(self) -> None:
        text = render([Release("2.0.3"), Release("2.0.12")])
        self.assertEqual(text, "# Changelog\n\n## 2.0.12\n\n## 2.0.3\n")
