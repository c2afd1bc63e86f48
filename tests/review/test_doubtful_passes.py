"""Texts and values that look much like sound ones, and that no item passes."""

import pytest

from support.submissions import checks_of, review_of, statuses, submission

ONE_SENTENCE = "# Top species\n\nThis workflow ranks the number of species in the sightings to give the top species.\n"
CONDITION = "workflow > steps > Drop empty counts > state > cond"


@pytest.mark.parametrize(
    ("changes", "item"),
    [
        ({"README.md": ONE_SENTENCE, "workflow > inputs > Sighting table > label": "Sightings"}, 21),
        ({CONDITION: "c2=='contig_3' and c3>120450"}, 7),
        ({"workflow > outputs > molWtTbl": {"outputSource": "Drop the header/out_file1"}}, 14),
        ({"workflow > label": "Long-reads resistance screen"}, 19),
        ({"workflow > doc": "This workflow does TODO to generate TODO from a sighting table."}, 10),
        ({"workflow > doc": "This workflow trims reads to generate a table of their quality."}, 10),
    ],
)
def test_the_item_does_not_pass(tmp_path, changes, item):
    assert statuses(review_of(submission(tmp_path / "sound")))[item] == "pass"
    assert statuses(review_of(submission(tmp_path / "changed", changes)))[item] != "pass"


@pytest.mark.parametrize(("heading", "severity"), [("## Unreleased", "optional"), ("## [Unreleased]", "required")])
def test_an_empty_unreleased_section_is_required_only_where_the_lint_reads_it(tmp_path, heading, severity):
    folder = submission(tmp_path, {"CHANGELOG.md": f"{heading}\n\n## [0.1] - 2026-03-01\n\nFirst release.\n"})
    assert "changelog-heading" in checks_of(review_of(folder), severity)


def test_the_hint_for_a_denial_is_a_denial(tmp_path):
    folder = submission(tmp_path, {"tests > 0 > outputs > Top species > asserts": {"has_no_text": {"text": "nan"}}})
    assert any("not_has_text" in (finding.hint or "") for finding in review_of(folder).findings)
