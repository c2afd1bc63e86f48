"""A test file's values and keys are judged as Planemo's own code treats them."""

import shutil

import pytest
import yaml

from gxsmith.validation import validate_file
from support.planemo_trials.checking import checking_trials

FILE = "{class: File, path: table.tsv}"
PAIR = "[{identifier: forward, class: File, path: table.tsv}, {identifier: reverse, class: File, path: table.tsv}]"
WORKFLOW = """
class: GalaxyWorkflow
inputs:
  Table: {type: data, optional: true}
  Reads: {type: collection, collection_type: "list:paired", optional: true}
  Count: {type: int, default: 2, min: 1, max: 5}
  Motif: {type: text, default: A, validators: [{type: regex, expression: "[ACGT]+$"}]}
  Slow: {type: text, default: a, validators: [{type: regex, expression: "(a|aa)+$"}]}
  Site: {type: text, default: pond, restrictions: [pond, wood]}
outputs:
  Same table: {outputSource: Table}
  Same reads: {outputSource: Reads}
  Same count: {outputSource: Count}
steps:
  Inner:
    in: {Pair: Reads}
    run:
      class: GalaxyWorkflow
      inputs:
        Pair: {type: collection, collection_type: paired, optional: true}
      outputs: {}
      steps: {}
"""


@pytest.fixture
def found(tmp_path):
    def run(job="{}", outputs="{}"):
        reads = (
            f"{{class: Collection, collection_type: 'list:paired', elements: [{{identifier: a, elements: {PAIR}}}]}}"
        )
        given = yaml.safe_load(f"{{Table: {FILE}, Reads: {reads}}}") | yaml.safe_load(job)
        (tmp_path / "table.tsv").write_text("wren\n")
        (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
        (tmp_path / "w.gxwf-tests.yml").write_text(yaml.safe_dump([{"job": given, "outputs": yaml.safe_load(outputs)}]))
        findings = validate_file(tmp_path / "w.gxwf.yml").diagnostics
        return [f"{one.severity} {one.check}" for one in findings if one.location.file.endswith("tests.yml")]

    return run


def reads(collection_type, elements):
    return f"Reads: {{class: Collection, collection_type: '{collection_type}', elements: {elements}}}"


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ("{Count: '3', Motif: ACGT, Site: wood}", None),
        ("Count: 6", "error test-input-value"),
        ("Count: several", "error test-input-value"),
        ("Count: [1, 2]", "error test-input-value"),
        ("Count: 1.5", "warning test-input-value"),
        ("Motif: ACGU", "error test-input-value"),
        (f"Slow: {'a' * 80}!", None),
        ("Site: moor", "warning test-input-value"),
        ("Table: {class: File, path: table.tsv, ftype: tabular}", "warning test-key-ignored"),
        ("Table: {class: File, path: table.tsv, hashes: [{hash_function: sha1}]}", "error test-input-file"),
        (reads("list:paired", "[{identifier: a, elements: []}]"), "error test-input-collection"),
        (reads("list:paired", f"[{{identifier: 1, elements: {PAIR}}}]"), "error test-input-collection"),
        (reads("list:paired", "[{identifier: a, class: File, path: table.tsv}]"), "error test-input-collection"),
        (f"Reads: {{collection_type: paired, elements: {PAIR}}}", "error test-input-collection"),
        (reads("list:paired", f"[{{identifier: a, name: A, elements: {PAIR}}}]"), "warning test-key-ignored"),
        ("Table: {class: File, path: table.tsv, identifier: a}", "warning test-key-ignored"),
        (reads("paired", PAIR), "warning test-input-shape"),
        (reads("list", PAIR), "error test-input-shape"),
    ],
)
def test_jobs(found, job, expected):
    assert found(job=job) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("assertions", "may_crash"),
    [
        ("{that: attribute_is, path: bird, attribute: seen, text: x}", True),
        ("{that: attribute_is, path: 'bird[@seen]', attribute: seen, text: x}", False),
        ("{that: has_image_n_labels, n: 1, channel: 0}", False),
        ("{that: has_image_n_labels, n: 1, channel: 2}", True),
        ("{that: has_image_channels, channels: 3}, {that: has_image_n_labels, n: 1, channel: 2}", False),
        ("{that: has_image_channels, channels: 2}, {that: has_image_n_labels, n: 1, channel: 2}", True),
        ("{that: has_image_n_labels, n: 1, labels: '1,2'}", False),
        ("{that: has_image_n_labels, n: 1, labels: '1.5'}", True),
    ],
)
def test_assertions_that_crash_on_some_outputs(found, assertions, may_crash):
    expected = ["warning assertion-may-crash"] if may_crash else []
    assert found(outputs=f"Same table: {{asserts: [{assertions}]}}") == expected


