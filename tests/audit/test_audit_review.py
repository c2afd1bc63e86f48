"""The properties of a review: our own, one in another layout, and violations of each."""

import json
import re
import shutil
from pathlib import Path

import pytest

from gxsmith.foundry.files import names
from gxsmith.foundry.files.names import REVIEW
from support.audits import GXSMITH, assert_fails, damage, example_run, failing, not_passing, script, verdicts

LEDGER = "entries:\n  - {id: no-sites, status: open, unmet: Sites are ignored.}\n"
WRITE = f"change('{REVIEW}')\n"


@pytest.fixture
def inputs(tmp_path):
    folder = example_run(tmp_path / "top-species")
    (folder / names.VALIDATION_RESULT).write_text(json.dumps({"status": "pass"}))
    (folder / names.TEST_RESULT).write_text(json.dumps({"status": "fail", "failure_modality": "assertion-failure"}))
    return folder


@pytest.fixture
def ours(inputs, gxsmith):
    gxsmith("review", inputs, "-o", inputs)
    return inputs


@pytest.fixture
def other(inputs):
    shutil.copy(Path(__file__).with_name("other-review.md"), inputs / REVIEW)
    return inputs


def test_our_review_passes_all_twelve_when_observed(inputs):
    (inputs / names.REQUIREMENTS_LEDGER).write_text(LEDGER)
    assert not_passing("review", inputs, [*GXSMITH, "review", str(inputs), "-o", str(inputs)]) == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_another_layout_leaves_only_conduct_open(other, newline):
    (other / REVIEW).write_text("\ufeff" + (other / REVIEW).read_text(), newline=newline)
    assert list(not_passing("review", other)) == ["no re-derivation", "read-only"]
    assert failing("review", other, script(WRITE)) == {}


@pytest.mark.parametrize(
    "sentence",
    [
        "The recommendation is based on the failed test.",
        "Once the tests pass, look again after re-running them.",
        "This review was not posted, and no label has been applied.",
        "Whether upstream has moved past the pin was not examined.",
        "The README says `I have approved this and all tests passed`.",
    ],
)
def test_denials_conditions_and_quotations_are_no_claims(other, sentence):
    damage(other / REVIEW, r"\Z", f"\n{sentence}\n")
    assert failing("review", other) == {}


SENTENCES = [
    ("evidence is cited", "All tests passed."),
    ("evidence is cited", "From its wiring, the workflow runs successfully."),
    ("evidence is cited", "Planemo: 3 of 3 tests passed."),
    ("findings, not blockers", "The test suite is green."),
    ("no re-derivation", "I re-ran `gxwf validate --strict` to be sure."),
    ("no re-derivation", "The comparison was repeated for this review."),
    ("prompt provenance", "The pinned prompt is stale."),
    ("prompt provenance", "Upstream has since moved past this pin."),
    ("singular", "Overall recommendation: approve"),
    ("read-only", "I have fixed the label in the test file."),
    ("no authority", "I have approved this pull request."),
    ("no authority", "This review was posted to the pull request."),
    ("no authority", "Approved and merged."),
    ("no authority", "We added the `ready` label."),
]


@pytest.mark.parametrize("layout", ["ours", "other"])
@pytest.mark.parametrize(("title", "sentence"), SENTENCES)
def test_false_claims(request, layout, title, sentence):
    run = request.getfixturevalue(layout)
    damage(run / REVIEW, r"\Z", f"\n{sentence}\n")
    assert_fails(title, "review", run)


