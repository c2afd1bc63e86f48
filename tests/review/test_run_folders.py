"""Foundry run folders: supplied evidence is believed, and nothing is derived again."""

import json
import shutil

import pytest

from gxsmith.foundry.files import names
from gxsmith.render.review.markdown import review_markdown
from support.submissions import checks_of, review_of, statuses, submission

HOME = "workflows/ecology/top-species"


def doctor(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data, indent=2))


@pytest.fixture
def run(tmp_path, gxsmith):
    flat = {
        "workflow > steps > Rank the species": {
            "tool_id": "sort1",
            "tool_version": "1.2.0",
            "in": {"input": "Drop empty counts/out_file1"},
        },
        "workflow > outputs > Species totals > outputSource": "Rank the species/out_file1",
        "workflow > steps > Keep the top species > in > input": "Rank the species/out_file1",
    }
    folder = submission(tmp_path / "run", flat)
    assert gxsmith("summarize", folder / "top-species.gxwf.yml", "-o", folder).exit_code == 0
    (folder / names.VALIDATION_RESULT).write_text('{"status": "pass"}')
    (folder / names.TEST_RESULT).write_text('{"status": "pass"}')
    files = [".dockstore.yml", "README.md", "CHANGELOG.md", "top-species.gxwf.yml", "top-species.gxwf-tests.yml"]
    context = {
        "repository": "galaxyproject/iwc-lab",
        "pull_request": {"number": 7},
        "head": {"sha": "c0ffee"},
        "workflow_directory": HOME,
        "changed_files": [{"path": f"{HOME}/{name}", "status": "added", "local_copy": name} for name in files],
        "base_branch_files": {".github/CODEOWNERS": f"/{HOME}/ @someone"},
    }
    (folder / names.PR_CONTEXT).write_text(json.dumps(context))
    return folder


def test_a_complete_run(run):
    review = review_of(run.parent)
    assert (review.recommendation, review.origin.pull_request, review.origin.head) == ("approve", 7, "c0ffee")
    assert review.descriptor == str(run / "top-species.gxwf.yml")


def test_the_summary_wins_over_the_workflow_file(run):
    path = run / "top-species.gxwf.yml"
    path.write_text(path.read_text().replace("license: MIT", "").replace("input: Sighting table", "input: Nowhere"))
    assert review_of(run).recommendation == "approve"
    doctor(run / names.SUMMARY, lambda summary: summary["steps"][0]["tool_state"].update(index="hg38"))
    (finding,) = review_of(run).findings
    assert (finding.file, finding.field) == (str(run / names.SUMMARY), "steps[0].tool_state.index")


@pytest.mark.parametrize("name", [names.VALIDATION_RESULT, names.TEST_RESULT])
def test_results_are_repeated_and_never_made(run, name):
    doctor(run / name, lambda result: result.update(status="fail"))
    review = review_of(run)
    assert sorted([review.validation.status, review.tests.status]) == ["fail", "pass"]
    assert [finding.file for finding in review.findings_of("required")] == [str(run / name)]
    (run / name).unlink()
    review = review_of(run)
    assert sorted([review.validation.status, review.tests.status]) == ["not-run", "pass"]
    assert review.recommendation == "needs discussion"


@pytest.mark.parametrize("name", [names.SUMMARY, names.VALIDATION_RESULT, names.TEST_RESULT, names.PR_CONTEXT])
@pytest.mark.parametrize("content", ["{", "[]"])
def test_a_broken_record_is_a_finding(run, name, content):
    (run / name).write_text(content)
    assert str(run / name) in [finding.file for finding in review_of(run).findings_of("required")]


def test_what_was_not_supplied_is_unverified(run):
    for name in ("README.md", "CHANGELOG.md", ".dockstore.yml", names.PR_CONTEXT):
        (run / name).unlink()
    review = review_of(run)
    assert review.findings == []
    assert {item.item for item in review.unverified} == {1, 2, 3, 5, *range(17, 28)}


