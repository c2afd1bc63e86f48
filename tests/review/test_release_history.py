"""A change's entry is new and says something, and the published history stays."""

from pathlib import Path

import pytest

from support.changes import checkout as checkout
from support.changes import commit, found, release, reviewed, write
from support.folders import git
from support.pulls import WORKFLOW
from support.submissions import review_of, statuses, submission

FIRST = "## [0.1] - 2026-03-01\n\nRanks the species.\n"
in_checkout = pytest.mark.usefixtures("checkout")


def entry(text, version="0.2", day="2026-03-05"):
    return f"## [{version}] - {day}\n\n{text}\n\n"


def change(changelog, before=FIRST, version="0.2"):
    write("CHANGELOG.md", before)
    commit()
    release(version)
    write("CHANGELOG.md", changelog)
    return reviewed()


@in_checkout
@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("<!-- what changed? -->", ["required"]),
        ("<!--\nSay what is new\n-->", ["required"]),
        ("- TODO: write this", ["required"]),
        ("- <Describe your changes here>", ["required"]),
        ("[0.2]: https://example.org/v0.2", ["required"]),
        ("Initial release.", ["required"]),
        ("Ranks the species.", ["optional"]),
        ("<!-- what changed? -->\nKeeps five species.", []),
        ("- Keeps five species.\n- TODO: ten", []),
        ("- TBA alignments are read", []),
        ("- Add change points to the table", []),
    ],
)
def test_what_an_entry_says(text, severities):
    review = change(entry(text) + FIRST)
    assert [one.severity for one in found(review, "changelog-entry")] == severities
    assert statuses(review)[25] == ("needs attention" if severities else "pass")


@in_checkout
def test_a_renumbered_entry_is_not_new():
    (finding,) = found(change(FIRST.replace("0.1", "0.2")), "changelog-entry")
    assert finding.blocks and "renumbered" in finding.message


@in_checkout
def test_lost_entries_are_named():
    (finding,) = found(change(entry("Keeps five species.")), "changelog-entry")
    assert (finding.severity, finding.facts) == ("optional", {"versions": ["0.1"]})


@in_checkout
@pytest.mark.parametrize("version", ["v0.1", "0.1.0", "0.0.9"])
def test_an_older_version_may_be_corrected(version):
    assert not found(change(entry("Keeps five species.") + FIRST.replace("0.1", version)), "changelog-entry")


@in_checkout
def test_an_entry_at_the_bottom_is_to_be_moved():
    review = change(f"{FIRST}\n{entry('Keeps five species.')}")
    assert {one.hint for one in review.required_fixes} == {
        "move the entry for 0.2 from line 5 to the top, since the newest comes first"
    }


@in_checkout
@pytest.mark.parametrize(
    ("version", "text", "is_taken"),
    [("0.2", "Keeps five species.", True), ("0.3", "Keeps five species.", False), ("0.2", "Sorts by name.", False)],
)
def test_a_version_that_the_base_has_released_meanwhile(version, text, is_taken):
    write("CHANGELOG.md", FIRST)
    commit()
    write("CHANGELOG.md", entry("Sorts by name.") + FIRST)
    commit()
    git(Path.cwd(), "switch", "-c", "work", "HEAD~1")
    release(version)
    write("CHANGELOG.md", entry(text, version) + FIRST)
    assert [one.blocks for one in found(reviewed(), "version-step")] == [True] * is_taken


@in_checkout
def test_an_unreadable_base_is_named_as_the_cause():
    sound = Path(WORKFLOW).read_text()
    Path(WORKFLOW).write_text("{")
    commit()
    Path(WORKFLOW).write_text(sound)
    release("0.2")
    write("CHANGELOG.md", entry("Mends the file.") + FIRST)
    (item,) = [item for item in reviewed().unverified if item.item == 27]
    assert item.evidence[0].text.endswith("because the workflow in main cannot be read")


@pytest.mark.parametrize(("day", "is_odd"), [("2026-01-05", True), ("2096-03-05", True), ("2026-03-01", False)])
def test_an_unlikely_date(tmp_path, day, is_odd):
    changes = {"ga > release": "0.2", "CHANGELOG.md": entry("Keeps five species.", day=day) + FIRST}
    findings = found(review_of(submission(tmp_path, changes)), "changelog-heading")
    assert [one.severity for one in findings] == ["optional"] * is_odd
