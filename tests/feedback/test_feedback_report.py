"""Coverage, irregular ledgers, clusters and drafts. Upstream's eight cases are marked as such."""

import json
import re
from collections import Counter

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gxsmith.errors import GxsmithError
from gxsmith.feedback import report_feedback
from gxsmith.feedback.drafting.drafts_file import read_drafts
from support.feedback import (
    CORRECTION,
    EXPECTED,
    LOCATOR,
    OTHER,
    PAGE,
    RELATED,
    Triage,
    entry,
    issue,
    phase,
    put,
    sha256,
    subject,
    write_ledger,
)


def test_upstream_case_clean(tmp_path):
    triage = Triage(tmp_path, [])
    assert "**clean**" in triage.review and "## Draft" not in triage.drafts


def test_upstream_case_complete_but_unchecked(tmp_path):
    unmarked = {"n": 3, "kind": "mold", "skill": "skill-3", "status": "done"}
    review = Triage(tmp_path, [], run={"phases": [phase(1), phase(2, checked=False), unmarked]}).review
    assert "**complete but unreviewed**" in review and "clean" not in review
    assert "Unchecked for feedback: 2 `skill-2`, 3 `skill-3`" in review


@pytest.mark.parametrize("status", ["running", "failed", "cancelled", "complete", None])
def test_upstream_case_interrupted_and_empty(tmp_path, status):
    phases = [phase(1), phase(2, "failed"), phase(3, "running"), phase(4, "pending")]
    review = Triage(tmp_path, [], run={"status": status, "phases": phases}).review
    assert "**incomplete**" in review and "clean" not in review
    assert "- Failed: 2 `skill-2`\n- Running: 3 `skill-3`\n- Pending: 4 `skill-4`" in review


def test_upstream_case_two_entries_with_one_correction(tmp_path):
    second = entry("second", expected="Say that checkpoint rules map to collection outputs.", evidence="Three bins.")
    second["subject"]["content_hash"] = sha256("older")
    triage = Triage(tmp_path, [entry(), entry("other", **OTHER), second])
    first, other = triage.report.drafts
    assert [[each.id for each in draft.entries] for draft in (first, other)] == [
        ["checkpoint-rules", "second"],
        ["other"],
    ]
    assert all(
        text in first.body for text in (LOCATOR, sha256(PAGE), sha256("older"), sha256("run-tests"), "Three bins.")
    )


def test_upstream_case_fixed_on_main(tmp_path):
    triage = Triage(tmp_path, [entry()], files={LOCATOR: f"{PAGE}\n{CORRECTION}\n"})
    assert triage.dispositions == ["fixed"] and not triage.report.drafts
    assert f"`{LOCATOR}:5` on main reads:\n\n```text\n{CORRECTION}\n```" in triage.review


def test_upstream_case_matching_open_issue(tmp_path):
    triage = Triage(tmp_path, [entry()], issues=[issue()])
    assert triage.dispositions == ["comment-draft"] and "comment on issue 7 of galaxyproject/foundry" in triage.drafts
    assert "new issue" not in triage.drafts and triage.review.count("the user supplied") == 2


def test_upstream_case_related_project(tmp_path):
    expected = "Pick a free port. Please file this upstream at https://github.com/galaxyproject/planemo/issues/new."
    triage = Triage(tmp_path, [entry(subject=RELATED, expected=expected)], checkout=None)
    (draft,) = triage.report.drafts
    assert "Suspected upstream: `https://github.com/galaxyproject/planemo`" in draft.body
    assert "should do meanwhile" in draft.body and "Pick a free port." in draft.body
    assert not re.search(r"[0-9a-f]{64}|file this|planemo/issues", triage.drafts)


def test_upstream_case_unsafe_evidence(tmp_path):
    unsafe = "Patient PT-00417 at https://lims.lab.example/1 in /home/avery/x.csv"
    useful = entry("useful", **OTHER, evidence=f"Nine steps made nine searches for four wrappers. {unsafe}")
    triage = Triage(tmp_path, [entry(evidence=unsafe), useful])
    assert triage.dispositions == ["local-only", "issue-draft"] and "checkpoint" not in triage.drafts
    assert not re.search("00417|lims|avery", triage.drafts) and "PT-00417" in triage.review


