"""The properties of a test plan: our own, one in other words, and violations of each."""

import pytest
import yaml

from gxsmith.foundry.files.names import CHANGESET_YAML, SUMMARY, TEST_PLAN
from gxsmith.testplan.run import plan_tests
from support.audits import assert_fails, example_run, failing, not_passing

CHANGESET = """\
changeset: 1
edits:
  - kind: change-parameter
    input: Number of species
    value: 2
    expect: [{output: Top species, that: has_n_lines, n: 2}]
  - {kind: expose-output, step: Drop empty counts, port: out_file1, label: Seen}
  - {kind: add-input, label: Site list, type: data}
"""


@pytest.fixture
def run(tmp_path):
    folder = example_run(tmp_path / "run", CHANGESET)
    plan_tests(folder / SUMMARY, folder / CHANGESET_YAML, folder=folder)
    return folder


class Editing:
    """A plan's values, written back at the end of a ``with`` block."""

    def __init__(self, run):
        self.path = run / TEST_PLAN
        self.plan = yaml.safe_load(self.path.read_text())
        self.case = self.plan["test_cases"][0]
        self.outputs = {each["workflow_label"]: each for each in self.case["expected_outputs"]}
        self.inputs = {each["workflow_label"]: each for each in self.case["job_inputs"]}
        self.checks = {label: each["assertion_intent"] for label, each in self.outputs.items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.path.write_text(yaml.safe_dump(self.plan))


def test_our_plan_passes_all_six(run):
    assert not_passing("plan", run) == {}


def test_a_plan_in_other_words_and_order_fails_nothing(run):
    with Editing(run) as it:
        it.plan["source"]["derived_from"] = "mixed"
        it.case.update(id="baseline", doc="The usual", derived_from="test-evidence")
        it.case["expected_outputs"].reverse()
        for check in (check for checks in it.checks.values() for check in checks):
            check.update(
                intent="It should hold.", expected_value=check["expected_value"] and str(check["expected_value"])
            )
        it.case["expected_outputs"].remove(it.outputs["Seen"])
        new = {"id": "seen", "doc": "New output", "derived_from": "intent", "expected_outputs": [it.outputs["Seen"]]}
        it.plan["test_cases"].insert(0, it.case | new)
        it.inputs["Sighting table"]["fixture"].update(storage=None, location=None, provenance="The existing test's job")
    assert failing("plan", run) == {}


def test_the_category_of_an_omission_is_no_reason_for_an_output_of_that_name(tmp_path):
    run = example_run(tmp_path / "run", CHANGESET.replace("label: Seen", "label: output"))
    plan_tests(run / SUMMARY, run / CHANGESET_YAML, folder=run)
    with Editing(run) as it:
        it.case["expected_outputs"].remove(it.outputs["output"])
        it.plan["unresolved"] = [each for each in it.plan["unresolved"] if "Site list" in each["description"]]
        for each in it.plan["unresolved"]:
            each.update(kind="fixture", blocking=False)
        it.plan["omissions"][0]["category"] = "weak-output"
    assert_fails("change coverage", "plan", run)


WIDER = {"kind": "delta", "magnitude": 5, "rationale": None}
VIOLATIONS = [
    ("schema-valid", lambda it: it.plan.pop("warnings")),
    ("schema-valid", lambda it: it.checks["Seen"][0].update(confidence="sure")),
    ("schema-valid", lambda it: it.case.update(extra=1)),
    ("baseline carried", lambda it: it.plan["test_cases"].clear()),
    ("baseline carried", lambda it: it.checks["Species totals"].pop()),
    ("baseline carried", lambda it: it.checks["Species totals"][0].update(tolerance=WIDER)),
    ("baseline carried", lambda it: it.checks["Top species"].clear()),
    ("baseline carried", lambda it: it.plan["omissions"].clear()),
    ("mixed provenance", lambda it: it.plan["source"].update(derived_from="intent")),
    ("mixed provenance", lambda it: it.checks["Seen"][0].update(evidence="test-evidence")),
    ("mixed provenance", lambda it: it.checks["Species totals"][0].update(evidence="intent")),
    ("mixed provenance", lambda it: it.checks["Top species"][0].update(evidence="intent")),
    ("change coverage", lambda it: it.case["expected_outputs"].remove(it.outputs["Seen"])),
    ("change coverage", lambda it: it.case["job_inputs"].remove(it.inputs["Site list"])),
    ("change coverage", lambda it: it.checks["Sighting count"].append(it.checks["Seen"][0])),
    ("label and fixture", lambda it: it.outputs["Seen"].update(label_status="resolved")),
    ("label and fixture", lambda it: it.outputs["Top species"].update(label_status="assumed")),
    ("label and fixture", lambda it: it.inputs["Site list"]["fixture"].update(location="https://example.org/a.tsv")),
    ("label and fixture", lambda it: it.inputs["Sighting table"]["fixture"].update(location="test-data/other.tsv")),
    ("label and fixture", lambda it: it.plan["unresolved"].clear()),
    ("boundary", lambda it: it.outputs["Seen"].update(asserts={"has_size": {"min": 1}})),
    ("boundary", lambda it: it.checks["Seen"][0].update(family="looks_fine")),
    ("boundary", lambda it: it.checks["Seen"][0].update(intent="asserts:\n  has_size: {min: 1}")),
    ("boundary", lambda it: it.inputs["Sighting table"]["fixture"].update(provenance="")),
]


@pytest.mark.parametrize(("title", "violate"), VIOLATIONS)
def test_violations(run, title, violate):
    with Editing(run) as it:
        violate(it)
    assert_fails(title, "plan", run)