def test_a_file_that_a_new_folder_does_not_add_is_missing(run):
    (run / "README.md").unlink()
    assert checks_of(review_of(run)) == []
    doctor(run / names.PR_CONTEXT, lambda context: context["changed_files"].pop(1))
    assert checks_of(review_of(run)) == ["readme-missing"]


@pytest.mark.parametrize("ledger", ["entries: [{id: no-rarefaction, kind: dropped, blocking: true}]", "entries: ["])
def test_foundry_context_only_adds(run, ledger):
    before = review_of(run)
    (run / names.REQUIREMENTS_LEDGER).write_text(ledger)
    after = review_of(run)
    assert (after.items, after.findings, after.recommendation) == (before.items, before.findings, "approve")
    assert "## Foundry context" in review_markdown(after) and not before.foundry


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda context: context.update(changed_files=[{"path": "README.md"}]), "Out of scope"),
        (lambda context: context["changed_files"].append({"path": ".github/copilot-instructions.md"}), "edits"),
        (
            lambda context: context["base_branch_files"].update(
                {".github/PULL_REQUEST_TEMPLATE.md": "- [ ] Has a logo"}
            ),
            "logo",
        ),
    ],
)
def test_scope_and_policy_go_to_people(run, change, words):
    doctor(run / names.PR_CONTEXT, change)
    review = review_of(run)
    assert review.recommendation == "needs discussion" and words in review_markdown(review)


@pytest.fixture
def upstream(shared, tmp_path):
    """One of the Foundry's cases, completed with files from its twins."""
    cases = shared / "formats" / "review-examples"
    sources = ["label-test-mismatch", "missing-test", "with-foundry-context", "clean-passing"]

    def complete(case, wanted=None):
        folder = tmp_path / case
        folder.mkdir()
        for path in (path for source in sources for path in (cases / source).iterdir()):
            if (
                path.name in wanted
                if wanted is not None
                else path.name not in (names.REQUIREMENTS_LEDGER, names.COMPARISON_NOTES)
            ):
                (folder / path.name).write_text(path.read_text().replace("multiqc_html_report", "MultiQC Report"))
        shutil.copytree(cases / case, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        folder.chmod(0o755)
        return review_of(folder)

    return complete


def test_upstream_clean_with_and_without_context(upstream):
    clean, with_context = upstream("clean-passing"), upstream("with-foundry-context")
    assert set(statuses(clean).values()) == {"pass", "not applicable"}
    assert statuses(with_context) == statuses(clean)
    assert (clean.recommendation, with_context.recommendation, clean.findings) == ("approve", "approve", [])
    assert "adapter-trimming-dropped" in review_markdown(with_context)


def test_upstream_label_mismatch(upstream):
    review = upstream("label-test-mismatch", [names.STARTING_WORKFLOW])
    assert [item for item, status in statuses(review).items() if status == "needs attention"] == [15, 29]
    (finding,) = [finding for finding in review.findings_of("required") if finding.item]
    assert '"multiqc_html_report"' in finding.message and '"MultiQC Report"' in finding.message
    assert finding.file.endswith(names.WORKFLOW_TESTS)


def test_upstream_hardcoded_value(upstream):
    fields = {finding.field for finding in upstream("hardcoded-sample-value", []).findings if finding.item == 7}
    assert fields == {"steps[0].tool_state.reference_source.ref_file", "steps[0].tool_state.target_region"}


@pytest.mark.parametrize(
    ("case", "wanted", "outcomes", "words"),
    [
        ("missing-test", [], ("pass", "test-definition-missing"), "test-definition-missing"),
        ("failed-validation", [names.WORKFLOW_TESTS], ("fail", "pass"), "+galaxyN revision suffix"),
        ("planemo-failure", None, ("pass", "fail"), "assertion-failure"),
    ],
)
def test_upstream_red_results(upstream, case, wanted, outcomes, words):
    review = upstream(case, wanted)
    (finding,) = review.findings
    assert (review.validation.status, review.tests.status) == outcomes
    assert words in finding.message and review.recommendation == "request changes"
