"""A change answers for itself: which findings are new, what counts, and whose settings apply."""

import json
import os
import shutil
from pathlib import Path

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.remote.comments import MARKER, keep_comment
from gxsmith.remote.github import GitHub
from gxsmith.render.review.files import render_reviews
from gxsmith.review import review_submissions
from gxsmith.review.pull_request import review_pull_request
from gxsmith.review.sources.codeowners import Codeowners
from gxsmith.submission.settings import holds_for
from support.changes import checkout as checkout
from support.changes import commit
from support.folders import git
from support.pulls import ADDRESS, HOME, WORKFLOW, edited, open_pull, published, serve_comments
from support.pulls import iwc_on_github as iwc_on_github
from support.submissions import statuses

WAIVER = "waive:\n  - {check: output-name, reason: Scripts use these names.}\n"


def rewrite(old, new, *names):
    for path in (Path(HOME, name) for name in names or ("top-species.ga", "top-species-tests.yml", "README.md")):
        path.write_text(path.read_text().replace(old, new))


def edit_workflow(edit, path=WORKFLOW):
    workflow = json.loads(Path(path).read_text())
    edit(workflow)
    Path(path).write_text(json.dumps(workflow, indent=2))


def set_parameter(step, name, value):
    step["tool_state"] = json.dumps(json.loads(step["tool_state"]) | {name: value})


def tool_steps(workflow):
    return [step for step in workflow["steps"].values() if step["type"] == "tool"]


def release():
    rewrite('"release": "0.1"', '"release": "0.2"', "top-species.ga")
    rewrite("## [0.1]", "## [0.2] - 2026-12-02\n\nNeeds two birds.\n\n## [0.1]", "CHANGELOG.md")


def reviewed(**options):
    (review,) = review_submissions(["."], base="main", **options)
    return review


def blocking(review):
    return sorted(finding.check for finding in review.required_fixes)


@pytest.fixture(name="faulty")
def checkout_with_old_faults(checkout):
    """An output has an underscore, and an unlabelled step has a local path. A release is under way."""

    def add_path(workflow):
        tool_steps(workflow)[0]["label"] = None
        set_parameter(tool_steps(workflow)[0], "reference", "/home/ann/birds.fa")

    rewrite("Species totals", "species_totals")
    edit_workflow(add_path)
    commit()
    release()


@pytest.mark.usefixtures("faulty")
def test_an_older_finding_is_listed_apart_and_does_not_count(gxsmith):
    review = reviewed()
    older = [(one.check, one.new) for one in review.older_findings if one.severity == "required"]
    assert sorted(older) == [("fixed-location", False), ("output-name", False)]
    assert (review.recommendation, statuses(review)[14]) == ("needs discussion", "needs attention")
    for command in (["review", ".", "-o", "-"], ["hook", "review", WORKFLOW]):
        assert [gxsmith(*command, "--base", "main", *more).exit_code for more in ([], ["--all"])] == [0, 1]
    assert "::error" not in render_reviews([review], "github")
    results = json.loads(render_reviews([review], "sarif"))["runs"][0]["results"]
    assert {(one["level"], one["baselineState"]) for one in results} == {("note", "unchanged")}
    assert "species_totals" not in render_reviews([review], "markdown").partition("<details>")[0]


@pytest.mark.usefixtures("faulty")
def test_the_audit_does_not_fail_a_review_of_a_change(gxsmith):
    Path(HOME, ".gxsmith.yml").write_text(WAIVER)
    rewrite("Sighting table", "sighting_table")
    assert gxsmith("review", HOME, "--base", "main", "-o", HOME).exit_code == 1
    properties = json.loads(gxsmith("audit", "review", HOME, "--format", "json").stdout)["properties"]
    assert len(properties) == 12 and [one for one in properties if one["verdict"] == "fail"] == []


@pytest.mark.usefixtures("checkout")
def test_findings_with_one_cause_are_one_finding():
    release()
    rewrite("Sighting table", "Bird records", "top-species.ga", "README.md")
    assert blocking(reviewed()) == ["test-input-key"]
    Path(HOME, "top-species-tests.yml").unlink()
    review = reviewed()
    assert (blocking(review), statuses(review)[3]) == (["tests-missing"], "needs attention")


def renumber(workflow):
    for step in workflow["steps"].values():
        step["id"] += 10
        for connection in step["input_connections"].values():
            connection["id"] += 10
    workflow["steps"] = {str(step["id"]): step for step in reversed(workflow["steps"].values())}


@pytest.mark.usefixtures("faulty")
@pytest.mark.parametrize(
    "edit",
    [
        renumber,
        lambda workflow: tool_steps(workflow)[0].update(tool_version="9.9", uuid=None),
        lambda workflow: tool_steps(workflow)[0].update(label='The "first" step'),
    ],
)
def test_a_finding_keeps_its_identity(edit):
    edit_workflow(edit)
    review = reviewed()
    assert blocking(review) == [] and "fixed-location" in [one.check for one in review.older_findings]


