"""Small ledgers and Foundry folders for the feedback tests."""

import hashlib
import json
from pathlib import Path

import yaml

from gxsmith.feedback import report_feedback

LOCATOR = "content/molds/build-draft/index.md"
PAGE = "# build-draft\n\nRead the summary and write one draft step for each process.\n"
WHAT = "The Mold does not say what step a checkpoint rule becomes."
EXPECTED = "Describe how a checkpoint rule maps to a collection output."
CORRECTION = "A checkpoint rule maps to a step with a collection output."
TITLE = "build-draft: checkpoint rules should map to a collection output"
OTHER = {"what": "A pinned wrapper is searched for again.", "expected": "Reuse the recorded pin of a wrapper."}
RELATED = {"kind": "related-project", "label": "planemo test", "locator": "https://github.com/galaxyproject/planemo"}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def entry(name="checkpoint-rules", **changes):
    """An open entry about LOCATOR as PAGE has it."""
    seen = {"mold": "run-tests", "path": "content/molds/run-tests/index.md", "revision": 3}
    return {
        "id": name,
        "raised_by": "run-tests",
        "observed_in": {**seen, "content_hash": sha256("run-tests"), "foundry_head": "4be17c0"},
        "subject": subject(),
        "kind": "gap",
        "severity": "major",
        "what": WHAT,
        "expected": EXPECTED,
        "evidence": "The draft stopped at the binning rule of the assembly pipeline.",
        "status": "open",
        "issue": None,
        **changes,
    }


def subject(**changes):
    return {"kind": "mold", "label": "build-draft", "locator": LOCATOR, "content_hash": sha256(PAGE), **changes}


def phase(number, status="done", checked=True):
    return {"n": number, "kind": "mold", "skill": f"skill-{number}", "status": status, "feedback_checked": checked}


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def write_ledger(folder, entries, **run):
    run = {"pipeline": "snakemake-to-galaxy", "run_slug": "pond", "status": "complete", "phases": [phase(1)], **run}
    text = yaml.safe_dump({"run": run, "entries": entries}, sort_keys=False)
    return put(folder / "foundry-feedback.ledger.yml", text)


class Triage:
    """One offline report in a folder: its record, its two files, and the dispositions."""

    def __init__(self, folder: Path, entries, *, files=None, issues=(), decisions=None, run=None, **options):
        self.ledger = write_ledger(folder / "run", entries, **(run or {}))
        (folder / "foundry").mkdir(exist_ok=True)
        for path, text in ({LOCATOR: PAGE} if files is None else files).items():
            put(folder / "foundry" / path, text)
        if decisions is not None:
            put(folder / "run" / "foundry-feedback.decisions.yml", yaml.safe_dump({"decisions": decisions}))
        listed = None if issues is None else put(folder / "issues.json", json.dumps(list(issues)))
        checks = {"checkout": folder / "foundry", "issues": listed}
        self.report = report_feedback(self.ledger, folder / "out", **{"offline": True, **checks, **options})
        self.review, self.drafts = (file.read_text() for file in self.report.files[:2])
        self.drafts_file = self.report.files[1]
        self.dispositions = [cluster.disposition for cluster in self.report.clusters]


def issue(number=7, title=TITLE, body=f"In {LOCATOR}: {WHAT}", state="OPEN", **fields):
    return {"number": number, "title": title, "body": body, "state": state, **fields}
