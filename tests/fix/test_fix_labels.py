"""Readable labels, and all that follows them."""

import json
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.diff import compare
from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions
from gxsmith.workflow import load_workflow
from support.submissions import checks_of, review_of

SHED = "toolshed.g2.bx.psu.edu/repos/iuc"
TOOLS = {"fastp": "fastp", "snpeff": "SnpEff eff:", "krona": "Krona pie chart", "filter_tabular": "Filter Tabular"}


def native(folder, labels, tests=None, **fields):
    """A workflow with one input, and an output for each label."""
    steps = {"0": {"id": 0, "type": "data_input", "label": "raw_reads", "tool_state": "{}"}}
    for index, (tool, name) in enumerate(TOOLS.items(), 1):
        steps[str(index)] = {
            "id": index,
            "type": "tool",
            "name": name,
            "tool_id": f"{SHED}/{tool}/{tool}/1.0",
            "tool_state": "{}",
            "input_connections": {"input": {"id": 0, "output_name": "output"}},
        }
    steps["1"]["workflow_outputs"] = [
        {"label": label, "output_name": f"out{index}" if label else "report_json"} for index, label in enumerate(labels)
    ]
    path = folder / "reads.ga"
    path.write_text(json.dumps({"a_galaxy_workflow": "true", "name": "Reads", "steps": steps, **fields}, indent=2))
    if tests:
        (folder / "reads-tests.yml").write_text(tests)
    return path


def labels_of(path):
    return [output.label for output in load_workflow(path).outputs]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["multiqc_html_report"], ["MultiQC HTML report"]),
        (["fastp_trimmed_r1", "snpeff_vcf"], ["fastp trimmed R1", "SnpEff VCF"]),
        (["taxonomy_krona", "after_filter"], ["Taxonomy Krona", "After filter"]),
        (["HUMAN_PROTEINS_PLOT", "OTU_SSU_SILVA"], ["Human proteins plot", "OTU SSU SILVA"]),
        (["peptide-report", "rna-seq_counts"], ["Peptide report", "RNA-seq counts"]),
        (["reads_on_NC_045512.2"], ["Reads on NC_045512.2"]),
        (["bed of top_hits"], ["bed of top hits"]),
        (["top_hits", "Top hits", "top__hits"], ["Top hits (2)", "Top hits", "Top hits (3)"]),
        ([None, "top_hits"], ["fastp report JSON", "Top hits"]),
    ],
)
def test_labels(tmp_path, fix, old, new):
    path = native(tmp_path, old)
    fix(path, unsafe=True)
    assert labels_of(path) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("imported: Copy of read_qc (imported from URL)", "Read QC"),
        ("Copy of Read QC shared by user someone", "Read QC"),
        ("Unnamed workflow", "Unnamed workflow"),
    ],
)
def test_the_workflows_name(tmp_path, fix, old, new):
    path = native(tmp_path, [], name=old)
    fix(path, unsafe=True)
    assert load_workflow(path).name == new


def test_tests_report_and_readme_follow(tmp_path, fix):
    report = {"markdown": '```galaxy\nhistory_dataset_display(output="top_hits")\n```\n'}
    path = native(
        tmp_path, ["top_hits"], "- job: {raw_reads: x}\n  outputs:\n    top_hits: {}  # kept\n", report=report
    )
    (tmp_path / "README.md").write_text("Gives `top_hits` from raw_reads; see top_hits.tsv and [it](top_hits).\n")
    fix(path, unsafe=True)
    assert (tmp_path / "reads-tests.yml").read_text() == "- job: {Raw reads: x}\n  outputs:\n    Top hits: {}  # kept\n"
    assert 'output="Top hits"' in load_workflow(path).metadata["report"]
    assert (
        (tmp_path / "README.md")
        .read_text()
        .startswith("Gives `Top hits` from Raw reads; see top_hits.tsv and [it](top_hits).\n")
    )


def test_a_misnamed_test_file_follows_too(tmp_path, fix):
    path = native(tmp_path, ["top_hits", "Top hits"])
    (tmp_path / "tests.yml").write_text("- job: {}\n  outputs: {top_hits: {}}\n")
    fix(path, unsafe=True)
    assert (tmp_path / "reads-tests.yml").read_text() == "- job: {}\n  outputs: {Top hits (2): {}}\n"


def test_no_test_key_is_overwritten(tmp_path, fix):
    path = native(tmp_path, ["top_hits"], "- job: {}\n  outputs: {top_hits: 1, Top hits: 2}\n")
    fix(path, unsafe=True)
    assert yaml.safe_load((tmp_path / "reads-tests.yml").read_text())[0]["outputs"] == {
        "Top hits (2)": 1,
        "Top hits": 2,
    }


def is_refused_beforehand(path, reason):
    """Whether the review gives this reason for a label, and promises no fix for it."""
    findings = [one for review in review_submissions([path]) for one in review.findings if reason in (one.hint or "")]
    return findings and not any(one.fix for one in findings)


def test_labels_wait_for_tests_that_cannot_be_read(tmp_path, fix):
    path = native(tmp_path, ["top_hits"], "- job: {raw_reads")
    assert is_refused_beforehand(path, "the test file cannot be read")
    fix(path, unsafe=True)
    assert labels_of(path) == ["top_hits"]


