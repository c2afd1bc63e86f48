"""``gxsmith test`` on a real Galaxy. Most cases are workflows in one folder, which one command runs at once."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from gxsmith.remote.planemo import Planemo
from gxsmith.testrun import run_tests
from gxsmith.testrun.kept import OutputStore
from gxsmith.testrun.outputs import Absent, Dataset, Parameter
from gxsmith.testrun.suite import load_suite
from gxsmith.testrun.verdict import output_problems
from support.folders import snapshot
from support.server_install import installed
from support.testruns import write_sorter

pytestmark = pytest.mark.servers

EXAMPLES = Path(__file__).parents[2] / "examples"
LIST = {"type": "collection", "collection_type": "list"}
BIRDS = {"class": "File", "path": "test-data/birds.tsv", "filetype": "tabular"}
TWO_TABLES = {
    "class": "Collection",
    "collection_type": "list",
    "elements": [{"identifier": name, **BIRDS} for name in ("pond", "wood")],
}


def lines(number):
    return {"asserts": {"has_n_lines": {"n": number}}}


def write_cases(top):
    for name in ("top-species", ".github"):
        shutil.copytree(EXAMPLES / name, top / name)
    elements = {"element_tests": {"pond": lines(3), "wood": lines(4), "moor": {}}}
    write_sorter(top / "elements", table=LIST, job={"Table": TWO_TABLES}, outputs={"Sorted table": elements})
    state = {"groupcol": "2", "operations": [{"optype": "sum", "opcol": "1", "opround": "no"}]}
    grouping = {"tool_id": "Grouping1", "tool_version": "2.1.4", "in": {"input1": "Table"}, "state": state}
    write_sorter(top / "failed-job", step=grouping)
    write_sorter(top / "missing-tool", step={"tool_id": "no_such_sort"})
    for path in write_sorter(top / "substituted", step={"tool_version": "9.9.9"}).parent.glob("*.yml"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    refused = write_sorter(top / "not-imported")
    refused.write_text(refused.read_text() + "comments:\n- {type: text, text: a note, color: plaid}\n")
    hashes = [{"hash_function": "MD5", "hash_value": "0" * 32}]
    write_sorter(top / "bad-upload", job={"Table": {"class": "File", "path": BIRDS["path"], "hashes": hashes}})
    write_sorter(top / "refused-job", job={"Other": 1})
    write_nested(top / "nested")
    (top / "unreadable").mkdir()
    (top / "unreadable/broken.ga").write_text("{")
    (top / "unreadable/broken-tests.yml").write_text("- job: {}\n")


def write_nested(folder):
    """A job that never starts, in an imported subworkflow."""
    workflow = write_sorter(folder)
    data = yaml.safe_load(workflow.read_text())
    head = {"tool_id": "Show beginning1", "in": {"input": "Table", "lineNum": "None"}, "state": {"header": False}}
    inner = data | {"inputs": {"Table": "data", "None": "int"}, "steps": {"Sort": head}}
    (folder / "inner.gxwf.yml").write_text(yaml.safe_dump(inner))
    data["inputs"]["None"] = {"type": "int", "default": 0}
    data["outputs"]["Sorted table"]["outputSource"] = "Inner/Sorted table"
    data["steps"] = {"Inner": {"run": {"@import": "inner.gxwf.yml"}, "in": {"Table": "Table", "None": "None"}}}
    workflow.write_text(yaml.safe_dump(data))


@pytest.fixture(scope="module")
def batch(galaxy, tmp_path_factory):
    """One run of all the cases. ``results`` has each one's result, by the name of its folder."""
    top, cache, scratch = map(tmp_path_factory.mktemp, ("batch", "cache", "scratch"))
    write_cases(top / "cases")
    before = snapshot(top / "cases", with_folders=True)
    environment = os.environ | {"GALAXY_API_KEY": galaxy.key, "XDG_CACHE_HOME": str(cache), "TMPDIR": str(scratch)}

    def gxsmith(*arguments):
        command = [sys.executable, "-m", "gxsmith", *arguments]
        return subprocess.run(command, cwd=top, env=environment, capture_output=True, text=True, check=False)

    done = gxsmith("test", "cases", "--galaxy-url", galaxy.url, "--junit", "tests.xml", "--no-check", "--timeout=900")
    files = {path.parts[-3]: path for path in top.glob("test-results/cases/*/*/workflow-test-result.json")}
    results = {name: SimpleNamespace(**json.loads(path.read_text())) for name, path in files.items()}
    assert (snapshot(top / "cases", with_folders=True), snapshot(scratch, with_folders=True)) == (before, {})
    assert galaxy.key not in f"{snapshot(top)} {snapshot(cache)} {done}"
    return SimpleNamespace(top=top, done=done, files=files, results=results, gxsmith=gxsmith)


