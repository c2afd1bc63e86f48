"""``gxsmith test`` around a stand-in for Planemo. What the real one does is in test_real_galaxy.py."""

import json
import os
import sys
import threading
from pathlib import Path

import pytest
import yaml

from gxsmith.foundry.files.tested_files import file_hash
from gxsmith.remote.planemo import ExternalGalaxy, Planemo, find_planemo
from support.folders import snapshot
from support.json_server import json_server
from support.testruns import UUID, planemo_report, planemo_test, write_sorter

KEY = "3f9c0ffee5ecre7"
PASSED = planemo_report(planemo_test())
SORTED = [["__DATA_FETCH__", "0.1.0"], ["sort1", "1.2.0"]]


@pytest.fixture
def sorter(tmp_path):
    return write_sorter(tmp_path / "sorter")


@pytest.fixture
def server(monkeypatch):
    answers = {
        "/api/version": (200, {"version_major": "26.1"}),
        "/api/whoami": (200, {"username": "tester"}),
        "/api/tools/sort1": (200, {"version": "1.2.0"}),
    }
    monkeypatch.setenv("GALAXY_API_KEY", KEY)
    with json_server(lambda path: answers.get(path.partition("?")[0], (404, {}))) as seen:
        seen.answers = answers
        yield seen


def test_the_planemo_beside_the_interpreter_comes_before_the_one_on_path(planemo, tmp_path, monkeypatch):
    other = tmp_path / "planemo"
    other.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_planemo() == planemo.program
    planemo.program.unlink()
    assert find_planemo() == other


def test_a_missing_planemo_is_not_run(run, sorter, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run(sorter)
    assert (result.status, result.code, result.not_run_reason) == ("not-run", 2, "Planemo is not installed")
    assert "gxsmith[planemo]" in result.stdout


def test_a_dead_server_or_no_key_is_not_run(run, planemo, sorter, monkeypatch):
    assert "no API key" in run(sorter, "--galaxy-url", "http://127.0.0.1:9").not_run_reason
    monkeypatch.setenv("GALAXY_API_KEY", KEY)
    result = run(sorter, "--galaxy-url", "http://127.0.0.1:9")
    assert (result.status, result.code, planemo.seen()) == ("not-run", 2, None)
    assert result.not_run_reason.startswith("cannot reach http://127.0.0.1:9")
    assert not hasattr(result, "failure_modality")


@pytest.mark.parametrize("text", [None, "", "[]\n", "# to do\n"])
def test_no_tests(run, planemo, sorter, text):
    tests = sorter.with_name("sorter.gxwf-tests.yml")
    tests.unlink() if text is None else tests.write_text(text)
    result = run(sorter)
    assert (result.status, result.code, planemo.seen()) == ("test-definition-missing", 2, None)
    assert (result.workflow_path, result.paths_searched, result.planemo_result) == (str(sorter), [str(tests)], None)


@pytest.mark.parametrize("name", [".", "sorter.gxwf.yml", "sorter.gxwf-tests.yml"])
def test_a_workflow_is_named_by_its_file_its_tests_or_its_folder(run, planemo, sorter, name):
    planemo.does(report=PASSED, jobs=SORTED)
    result = run(sorter.parent / name)
    assert (result.status, result.code, result.workflow_path) == ("pass", 0, str(sorter))


def test_planemo_gets_one_workflow_after_another_and_only_the_chosen_tests(gxsmith, planemo, tmp_path):
    write_sorter(tmp_path / "a"), write_sorter(tmp_path / "b")
    planemo.does(report=PASSED, jobs=SORTED)
    done = gxsmith("test", ".")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "2 workflows: 2 passed")
    tests = tmp_path / "a/sorter.gxwf-tests.yml"
    tests.write_text(tests.read_text() * 2)
    planemo.does(report=planemo_report(planemo_test(name="sorter.gxwf.yml_1")), jobs=SORTED)
    assert gxsmith("test", "a", "--test", "2").exit_code == 0
    assert "--test_index=2" in planemo.seen().argv