def test_a_waived_label_stays(tmp_path, fix):
    path = native(tmp_path, ["top_hits"])
    (tmp_path / ".gxsmith.yml").write_text("waive:\n  - {check: output-name, reason: Scripts use them.}\n")
    fix(path, unsafe=True)
    assert (labels_of(path), load_workflow(path).inputs[0].label) == (["top_hits"], "Raw reads")


CHILD = """\
class: GalaxyWorkflow
inputs: {raw_table: data, file_name: string, old_style: string}
outputs: {top_rows: {outputSource: Head/out_file1}}
steps:
  Head:
    tool_id: Show beginning1
    in: {input: raw_table}
    state: {note: "${old_style}"}
    out: {out_file1: {rename: "${file_name}"}}
"""
PARENT = """\
class: GalaxyWorkflow
inputs: {Table: data, Name: string}
outputs: {Rows: {outputSource: Inner/top_rows}}
steps:
  Inner:
    run: {"@import": child.gxwf.yml}
    in: {raw_table: Table, file_name: Name, old_style: Name}
"""


@pytest.fixture
def family(tmp_path):
    (tmp_path / "child.gxwf.yml").write_text(CHILD)
    (tmp_path / "child.gxwf-tests.yml").write_text("- job: {raw_table: x}\n  outputs: {top_rows: {}}\n")
    (tmp_path / "parent.gxwf.yml").write_text(PARENT)
    return tmp_path


def test_a_parent_follows_the_file_that_it_imports(family, fix):
    before = load_workflow(family / "parent.gxwf.yml")
    fix(family, unsafe=True)
    parent = (family / "parent.gxwf.yml").read_text()
    assert "Inner/Top rows" in parent
    assert "{Raw table: Table, File name: Name, old_style: Name}" in parent
    assert 'rename: "${File name}"' in (family / "child.gxwf.yml").read_text()
    assert (family / "child.gxwf-tests.yml").read_text() == "- job: {Raw table: x}\n  outputs: {Top rows: {}}\n"
    assert is_refused_beforehand(family, "uses ${old_style}")
    assert not any(one.changes_behaviour for one in compare(before, load_workflow(family / "parent.gxwf.yml")).changes)


@pytest.mark.parametrize("target", ["child.gxwf.yml", "."])
def test_labels_stay_when_a_parent_could_not_follow(family, target):
    if target == ".":
        (family / "uncle.gxwf.yml").write_text(PARENT)
    fixes = fix_submissions([family / target], unsafe=True)
    assert "top_rows" in labels_of(family / "child.gxwf.yml")
    if target == ".":
        assert is_refused_beforehand(family, "is imported by")
    else:
        assert any("import" in warning for warning in fixes.folders[0].warnings)


PIECES = st.sampled_from(["_", "_", "-", " ", "qc", "REPORTS", "table", "fastp", "Krona", "é", "2", "/", ":", '"', "#"])


@settings(max_examples=150)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=6).map("".join), min_size=1, max_size=4, unique=True))
def test_any_labels_settle_in_one_run_and_keep_their_tests(labels):
    with tempfile.TemporaryDirectory() as name:
        outputs = {label: number for number, label in enumerate(labels)}
        path = native(Path(name), labels, yaml.safe_dump([{"job": {}, "outputs": outputs}]))
        before = load_workflow(path)
        fix_submissions([path], unsafe=True)
        assert not fix_submissions([path], unsafe=True).patch
        tests = yaml.safe_load(Path(name, "reads-tests.yml").read_text())
        assert tests[0]["outputs"] == {label: number for number, label in enumerate(labels_of(path))}
        assert not any(change.changes_behaviour for change in compare(before, load_workflow(path)).changes)
        assert "label-repeated" not in checks_of(review_of(path))


def test_a_subworkflow_that_passes_an_input_on_does_what_it_did(tmp_path, fix):
    passed = {"id": 0, "type": "data_input", "label": "raw_table", "workflow_outputs": [{"output_name": "output"}]}
    inner = {
        "id": 1,
        "type": "subworkflow",
        "subworkflow": {"a_galaxy_workflow": "true", "name": "Inner", "steps": {"0": passed}},
        "input_connections": {"raw_table": {"id": 0, "output_name": "output", "input_subworkflow_step_id": 0}},
        "workflow_outputs": [{"output_name": "0:output"}],
    }
    path = native(tmp_path, [], steps={"0": {"id": 0, "type": "data_input", "label": "Table"}, "1": inner})
    before = load_workflow(path)
    fix(path, unsafe=True)
    assert [change.kind for change in compare(before, load_workflow(path)).changes] == ["metadata", "relabel"]
    assert list(json.loads(path.read_text())["steps"]["1"]["input_connections"]) == ["Raw table"]


def test_linked_tests_of_an_imported_file_are_not_written_through(family, tmp_path_factory):
    link = family / "child.gxwf-tests.yml"
    text, outside = link.read_text(), link.rename(tmp_path_factory.mktemp("outside") / link.name)
    link.symlink_to(outside)
    (result,) = fix_submissions([family], unsafe=True).folders
    assert (outside.read_text(), (family / "child.gxwf.yml").read_text()) == (text, CHILD)
    assert "leads out of the submission" in result.warnings[0]
