"""IWC's workflows, its first submissions, and the cases from public bug reports."""

import json
import runpy
import shutil
from collections import Counter
from pathlib import Path

import pytest

from gxsmith.render.review.markdown import review_markdown
from gxsmith.review import review_submissions
from support.submissions import checks_of, review_of


@pytest.fixture(scope="module")
def reviews(iwc):
    return review_submissions([iwc / "corpus"])


def labels_in(workflow):
    for step in workflow["steps"].values():
        if step["type"].endswith("_input"):
            yield step.get("label")
        yield from (output.get("label") for output in step.get("workflow_outputs") or ())
        yield from labels_in(step["subworkflow"]) if "subworkflow" in step else ()


def test_every_label_with_an_underscore_is_reported_on_its_line(reviews, corpus):
    assert sorted(Path(review.descriptor) for review in reviews) == corpus
    for review in reviews:
        text = Path(review.descriptor).read_text()
        found = [
            one
            for one in review.findings
            if one.check in ("input-name", "output-name") and "_" in one.facts.get("label", "")
        ]
        expected = [label for label in labels_in(json.loads(text)) if label and "_" in label]
        assert Counter(one.facts["label"] for one in found) == Counter(expected)
        lines = text.split("\n")
        assert all(f'"label": {json.dumps(one.facts["label"])}' in lines[one.line - 1] for one in found)
        assert len({one.line for one in found}) == len(found)


def test_every_review_is_complete(reviews):
    for review in reviews:
        assert [item.item for item in review.items if item.evidence[0].text != "nothing at hand bears on this"] == list(
            range(1, 30)
        )
        assert review_markdown(review).count(review.recommendation) == 1


def test_recall_on_first_submissions(iwc):
    results = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "review_accuracy.py"))["recall"](iwc)
    assert len(results) == 8
    for kind, (asked, missed) in results.items():
        assert len(asked) / (len(asked) + len(missed)) >= (0.8 if kind == "genomes and databases" else 0.95), kind


@pytest.mark.slow
def test_a_conversion_gets_the_same_findings(corpus, tmp_path, gxsmith):
    def findings(path):
        # The Dockstore file still names the .ga file, and only that format lists all ports and holds all settings.
        # A converted workflow is also the only one of its format in its folder, so README.md is taken for its own.
        by_name = ("dockstore-", "output-stale", "setting-dropped", "readme-embedded")
        found = review_of(path).findings
        return Counter((one.check, one.item, one.severity) for one in found if not one.check.startswith(by_name))

    for number, path in enumerate(corpus):
        folder = shutil.copytree(path.parent, tmp_path / str(number) / path.parent.name)
        before = findings(folder / path.name)
        gxsmith("summarize", folder / path.name, "-o", folder.parent)
        (folder / path.name).unlink()
        converted = (folder.parent / "starting-galaxy-workflow.gxwf.yml").rename(folder / f"{path.stem}.yml")
        assert findings(converted) == before, path.name
        shutil.rmtree(folder.parent)


def test_two_workflows_and_one_changelog(shared):
    cases = shared / "cases" / "shared-release"
    assert not [one for review in review_submissions([cases / "in-step"]) for one in review.findings if one.item == 27]
    (finding,) = [
        one for review in review_submissions([cases / "out-of-step"]) for one in review.findings if one.item == 27
    ]
    assert finding.file.endswith("autumn.ga") and '"0.8"' in finding.message and '"0.9"' in finding.message


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("bare-step-source", []),
        ("slash-in-label", [("repeat-missing", "optional")]),
        ("connected-or-dangling", [("connection-missing", "required"), ("runtime-value", "optional")]),
        ("duplicate-assertion-keys", [("assertion-hidden", "required")] * 2),
        ("report-label-references/meadow.ga", []),
        ("report-label-references/meadow-stale.ga", [("report-stale", "required")]),
        ("assertion-spellings", [("assertion-misplaced", "required")] * 2 + [("collection-spelling", "optional")] * 2),
    ],
)
def test_cases(shared, case, expected):
    findings = review_of(shared / "cases" / case).findings
    assert [(one.check, one.severity) for one in findings if not one.item and one.check != "tests-missing"] == expected


def test_an_input_without_a_label(shared):
    assert "input-name" in checks_of(review_of(shared / "cases" / "unlabeled-steps"), "required")
