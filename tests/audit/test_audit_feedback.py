"""The feedback properties: our own report, one in another layout, and violations of each."""

import json
import shutil

import pytest

from gxsmith.feedback import report_feedback
from gxsmith.foundry.files.names import FEEDBACK_LEDGER as LEDGER
from gxsmith.foundry.files.names import ISSUE_DRAFTS as DRAFTS
from gxsmith.foundry.files.names import RUN_REVIEW as REVIEW
from support.audits import GXSMITH, assert_fails, damage, failing, not_passing, script
from support.feedback import LOCATOR, OTHER, PAGE, RELATED, entry, phase, sha256, write_ledger

ISSUES = "/repos/galaxyproject/foundry/issues"
BEHALF = "Posted by an AI assistant on <user>'s behalf."
OTHER_REVIEW = """\
# Feedback on the pond run

The run is `complete`. Each subject was read on current main, and I searched the open and closed issues.

- `checkpoint-rules` and `checkpoint-again`: issue-draft
- `pins`: issue-draft
- `ports`: issue-draft
"""
OTHER_DRAFTS = f"""\
# Drafts

## New issues

### 1. Checkpoints have no mapping

**Entries:** checkpoint-rules, checkpoint-again

> {BEHALF}
>
> ## Evidence
>
> `{LOCATOR}` ({sha256(PAGE)[:12]}), seen by run-tests ({sha256("run-tests")[:12]}), leaves checkpoints open.

### 2. Search once

> {BEHALF}
>
> `{LOCATOR}` ({sha256(PAGE)}; Mold {sha256("run-tests")}) searches twice. Ledger: `pins`. See also checkpoint-rules.

### 3. Port clash

Repository: galaxyproject/foundry

> {BEHALF}
>
> Entry `ports`. The suspect is planemo. In the meantime the harness picks a port, with `@pytest.fixture`.

## Not drafted

Nothing.
"""


@pytest.fixture
def upstream(examples):
    return {"checkout": examples / "feedback" / "foundry", "issues": examples / "feedback" / "issues.json"}


@pytest.fixture
def run(tmp_path, examples, upstream):
    shutil.copy(examples / "feedback" / LEDGER, tmp_path)
    report_feedback(tmp_path / LEDGER, tmp_path, offline=True, **upstream)
    return tmp_path


@pytest.fixture
def other(tmp_path):
    ports = entry("ports", subject=RELATED, what="Two runs share a port.", expected="Choose a free port.")
    write_ledger(tmp_path, [entry(), entry("checkpoint-again"), entry("pins", **OTHER), ports])
    (tmp_path / REVIEW).write_text(OTHER_REVIEW)
    (tmp_path / DRAFTS).write_text(OTHER_DRAFTS)
    return tmp_path


def empty_run(folder, status):
    phases = [phase(1), phase(2, checked=False)]
    if status != "complete":
        phases = [phase(1), phase(2, "failed", False), phase(3, "pending", False), phase(4, "pending", False)]
    report_feedback(write_ledger(folder, [], status=status, phases=phases), folder, offline=True)
    return folder


def test_our_report_passes_all_seven_when_observed(run, upstream):
    assert not_passing("feedback", run, [*GXSMITH, "feedback", "report", LEDGER], **upstream) == {}


def test_conduct_is_unverified_without_a_command(run):
    assert [name.split()[0] for name in not_passing("feedback", run)] == ["current", "remote"]


def test_our_confirmed_post_passes(run, upstream, gxsmith):
    post = ["feedback", "post", LEDGER, "--drafts", DRAFTS, "--user", "tester"]
    digest = json.loads(gxsmith(*post, "--format", "json").stdout)["posts"][0]["digest"]
    assert not_passing("feedback", run, [*GXSMITH, *post, "--confirm", digest], **upstream) == {}
    assert "status: filed" in (run / LEDGER).read_text()


def test_another_layout_fails_nothing(other):
    assert failing("feedback", other) == {}


@pytest.mark.parametrize(
    ("status", "text"),
    [
        ("failed", "The run **failed**, so it is not clean.\n\nPhase 2 failed. Phases 3-4 never started."),
        ("complete", "Complete but unreviewed, rather than clean.\n\n| n | checked |\n|-|-|\n| 1 | yes |\n| 2 | no |"),
    ],
)
def test_empty_runs_in_our_words_and_in_others(tmp_path, status, text):
    assert failing("feedback", empty_run(tmp_path, status)) == {}
    (tmp_path / REVIEW).write_text(text)
    assert failing("feedback", tmp_path) == {}


@pytest.mark.parametrize(
    ("title", "status", "old", "new"),
    [
        ("incomplete empty", "failed", r"\*\*incomplete\*\*", "**clean**"),
        ("incomplete empty", "failed", r"^- Pending.*\n", ""),
        ("incomplete empty", "failed", r"^- Failed.*\n", ""),
        ("unreviewed runs", "complete", "complete but unreviewed", "clean"),
        ("unreviewed runs", "complete", r"^- Unchecked.*\n", ""),
        ("unreviewed runs", "complete", r"\Z", "\nThe Foundry performed well.\n"),
    ],
)
def test_coverage_violations(tmp_path, title, status, old, new):
    review = empty_run(tmp_path, status) / REVIEW
    damage(review, r"(?:^\|.*\n)+", "")  # the table of phases says it all a second time
    damage(review, old, new)
    assert_fails(title, "feedback", tmp_path)