@pytest.mark.usefixtures("faulty")
@pytest.mark.parametrize("is_added", [True, False])
def test_it_keeps_its_identity_in_a_renamed_folder(is_added):
    Path(HOME).rename("workflows/ecology/best-species")
    if is_added:
        git(Path.cwd(), "add", "-A")
    review = reviewed()
    assert blocking(review) == [] and review.older_findings
    assert ["another TRS id" in question.text for question in review.questions] == [True]


@pytest.mark.usefixtures("faulty")
def test_the_same_fault_in_another_step_is_new():
    edit_workflow(lambda workflow: set_parameter(tool_steps(workflow)[1], "reference", "/home/ann/birds.fa"))
    (fix,) = reviewed().required_fixes
    assert fix.new and fix.subject.label is not None


@pytest.mark.usefixtures("faulty")
def test_another_bad_value_or_label_is_new():
    rewrite("species_totals", "species_sums")
    rewrite("birds.fa", "bees.fa")
    assert blocking(reviewed()) == ["fixed-location", "output-name"]


@pytest.mark.usefixtures("checkout")
def test_an_older_finding_that_fails_ci_counts():
    Path(HOME, ".dockstore.yml").unlink()
    commit()
    release()
    assert ("dockstore-missing", False) in [(one.check, one.new) for one in reviewed().required_fixes]


@pytest.mark.usefixtures("checkout")
def test_only_changed_folders_are_reviewed():
    os.utime("workflows/ecology/flawed/README.md", (1, 1))
    assert reviewed().out_of_scope
    Path(HOME, "test-data/notes.txt").write_text("Not yet added to git.")
    assert reviewed().descriptor == WORKFLOW
    (named,) = review_submissions(["workflows/ecology/flawed"], base="main")
    assert named.older_findings and not any(one.new for one in named.findings)


@pytest.mark.usefixtures("checkout")
def test_what_the_base_branch_gained_is_no_part_of_the_change():
    git(Path.cwd(), "branch", "work")
    Path("workflows/ecology/flawed/README.md").write_text("Later.")
    commit()
    git(Path.cwd(), "checkout", "work")
    release()
    assert reviewed().descriptor == WORKFLOW


@pytest.mark.usefixtures("checkout")
def test_a_removed_workflow_goes_to_a_person():
    shutil.rmtree(HOME)
    assert WORKFLOW in reviewed().questions[0].text


@pytest.mark.usefixtures("checkout")
def test_a_change_with_no_effect_needs_no_release_and_the_bots_heading_is_no_fix():
    edit_workflow(lambda workflow: workflow.update(name="The commonest species"))
    assert blocking(reviewed()) == []
    release()
    rewrite("[0.2] - ", "[0.2] ", "CHANGELOG.md")
    assert [(one.check, one.severity) for one in reviewed().findings] == [("changelog-heading", "optional")]


@pytest.mark.usefixtures("faulty")
def test_the_repositorys_settings():
    Path(".gxsmith.yml").write_text(
        "profile: iwc-lab\nweights: {fixed-location: optional}\n"
        "waive:\n  - {check: output-name, reason: Old., paths: [workflows/*/top-species]}\n"
        "holds:\n  - {tool: Cut1, reason: Tested., paths: workflows/ecology/flawed}\n"
    )
    flawed, top = review_submissions(["workflows"])
    assert (top.profile, blocking(top), len(top.waived), flawed.waived) == ("iwc-lab", [], 1, [])
    assert [len(holds_for(Path(review.descriptor))) for review in (flawed, top)] == [1, 0]


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wieghts: {}", '"weights"'),
        ("tool_shed: http://127.0.0.1:9", "no setting"),
        ("tool_dirs: ['http://127.0.0.1:9']", "never name a server"),
        ("tool_dirs: [../tools]", "no folder inside"),
        ("weights: {output-nam: optional}", '"output-name"'),
        ("weights: {test-result: optional}", "not a check that can be"),
        ("weights: {output-name: off}", "no weight"),
        ("profile: nf-core", "no profile"),
        ("waive: [{check: output-name, reason: Old., paths: []}]", "names no path"),
        ("holds: [{tool: Cut1}]", "no reason"),
    ],
)
@pytest.mark.parametrize("base", [None, "main"])
def test_a_mistake_in_the_settings_is_an_error(text, words, base):
    Path(".gxsmith.yml").write_text(text)
    with pytest.raises(GxsmithError) as error:
        review_submissions(["."], base=base)
    assert ".gxsmith.yml:1" in str(error.value) and words in str(error.value)


