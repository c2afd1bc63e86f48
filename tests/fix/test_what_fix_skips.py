"""``fix`` leaves out the checks that only give advice, and still reports every required finding of the review."""

import pytest
from msgspec.structs import replace

from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions
from gxsmith.review.assess import ADVICE_CHECKS
from gxsmith.validation import CHECKS
from support.check_examples import build_example


@pytest.mark.parametrize("check", sorted(ADVICE_CHECKS))
def test_a_skipped_check_is_optional_and_has_no_fix(tmp_path, gxsmith, check):
    path, *options = build_example(CHECKS[check].manual.fails, tmp_path)
    reviews = review_submissions([path], base="HEAD" if "--base" in options else None)
    found = {(one.severity, one.fix) for review in reviews for one in review.findings if one.check == check}
    assert found == {("optional", None)}


def test_advice_that_the_repository_requires_is_reported(make):
    settings = {"../.gxsmith.yml": "weights: {annotation-opening: required}"}
    folder = make({"ga > annotation": "Sums the counts in a table of sightings to generate a ranked list."} | settings)
    assert "annotation-opening" in [one.check for one in fix_submissions([folder], dry_run=True).remaining]


def test_fix_sees_the_required_findings_of_the_review(iwc):
    paths = [iwc / "corpus" / "workflows"]
    required = [one for review in review_submissions(paths) for one in review.findings_of("required")]
    before = [one for folder in fix_submissions(paths, dry_run=True).folders for one in folder.before]
    assert [replace(one, fix=None) for one in before] == [replace(one, fix=None) for one in required]