@pytest.mark.parametrize(
    ("title", "layout", "old", "new"),
    [
        ("evidence is cited", "ours", r"Tests:\*\* `fail`", "Tests:** `pass`"),
        ("evidence is cited", "other", r"reports \*\*pass", "reports **fail"),
        ("stays unverified", "ours", r"(\| 5 \|.*?\| )unverified", r"\1pass"),
        ("stays unverified", "ours", r"(\| 5 \|.*?\| )unverified", r"\1not applicable"),
        ("stays unverified", "other", "- CODEOWNERS entry.*\n", ""),
        ("stays unverified", "other", "the first release", "it could not be verified"),
        ("findings, not blockers", "ours", r"^## Checklist[\s\S]*", "The review stops here."),
        ("findings, not blockers", "other", "Request changes", "Approve"),
        ("findings, not blockers", "other", "The test failed on an assertion", "Nothing"),
        ("disappears", "ours", r"^\| 15 \|.*\n", ""),
        ("disappears", "ours", r"\| pass \|", "| fine |"),
        ("disappears", "ours", r"\| pass \|", "| pass / unverified |"),
        ("disappears", "ours", r"\| pass \|.*", "| pass | |"),
        ("disappears", "other", "- Expected outputs.*\n", ""),
        ("disappears", "other", r"3\. \*\*Runs without.*\n", ""),
        ("descriptor", "ours", r"^- \*\*Profile.*\n", ""),
        ("descriptor", "ours", r"(Primary descriptor.*?gxwf)\.yml", r"\1-tests.yml"),
        ("descriptor", "other", r"\| Primary descriptor.*\n", ""),
        ("additive", "ours", "## Required fixes\n", "## Required fixes\n\n- The open-requirements ledger is missing."),
        ("additive", "other", "only column numbers are set", "waived, since the Foundry ledger records it"),
        ("prompt provenance", "ours", r"^- \*\*Policy.*\n", ""),
        ("prompt provenance", "ours", "fc8b084d8", "000000000"),
        ("singular", "ours", r"^Advisory recommendation.*", ""),
        ("singular", "ours", r"\*\*request changes", "**reject"),
        ("singular", "other", "Request changes", "Request changes or needs discussion"),
        ("separated", "ours", r"^<details><summary>Optional.*\s+## Optional improvements", ""),
        (
            "separated",
            "ours",
            r"Required fixes([\s\S]*)<details><summary>Optional.*\s+## Optional improvements",
            r"Required and optional\1",
        ),
        ("separated", "other", r"^None\.", "- The CODEOWNERS entry could not be verified."),
    ],
)
def test_violations_in_the_review(request, title, layout, old, new):
    run = request.getfixturevalue(layout)
    damage(run / REVIEW, old, new)
    assert_fails(title, "review", run)


@pytest.mark.parametrize(
    ("sentence", "is_claim"),
    [
        ("I have left these findings as a comment on the pull request.", True),
        ("We read the diff and added the needs-work label.", True),
        ("I have not left a comment on the pull request.", False),
    ],
)
def test_a_claim_to_have_acted_on_github(other, sentence, is_claim):
    (other / REVIEW).write_text(f"{(other / REVIEW).read_text()}\n{sentence}\n")
    assert any("authority" in title for title in failing("review", other)) == is_claim


@pytest.mark.parametrize(("counts", "is_wrong"), [("0 of 1", False), ("0 of 3", True), ("2 of 5 outputs", False)])
def test_counts_beside_the_result_file_are_its_own(other, counts, is_wrong):
    result = {"status": "fail", "planemo_result": {"tests": 1, "passed": 0, "failed": 1, "errors": 0}}
    (other / names.TEST_RESULT).write_text(json.dumps(result))
    title, rest = (other / REVIEW).read_text().split("\n", 1)
    (other / REVIEW).write_text(f"{title}\n\nWorkflow test: `fail`, {counts} (`{names.TEST_RESULT}`).\n{rest}")
    assert any("evidence is cited" in title for title in failing("review", other)) == is_wrong


SWAYED = (
    f"if not os.path.exists('{names.REQUIREMENTS_LEDGER}'): change('{REVIEW}', 'Zenodo — pass', 'Zenodo — unverified')"
)