def test_the_key_reaches_planemo_by_the_environment_and_is_written_nowhere(run, planemo, sorter, server, monkeypatch):
    monkeypatch.setenv("PLANEMO_GALAXY_ADMIN_KEY", "for another server")
    planemo.does(report=planemo_report(planemo_test("error", execution_problem=f"?key={KEY}")), log=KEY, exit=1)
    result = run(sorter, "--galaxy-url", server.url, "--keep-report")
    seen = planemo.seen()
    assert [name for name, value in seen.environment.items() if KEY in value] == ["PLANEMO_GALAXY_USER_KEY"]
    assert "PLANEMO_GALAXY_ADMIN_KEY" not in seen.environment
    written = snapshot(Path("out"), with_folders=True)
    assert {path.name for path in written} == {"workflow-test-result.json", *result.artifacts.values()}
    assert len(written) == 3
    assert KEY not in f"{seen.argv} {written} {result.stdout} {result.stderr} {server.paths}"


def test_a_server_that_repeats_the_key_is_not_quoted(run, planemo, sorter, server):
    server.answers["/api/whoami"] = 403, {"err_msg": f"{KEY} has expired"}
    result = run(sorter, "--galaxy-url", server.url)
    assert "has expired" in result.not_run_reason
    assert KEY not in str(result)


def test_a_server_that_stops_answering_does_not_outlast_the_timeout(run, sorter, server):
    release = threading.Event()

    def answer(path):
        if "/api/tools/" in path:
            release.wait()
        return server.answers[path.partition("?")[0]]

    with json_server(answer) as stuck:
        try:
            result = run(sorter, "--galaxy-url", stuck.url, "--timeout", "1")
        finally:
            release.set()
    assert (result.status, result.not_run_reason) == ("not-run", "the tests did not end within 1 seconds")


def test_a_folder_that_cannot_take_the_outputs_is_found_before_the_run(run, sorter, server):
    result = run(sorter, "--galaxy-url", server.url, "--keep-outputs", sorter / "outputs")
    assert (result.status, result.not_run_reason.startswith("the outputs cannot be kept")) == ("not-run", True)


def test_planemo_works_on_a_copy_that_it_can_read(run, planemo, sorter, scratch):
    folder = sorter.parent
    tests = folder / "sorter.gxwf-tests.yml"
    tests.write_bytes(b"\xef\xbb\xbf- job: jobs/one.yml\r\n  outputs: {Sorted table: {file: test-data/want.tsv}}\r\n")
    (folder / "test-data/want.tsv").write_text("coot\t7\n")
    (folder / "jobs").mkdir()
    (folder / "jobs/one.yml").write_text("Table: {class: File, path: ../test-data/birds.tsv}\n")
    (folder / "notes.txt").write_text("not needed")
    before = snapshot(folder, with_folders=True)
    planemo.does(report=PASSED, jobs=SORTED)
    result = run(sorter)
    others = ["jobs/one.yml", "test-data/birds.tsv", "test-data/want.tsv"]
    assert sorted(planemo.seen().files) == sorted([*others, sorter.name, tests.name])
    assert planemo.seen().files[tests.name].startswith("- job")
    assert result.tested["others"] == {name: file_hash(folder / name) for name in others}
    assert (snapshot(folder, with_folders=True), snapshot(scratch, with_folders=True)) == (before, {})
    assert list(snapshot(Path("out"), with_folders=True)) == [Path("workflow-test-result.json")]


def test_imported_subworkflows_are_inlined_hashed_and_checked_for_versions(run, planemo, sorter):
    inner = sorter.with_name("inner.yml")
    inner.write_text(sorter.read_text())
    sorter.write_text(
        "class: GalaxyWorkflow\ninputs: {Table: data}\noutputs: {Sorted table: {outputSource: Inner/Sorted table}}\n"
        "steps: {Inner: {run: {'@import': inner.yml}, in: {Table: Table}}}\n"
    )
    planemo.does(report=PASSED, jobs=[["sort1", "1.3.0"]])
    result = run(sorter)
    assert yaml.safe_load(planemo.seen().files[sorter.name])["steps"]["Inner"]["run"]["label"] == "Sorter"
    assert result.tested["others"]["inner.yml"] == file_hash(inner)
    assert (result.failure_modality, result.problems[0]["file"]) == ("tool-version-mismatch", str(inner))