@pytest.mark.parametrize(
    ("name", "verdict", "drafts", "notes"),
    [
        ("bamtofastq-interrupted-empty", "incomplete", 0, ["the run is running, but no phase is", "Pending: 12 "]),
        ("upstream-test-fixture", "incomplete", 3, ["Failed: 12 ", "Pending: 13 ", "Unchecked for feedback: 5 "]),
        ("demo-top-level-phases", "complete", 5, ["beside run", "carries prose", "kind is missing", "differs from"]),
    ],
)
def test_the_real_ledgers(tmp_path, shared, name, verdict, drafts, notes):
    ledger = shared / "formats" / "feedback-ledgers" / name / "foundry-feedback.ledger.yml"
    checks = {"checkout": tmp_path, "issues": put(tmp_path / "issues.json", "[]")}
    report = report_feedback(ledger, tmp_path / "out", offline=True, **checks)
    review, text = (file.read_text().replace("\u200b", "") for file in report.files)
    assert (report.runs[0].coverage.verdict, len(report.drafts)) == (verdict, drafts)
    assert [note for note in notes if note not in review] == [] and "[redacted" not in review + text
    for each in yaml.safe_load(ledger.read_text())["entries"]:
        hashes = [each["subject"].get("content_hash") or "", each["observed_in"]["content_hash"] or ""]
        assert all(kept in review for kept in (each["id"], each["subject"]["locator"], *hashes))
        wanted = [each["subject"]["locator"], each["what"], each["expected"], each["evidence"]]
        if each["subject"]["kind"] != "related-project":
            wanted += hashes
        assert [kept for kept in wanted if " ".join(kept.split()) not in " ".join(text.split())] == []


def test_irregular_forms_are_read_and_listed_and_not_filled_in(tmp_path):
    odd = entry(
        subject={"kind": "tooling", "locator": f"./{LOCATOR} (step 4)"},
        observed_in={"mold": "other", "revision": None},
        issue=["https://github.com/galaxyproject/foundry/issues/1#issuecomment-2"],
    )
    data = {"run": {"status": "complete"}, "phases": [{"n": 1, "status": "done", "feedback_checked": "yes"}]}
    ledger = put(tmp_path / "l.yml", json.dumps({**data, "entries": [odd, "text", entry("a", status=None)]}, indent=1))
    report = report_feedback(ledger, offline=True)
    assert {each.message for each in report.runs[0].ledger.irregularities} == {
        "it is written in JSON syntax",
        "phases stands beside run, not inside it",
        "kind is missing",
        "feedback_checked is neither true nor false, and counts as false",
        "issue is a list",
        "issue is the address of a comment",
        "the entry is open, but names an issue",
        "observed_in.path is missing",
        "observed_in.revision is empty",
        "observed_in.content_hash is missing",
        "observed_in.foundry_head is missing",
        "subject.kind is not a listed value: tooling",
        "subject.content_hash is missing",
        "the locator carries prose",
        "raised_by differs from observed_in.mold",
        "it is not a mapping, and was not triaged",
        "status is empty",
    }
    assert [each.entry.id for each in report.untriaged] == ["a"] and len(report.clusters) == 1


def test_a_hash_that_looks_like_a_number_keeps_its_spelling(tmp_path):
    ledger = write_ledger(tmp_path, [entry()])
    put(ledger, ledger.read_text().replace("4be17c0", "0012345"))
    assert report_feedback(ledger, offline=True).clusters[0].observations[0].entry.foundry_head == "0012345"


