"""Nothing private gets out, and what a maintainer needs stays."""

import logging
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.feedback.redaction import Redactor, squeezed, withhold_quotations
from support.feedback import EXPECTED, LOCATOR, PAGE, WHAT, Triage, entry, phase, sha256, subject, write_ledger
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


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("frame", ["{}", "It failed with {}.", "see `{}`, then stop", "(log: {})"])
def test_each_kind_is_removed(kind, frame):
    redact = Redactor()
    for seed in range(20):
        text, secret = planted(random.Random(seed))[kind]
        shown = redact(frame.format(text))
        assert not any(secret[start : start + 8] in shown for start in range(max(len(secret) - 7, 1))), shown
        assert redact(shown) == shown


def test_no_kind_gets_out_through_any_field(tmp_path, hub, gxsmith, caplog):
    caplog.set_level(logging.DEBUG)
    rng, secrets, entries = random.Random(2), [], []

    def plant():
        # Fresh values each time, so that no field is saved by what was learnt from another.
        found = list(planted(rng).values())
        secrets.extend(secret for _, secret in found)
        return [text for text, _ in found]

    for *parents, name in FIELDS:
        for text in plant():
            made = entry(f"entry-{len(entries)}", subject=subject(locator=f"content/notes/note-{len(entries) % 9}.md"))
            holder = made[parents[0]] if parents else made
            holder[name] = f"{holder[name]} {text} as noted" if name in ("what", "expected", "evidence") else text
            entries.append(made)
    phases = [{**phase(1, "failed"), name: text} for name in ("n", "kind", "skill", "status") for text in plant()]
    run = {name: " and ".join(plant()) for name in ("pipeline", "run_slug", "status")}
    ledger = write_ledger(tmp_path / "run", entries, phases=phases, **run)
    results = [gxsmith("feedback", "report", ledger, "--format", form) for form in ("text", "json")]
    results.append(gxsmith("feedback", "post", ledger, "--drafts", "foundry-issue-drafts.md"))
    assert len(KINDS) >= 40 and [result.exit_code for result in results] == [0, 0, 1]
    assert "Digest:" in results[2].stdout and any("search" in request.path for request in hub.requests)
    files = [(tmp_path / name).read_text() for name in ("foundry-run-review.md", "foundry-issue-drafts.md")]
    everything = squeezed(" ".join([*files, *(it.output for it in results), caplog.text, repr(hub.requests)]))
    assert [secret for secret in secrets if f"{squeezed(secret)} " in everything and len(secret) > 6] == []
    assert [secret for secret in secrets if f" {squeezed(secret)} " in everything] == []


@pytest.mark.parametrize(
    "text",
    [
        f"hash {sha256('a')} at commit {sha256('b')[:40]}, revision {sha256('c')[:12]}",
        f"checksum: md5${sha256('d')[:32]} and the md5 token {sha256('e')[:32]}",
        "toolshed.g2.bx.psu.edu/repos/iuc/macs2/macs2_callpeak/2.2.9.1+galaxy0 or .../iuc/seqtk/seqtk_trimfq/1.5",
        "toolshed.g2.bx.psu.edu/repos/devteam/ncbi_blast_plus/ncbi_blastn_wrapper/2.14.1+galaxy2",
        "iuc/seqtk@c8fb17965c7d, nf-core/demo@1.2.0, gxwf@latest and package://@galaxy-foundry/gxwf-foundry#summary",
        "https://github.com/galaxyproject/galaxy/tree/dev/lib/galaxy/tool_util/cwl/util.py and usegalaxy.eu",
        "https://zenodo.org/records/123456/files/reads.fastq.gz?download=1",
        "quay.io/biocontainers/fastqc:0.12.1--hdfd78af_0",
        "step.in, step.id, workflow.edges, main.nf:1234, conf/modules.config and galaxy-workflow.gxwf.yml",
        "the key element_tests, key: collection_type, an API key is needed, token count and password: null",
        "/steps/3/tool_state, /api/workflows, /dev/null, ~/.foundry/iwc, and/or <run>/steps/<step>/pin.json",
        "SRR1234567, GSE12345, NC_045512, GRCh38, SHA-256, ISO-8601, 2026-11-10 at 12:30:45, phase 10, subject 2",
        "getGenomeAttribute, __FILTER_FROM_FILE__, NFCORE_BAMTOFASTQ:SAMTOOLS_VIEW, Bowtie2IndexBuilderTool",
        "Node v22.1 on cluster k8s, individual_macs2_narrowPeaks, the first token is collection_type, key: fastqc_1",
        "nf-core-bamtofastq-aa0150e-gemini-3.8-flash and 0b3c9f2e-6a41-4d7b-9c55-1e2f3a4b5c6d",
        "pass --galaxy_user_key $GALAXY_API_KEY; both tests pass: 2 of 2, and the state is first-pass: green",
    ],
)
def test_what_a_maintainer_needs_survives(text):
    assert Redactor()(text) == text


