"""What a maintainer gets: titles, advice for the meantime, one draft for one fault, and none for what is mended."""

import subprocess

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.feedback import report_feedback
from gxsmith.feedback.drafting.titles import LONGEST_TITLE, title_of
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry
from support.feedback import LOCATOR, PAGE, RELATED, Triage, entry, put, sha256, subject
from support.folders import commit_all

LONG = "and then it goes on for a long time about many a further thing that has no place in any title at all"
EDGES = {
    "what": "The list in graph.edges has broken ends such as '[[:]' that come from split_args().",
    "expected": "Omit an edge whose end is no channel or process.",
}
SAME_EDGES = {
    "what": "split_args() cuts literals apart, so graph.edges holds junk like '[[:]'.",
    "expected": "Parse the brackets first, and emit an edge only for a channel or a process output.",
}
STATE = {
    "what": "State copied from an export has `__current_case__` and `RuntimeValue`, which the validator rejects.",
    "expected": "Add a short rule on copied state, so that an agent knows which keys to leave out.",
}
STATE_FIX = "Never paste native values. Take out `__current_case__` and each `RuntimeValue` first.\n"


@pytest.mark.parametrize(
    ("name", "expected", "title"),
    [
        ("a", "Reuse the recorded pin.", "build-draft: Reuse the recorded pin"),
        ("a", f"Reuse the `pin` (or the lock) of a wrapper so it {LONG}.", "build-draft: Reuse the pin of a wrapper"),
        ("a", f"Accept lists of frames, and say {LONG}.", "build-draft: Accept lists of frames"),
        ("build-draft-tool-state-is-lost", f"Keep tool_state {LONG}.", "build-draft: tool_state is lost"),
        ("frames-are-refused", f"Either accept frames, or refuse them {LONG}.", "build-draft: frames are refused"),
        ("frames-are-refused", "Ask [redacted: name] about frames.", "build-draft: frames are refused"),
    ],
)
def test_a_title_is_a_whole_clause(name, expected, title):
    assert title_of([FeedbackEntry(id=name, locator=LOCATOR, expected=expected)]) == title


WORDS = st.lists(st.sampled_from([*LONG.split(), "(", ")", ",", ";", "\n", "[redacted: name]"]), max_size=40)


@given(WORDS.map("-".join), WORDS.map(" ".join), WORDS.map(" ".join))
def test_every_title_is_one_short_line(name, what, expected):
    title = title_of([FeedbackEntry(id=name, locator=LOCATOR, what=what, expected=expected)])
    assert 0 < len(title) <= LONGEST_TITLE and not any(mark in title for mark in ("…", "\n", "[redacted"))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"evidence": "The first attempt failed; adding a label fixed it."}, "> adding a label fixed it."),
        ({"evidence": "Two attempts failed. We worked around it with a port."}, "> We worked around it with a port."),
        ({"evidence": "The install failed until the step was renamed."}, "until the step was renamed."),
        ({"evidence": "The export broke, so the run used the native file instead."}, "used the native file instead."),
        ({"what": "It crashes on a workflow that works in Galaxy."}, "should warn of this problem"),
        ({"what": "The port is taken, so the run had to pick another."}, "had to pick another."),
        ({"expected": "Pick a free port. Until then, pass a port."}, "> Until then, pass a port."),
        ({"evidence": "The run failed twice; adding a label never helped."}, "should warn of this problem"),
        ({"evidence": "The run failed, and no workaround was found."}, "should warn of this problem"),
    ],
)
def test_meanwhile_is_the_entry_s_own_workaround(tmp_path, fields, words):
    (draft,) = Triage(tmp_path, [entry(subject=RELATED, **fields)]).report.drafts
    assert words in draft.body.partition("meanwhile")[2].partition("###")[0]


def test_a_workaround_is_screened(tmp_path):
    evidence = "The first two attempts of the test phase failed; reading /home/avery/keys/x.pem fixed it."
    assert "avery" not in Triage(tmp_path, [entry(subject=RELATED, evidence=evidence)]).drafts


def test_rare_identifiers_join_entries_under_each_name_of_a_package(tmp_path):
    locators = ["package://@galaxy-foundry/cli#read-graph", "packages/read-graph/src/index.ts"]
    entries = [
        entry(name, subject=subject(locator=locator), **fields)
        for name, locator, fields in zip("ab", locators, (EDGES, SAME_EDGES), strict=True)
    ]
    (draft,) = Triage(tmp_path, entries, files={"packages/read-graph/src/index.ts": "export {}"}).report.drafts
    assert [each.id for each in draft.entries] == ["a", "b"] and locators[1] in draft.body


def test_one_fault_with_another_correction_is_a_question_that_a_decision_answers(tmp_path):
    entries = [entry("a", **EDGES), entry("b", what=SAME_EDGES["what"], expected="Warn the reader in the manual.")]
    triage = Triage(tmp_path, entries)
    assert len(triage.report.clusters) == 2 and "Do they ask for one correction?" in triage.review
    answer = next(line for line in triage.review.splitlines() if "decision: merge" in line)
    assert len(Triage(tmp_path, entries, decisions=yaml.safe_load(answer)).report.clusters) == 1


def test_one_fault_under_two_subjects_is_a_question(tmp_path):
    triage = Triage(tmp_path, [entry("a", **EDGES), entry("b", subject=RELATED, **EDGES)])
    assert len(triage.report.clusters) == 2 and "share rare identifiers" in triage.review


@pytest.mark.parametrize("observed", [sha256(PAGE), sha256("lost"), None])
@pytest.mark.parametrize("text", [f"{PAGE}\n{STATE_FIX}", f"{STATE_FIX}\n{PAGE}"])
def test_a_file_that_gained_the_identifiers_is_a_question(tmp_path, observed, text):
    triage = Triage(tmp_path, [entry(subject=subject(content_hash=observed), **STATE)], files={LOCATOR: text})
    (cluster,) = triage.report.clusters
    assert cluster.held == "doubtful" and "RuntimeValue" in cluster.main.passage.text