def test_each_workflow_gets_its_result_whatever_the_others_do(batch):
    assert {name: getattr(result, "failure_modality", result.status) for name, result in batch.results.items()} == {
        "top-species": "pass",
        "elements": "assertion-failure",
        "failed-job": "job-failure",
        "missing-tool": "tool-missing",
        "substituted": "tool-version-mismatch",
        "not-imported": "workflow-import-rejected",
        "bad-upload": "input-staging-failure",
        "refused-job": "invocation-failure",
        "nested": "job-failure",
        "unreadable": "not-run",
    }
    assert (batch.done.returncode, "10 workflows: 1 passed, 8 failed, 1 not run" in batch.done.stdout) == (2, True)
    junit = ElementTree.parse(batch.top / "tests.xml").getroot()
    assert [junit.get(name) for name in ("tests", "failures", "errors")] == ["11", "8", "1"]


def test_a_pass_is_approved_and_its_recheck_is_not(batch, galaxy):
    def recommendation(result):
        done = batch.gxsmith("review", "cases/top-species", "--test-result", result, "--format", "json", "-o", "-")
        return json.loads(done.stdout)["reviews"][0]["recommendation"]

    result = batch.results["top-species"]
    assert result.planemo_result == {"tests": 1, "passed": 1, "failed": 0, "errors": 0}
    assert galaxy.api("GET", f"invocations/{result.invocation_id}")["history_id"] == result.history_id
    assert recommendation(batch.files["top-species"]) == "approve"
    assert batch.gxsmith("test", "cases/top-species", "--recheck").returncode == 0
    assert recommendation("partial-test-result.json") == "needs discussion"


def test_each_failed_check_in_a_collection_names_its_element(batch):
    wood, moor = batch.results["elements"].problems
    assert wood["message"].startswith('element "wood" of output "Sorted table" is not as expected')
    assert (wood["found"], wood["excerpt"]) == ("3", ["coot\t7", "wren\t2", "heron\t1"])
    assert Path(wood["dataset"]).read_text() == "coot\t7\nwren\t2\nheron\t1\n"
    assert (moor["found"], moor["line"] > wood["line"]) == ('"pond", "wood"', True)


def test_a_failed_job_names_the_step_and_what_it_said_and_fails_its_recheck_too(batch):
    result = batch.results["failed-job"]
    assert result.failure_detail.startswith('step "Sort" failed: Grouping1 ended with exit code 1')
    assert ("heron" in result.failure_detail, result.planemo_result["errors"]) == (True, 1)
    assert Path(result.problems[0]["file"]).name == "sorter.gxwf.yml"
    again = batch.gxsmith("test", "cases/failed-job", "--recheck")
    assert (again.returncode, "[job-failure]" in again.stdout) == (1, True)


def test_a_job_that_never_starts_in_an_imported_subworkflow(batch):
    result = batch.results["nested"]
    assert result.failure_detail.startswith('step "Sort" in step "Inner" failed')
    assert ("lineNum" in result.failure_detail, Path(result.problems[0]["file"]).name) == (True, "inner.gxwf.yml")


def test_a_missing_tool_fails_before_the_run(batch):
    result = batch.results["missing-tool"]
    assert result.planemo_result is None
    assert result.failure_detail.startswith('step "Sort" needs the tool "no_such_sort" 1.2.0')


def test_a_substituted_version_is_no_pass_although_the_checks_hold(batch):
    result = batch.results["substituted"]
    assert result.planemo_result["passed"] == 1
    assert 'step "Sort" pins "sort1" 9.9.9, but the server has only 1.2.0' in result.failure_detail
    assert "This run cannot pass" in batch.done.stderr
    assert batch.gxsmith("test", "cases/substituted", "--recheck").returncode == 1


MANY_OUTPUTS = """
class: GalaxyWorkflow
inputs:
  Table: data
  Pairs: {type: collection, collection_type: "list:paired"}
  Seven: data
  Number: int
  Never: boolean
  Extra: {type: data, optional: true}
outputs:
  table: {outputSource: Table}
  pairs: {outputSource: Pairs}
  flat: {outputSource: Flatten/output}
  seven: {outputSource: Read/integer_param}
  number: {outputSource: Number}
  skipped: {outputSource: Skip/out_file1}
  extra: {outputSource: Extra}
  unchecked: {outputSource: Seven}
steps:
  Flatten: {tool_id: __FLATTEN__, in: {input: Pairs}}
  Read: {tool_id: param_value_from_file, in: {input1: Seven}, state: {param_type: integer}}
  Skip: {tool_id: cat1, in: {input1: Table, when: Never}, when: $(inputs.when)}
"""
MANY_CHECKS = """
- job:
    Table: {class: File, path: birds.tsv}
    Pairs:
      class: Collection
      collection_type: "list:paired"
      elements:
      - class: Collection
        identifier: pond
        elements:
        - {class: File, identifier: forward, path: birds.tsv}
        - {class: File, identifier: reverse, contents: "emu"}
    Seven: {class: File, contents: "7", filetype: txt}
    Number: 5
    Never: false
  outputs:
    table: {file: birds.tsv, asserts: {has_n_columns: {n: 2}}}
    pairs: {element_tests: {pond: {elements: {forward: {file: birds.tsv}, reverse: {asserts: {has_size: {size: 3}}}}}}}
    flat: {element_tests: {pond_forward: {}, pond_reverse: {file: birds.tsv}}}
    seven: 7
    number: 5
    skipped: {}
    extra: {}
    unknown: {}
"""