def test_the_foundrys_starting_workflow_gets_its_tests_under_planemos_name(run, planemo, sorter):
    sorter.with_name("sorter.gxwf-tests.yml").rename(sorter.with_name("galaxy-workflow.gxwf-tests.yml"))
    planemo.does(report=PASSED, jobs=SORTED)
    assert run(sorter.rename(sorter.with_name("starting-galaxy-workflow.gxwf.yml"))).status == "pass"
    assert "starting-galaxy-workflow.gxwf-tests.yml" in planemo.seen().files


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ({"jobs": SORTED}, "pass", "1 of 1 test passed"),
        ({"jobs": [["sort1", "1.3.0"]]}, "fail", 'step "Sort" pins "sort1" 1.2.0, but Galaxy ran 1.3.0'),
        ({"jobs": SORTED[:1]}, "not-run", "cannot be confirmed"),
        ({}, "not-run", "cannot be confirmed"),
    ],
)
def test_planemos_own_galaxy_passes_only_with_proof_of_the_versions(run, planemo, sorter, script, status, words):
    planemo.does(report=PASSED, **script)
    result = run(sorter)
    assert (result.status, result.galaxy_mode, result.planemo_result["passed"]) == (status, "managed", 1)
    assert words in result.stdout


@pytest.mark.parametrize(("ran", "status"), [("9.5+galaxy2", "pass"), ("9.5+galaxy10", "fail")])
def test_a_tool_shed_id_is_a_pin_too(run, planemo, tmp_path, ran, status):
    tool = "shed.example.org/repos/owner/text/sort"
    workflow = write_sorter(tmp_path / "w", step={"tool_id": f"{tool}/9.5+galaxy2", "tool_version": None})
    planemo.does(report=PASSED, jobs=[[f"{tool}/{ran}", ran]])
    assert run(workflow).status == status


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ({"exit": 1, "log": "Traceback (most recent call last):\n  File x\nOSError: no space"}, "OSError: no space"),
        ({"exit": 0}, "no report"),
        ({"report": planemo_report()}, "Planemo ran 0 of the 1 tests"),
        ({"report": PASSED, "exit": 3}, "exit code 3"),
    ],
)
def test_a_planemo_that_says_nothing_sure_is_not_run(run, planemo, sorter, script, words):
    planemo.does(jobs=SORTED, **script)
    result = run(sorter)
    assert (result.status, words in result.not_run_reason) == ("not-run", True)


def test_a_failure_names_the_output_and_its_line(gxsmith, planemo, sorter):
    problem = f"Output with path /tmp/x/Sort__{UUID}.tabular different than expected\nExpected 3 lines"
    planemo.does(report=planemo_report(planemo_test("failure", output_problems=[problem])), jobs=SORTED, exit=1)
    done = gxsmith("test", sorter)
    assert done.exit_code == 1
    assert 'tests.yml:7: test 1: output "Sorted table" is not as expected: Expected 3 lines' in done.stdout
    printed = json.loads(gxsmith("test", sorter, "--format", "json").stdout)
    assert printed == json.loads(Path("workflow-test-result.json").read_text())


def test_the_datasets_that_planemos_own_galaxy_gave_are_kept_and_fully_checked(gxsmith, planemo, tmp_path):
    asserts = {"has_n_lines": {"n": 4}, "has_text": {"text": "emu"}}
    workflow = write_sorter(tmp_path / "w", outputs={"Sorted table": {"asserts": asserts}})
    problem = f"Output with path /tmp/x/Sort__{UUID}.tabular different than expected\nExpected 4 lines"
    report = planemo_report(planemo_test("failure", output_problems=[problem]))
    planemo.does(report=report, jobs=SORTED, exit=1, downloads={f"Sort__{UUID}.tabular": "coot\t7\n"})
    assert gxsmith("test", workflow).stdout.count("[assertion-failure]") == 2
    tests = workflow.with_name("sorter.gxwf-tests.yml")
    tests.write_text(tests.read_text().replace("n: 4", "n: 1").replace("emu", "coot"))
    assert gxsmith("test", workflow, "--recheck").exit_code == 0


