"""``fix`` leaves out the checks that it does not need, and still reports every required finding of the review."""

from contextlib import suppress

import pytest
from msgspec.structs import replace

from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError
from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions
from gxsmith.review.fixing.assessor import Assessor
from gxsmith.review.fixing.folder import FolderRepair
from gxsmith.review.fixing.needed_checks import ADVICE_CHECKS, CHECKS_FOR_A_PERSON, TEST_RULE_MODULES
from gxsmith.review.fixing.selection import Selection
from gxsmith.review.reviewer import targets_since
from gxsmith.validation import CHECKS
from gxsmith.validation.subject import Subject
from support.check_examples import build_example
from support.odd_submissions import odd_submission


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


def test_the_modules_that_read_the_tests_are_listed():
    about_tests = [one for one in CHECKS.taking(Subject) if one.id.startswith(("test-", "assertion-", "collection-"))]
    assert {one.function.__module__.rpartition(".")[2] for one in about_tests} == TEST_RULE_MODULES


@pytest.fixture
def reassessed(monkeypatch):
    """Compare each assessment after a repair with one that reads and checks everything. Lists the workflows."""
    compared, reassess = [], Assessor.reassess

    def compare(self, earlier, target, workspace):
        assessment = reassess(self, earlier, target, workspace)
        assert assessment.reported == self.assess(target, workspace.changes_only()).reported
        compared.append(target.descriptor)
        return assessment

    monkeypatch.setattr(Assessor, "reassess", compare)
    return compared


def test_skipping_checks_after_a_repair_hides_no_finding(tmp_path, reassessed):
    seeds = range(100)
    for seed in seeds:
        path, _ = odd_submission(tmp_path / str(seed), seed)
        with suppress(GxsmithError):  # damage has left no workflow
            fix_submissions([path], unsafe=True, dry_run=True)
    assert len(reassessed) > len(seeds) / 2


def test_skipping_checks_hides_no_finding_in_first_submissions(iwc, reassessed):
    for folder in sorted(iwc.glob("reviews/*/submitted"))[::4]:
        fix_submissions([folder], unsafe=True, dry_run=True)
    assert reassessed


@pytest.mark.parametrize("check", sorted(CHECKS_FOR_A_PERSON))
def test_a_check_that_a_trial_skips_has_no_fix(tmp_path, gxsmith, check):
    path, *options = build_example(CHECKS[check].manual.fails, tmp_path)
    reviews = review_submissions([path], base="HEAD" if "--base" in options else None)
    assert {one.fix for review in reviews for one in review.findings if one.check == check} == {None}


def test_a_trial_makes_the_changes_of_fix(tmp_path):
    changed = 0
    for seed in range(60):
        path, done = odd_submission(tmp_path / str(seed), seed)
        # Damage may have left no workflow.
        with suppress(GxsmithError), targets_since(None, [path], None) as (targets, repositories, _):
            selection = Selection(targets, repositories)
            patches = set()
            for is_trial in (False, True):
                folder = selection.folders[0]
                repair = FolderRepair(folder, selection, Workspace(), unsafe=True, toolbox=None, is_trial=is_trial)
                repair.run()
                patches.add(repair.log.workspace.unified())
            assert len(patches) == 1, done
            changed += patches != {""}
    assert changed > 30
