"""Nothing private gets out, and what a maintainer needs stays."""

import logging
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.errors import GxsmithError
from gxsmith.feedback import post_feedback
from gxsmith.feedback.redaction import Kind, Redactor, squeezed
from support.feedback import EXPECTED, LOCATOR, PAGE, WHAT, Triage, entry, put, sha256, subject, write_ledger
from support.planted_secrets import planted

KINDS = planted(random.Random(1))
FIELDS = [
    *[(name,) for name in ("id", "raised_by", "kind", "severity", "what", "expected", "evidence", "status", "issue")],
    *[("observed_in", name) for name in ("mold", "path", "revision", "content_hash", "foundry_head")],
    *[("subject", name) for name in ("kind", "label", "locator", "content_hash")],
]
SOP = (
    "Thaw the aliquot on wet ice for twelve minutes, add the buffer in three equal parts, and spin at the speed given "
    "on the card before moving the clear phase into a cold tube that has been rinsed twice."
)
PLAIN_METHOD = (
    "Sort the reads by length, drop each read whose mate is missing, then merge the rest in order of the index and "
    "repeat the filter step until the output file no longer changes between two runs."
)
USEFUL = "The draft stopped at the binning rule of the assembly pipeline."


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("frame", ["{}", "The upload step of the workflow failed with {}.", "see `{}`", "(log: {})"])
def test_each_kind_is_withheld(kind, frame):
    redact = Redactor()
    for seed in range(20):
        text, secret = planted(random.Random(seed))[kind]
        shown = redact(frame.format(text))
        assert not any(secret[start : start + 8] in shown for start in range(max(len(secret) - 7, 1))), shown
        assert redact(shown) == shown


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("The password for the test server is open table.", "open table"),
        ("The upload step needs a password. It is fast green tool.", "fast green tool"),
        ("We got in with simple test string and the workflow ran.", "simple test string"),
        ("The job ran once I typed velvet walrus into the form of the upload tool.", "walrus"),
        ("The collection element for Mark Field has no reverse reads.", "reverse reads"),
        ("Will said that the output of the workflow is wrong.", "Will"),
        ("The step wrote Mark_Long.bam to the output collection.", "Long"),
        ("The sample with lupus failed in the trim step of the workflow.", "lupus"),
        ("She is the only one in the second collection.", "second collection"),
        ("The filter step keeps the first and third reads only. This is confidential.", "first and third"),
        ("The score is 3*depth + length in the filter step.", "depth"),
        ("The filter step of the workflow has a threshold of 0.731 in the script.", "0.731"),
        ("The parser of the workflow broke on the row 12,4,1980,F in the sheet.", "1980"),
        ("The parser of the workflow broke on 555 201 334 in the input file.", "201"),
        ("The job of the workflow ran on build.cluster.internal and failed.", "build.cluster"),
        ("The job of the workflow ran on gpu-node-7 and failed.", "node-7"),
        ("The workflow was copied from Project Bridge without a change.", "Bridge"),
        ("We will close the site next year and let half of them go.", "close the site"),
        ("The key is fast table seven, and the tool still returned 403.", "fast table"),
        ("The upload step worked as admin / galaxy on the second try.", "galaxy"),
        ("Our new method doubles the yield, and the test asserts that.", "doubles"),
        ("The draft was pushed to core-facility/variant-filter in the last step.", "variant-filter"),
        ("The history 'liver transplant rejection' failed to import in Galaxy.", "rejection"),
        ("The sample is from a child who died, and the workflow dropped it.", "died"),
        ("The workflow failed for 王伟 in the first step.", "王伟"),
        ("Die Probe von Frau Lang fehlt im Workflow.", "Lang"),
        ("The step label is [redacted: Ann Okafor] in the workflow.", "Okafor"),
        ("The workflow reads https://zenodo.org/records/1/files/okafor.bam as an input.", "okafor"),
    ],
)
def test_what_is_private_in_plain_words_is_withheld(text, private):
    assert private not in Redactor()(text)


def test_no_kind_is_sent_from_any_field(tmp_path, hub, gxsmith, caplog):
    caplog.set_level(logging.DEBUG)
    rng, secrets, entries = random.Random(2), [], []
    for *parents, name in FIELDS:
        for text, secret in planted(rng).values():
            made = entry(f"entry-{len(entries)}", subject=subject(locator=f"content/notes/note-{len(entries) % 9}.md"))
            holder = made[parents[0]] if parents else made
            holder[name] = f"{holder[name]} {text} as noted" if name in ("what", "expected", "evidence") else text
            entries.append(made)
            secrets.append(secret)
    ledger = write_ledger(tmp_path / "run", entries)
    results = [gxsmith("feedback", "report", ledger, "--format", form) for form in ("text", "json")]
    results.append(gxsmith("feedback", "post", ledger, "--drafts", "foundry-issue-drafts.md"))
    assert len(KINDS) >= 40 and [result.exit_code for result in results] == [0, 0, 1]
    assert "Digest:" in results[2].stdout and any("search" in request.path for request in hub.requests)
    drafts = (tmp_path / "foundry-issue-drafts.md").read_text()
    everything = squeezed(" ".join([drafts, *(it.output for it in results), caplog.text, repr(hub.requests)]))
    assert [secret for secret in secrets if f" {squeezed(secret)} " in everything] == []