@pytest.mark.usefixtures("checkout")
def test_tool_definitions_come_from_the_settings():
    step = tool_steps(json.loads(Path(WORKFLOW).read_text()))[0]
    Path("tools").mkdir()
    Path("tools/tool.xml").write_text(
        f'<tool id="{step["tool_id"]}" name="Tool" version="{step["tool_version"]}"><command>true</command>'
        '<inputs/><outputs><data name="other" format="txt"/></outputs></tool>'
    )
    assert review_submissions([HOME])[0].validation.status == "pass"
    Path(".gxsmith.yml").write_text("tool_dirs: [tools]")
    assert review_submissions([HOME])[0].validation.status == "fail"


@pytest.mark.usefixtures("checkout")
def test_a_missing_tool_folder_is_reported_at_its_line():
    Path(".gxsmith.yml").write_text("profile: iwc\ntool_dirs: [gone]\n")
    with pytest.raises(GxsmithError, match=r"\.gxsmith\.yml:2: .* not a folder"):
        review_submissions([HOME])


@pytest.mark.usefixtures("checkout")
def test_a_change_that_removes_a_tool_definition_raises_a_question():
    Path("tools").mkdir()
    for name in ("kept", "gone"):
        Path(f"tools/{name}.xml").write_text(f'<tool id="{name}" name="Tool" version="1"><inputs/><outputs/></tool>')
    Path(".gxsmith.yml").write_text("tool_dirs: [tools]")
    commit()
    Path("tools/gone.xml").unlink()
    [review] = review_submissions([HOME], base="HEAD")
    assert ['"tools/gone.xml"' in question.text for question in review.questions] == [True]


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize("folder", [".", HOME])
def test_a_change_cannot_waive_its_own_fault(folder):
    Path(folder, ".gxsmith.yml").write_text(WAIVER)
    release()
    rewrite("Species totals", "species_totals")
    review = reviewed()
    assert blocking(review) == ["output-name"]
    assert "Scripts use these names" in render_reviews([review], "markdown").partition("<details>")[0]
    git(Path.cwd(), "add", str(Path(folder, ".gxsmith.yml")))
    git(Path.cwd(), "commit", "-m", "Waive")
    review = reviewed()
    assert (blocking(review), review.questions, len(review.waived)) == ([], [], 1)


def test_a_pull_request_is_judged_by_the_base_branchs_settings(hub, examples):
    base = edited(published(examples), WORKFLOW, '"license": "MIT"', '"license": ""')
    head = edited(base, WORKFLOW, "Species totals", "species_totals")
    settings = {".gxsmith.yml": WAIVER.encode()}
    open_pull(hub, base, head | settings)
    (review,) = review_pull_request(ADDRESS)
    assert "output-name" in blocking(review) and "edits the repository's settings" in review.questions[0].text
    assert [one.new for one in review.findings if one.check == "license-terms"] == [False]
    open_pull(hub, base, head, tip=base | settings)
    (review,) = review_pull_request(ADDRESS)
    assert "output-name" not in blocking(review) and not review.questions


@pytest.mark.usefixtures("checkout")
def test_any_review_fits_in_a_comment():
    def add_faults(workflow):
        step = tool_steps(workflow)[-1]
        for number in range(100, 700):
            outputs = [{"label": f"é_{number}" * 40, "output_name": step["workflow_outputs"][0]["output_name"]}]
            workflow["steps"][str(number)] = step | {
                "id": number,
                "label": None,
                "uuid": None,
                "workflow_outputs": outputs,
            }

    edit_workflow(add_faults)
    review = reviewed()
    page = render_reviews([review], "markdown")
    assert len(page.encode()) < 65_536 and "do not fit here" in page and "| 29 |" in page
    assert page.index("request changes") < page.index("## Required fixes") < page.index("## Changes since")
    assert all(len(render_reviews([review] * count, "comment").encode()) < 65_536 for count in (2, 9, 900))


def test_a_comment_that_copies_the_marker_is_left_alone(hub, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    comments = serve_comments(hub)
    comments.append({"id": 1, "body": f"{MARKER} Mine", "user": {"login": "someone", "type": "User"}})
    with GitHub(sleep=lambda seconds: None) as github:
        assert [keep_comment(github, ADDRESS, text) for text in "aab"] == ["added", "unchanged", "updated"]
    assert [comment["body"] for comment in comments] == [f"{MARKER} Mine", f"{MARKER}\n\nb"]


@pytest.mark.parametrize(
    ("pattern", "owns"),
    [
        ("/workflows/ecology/*", False),
        ("/workflows/ecology/**", True),
        ("/workflows/ecology/*/", True),
        (f"/{HOME}/*", True),
    ],
)
def test_a_star_in_codeowners_covers_only_the_files_of_its_folder(pattern, owns):
    assert bool(Codeowners("CODEOWNERS", f"{pattern} @someone").entry_for(HOME)) == owns