def test_planemo_and_gxsmith_agree_on_each_kind_of_output(run, galaxy, tmp_path, monkeypatch):
    monkeypatch.setenv("GALAXY_API_KEY", galaxy.key)
    workflow = tmp_path / "many.gxwf.yml"
    workflow.write_text(MANY_OUTPUTS)
    (tmp_path / "many.gxwf-tests.yml").write_text(MANY_CHECKS)
    (tmp_path / "birds.tsv").write_text("wren\t2\ncoot\t7\n")
    run(workflow, "--galaxy-url", galaxy.url, "--keep-report", "--no-check")
    said = json.loads(Path("out/planemo-test-report.json").read_text())["tests"][0]["data"]["output_problems"]
    suite = load_suite(workflow)
    kept = OutputStore().load(suite, suite.cases[0])
    problems = output_problems(suite, suite.cases[0], kept)
    assert [problem.output for problem in problems] == ["flat", "number", "skipped", "extra", "unknown"]
    assert "+emu" in said[0]
    assert said[1:] == [f"Expected output [{problem.output}] not found in results." for problem in problems[1:]]
    assert (kept.outputs["seven"], kept.outputs["skipped"]) == (Parameter(7), Absent("skipped"))
    assert kept.outputs["unchecked"].path.read_text() == "7"
    direct = run(workflow, "--galaxy-url", galaxy.url, "--no-check")
    assert [problem["message"] for problem in direct.problems] == [problem.message for problem in problems]


def test_a_directory_is_uploaded_and_only_unchecked_datasets_fall_to_the_limit(galaxy, tmp_path, scratch, monkeypatch):
    monkeypatch.setattr("gxsmith.testrun.fetching.UNCHECKED_LIMIT", 0)
    ports = {"Index": "data", "Checked": "data", "Unchecked": "data"}
    outputs = {f"{name} again": {"outputSource": name} for name in ports}
    workflow = tmp_path / "echo.gxwf.yml"
    workflow.write_text(yaml.safe_dump({"class": "GalaxyWorkflow", "inputs": ports, "outputs": outputs, "steps": {}}))
    (tmp_path / "index").mkdir()
    (tmp_path / "index/part").write_text("a")
    text = {"class": "File", "contents": "emu", "filetype": "txt"}
    job = {"Index": {"class": "Directory", "path": "index"}, "Checked": text, "Unchecked": dict(text)}
    (tmp_path / "echo.gxwf-tests.yml").write_text(
        yaml.safe_dump([{"job": job, "outputs": {"Checked again": lines(1)}}])
    )
    run = run_tests(workflow, galaxy.url, galaxy.key)
    assert (run.result.status, snapshot(scratch)) == ("pass", {}), run.result
    kept = run.kept[0].outputs
    assert (kept["Checked again"].path.read_text(), kept["Index again"].datatype) == ("emu", "directory")
    assert kept["Unchecked again"] == Dataset(None, "txt", size=3)


def test_a_bad_key_is_not_run(run, galaxy, tmp_path, monkeypatch):
    monkeypatch.setenv("GALAXY_API_KEY", "0123-not-a-key")
    result = run(write_sorter(tmp_path), "--galaxy-url", galaxy.url)
    assert (result.status, result.code) == ("not-run", 2)
    assert result.not_run_reason.startswith("the API key was refused")
    assert "0123-not-a-key" not in str(result)


def test_the_versions_that_ran_are_read_from_galaxys_own_job_table(tmp_path):
    script = f"""
import sqlalchemy, galaxy.model
engine = sqlalchemy.create_engine("sqlite:///{tmp_path}/galaxy.sqlite")
table = galaxy.model.Job.__table__
table.create(engine)
with engine.begin() as connection:
    connection.execute(table.insert().values(tool_id="sort1", tool_version="1.2.0"))
"""
    subprocess.run([installed() / "bin/python", "-c", script], check=True)
    assert Planemo(Path("planemo"), tmp_path, None).tools_run() == [("sort1", "1.2.0")]