@pytest.mark.parametrize(
    "text",
    [
        f"The file has the hash {sha256('a')} at commit {sha256('b')[:40]}, revision {sha256('c')[:12]}.",
        "toolshed.g2.bx.psu.edu/repos/iuc/macs2/macs2_callpeak/2.2.9.1+galaxy0 is not installed.",
        "iuc/seqtk@c8fb17965c7d, nf-core/demo@1.2.0, gxwf@latest and package://@galaxy-foundry/gxwf-foundry#summary",
        "https://github.com/galaxyproject/galaxy/tree/dev/lib/galaxy/tool_util/cwl/util.py and usegalaxy.eu",
        "https://zenodo.org/records/123456/files/reads.fastq.gz?download=1",
        "quay.io/biocontainers/fastqc:0.12.1--hdfd78af_0",
        "step.in, step.id, workflow.edges, main.nf:1234, tests/default.nf.test and galaxy-workflow.gxwf.yml",
        "The key element_tests is missing, and an API key is needed for an external Galaxy.",
        "/steps/3/tool_state, /api/workflows, /dev/null, ~/.foundry/iwc, and/or <run>/steps/<step>/pin.json",
        "SRR1234567 maps to GRCh38 in phase 10, with 12,000 reads and a SHA-256 checksum.",
        "getGenomeAttribute, __FILTER_FROM_FILE__, SAMTOOLS_VIEW and Bowtie2IndexBuilderTool",
        "Planemo 0.75.48 failed after 2s with 500 Internal Server Error from the Tool Shed.",
        "FileNotFoundError: [Errno 2] No such file or directory",
        "This happened twice.",
    ],
)
def test_what_a_maintainer_needs_survives(text):
    assert Redactor()(text) == text


def test_only_what_is_shown_to_be_private_is_sure():
    pieces = Redactor().withheld("The frobnicator step of the workflow wrote its log to /home/kim/a.log.")
    assert [(piece.kind, piece.sure) for piece in pieces] == [(Kind.WORD, False), (Kind.PATH, True)]


def test_the_run_folder_is_shortened_wherever_the_run_was(tmp_path):
    evidence = f"The binning rule stopped: {tmp_path}/run/a.log, /Users/kim/x/pond/b.log and D:\\kim\\pond\\c.log."
    assert "stopped: <run>/a.log, <run>/b.log and <run>/c.log." in Triage(tmp_path, [entry(evidence=evidence)]).drafts


def test_an_account_that_is_a_word_is_withheld_from_every_field(tmp_path):
    evidence = "The binning rule stopped the draft in /home/bright/a.log."
    triage = Triage(tmp_path, [entry(evidence=evidence, what=f"{WHAT} The job of bright failed in the same step.")])
    assert triage.dispositions == ["issue-draft"] and "bright" not in triage.drafts


def test_a_word_passes_if_main_has_it_but_not_if_a_run_in_the_checkout_does(tmp_path):
    files = {
        LOCATOR: PAGE,
        "content/notes/tools.md": "Use frobnicator.",
        "content/my-run/foundry-feedback.ledger.yml": "",
        "content/my-run/summary.md": "quuxify",
        "notes.md": "quuxify",
    }
    evidence = f"{USEFUL} The frobnicator step of the workflow has no quuxify output."
    drafts = Triage(tmp_path, [entry(evidence=evidence)], files=files).drafts
    assert "The frobnicator step of the workflow has no [redacted: word] output." in drafts


def test_listed_terms_go_in_any_spelling_and_listed_names_stay(tmp_path):
    evidence = "The FastTrack and fast_track rules of zorbl stopped, as https://docs.lab.example/rules shows."
    triage = Triage(tmp_path, [entry(evidence=evidence)], redact=["Fast Track"], public=["lab.example", "zorbl"])
    assert "track" not in (triage.drafts + triage.review).lower()
    assert "rules of zorbl stopped, as https://docs.lab.example/rules" in triage.drafts.replace("\n", " ")


@pytest.mark.parametrize("frame", ['The script says "{}"', "```\n{}\n```", "~~~\n{}", "> {}", "\u201c{}\u201d"])
def test_a_long_quotation_stays_local_unless_it_is_public(frame):
    text, redact = frame.format(PLAIN_METHOD), Redactor()
    assert "mate" not in redact(text)
    redact.read_public(PLAIN_METHOD.replace(", ", ",\n"))
    assert redact(text) == text


def test_pasted_code_stays_local():
    assert "weight" not in Redactor()("The rule reads\nprocess MERGE {\n  input: x\n  weight = y\n}\nand was skipped.")


