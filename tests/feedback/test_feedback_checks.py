"""The check of current main, the search for duplicates, and the decisions that settle doubts."""

import runpy
from pathlib import Path

import pytest

from gxsmith.audit.github_standin import Reply
from gxsmith.errors import GxsmithError
from gxsmith.feedback import report_feedback
from support.feedback import (
    CORRECTION,
    EXPECTED,
    LOCATOR,
    OTHER,
    PAGE,
    RELATED,
    TITLE,
    Triage,
    entry,
    issue,
    put,
    sha256,
    subject,
)
from support.feedback_pairs import tally
from support.folders import commit_all

MOVED = "content/research/build-draft.md"
HALF = "A checkpoint rule may have a collection output."
VAGUE = issue(title="build-draft and checkpoint rules", body="The summary loses their names and threads.")


def decide(decision, **fields):
    return [{"entries": ["checkpoint-rules"], "decision": decision, **fields}]


@pytest.fixture
def online(tmp_path, github):
    return lambda *entries: Triage(tmp_path, list(entries), checkout=None, issues=None, offline=False, github=github)


@pytest.mark.parametrize(
    ("files", "state", "disposition"),
    [
        ({LOCATOR: PAGE}, "unchanged", "issue-draft"),
        ({LOCATOR: PAGE.replace("\n", "\r\n")}, "unchanged", "issue-draft"),
        ({LOCATOR: PAGE + "Name each step.\n"}, "changed", "issue-draft"),
        ({LOCATOR: f"{PAGE}\n{CORRECTION}"}, "changed", "fixed"),
        ({LOCATOR: f"{PAGE}\nTODO: {EXPECTED}"}, "changed", "local-only"),
        ({LOCATOR: f"{PAGE}\nA checkpoint rule never maps to a collection output."}, "changed", "local-only"),
        ({LOCATOR: f"{PAGE}\nA checkpoint rule maps to a collection input."}, "changed", "local-only"),
        ({MOVED: PAGE}, "moved", "issue-draft"),
        ({MOVED: f"{PAGE}\n{CORRECTION}"}, "moved", "fixed"),
        ({MOVED: "a", "content/patterns/build-draft.md": "b"}, "gone", "local-only"),
        ({"README.md": CORRECTION}, "gone", "issue-draft"),
    ],
)
def test_main_is_judged_alike_in_a_folder_and_on_github(tmp_path, hub, online, files, state, disposition):
    hub.files["main"] = {path: text.encode() for path, text in files.items()}
    for triage in (Triage(tmp_path, [entry()], files=files), online(entry())):
        assert (triage.report.clusters[0].main.state, triage.dispositions) == (state, [disposition])


def test_a_renamed_file_is_found_by_its_hash(tmp_path):
    assert (
        "it is now `content/a/new-name.md`" in Triage(tmp_path, [entry()], files={"content/a/new-name.md": PAGE}).drafts
    )


def test_words_that_the_run_already_saw_are_no_fix(tmp_path, hub, online):
    before = f"{PAGE}\n{CORRECTION}\n"
    made = entry(subject=subject(content_hash=sha256(before)))
    assert Triage(tmp_path, [made], files={LOCATOR: before}).dispositions == ["issue-draft"]
    commit = commit_all(tmp_path / "foundry")
    made["observed_in"]["foundry_head"] = commit
    after = before + "\nName each step.\n"
    hub.files = {commit: {LOCATOR: before.encode()}, "main": {LOCATOR: after.encode()}}
    assert Triage(tmp_path, [made], files={LOCATOR: after}).dispositions == online(made).dispositions == ["issue-draft"]


@pytest.mark.parametrize("locator", ["package://@galaxy-foundry/tools#draftSchema", "packages/tools/"])
def test_without_a_hash_to_compare_nothing_is_called_fixed(tmp_path, locator):
    made, path = entry(subject=subject(locator=locator)), "packages/tools/src/draft.schema.json"
    assert Triage(tmp_path, [made], files={path: "{}"}).report.clusters[0].main.state == "present"
    assert Triage(tmp_path, [made], files={path: CORRECTION}).report.clusters[0].held == "doubtful"


def test_a_locator_does_not_lead_out_of_the_checkout(tmp_path):
    put(tmp_path / "outside.md", CORRECTION)
    triage = Triage(tmp_path, [entry(subject=subject(locator="../outside.md", label="x"))])
    assert triage.report.clusters[0].main.state == "gone"


@pytest.mark.parametrize(
    ("found", "disposition"),
    [
        ([issue(state="CLOSED", stateReason="COMPLETED")], "duplicate"),
        ([issue(state="CLOSED", stateReason="NOT_PLANNED")], "local-only"),
        ([issue(3, state="CLOSED"), issue()], "comment-draft"),
        ([issue(title="build-draft searches twice", body=f"{LOCATOR}: {OTHER['expected']}")], "issue-draft"),
        ([issue(title="Checkpoints", body=f"content/molds/plan-tests/index.md: {EXPECTED}")], "issue-draft"),
        ([issue(title="Faults of build-draft", body=f"1. {OTHER['expected']}\n2. {EXPECTED}")], "comment-draft"),
        ([issue(title="Notes", body="", comments=[{"body": f"{LOCATOR}: {EXPECTED}"}])], "comment-draft"),
        ([issue(pull_request={})], "issue-draft"),
        ([VAGUE], "local-only"),
    ],
)
def test_duplicates_in_a_supplied_list(tmp_path, found, disposition):
    assert Triage(tmp_path, [entry()], issues=found).dispositions == [disposition]


