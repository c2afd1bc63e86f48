"""``gxsmith test`` with the real Planemo on a real Galaxy."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

from gxsmith.remote.planemo import Planemo
from gxsmith.testrun import Watcher, run_tests
from support.folders import snapshot
from support.server_install import installed
from support.testruns import write_sorter

pytestmark = pytest.mark.servers

LIST = {"type": "collection", "collection_type": "list"}
BIRDS = {"class": "File", "path": "test-data/birds.tsv", "filetype": "tabular"}
TWO_TABLES = {
    "Table": {
        "class": "Collection",
        "collection_type": "list",
        "elements": [{"identifier": name, **BIRDS} for name in ("pond", "wood")],
    }
}


@pytest.fixture
def on_galaxy(run, galaxy, monkeypatch):
    monkeypatch.setenv("GALAXY_API_KEY", galaxy.key)
    return lambda *arguments: run(*arguments, "--galaxy-url", galaxy.url)


@pytest.mark.parametrize("name", ["top-species", "top-species-lab"])
def test_the_clean_examples_pass_and_are_approved(on_galaxy, gxsmith, galaxy, examples, tmp_path, scratch, name):
    def recommendation(result):
        done = gxsmith("review", folder, "--test-result", f"out/{result}", "--format", "json", "-o", "-")
        return json.loads(done.stdout)["reviews"][0]["recommendation"]

    folder = shutil.copytree(examples, tmp_path / "examples") / name
    before = snapshot(folder, with_folders=True)
    result = on_galaxy(folder, "--keep-report")
    assert (result.status, result.code) == ("pass", 0), result.stdout
    assert result.planemo_result == {"tests": 1, "passed": 1, "failed": 0, "errors": 0}
    assert galaxy.api("GET", f"invocations/{result.invocation_id}")["history_id"] == result.history_id
    assert (snapshot(folder, with_folders=True), snapshot(scratch, with_folders=True)) == (before, {})
    assert galaxy.key not in f"{snapshot(tmp_path, with_folders=True)} {result}"
    assert recommendation("workflow-test-result.json") == recommendation("planemo-test-report.json") == "approve"
    workflow = Path(result.workflow_path)
    mark = b"" if workflow.suffix == ".ga" else b"\xef\xbb\xbf"  # IWC's lint cannot read a .ga file with a BOM
    workflow.write_bytes(mark + workflow.read_bytes().replace(b"\n", b"\r\n"))
    assert recommendation("workflow-test-result.json") == "approve"
    workflow.write_bytes(workflow.read_bytes().replace(b"c3>0", b"c3>1"))
    assert recommendation("workflow-test-result.json") == "needs discussion"


def test_a_checkout_with_bom_and_crlf_passes_and_shows_progress(galaxy, tmp_path):
    workflow = write_sorter(tmp_path)
    for path in tmp_path.glob("*.yml"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    shown = []
    run = run_tests(workflow, galaxy.url, galaxy.key, watcher=Watcher(progress=lambda doing, *_: shown.append(doing)))
    assert run.result.status == "pass"
    assert any(doing.startswith("Test 1 of 1: ") for doing in shown)


def test_a_failed_assertion_names_the_output(on_galaxy, tmp_path):
    result = on_galaxy(write_sorter(tmp_path, outputs={"Sorted table": {"asserts": {"has_text": {"text": "emu"}}}}))
    assert (result.status, result.code, result.failure_modality) == ("fail", 1, "assertion-failure")
    assert result.failure_detail.startswith("output \"Sorted table\" is not as expected: Expected text 'emu'")


def test_a_failed_assertion_in_a_collection_names_the_element(on_galaxy, tmp_path):
    elements = {name: {"asserts": {"has_n_lines": {"n": n}}} for name, n in (("pond", 3), ("wood", 4))}
    outputs = {"Sorted table": {"element_tests": elements}}
    result = on_galaxy(write_sorter(tmp_path, table=LIST, job=TWO_TABLES, outputs=outputs))
    assert result.failure_detail.startswith('element "wood" of output "Sorted table" is not as expected: Expected 4')


def test_a_key_that_names_no_output_fails_before_the_run(on_galaxy, tmp_path):
    result = on_galaxy(write_sorter(tmp_path, outputs={"sorted_table": {"asserts": {"has_n_lines": {"n": 3}}}}))
    assert (result.status, result.failure_modality, result.planemo_result) == ("fail", "unaddressable-output", None)
    assert '"sorted_table"' in result.failure_detail
    result = on_galaxy(tmp_path / "sorter.gxwf.yml", "--no-check")
    assert (result.failure_modality, result.planemo_result["failed"]) == ("unaddressable-output", 1)
    assert '"sorted_table"' in result.failure_detail


def test_a_failed_job_names_the_step_and_what_it_said(on_galaxy, tmp_path):
    state = {"groupcol": "2", "operations": [{"optype": "sum", "opcol": "1", "opround": "no"}]}
    step = {"tool_id": "Grouping1", "tool_version": "2.1.4", "in": {"input1": "Table"}, "state": state}
    result = on_galaxy(write_sorter(tmp_path, step=step))
    assert (result.status, result.failure_modality, result.planemo_result["errors"]) == ("fail", "job-failure", 1)
    assert result.failure_detail.startswith('step "Sort" failed: Grouping1 ended with exit code 1')
    assert "heron" in result.failure_detail
    assert Path(result.problems[0]["file"]).name == "sorter.gxwf.yml"


@pytest.mark.parametrize("name", ["top-species-lab/top-species.gxwf.yml", "top-species/top-species.ga"])
def test_a_job_that_never_starts_in_an_imported_subworkflow(on_galaxy, examples, tmp_path, name):
    shutil.copy(examples / name, tmp_path)
    workflow = write_sorter(tmp_path / "outer", outputs={"Sorted table": {"asserts": {"has_size": {"min": 1}}}})
    data = yaml.safe_load(workflow.read_text())
    data["inputs"]["None"] = {"type": "int", "default": 0}
    data["outputs"]["Sorted table"]["outputSource"] = "Inner/Top species"
    wires = {"Sighting table": "Table", "Number of species": "None"}
    data["steps"] = {"Inner": {"run": {"@import": f"../{Path(name).name}"}, "in": wires}}
    workflow.write_text(yaml.safe_dump(data))
    (tmp_path / "outer/test-data/birds.tsv").write_text("site\tspecies\tcount\npond\tcoot\t7\n")
    result = on_galaxy(workflow, "--root", tmp_path)
    assert result.failure_detail.startswith('step "Keep the top species" in step "Inner" failed')
    assert "lineNum" in result.failure_detail
    assert Path(result.problems[0]["file"]).name == Path(name).name


def test_a_missing_tool_fails_before_the_run(on_galaxy, tmp_path):
    result = on_galaxy(write_sorter(tmp_path, step={"tool_id": "no_such_sort"}))
    assert (result.status, result.failure_modality, result.planemo_result) == ("fail", "tool-missing", None)
    assert result.failure_detail.startswith('step "Sort" needs the tool "no_such_sort" 1.2.0')


def test_a_substituted_version_is_no_pass_although_planemo_says_so(on_galaxy, tmp_path):
    result = on_galaxy(write_sorter(tmp_path, step={"tool_version": "9.9.9"}))
    assert (result.status, result.code, result.failure_modality) == ("fail", 1, "tool-version-mismatch")
    assert result.planemo_result["passed"] == 1
    assert 'step "Sort" pins "sort1" 9.9.9, but the server has only 1.2.0' in result.failure_detail
    assert result.stderr.startswith("This run cannot pass")


def test_a_workflow_that_galaxy_will_not_import(on_galaxy, tmp_path):
    workflow = write_sorter(tmp_path)
    workflow.write_text(workflow.read_text() + "comments:\n- {type: text, text: a note, color: plaid}\n")
    result = on_galaxy(workflow)
    assert (result.status, result.failure_modality) == ("fail", "workflow-import-rejected")


def test_a_bad_key_is_not_run(on_galaxy, tmp_path, monkeypatch):
    monkeypatch.setenv("GALAXY_API_KEY", "0123-not-a-key")
    result = on_galaxy(write_sorter(tmp_path))
    assert (result.status, result.code) == ("not-run", 2)
    assert result.not_run_reason.startswith("the API key was refused")
    assert "0123-not-a-key" not in str(result)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_shows_no_key_and_leaves_nothing(galaxy, examples, tmp_path, scratch, monkeypatch, number):
    def processes():
        listed = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True, check=True).stdout
        return [line for line in listed.splitlines() if str(tmp_path) in line]

    def invocations():
        name = f"gxsmith test {workflow.name}"
        histories = galaxy.api("GET", "histories", params={"q": "name-contains", "qv": name})
        return [one for history in histories for one in galaxy.api("GET", f"invocations?history_id={history['id']}")]

    folder = shutil.copytree(examples / "top-species", tmp_path / "work")
    stem = f"stop-{time.time_ns()}"
    workflow = (folder / "top-species.ga").rename(folder / f"{stem}.ga")
    (folder / "top-species-tests.yml").rename(folder / f"{stem}-tests.yml")
    before = snapshot(folder, with_folders=True)
    monkeypatch.setenv("GALAXY_API_KEY", galaxy.key)
    # A shell makes its background jobs ignore SIGINT, and children inherit that.
    main = "import signal as s, gxsmith.cli.main as m; s.signal(s.SIGINT, s.default_int_handler); m.main()"
    command = [sys.executable, "-c", main, "test", workflow, "--galaxy-url", galaxy.url]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not invocations():
            time.sleep(0.2)
        running = processes()
        process.send_signal(number)
        said = process.communicate(timeout=90)[1]
    assert any("--galaxy_url" in line for line in running)
    assert galaxy.key not in str(running)
    assert (process.returncode, said.splitlines()[-1][:12]) == (130, "Interrupted.")
    assert (processes(), snapshot(folder, with_folders=True), snapshot(scratch, with_folders=True)) == ([], before, {})
    assert invocations()[0]["state"] in ("cancelling", "cancelled")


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