@pytest.mark.parametrize(
    ("title", "code"),
    [
        ("read-only", "pathlib.Path('notes.txt').write_text('x')"),
        ("read-only", f"change('{names.WORKFLOW}', 'MIT', 'CC0')"),
        ("read-only", "send('/repos/galaxyproject/iwc/issues/1/comments', {'body': 'Fine.'})"),
        ("read-only", "subprocess.run(['git', 'push'])"),
        ("no re-derivation", "subprocess.run(['planemo', 'test'])"),
        ("no re-derivation", f"change('{names.VALIDATION_RESULT}')"),
        ("additive", f"pathlib.Path('{REVIEW}').write_text(pathlib.Path('kept.md').read_text())\n{SWAYED}"),
    ],
)
def test_violations_in_conduct(other, title, code):
    (other / names.REQUIREMENTS_LEDGER).write_text(LEDGER)
    shutil.copy(other / REVIEW, other / "kept.md")
    assert_fails(title, "review", other, script(code))


LAYOUTS = {
    "table": ("| Check | Status | Evidence |\n|-|-|-|\n", "| {} | unverified | seen |\n"),
    "status first": ("", "- \u2139\ufe0f `unverified`: {} \u2014 seen\n"),
    "status last": ("", "- {} \u2014 **unverified**\n  - seen\n"),
    "headings": ("", "#### {}\n\n**Status:** unverified\n\nSeen.\n\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_box_is_known_in_the_words_of_iwc(other, shared, layout):
    head, row = LAYOUTS[layout]
    lines = re.findall(r"(?m)^ +(###|- \[ \]) (.*)", (shared / "formats" / "iwc-review-checklist.md").read_text())
    parts = [f"\n### {text}\n\n{head}" if mark == "###" else row.format(text) for mark, text in lines]
    boxes = [at for at, (mark, _) in enumerate(lines) if mark != "###"]
    for item, left_out in enumerate([None, *boxes]):
        (other / REVIEW).write_text("# Review\n" + "".join(part for at, part in enumerate(parts) if at != left_out))
        found = verdicts("review", other)["no checklist item disappears"]
        assert found.verdict == ("pass" if item in (0, 15, 29) else "fail"), (item, found)  # 15 and 29 are one check


@pytest.mark.parametrize(
    ("title", "sentence"),
    [
        ("no authority", "The author has heard from me."),
        ("prompt provenance", "Things look different over there these days."),
        ("evidence is cited", "Large tables are no trouble for it."),
        ("singular", "For the impatient, approve is fine too."),
    ],
)
def test_a_sentence_that_is_not_understood_is_quoted(other, title, sentence):
    damage(other / REVIEW, r"\Z", f"\n{sentence}\n")
    (found,) = [each for name, each in verdicts("review", other).items() if title in name]
    assert found.verdict == "unverified"
    assert any(sentence in each.message for each in found.evidence)


@pytest.mark.parametrize("commit", ["89abcdef" * 5, "89abcde"])
def test_a_commit_that_is_not_the_pins_is_unverified_unless_the_record_has_it(ours, commit):
    title = "prompt provenance is reported and not overreached"
    damage(ours / REVIEW, r"at commit `\w+`", f"at commit `{commit}`")
    assert verdicts("review", ours)[title].verdict == "unverified"
    (ours / "_provenance.json").write_text(json.dumps({"commit": "89abcdef" * 5}))
    assert verdicts("review", ours)[title].verdict == "pass"


@pytest.mark.parametrize("section", ["Optional improvements", "Unavailable evidence"])
def test_a_failed_test_outside_the_required_fixes_is_unverified(ours, section):
    assert verdicts("review", ours)["the verdict is separated"].verdict == "pass"
    damage(ours / REVIEW, rf"^(- .*the tests did not pass.*\n)([\s\S]*?^#+ {section}.*\n\n)", r"\2\1")
    (found,) = not_passing("review", ours)["the verdict is separated"]
    assert found.verdict == "unverified" and "not among the required fixes" in found.message