def test_the_run_folder_is_shortened_wherever_the_run_was(tmp_path):
    evidence = f"The binning rule stopped: {tmp_path}/run/a.log, /Users/kim/x/pond/b.log and D:\\kim\\pond\\c.log."
    assert "stopped: <run>/a.log, <run>/b.log and <run>/c.log." in Triage(tmp_path, [entry(evidence=evidence)]).drafts


def test_what_is_private_in_one_field_is_removed_from_all(tmp_path):
    evidence = "The binning rule stopped the draft in /home/okonkwo/pond/a.log for patient zq-771."
    triage = Triage(tmp_path, [entry("okonkwo-zq-771-fails", evidence=evidence, what=f"{WHAT} Okonkwo saw ZQ_771.")])
    assert triage.dispositions == ["issue-draft"]
    assert not {"okonkwo", "zq"} & set(squeezed(triage.review + triage.drafts).split())


def test_listed_terms_go_in_any_spelling_and_listed_sites_stay(tmp_path):
    evidence = "BlueHeron and blue_heron stopped at binning, as https://docs.lab.example/rules shows."
    triage = Triage(tmp_path, [entry(evidence=evidence)], redact=["Blue Heron"], public=["lab.example"])
    assert "heron" not in triage.drafts.lower() and "https://docs.lab.example/rules" in triage.drafts


@pytest.mark.parametrize(
    "frame",
    [
        'It says "{}"',
        "It says '{}' there",
        "```\n{}\n```",
        "~~~\n{}",
        "> {}",
        "\u201c{}\u201d",
        "From our protocol: {}",
    ],
)
def test_a_long_quotation_stays_local_unless_it_is_public(frame):
    text = frame.format(SOP)
    assert "aliquot" not in withhold_quotations(text, squeezed(PAGE))
    assert withhold_quotations(text, squeezed(PAGE + SOP.replace(", ", ",\n"))) == text


def test_pasted_code_stays_local():
    text = "The rule reads\nprocess SCORE {\n  input: x\n  weight = 0.73\n}\nand was skipped."
    assert withhold_quotations(text, "") == "The rule reads\n[redacted: quotation]\nand was skipped."


def test_a_decision_publishes_a_quotation(tmp_path):
    entries = [entry(evidence=f'"{SOP}"')]
    held = Triage(tmp_path, entries)
    assert held.dispositions == ["local-only"] and "aliquot" not in held.review + held.drafts
    decisions = [{"entries": ["checkpoint-rules"], "decision": "publish-quotations"}]
    assert SOP in Triage(tmp_path, entries, decisions=decisions).drafts


def test_a_message_about_a_faulty_ledger_holds_no_secret(tmp_path, gxsmith):
    text, secret = KINDS["GitHub token"]
    (tmp_path / "ledger.yml").write_text(f"run: !{text} x\n")
    result = gxsmith("feedback", "report", "ledger.yml", "--offline")
    assert result.exit_code == 2 and "ledger.yml:1" in result.stderr and secret not in result.stderr


def test_a_search_holds_only_the_words_of_a_subject(tmp_path, hub, gxsmith):
    odd = subject(locator='content/notes/a"-OR-repo:other.md')
    gxsmith("feedback", "report", write_ledger(tmp_path, [entry(), entry("b", subject=odd)]))
    queries = [request.query["q"] for request in hub.requests if "q" in request.query]
    assert queries == [f'"{words}" repo:galaxyproject/foundry is:issue' for words in ("build draft", "a or repo other")]


@given(st.lists(st.sampled_from([text for text, _ in KINDS.values()] + [LOCATOR, EXPECTED]) | st.text(), max_size=5))
def test_a_planted_secret_is_removed_whatever_stands_around_it(neighbours):
    text, secret = KINDS["Galaxy user key"]
    assert secret not in Redactor()(" ".join([*neighbours[:2], text, *neighbours[2:]]))