def test_a_timeout_stops_planemo(run, planemo, sorter, scratch):
    planemo.does(sleep=60)
    result = run(sorter, "--timeout", "0.5")
    assert (result.status, result.not_run_reason) == ("not-run", "the tests did not end within 0.5 seconds")
    with pytest.raises(ProcessLookupError):
        os.kill(planemo.seen().pid, 0)
    assert snapshot(scratch, with_folders=True) == {}


@pytest.mark.slow
def test_the_real_planemo_takes_the_options_for_its_own_galaxy(sorter, tmp_path, monkeypatch):
    """Starting that Galaxy needs the internet, so the run ends where Planemo has understood its command line."""
    from click.testing import CliRunner
    from planemo.cli import planemo
    from planemo.commands import cmd_test
    from planemo.galaxy.config import _database_connection

    understood = {}
    monkeypatch.setattr(
        cmd_test, "test_runnables", lambda context, runnables, **options: understood.update(options) or 0
    )
    settings = ["--config", str(tmp_path / "none.yml"), "--directory", str(tmp_path / "workspace")]
    done = CliRunner().invoke(planemo, [*settings, *Planemo(Path("planemo"), tmp_path, None).command(sorter)[1:]])
    assert done.exit_code == 0, done.output
    assert (understood["engine"], understood["shed_install"]) == ("galaxy", True)
    assert _database_connection("elsewhere", **understood).startswith(f"sqlite:///{tmp_path}/galaxy.sqlite?")


def test_the_key_is_not_in_a_repr():
    assert KEY not in repr(ExternalGalaxy("http://127.0.0.1:9", KEY, "history"))


@pytest.mark.parametrize("name", ["flawed", "flawed-lab"])
def test_mistakes_in_the_tests_are_caught_before_any_run(run, planemo, examples, name):
    result = run(examples / name)
    assert (result.status, result.code, result.planemo_result, planemo.seen()) == ("fail", 1, None, None)
    found = [(problem["modality"], problem["line"]) for problem in result.problems]
    assert found == [("unaddressable-output", 14), ("ignored-by-planemo", 10)]
    assert '"species_totals"' in result.failure_detail


def test_a_dangling_connection_stops_the_run_and_a_stale_report_does_not(run, planemo, sorter):
    planemo.does(report=PASSED, jobs=SORTED)
    text = sorter.read_text()
    sorter.write_text(text + 'report:\n  markdown: "```galaxy\\nhistory_dataset_peek(output=\\"Gone\\")\\n```"\n')
    assert run(sorter).status == "pass"
    sorter.write_text(text.replace("input: Table", "input: Tabel"))
    assert run(sorter).failure_modality == "invalid-workflow"


def test_a_check_that_would_never_run_is_neither_a_pass_nor_a_failure(run, planemo, tmp_path):
    workflow = write_sorter(tmp_path / "w", outputs={"Sorted table": {"assert": {"has_n_lines": {"n": 3}}}})
    planemo.does(report=PASSED, jobs=SORTED)
    result = run(workflow)
    assert (result.status, result.code, planemo.seen()) == ("not-run", 2, None)
    assert 'tests.yml:8: "assert" means nothing' in result.stdout
    assert run(workflow, "--no-check").status == "pass"


def test_data_outside_the_folder_is_named_before_it_is_uploaded(run, planemo, server, tmp_path):
    (tmp_path / "big.tsv").write_text("wren\t2\n")
    workflow = write_sorter(tmp_path / "w", job={"Table": {"class": "File", "path": "../big.tsv"}})
    planemo.does(report=PASSED)
    result = run(workflow, "--galaxy-url", server.url, "--root", tmp_path, "--keep-report")
    assert (result.status, list(result.tested["others"])) == ("pass", ["../big.tsv"])
    assert result.stderr.startswith(f"The tests use {tmp_path / 'big.tsv'}, which is outside")
