"""Inputs without effect, steps whose results nobody gets, weak tests, ORCIDs, typos and the test Tool Shed."""

import pytest
import yaml

from gxsmith.document import parse
from gxsmith.review.heuristics.typos import typos
from gxsmith.workflow import load_workflow, read_workflow
from gxsmith.workflow.usage import hides_all_results, unused_inputs, unused_steps
from support.submissions import checks_of, review_of, statuses, submission

HEAD = {"tool_id": "Show beginning1", "in": {"input": "Table"}}


def view(steps, outputs=None, inputs=None, **more):
    inputs = {"Table": "data", "Lines": "int"} if inputs is None else inputs
    data = {"class": "GalaxyWorkflow", "inputs": inputs, "outputs": outputs or {}, "steps": steps, **more}
    return read_workflow(parse(yaml.safe_dump(data), "flow.gxwf.yml"), None)


def labels(steps):
    return [step.label for step in steps]


def found(root, changes, check):
    return [one for one in review_of(submission(root, changes)).findings if one.check == check]


@pytest.mark.parametrize(
    "more",
    [
        {"steps": {"Head": HEAD | {"in": {"input": "Table", "lineNum": "Lines"}}}},
        {"steps": {"Head": HEAD | {"state": {"lineNum": "${Lines}"}}}},
        {"steps": {"Head": HEAD | {"out": {"out_file1": {"rename": "First ${Lines}"}}}}},
        {"steps": {"Head": HEAD}, "outputs": {"Length": {"outputSource": "Lines"}}},
    ],
)
def test_the_uses_of_an_input(more):
    assert labels(unused_inputs(view({"Head": HEAD}))) == ["Lines"]
    assert unused_inputs(view(**more)) == []


def test_an_input_that_a_subworkflow_drops():
    inner = {"class": "GalaxyWorkflow", "inputs": {"Table": "data", "Count": "int"}, "steps": {"Head": HEAD}}
    workflow = view({"Part": {"run": inner, "in": {"Table": "Table", "Count": "Lines"}}})
    assert labels(unused_inputs(workflow)) == ["Lines"]


def test_an_unused_input_is_one_required_finding(tmp_path):
    review = review_of(submission(tmp_path, {"workflow > inputs > Top species limit": {"type": "int", "default": 2}}))
    assert [(one.check, one.severity) for one in review.findings if "feeds nothing" in one.message] == [
        ("input-effect", "required")
    ]


def test_the_published_number_of_epochs(iwc):
    [path] = iwc.rglob("corpus/**/MAGs-binning-evaluation.ga")
    assert labels(unused_inputs(load_workflow(path))) == ["SemiBin number of epochs"]


@pytest.mark.parametrize(
    ("port", "is_unused"),
    [({}, True), ({"hide": True}, True), ({"rename": "Rows"}, False), ({"rename": "Rows", "hide": True}, True)],
)
def test_a_last_step_without_an_output(port, is_unused):
    workflow = view({"Head": HEAD | {"out": {"out_file1": port}}})
    assert labels(unused_steps(workflow)) == (["Head"] if is_unused else [])
    assert not hides_all_results(workflow.steps[-1])  # gxformat2 need not list every port


@pytest.mark.parametrize(
    "outputs",
    [
        {},
        {"Top species": {"class": ""}},
        {"Top species": {"class": "File", "asserts": {}}},
        {"Top species": {"asserts": {"has_size": {"min": 0}}}},
        {"Top species": {"asserts": [{"that": "has_text", "text": ""}]}},
    ],
)
def test_a_test_that_cannot_fail(tmp_path, outputs):
    [finding] = found(tmp_path, {"tests > 0 > outputs": outputs}, "test-checks-nothing")
    assert finding.severity == "required"


@pytest.mark.parametrize(
    "changes",
    [
        {"tests > 0 > outputs": {"Top species": {"asserts": {"has_size": {"min": 1}}}}},
        {"tests > 0 > outputs": {"Top species": {"file": "test-data/sightings.tsv"}}},
        {"tests > 0 > outputs": {"Sighting count": 0}},
        {"tests > 0 > outputs": {"Top species": {"assert": {"has_n_lines": {"n": 3}}}}},
        {"tests > 0 > outputs": {}, "tests > 0 > expect_failure": True},
    ],
)
def test_a_test_that_checks_something_or_means_to(tmp_path, changes):
    assert found(tmp_path, changes, "test-checks-nothing") == []


def test_the_count_of_checked_outputs_is_evidence(tmp_path):
    review = review_of(submission(tmp_path, {"tests > 0 > outputs > Top species": "<removed>"}))
    assert 'the tests check 2 of 3 outputs, and leave out "Top species"' in [e.text for e in review.items[28].evidence]


@pytest.mark.parametrize(
    ("identifier", "fault"),
    [
        ("https://orcid.org/0000-0002-1825-0097", None),
        ("0000-0002-1694-233X", None),
        ("https://github.com/someone", None),
        ("https://orcid.org/0000-0000-0000-0000", "wrong check digit"),
        ("https://orcid.org/0000-0002-1825-009", "form"),
        ("0000 0002 1825 0097", "form"),
    ],
)
def test_orcids(tmp_path, identifier, fault):
    creator = [{"class": "Person", "name": "Sample Author", "identifier": identifier}]
    findings = found(tmp_path, {"ga > creator": creator}, "orcid-invalid")
    assert [fault in one.message for one in findings] == ([True] if fault else [])


def test_a_repository_of_the_test_shed(tmp_path):
    repository = {"name": "trim", "owner": "someone", "changeset_revision": "a" * 12}
    changes = {"ga > steps > 2 > tool_shed_repository": repository | {"tool_shed": "testtoolshed.g2.bx.psu.edu"}}
    assert "tool-test-shed" in checks_of(review_of(submission(tmp_path, changes)), "required")


def test_typos():
    assert typos("Refrence genome, assmebly lables, min_lenght and treshold") == [
        ("Refrence", "Reference"),
        ("assmebly", "assembly"),
        ("lables", "labels"),
        ("lenght", "length"),
        ("treshold", "threshold"),
    ]
    assert typos("Stain, trial and complaint of Scanpy contigs; normalised FastQC metagenomes, filed") == []


@pytest.mark.parametrize(
    ("annotation", "status"),
    [
        ("This workflow segments nuclei in fluorescence micrographs.", "unverified"),
        ("This workflow runs tools to generate results.", "unverified"),
        ("This workflow sums sightings and produces the totals of each species.", "pass"),
        ("Counts", "needs attention"),
    ],
)
def test_an_annotation_is_not_judged_by_its_words_alone(tmp_path, annotation, status):
    assert statuses(review_of(submission(tmp_path, {"ga > annotation": annotation})))[10] == status


def test_a_placeholder_may_hold_a_dollar_sign():
    step = HEAD | {"state": {"lineNum": "${Cost in $}"}}
    assert unused_inputs(view({"Head": step}, inputs={"Table": "data", "Cost in $": "int"})) == []