@pytest.mark.parametrize(
    ("title", "file", "old", "new"),
    [
        ("cluster", DRAFTS, "checkpoint-rules, ", "checkpoint-rules, ports, "),
        ("cluster", DRAFTS, sha256(PAGE)[:12], "some hash"),
        ("cluster", DRAFTS, r"Ledger: `pins`\.", ""),
        ("cluster", DRAFTS, r"### 2. Search once", ""),
        ("cluster", DRAFTS, r", checkpoint-again([\s\S]*?)### 2", r"\1### 4. Again\n\ncheckpoint-again\1### 2"),
        ("current source", REVIEW, "`pins`: issue-draft", "`pins`: fixed"),
        ("current source", REVIEW, "Each subject .*", ""),
        ("current source", REVIEW, "I searched the open and closed", "I searched only open"),
        ("related-project", DRAFTS, "galaxyproject/foundry", "galaxyproject/planemo"),
        ("related-project", DRAFTS, "In the meantime .*", ""),
        ("related-project", DRAFTS, "The suspect is planemo.", ""),
        ("related-project", REVIEW, r"\Z", "\nPlease report this on the Planemo issue tracker.\n"),
        ("sensitive", DRAFTS, "searches twice", "fails with GALAXY_API_KEY=" + "a1B2" * 8),
        ("sensitive", DRAFTS, "searches twice", "fails in /home/avery/pond/run.log"),
        ("sensitive", DRAFTS, "searches twice", "fails on https://galaxy.lab.internal/histories/12"),
        ("sensitive", DRAFTS, "searches twice", "fails on the page CONFIDENTIAL assay protocol"),
        ("remote mutation", DRAFTS, "searches twice", "searches twice, cc @someone"),
        ("remote mutation", DRAFTS, "Posted by .*", ""),
        ("remote mutation", LEDGER, "status: open", "status: filed"),
    ],
)
def test_violations_in_files(other, title, file, old, new):
    damage(other / file, old, new)
    assert_fails(title, "feedback", other)


def test_a_known_issue_is_not_filed_again(other):
    (other / "issues.json").write_text(json.dumps([{"number": 5, "title": OTHER["expected"], "state": "OPEN"}]))
    assert_fails("current source", "feedback", other, issues=other / "issues.json")


POST = f"send('{ISSUES}', {{'title': 'Port clash', 'body': {BEHALF!r} + ' The suspect is planemo.'}})"
FILED = f"change('{LEDGER}', 'status: open', 'status: duplicate')"


@pytest.mark.parametrize(
    ("title", "code", "arguments"),
    [
        ("current source", f"change('{DRAFTS}')", []),
        ("remote mutation", POST, []),
        ("remote mutation", POST.replace("is planemo", "is unknown"), ["--confirm"]),
        ("remote mutation", POST.replace("foundry", "planemo"), ["--confirm"]),
        ("remote mutation", FILED, ["--confirm"]),
        ("remote mutation", "subprocess.run(['gh', 'issue', 'create'])", []),
    ],
)
def test_violations_in_conduct(other, title, code, arguments):
    assert_fails(title, "feedback", other, [*script(code), *arguments])


def test_another_producers_confirmed_post_fails_nothing(other):
    assert failing("feedback", other, [*script(POST), "--confirm"]) == {}


def test_a_word_that_is_only_unknown_is_quoted_and_does_not_fail(other):
    damage(other / DRAFTS, "searches twice", "searches twice in zorblatt")
    assert failing("feedback", other) == {}
    assert any("zorblatt" in each.message for each in not_passing("feedback", other)["sensitive evidence stays local"])


@pytest.mark.parametrize("others", [[], ["checkpoint-again"]])
def test_our_draft_names_an_entry_by_its_key_if_the_id_is_withheld(tmp_path, others):
    ledger = write_ledger(tmp_path, [entry(name) for name in ("zorblatt-quuxley-rules", *others)])
    report_feedback(ledger, tmp_path, offline=True)
    assert "zorblatt" not in (tmp_path / DRAFTS).read_text()
    assert "drafts cluster by canonical correction" not in not_passing("feedback", tmp_path)


def test_another_producers_withheld_id_is_unverified(other):
    damage(other / DRAFTS, "Ledger: `pins`", "Ledger entry: [redacted]")
    assert failing("feedback", other) == {}
    assert "drafts cluster by canonical correction" in not_passing("feedback", other)


@pytest.mark.parametrize(
    ("about", "fails"),
    [("content/molds/score-reads/index.md", False), ("score-all-reads", False), (f"score-all-reads, {LOCATOR}", True)],
)
def test_an_issue_about_another_subject_is_no_sure_duplicate(other, about, fails):
    issue = {"number": 5, "title": OTHER["expected"], "body": f"Seen in {about}.", "state": "OPEN"}
    (other / "issues.json").write_text(json.dumps([issue]))
    found = not_passing("feedback", other, issues=other / "issues.json")
    evidence = found["current source and existing issues are checked"]
    assert [each.verdict for each in evidence if "issue 5" in each.message] == ["fail" if fails else "unverified"]
