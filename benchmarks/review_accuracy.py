"""Measure the review against IWC's history: recall on first submissions, and precision on the main branch.

    python benchmarks/review_accuracy.py IWC           # IWC holds corpus/ and reviews/
    python benchmarks/review_accuracy.py IWC --draw    # print the 100 drawn findings, to be read and labelled

Recall counts the fixes that contributors made between first submission and merge which a finding asks for.
Precision is the share of a seeded draw of required findings that ``review_labels.tsv`` marks as right. For the checks
of the graph, the tests' strength, spelling and drift, it is taken again over all their findings, optional ones too.
"""

import csv
import hashlib
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

from gxsmith.review import review_submissions

LABELS = Path(__file__).with_name("review_labels.tsv")
SEED = 2
REFERENCE = re.compile(r"(?:genome|index|ref_file|db|database|lineage_dataset)$")
MEANING_CHECKS = (
    *("input-effect", "step-unused", "tool-test-shed", "test-checks-nothing", "test-coverage"),
    *("orcid-invalid", "orcid-key", "label-typo", "readme-stale", "readme-embedded"),
)


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def expectation(row):
    """The kind of a clear-cut fix, the checks that could ask for it, and a text that the finding must hold."""
    detail, old = row["detail"], row["old"]
    if row["item"] == "labels" and row["note"] == "underscore-removed":
        return "underscores", ("input-name", "output-name"), f'"{old}"'
    if detail == "name-changed" and row["note"] == "underscore-removed":
        return "underscores", ("workflow-name",), f'"{old}"'
    if detail == "literal-to-input" and REFERENCE.search(row["parameter"]):
        return "genomes and databases", ("fixed-reference",), f'"{old}"'
    return {
        "dockstore-added": ("Dockstore file", ("dockstore-missing",), ""),
        "release-added": ("release", ("release-version",), ""),
        "readme-added": ("README", ("readme-missing", "file-name"), "README"),
        "changelog-added": ("changelog", ("changelog-missing", "file-name"), "CHANGELOG"),
        "large-file-removed": ("large files", ("large-file",), Path(row["file"]).name),
        "test-key-fixed": ("test keys", ("test-output-key", "test-input-key"), f'"{old}"'),
    }.get(detail)


def recall(iwc):
    """For each kind of fix, the rows that a required finding asks for, and those that none does."""
    folders = {
        (row["pr"], row["family"]): iwc / "reviews" / f"pr-{row['pr']}" / "submitted" / row["submitted_path"]
        for row in rows(iwc / "reviews" / "prs.tsv")
    }
    found = defaultdict(list)
    for review in review_submissions(map(_stored, folders.values())):
        found[Path(review.descriptor).parent] += review.findings_of("required")
    results = defaultdict(lambda: ([], []))
    for row in rows(iwc / "reviews" / "labels.tsv"):
        if expected := expectation(row):
            kind, checks, text = expected
            findings = found[_stored(folders[row["pr"], row["family"]])]
            results[kind][not any(one.check in checks and text in one.message for one in findings)].append(row)
    return dict(results)


def _stored(path):
    """The archive keeps a submitted folder under its last name only."""
    top = next(parent for parent in path.parents if parent.name == "submitted")
    return path if path.exists() else top / path.name


def draw(iwc, checks=None):
    """The 100 findings on the main branch with the lowest seeded hashes, a draw that survives edits.

    They are the required ones, or else all those of some ``checks``.
    """
    corpus = iwc / "corpus"
    findings = {}
    for review in review_submissions([corpus]):
        chosen = [one for one in review.findings if one.check in checks] if checks else review.findings_of("required")
        for finding in chosen:
            place = f"{os.path.relpath(finding.file, corpus)}:{finding.line}"
            about = finding.facts.get("parameter") or finding.facts.get("author") or finding.facts.get("creator") or ""
            findings[hashlib.sha256(f"{SEED} {finding.check} {place} {about}".encode()).hexdigest()[:12]] = finding
    return {key: findings[key] for key in sorted(findings)[:100]}, len(findings)


def main(iwc, *options):
    drawn, total = draw(Path(iwc))
    drawn_for_meaning, total_for_meaning = draw(Path(iwc), MEANING_CHECKS)
    if "--draw" in options:
        for key, finding in (drawn | drawn_for_meaning).items():
            print(key, finding.check, os.path.relpath(str(finding.location), iwc), finding.message, sep="\t")
        return
    for kind, (asked, missed) in sorted(recall(Path(iwc)).items()):
        print(f"{kind}: {len(asked)} of {len(asked) + len(missed)}")
        for row in missed:
            print(f"  missed in pull request {row['pr']}: {row['file']} {row['old']}")
    print(precision(drawn, f"{total} required findings"))
    print(precision(drawn_for_meaning, f"{total_for_meaning} findings on the graph, tests, spelling and drift"))


def precision(drawn, population):
    labels = {row["key"]: row["label"] for row in rows(LABELS)}
    verdicts = [labels.get(key, "unlabelled") for key in drawn]
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    return f"{len(drawn)} of {population}: {counts}"


if __name__ == "__main__":
    main(*sys.argv[1:])