def test_a_decision_publishes_a_quotation(tmp_path):
    entries = [entry(evidence=f'"{SOP}"')]
    held = Triage(tmp_path, entries)
    assert held.dispositions == ["local-only"] and "aliquot" not in held.drafts
    decisions = [{"entries": ["checkpoint-rules"], "decision": "publish-quotations"}]
    assert SOP in Triage(tmp_path, entries, decisions=decisions).drafts.replace("\n", " ")


def test_the_review_shows_what_was_withheld_but_repeats_no_secret(tmp_path):
    token, secret = KINDS["random string"]
    made = entry(evidence=f"The zorbl step of the workflow wrote {token} to the log.", expected="The password is x9.")
    review = Triage(tmp_path, [made]).review
    assert "word in evidence: `zorbl`" in review and "credential in expected: not repeated" in review
    assert secret not in review and "x9" not in review


@pytest.mark.parametrize("release", [{"quote": "The row of\nthe third patient is lost."}, {"field": "evidence"}])
def test_a_decision_releases_text_of_one_entry(tmp_path, github, release):
    evidence = f"{USEFUL} The row of the third patient is lost."
    entries = [entry(evidence=evidence), entry("b", evidence=evidence, subject=subject(locator="content/b.md"))]
    triage = Triage(tmp_path, entries, decisions=[{"entries": ["b"], "decision": "release", **release}])
    posts = post_feedback(triage.ledger, triage.drafts_file, github=github)
    assert ["patient" in post.draft.body for post in posts] == [False, True]


@pytest.mark.parametrize(
    ("decision", "message"),
    [({}, "needs either quote or field"), ({"field": "evidnce"}, 'no field "')],
)
def test_a_faulty_release_is_refused(tmp_path, decision, message):
    with pytest.raises(GxsmithError, match=message):
        Triage(tmp_path, [entry()], decisions=[{"entries": ["checkpoint-rules"], "decision": "release", **decision}])


def test_post_keeps_the_words_from_main_and_screens_an_edit(tmp_path, github):
    evidence = "The frobnicator step stopped at the binning rule of the pipeline."
    triage = Triage(tmp_path, [entry(evidence=evidence)], files={LOCATOR: PAGE, "content/a.md": "frobnicator"})
    added = "The frobnicator step is slow in each run of the workflow. Jane Okafor found it."
    put(triage.drafts_file, triage.drafts.replace(evidence, f"{evidence} {added}"))
    (post,) = post_feedback(triage.ledger, triage.drafts_file, github=github)
    assert evidence in post.draft.body and "Okafor" not in post.draft.body and post.removed
    put(triage.drafts_file, triage.drafts.replace(evidence, evidence.replace("stopped", "failed")))
    (post,) = post_feedback(triage.ledger, triage.drafts_file, github=github)
    assert "The frobnicator step failed" in post.draft.body and not post.removed


def test_post_screens_all_of_a_drafts_file_without_notes(tmp_path, github):
    triage = Triage(tmp_path, [entry()])
    lines = [line for line in triage.drafts.split("\n") if not line.startswith("<!-- screened")]
    put(triage.drafts_file, "\n".join(lines).replace(USEFUL, "The workflow ran on wiki.harbor.ee and failed."))
    (post,) = post_feedback(triage.ledger, triage.drafts_file, github=github)
    assert post.removed == ("private host",) and WHAT in post.draft.body and sha256(PAGE) in post.draft.body


def test_a_message_about_a_faulty_ledger_holds_no_secret(tmp_path, gxsmith):
    text, secret = KINDS["GitHub token"]
    (tmp_path / "ledger.yml").write_text(f"run: !{text} x\n")
    result = gxsmith("feedback", "report", "ledger.yml", "--offline")
    assert result.exit_code == 2 and "ledger.yml:1" in result.stderr and secret not in result.stderr


def test_a_search_holds_only_the_public_words_of_a_subject(tmp_path, hub, gxsmith):
    odd, private = subject(locator='content/notes/a"-OR-repo:other.md'), subject(locator="content/okafor-notes.md")
    entries = [entry(), entry("b", subject=odd), entry("c", subject=private)]
    gxsmith("feedback", "report", write_ledger(tmp_path, entries))
    queries = [request.query["q"] for request in hub.requests if "q" in request.query]
    assert queries == [f'"{words}" repo:galaxyproject/foundry is:issue' for words in ("build draft", "a or repo other")]
    assert "okafor" not in repr(hub.requests)


NEIGHBOURS = st.sampled_from([text for text, _ in KINDS.values()] + [LOCATOR, EXPECTED]) | st.text()


@given(st.lists(NEIGHBOURS, max_size=5), st.sampled_from([" ", "", *string.punctuation]))
def test_an_unknown_word_is_withheld_whatever_stands_around_it(neighbours, separator):
    text = " ".join([*neighbours[:2], f"step{separator}vukozaqi{separator}step", *neighbours[2:]])
    assert "vukozaqi" not in Redactor()(text)