def test_planemo_loses_the_assertions_inside_one_with_that(found):
    inner = "path: a, asserts: [{that: has_text, text: wren}]"
    assert found(outputs=f"Same table: {{asserts: [{{that: has_archive_member, {inner}}}]}}") == [
        "warning test-key-ignored"
    ]
    assert found(outputs=f"Same table: {{asserts: [has_archive_member: {{{inner}}}]}}") == []


def nested(element):
    return f"Same reads: {{class: Collection, element_tests: {{a: {element}}}}}"


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ("Same table: {asserts: {has_size: {min: 1.5Ki, max: '2M'}, has_line_matching: {expression: 8}}}", None),
        ("Same table: {asserts: {has_line_matching: {expression: '(?i)wren'}}}", "error assertion-value"),
        ("Same table: {asserts: {has_size: {min: 1Ki, max: 1k}}}", "error assertion-value"),
        ("Same table: {asserts: {has_element_with_path: {path: /top}}}", "error assertion-value"),
        ("Same table: {asserts: {has_size: {min: 1, delta: 5}}}", "warning test-key-ignored"),
        ("Same table: {path: table.tsv, ftype: bam, lines_diff: 2}", None),
        ("Same table: {path: table.tsv, compare: sim_size, lines_diff: 2}", "warning test-key-ignored"),
        ("Same table: {path: table.tsv, compare: sim_size, delta: 1k}", "error test-output-value"),
        ("Same table: {class: Collection, element_tests: {}}", "error test-output-shape"),
        ("Same table: {asserts: {has_text: {text: 2026-03-01}}}", "error test-date-unquoted"),
        ("Same table: {asserts: {has_text: {text: '2026-03-01'}}}", None),
        ("Same table: {asserts: {has_archive_member: {path: a, asserts: null}}}", "error test-malformed"),
        ("Same count: 2", None),
        ("Same count: 0", "error test-output-value"),
        ("Same count: {asserts: {has_text: {text: '2'}}}", "error test-output-shape"),
        ("Same reads: {asserts: {has_text: {text: wren}}}", "error test-output-shape"),
        ("Same reads: {class: Collection, element_tests: {}, attributes: {type: list}}", "error test-output-shape"),
        ("Same reads: {class: Collection, element_count: 1, element_tests: {}}", None),
        (nested("{count: 2, elements: {forward: {path: table.tsv}}}"), None),
        (nested("{elements: null}"), "error test-output-value"),
        (nested("{element_tests: null}"), None),
        ("Same table: {asserts: {attribute_is: {path: a, attribute: 'x:id', text: a}}}", "error assertion-value"),
        (nested("{elements: {left: {}}}"), "error test-output-shape"),
        (nested("{path: table.tsv}"), "warning test-output-shape"),
        (nested("{element_count: 2}"), "warning test-key-ignored"),
    ],
)
def test_outputs(found, outputs, expected):
    assert found(outputs=outputs) == ([expected] if expected else [])


def test_a_collection_without_element_tests(found):
    assert "error test-output-shape" in found(outputs="Same reads: {class: Collection, element_count: 1}")


def test_an_output_that_the_job_leaves_empty(found):
    assert found("Table: null", "Same table: {path: table.tsv}") == ["error test-output-shape"]


@pytest.mark.parametrize(
    ("case", "check", "count"),
    [
        ("assertion-bad-regex", "assertion-value", 1),
        ("crashing-checks", "assertion-value", 5),
        ("crashing-checks", "test-output-value", 2),
        ("dead-checks", "test-key-ignored", 8),
        ("dead-checks", "assertion-misplaced", 1),
        ("elements-as-job", "test-output-value", 3),
        ("test-value-fails-validator", "test-input-value", 1),
        ("test-value-wrong-type", "test-input-value", 1),
    ],
)
def test_known_faults(shared, tmp_path, case, check, count):
    folder = shutil.copytree(shared / "faults" / "galaxy" / case, tmp_path / case)
    [workflow] = [*folder.glob("*.ga"), *folder.glob("*.gxwf.yml")]
    assert [one.check for one in validate_file(workflow).diagnostics].count(check) == count


@pytest.mark.slow
def test_each_crash_and_each_ignored_key_is_reported(tmp_path):
    trials = list(checking_trials(tmp_path, seed=1, count=150))
    crashed = [trial for trial in trials if trial.outcome == "crash"]
    assert len(crashed) > 15
    assert sum(bool(trial.ignored) for trial in trials) > 15
    assert [trial for trial in crashed if not trial.errors and not trial.warns_of_crash] == []
    assert [trial for trial in trials if trial.unreported] == []