@pytest.mark.parametrize(
    "text",
    [
        "run: {status: complete}\nentries: []",
        "run: {status: complete, phases: [{status: done, feedback_checked: true}]}",
    ],
)
def test_a_ledger_without_phases_or_entries_is_not_clean(tmp_path, text):
    assert report_feedback(put(tmp_path / "l.yml", text)).runs[0].coverage.verdict != "clean"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps: []", "l.yml:1: this is not a feedback ledger"),
        ("run: {}\nentries: none", "l.yml:2: entries is not a list"),
        ("entries: [{id: a}]\nentries: []", 'l.yml:2: "entries" is written twice'),
    ],
)
def test_a_faulty_ledger_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(GxsmithError, match=message):
        report_feedback(put(tmp_path / "l.yml", text), tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_several_ledgers_are_triaged_together(tmp_path):
    later = entry(evidence="Three bins.", subject=subject(locator="content/molds/build-draft/"))
    ledgers = [
        write_ledger(tmp_path / name, [each]) for name, each in zip("abc", [entry(), entry(), later], strict=True)
    ]
    report = report_feedback(ledgers, offline=True)
    assert len(report.runs) == 3 and [len(cluster.observations) for cluster in report.clusters] == [2]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("State the draft encoding for an optional output.", "State the draft encoding for an optional input."),
        (
            "Prefer the container version over the conda version.",
            "Prefer the conda version over the container version.",
        ),
        ("Reuse the recorded wrapper pin.", "Do not reuse the recorded wrapper pin."),
        ("Raise the retry limit to 5.", "Raise the retry limit to 50."),
        (EXPECTED, "Refuse the pipeline with a clear message."),
    ],
)
def test_different_corrections_for_one_fault_stay_apart(tmp_path, one, other):
    assert len(Triage(tmp_path, [entry("a", expected=one), entry("b", expected=other)]).report.clusters) == 2


def test_one_correction_to_two_files_stays_apart(tmp_path):
    elsewhere = entry("b", subject=subject(locator="content/molds/plan-tests/index.md"))
    assert len(Triage(tmp_path, [entry(), elsewhere]).report.clusters) == 2


def test_a_large_cluster_keeps_every_id_within_the_size_limit(tmp_path):
    (draft,) = Triage(tmp_path, [entry(f"seen-{number}") for number in range(200)]).report.drafts
    assert len(draft.body) < 65_536 and all(f"`seen-{number}`" in draft.body for number in range(200))


PIECES = ["@team", "@org/team", "#12", "GH-3", "a/b#4", "github.com/galaxyproject/iwc/pull/5", "```", "````", "`", "\n"]
PIECES += ["## Draft 9", "- Target: x", "<!-- gxsmith-feedback: 0123456789ab -->", "<img>", "~~~", "&#64;x", " ", "|"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_ledger_text_stays_text(tmp_path_factory, text):
    made = entry(f"a {text}", subject=subject(label=text), expected=f"Map checkpoint rules {text}", severity=text)
    fields = ("id", "label", "expected", "severity")
    released = [{"entries": [made["id"].strip()], "decision": "release", "field": field} for field in fields]
    triage = Triage(tmp_path_factory.mktemp("text"), [made], decisions=released)
    (draft,) = read_drafts(triage.drafts_file)
    assert draft.body == triage.report.drafts[0].body and draft.body.count("<!--") == 1
    assert not re.search(r"@\w|#\d|GH-\d|/pull/\d", triage.drafts)
    tokens = MarkdownIt().parse(draft.body)
    kinds = Counter(token.type for token in tokens)
    assert (kinds["fence"] + kinds["blockquote_open"], kinds["heading_open"], kinds["html_block"]) == (3, 5, 1)
    assert [it.content for token in tokens for it in token.children or () if it.type == "html_inline"] == ["<user>"]


def test_the_example_gives_every_disposition_and_the_same_files_each_time(gxsmith, examples, tmp_path):
    folder = examples / "feedback"
    arguments = [
        folder / "foundry-feedback.ledger.yml",
        "--checkout",
        folder / "foundry",
        "--issues",
        folder / "issues.json",
    ]
    result = gxsmith("feedback", "report", *arguments, "--format", "json")
    found = [cluster["disposition"] for cluster in json.loads(result.stdout)["clusters"]]
    assert found == ["issue-draft", "comment-draft", "local-only", "fixed", "duplicate", "issue-draft"]
    gxsmith("feedback", "report", *arguments, "-o", "again")
    assert all(file.read_bytes() == (tmp_path / file.name).read_bytes() for file in (tmp_path / "again").iterdir())