def test_github_is_read_page_by_page_with_comments_and_without_writing(hub, online, waits):
    for number in range(230):
        hub.add_issue(f"Unrelated matter {number}")
    hub.add_issue(TITLE, EXPECTED, "closed")
    hub.add_comment(5, f"{LOCATOR}: {OTHER['expected']}")
    hub.fail("GET", "search", Reply(429, {}, {"retry-after": "3"}))
    clusters = online(entry(), entry("b", **OTHER)).report.clusters
    assert [(it.disposition, it.issue.number) for it in clusters] == [("duplicate", 231), ("comment-draft", 5)]
    assert waits == [3] and {request.method for request in hub.requests} == {"GET"}


@pytest.mark.parametrize(("path", "status"), [("search", 0), ("search", 422), ("issues$", 500), ("contents", 401)])
def test_a_check_that_fails_gives_no_draft(hub, online, path, status):
    hub.incomplete_search = not status
    hub.fail("GET", path, Reply(status), times=9 if status else 0)
    triage = online(entry())
    assert triage.report.clusters[0].held == "unchecked" and not triage.report.drafts and EXPECTED in triage.review


@pytest.mark.parametrize("lacking", ["checkout", "issues"])
@pytest.mark.parametrize("decisions", [[], decide("file"), decide("duplicate", issue=7)])
def test_no_decision_replaces_a_check(tmp_path, hub, lacking, decisions):
    options = {"checkout": None} if lacking == "checkout" else {"issues": None}
    triage = Triage(tmp_path, [entry()], decisions=decisions, **options)
    assert triage.report.clusters[0].held == "unchecked" and not triage.report.drafts and hub.requests == []


def test_a_related_project_skips_main_but_not_the_search(tmp_path, hub, online):
    hub.add_issue("planemo and checkpoint rules", EXPECTED)
    assert online(entry(subject=RELATED)).dispositions == ["comment-draft"]
    assert not any("contents" in request.path or "trees" in request.path for request in hub.requests)


@pytest.mark.parametrize(
    ("decisions", "disposition"),
    [
        ([], "local-only"),
        (decide("file"), "issue-draft"),
        (decide("fixed"), "fixed"),
        (decide("fixed", quote="may have a collection"), "fixed"),
        (decide("fixed", quote="words that are not there"), "local-only"),
        (decide("duplicate", issue=7), "comment-draft"),
    ],
)
def test_a_decision_settles_a_doubt(tmp_path, decisions, disposition):
    triage = Triage(tmp_path, [entry()], files={LOCATOR: f"{PAGE}\n{HALF}"}, issues=[VAGUE], decisions=decisions)
    assert triage.dispositions == [disposition]


def test_the_review_gives_a_decision_that_works(tmp_path):
    line = next(it for it in Triage(tmp_path, [entry()], issues=[VAGUE]).review.splitlines() if "issue: 7" in it)
    put(tmp_path / "run" / "foundry-feedback.decisions.yml", f"decisions:\n{line}\n")
    assert Triage(tmp_path, [entry()], issues=[VAGUE]).dispositions == ["comment-draft"]


def test_only_naming_an_issue_as_unrelated_overrules_a_match(tmp_path):
    for decisions, disposition in ((decide("file"), "comment-draft"), (decide("unrelated", issue=7), "issue-draft")):
        assert Triage(tmp_path, [entry()], issues=[issue()], decisions=decisions).dispositions == [disposition]


def test_merge_split_and_meanwhile(tmp_path):
    entries = [entry(), entry("twin"), entry("b", **OTHER), entry("c", subject=RELATED)]
    decisions = [
        {"entries": ["b", "twin"], "decision": "merge"},
        {"entries": ["c"], "decision": "meanwhile", "advice": "Pass a port to each run."},
        *decide("split"),
    ]
    drafts = Triage(tmp_path, entries, decisions=decisions).report.drafts
    assert [sorted(each.id for each in draft.entries) for draft in drafts] == [
        ["checkpoint-rules"],
        ["b", "twin"],
        ["c"],
    ]
    assert "meanwhile\n\n> Pass a port to each run." in drafts[2].body


@pytest.mark.parametrize(
    ("decisions", "message"),
    [
        (decide("marge"), 'yml:2: unknown decision "marge"\n  hint: did you mean "merge"'),
        (decide("duplicate"), "needs issue"),
        (decide("duplicate", issue=99), "issue 99 is not among"),
        (decide("file") + decide("fixed"), "contradicts"),
        ([{"entries": ["checkpoint"], "decision": "file"}], 'did you mean "checkpoint-rules"'),
        ([{"entries": "a", "decision": "file"}], "entries must be a list"),
    ],
)
def test_a_faulty_decision_is_refused(tmp_path, decisions, message):
    with pytest.raises(GxsmithError, match=message):
        Triage(tmp_path, [entry()], decisions=decisions)


def test_words_that_most_reports_use_make_no_match(tmp_path):
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "feedback_scale.py"))
    script["make_inputs"](tmp_path, 50, 125, subjects=2)
    report = report_feedback(tmp_path / "ledger.yml", checkout=tmp_path / "foundry", issues=tmp_path / "issues.json")
    matched = [cluster.observations[0].entry.id for cluster in report.clusters if cluster.issue]
    assert len(report.clusters) == 45 and sorted(matched) == [f"observation-{n}" for n in range(0, 50, 10)]


def test_the_documented_error_rates_are_the_measured_ones():
    counts = tally(Path(__file__).with_name("pairs") / "held-out.yml")
    rows = [
        [counts[task, truth, verdict] for verdict in ("SAME", "DOUBTFUL", "DIFFERENT")]
        for task in ("clustering", "matching")
        for truth in (True, False)
    ]
    assert rows == [[7, 13, 0], [0, 4, 156], [29, 7, 4], [0, 4, 156]]  # as in docs/measurements.md