def test_identifiers_that_the_run_saw_are_no_question(tmp_path):
    before = f"{PAGE}\n{STATE_FIX}"
    made = entry(subject=subject(content_hash=sha256(before)), **STATE)
    assert Triage(tmp_path, [made], files={LOCATOR: f"{before}\nName each step.\n"}).dispositions == ["issue-draft"]


@pytest.mark.parametrize(("locator", "path"), [(LOCATOR, LOCATOR), ("package://tools", "packages/tools/README.md")])
def test_without_a_hash_the_run_s_commit_tells_what_is_new(tmp_path, locator, path):
    made, old = entry(subject=subject(locator=locator, content_hash=None), **STATE), "Mind `RuntimeValue` in state.\n"
    put(tmp_path / "foundry" / path, old)
    made["observed_in"]["foundry_head"] = commit_all(tmp_path / "foundry")
    assert Triage(tmp_path, [made], files={path: f"Name each step.\n\n{old}"}).dispositions == ["issue-draft"]
    assert Triage(tmp_path, [made], files={path: f"{STATE_FIX}\n{old}"}).dispositions == ["local-only"]


@pytest.mark.parametrize(
    ("locator", "files", "state"),
    [
        ("package://@galaxy-tool-util/cli#draft-validate", {"packages/cli/a.ts": ""}, "exempt"),
        ("package://planemo", {"packages/cli/a.ts": ""}, "exempt"),
        ("https://github.com/galaxyproject/planemo", {}, "exempt"),
        ("package://@galaxy-foundry/tools", {"packages/cli/a.ts": ""}, "gone"),
        ("package://@galaxy-foundry/tools", {LOCATOR: PAGE}, "unknown"),
    ],
)
def test_only_what_the_foundry_had_can_be_gone(tmp_path, locator, files, state):
    triage = Triage(tmp_path, [entry(subject=subject(locator=locator))], files=files)
    assert triage.report.clusters[0].main.state == state
    assert ("Suspected upstream" in triage.drafts) == (state == "exempt")


@pytest.mark.parametrize(
    "phases",
    [
        "{1: {skill: plan, CHECKED}, 2: {pattern: test, status: done}}",
        "{phase_1: {name: plan, CHECKED}, 2-test: done}",
        "{plan: {n: 1, CHECKED}, test: {n: 2, status: completed}}",
        "[{phase: 1, mold: plan, CHECKED}, {number: 2, skill: test, status: done}]",
        "[{1: {skill: plan, CHECKED}}, {test: {n: 2, status: done}}]",
    ],
)
@pytest.mark.parametrize("layout", ["run: {status: complete, phases: %s}", "run: {status: complete}\nphases: %s"])
def test_phases_of_any_shape(tmp_path, layout, phases):
    text = layout % phases.replace("CHECKED", "status: done, feedback_checked: true")
    report = report_feedback(put(tmp_path / "l.yml", f"{text}\nentries: []\n"), tmp_path)
    review = report.files[0].read_text()
    assert report.runs[0].coverage.verdict == "complete but unreviewed"
    assert "Unchecked for feedback: 2 `test`" in review and "| `1` | `plan` | `done` | yes |" in review


def test_a_phase_with_an_unknown_status_is_not_clean(tmp_path):
    phases = [{"n": 1, "skill": "plan", "status": "blocked", "feedback_checked": True}]
    assert Triage(tmp_path, [], run={"phases": phases}).report.runs[0].coverage.verdict == "incomplete"


def test_five_real_ledgers_and_three_fixes(tmp_path, shared):
    folder = shared / "faults" / "foundry" / "ledgers"
    ledgers = sorted(folder.glob("*/*.yml"))
    for each in (each for ledger in ledgers for each in yaml.safe_load(ledger.read_text())["entries"]):
        if each["subject"]["locator"].startswith("content/"):
            put(tmp_path / each["subject"]["locator"], PAGE)
    for package in ("gxwf-foundry", "summarize-nextflow"):
        put(tmp_path / "packages" / package / "src" / "index.ts", "export {}")
    checks = {"checkout": tmp_path, "issues": put(tmp_path / "issues.json", "[]")}
    report = report_feedback(ledgers, **checks)
    assert len(report.drafts) == len(report.clusters) == 28
    assert sorted(len(cluster.observations) for cluster in report.clusters)[-5:] == [1, 2, 2, 2, 3]
    assert [phase.number for phase in report.runs[2].coverage.unchecked] == ["8"]
    subprocess.run(["sh", folder / "three-fixes.sh", tmp_path], check=True)
    after = {it.observations[0].entry.id: it.disposition for it in report_feedback(ledgers, **checks).clusters}
    assert sorted(name[:20] for name, disposition in after.items() if disposition != "issue-draft") == [
        "branch-recipe-misses",
        "linked-state-rejects",
        "reference-rebuild-de",
        "sample-sheet-note-si",
    ]
    assert "fixed" not in after.values()


def test_withheld_names_join_entries_and_reach_no_draft(tmp_path):
    def private(text):
        return text.replace("graph.edges", "zorvath.quell_map").replace("split_args", "brixlam_cut")

    entries = [
        entry(name, what=private(fields["what"]), expected=private(f"In graph.edges: {fields['expected']}"))
        for name, fields in (("first", EDGES), ("second", SAME_EDGES))
    ]
    triage = Triage(tmp_path, entries)
    assert len(triage.report.drafts) == len(triage.report.clusters) == 1
    assert "zorvath" not in triage.drafts and "brixlam" not in triage.drafts
