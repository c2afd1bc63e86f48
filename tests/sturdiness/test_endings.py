"""A real process that is interrupted, runs out of room, loses its reader or meets another one loses nothing."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gxsmith.document import load
from support.folders import snapshot
from support.whole_jobs import copy_example

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")


@pytest.fixture
def workflow(examples, tmp_path):
    return copy_example(examples, "ga", tmp_path)


@pytest.fixture
def start(tmp_path):
    """Start the command line. ``first`` is Python that the process runs once gxsmith is imported."""

    def popen(*arguments, first="", **options):
        code = f"import os, resource, signal\nfrom gxsmith.cli.main import main\n{first}\nmain()"
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen([sys.executable, "-B", "-c", code, *map(str, arguments)], cwd=tmp_path, **options)

    return popen


def ending(process):
    errors = process.communicate(timeout=60)[1].decode()
    assert "Traceback" not in errors and "Exception ignored" not in errors
    return process.returncode, errors


def test_ctrl_c_while_reading(start, workflow, tmp_path):
    os.mkfifo(tmp_path / "slow.yml")
    process = start("update", workflow, "slow.yml", first="signal.signal(signal.SIGINT, signal.default_int_handler)")
    with (tmp_path / "slow.yml").open("w"):
        process.send_signal(signal.SIGINT)
    assert ending(process) == (130, "Interrupted.\n")


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", -signal.SIGTERM)])
def test_a_signal_between_two_files_waits_for_both(start, gxsmith, examples, workflow, tmp_path, name, code):
    first = "signal.signal(signal.SIGINT, signal.default_int_handler); replace = os.replace\n"
    first += f"os.replace = lambda *paths: (replace(*paths), os.kill(os.getpid(), signal.{name}))"
    assert ending(start("update", workflow, "changes.yml", first=first))[0] == code
    gxsmith("update", whole := copy_example(examples, "ga", tmp_path / "whole"), "changes.yml")
    assert snapshot(workflow.parent) == snapshot(whole.parent)


def test_no_room_for_a_file(start, workflow, tmp_path):
    before = snapshot(tmp_path)
    first = "resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))"
    code, errors = ending(start("update", workflow, "changes.yml", "--release", first=first))
    assert (code, snapshot(tmp_path)) == (2, before)
    assert "no file was changed" in errors


def test_no_room_for_the_output(start, workflow, tmp_path):
    first = "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    with (tmp_path / "report").open("w") as file:
        code, errors = ending(start("review", workflow, "--format", "json", first=first, stdout=file))
    assert (code, errors) == (2, "gxsmith: File too large\n")


def test_a_closed_pipe_is_no_finding(start, workflow):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("update", workflow, "changes.yml", stdout=writing)
    os.close(writing)
    assert ending(process) == (141, "")
    assert "Survey table" in workflow.read_text()


def test_a_pipe_as_the_output_file_stays_a_pipe(start, workflow, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    process = start("review", workflow, "--format", "json", "-o", pipe)
    assert json.loads(pipe.read_text())["version"] == 1
    assert (ending(process)[0], pipe.is_fifo()) == (0, True)


def test_runs_at_once_keep_each_others_edits(start, workflow, tmp_path):
    for number in range(5):
        (tmp_path / f"{number}.yml").write_text(f"edits: [{{kind: annotate, step: {{index: {number}}}, to: Mine}}]")
    endings = [ending(process) for process in [start("update", workflow, f"{number}.yml") for number in range(5)]]
    steps = load(workflow).data["steps"]
    assert [code for code, _ in endings] == [0] * 5
    assert [steps[str(number)]["annotation"] for number in range(5)] == ["Mine"] * 5


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_change_set_that_is_redirected_is_utf8_in_any_locale(start, gxsmith, examples, workflow, encoding):
    gxsmith("update", workflow, "changes.yml")
    env = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": encoding}
    process = start("diff", examples / "top-species" / workflow.name, workflow, "--format", "changeset", env=env)
    assert "Espèces en tête".encode() in process.communicate()[0]


def test_a_folder_whose_name_is_not_utf8(start, examples, tmp_path):
    workflow = copy_example(examples, "ga", tmp_path / "caf\udce9")
    for arguments in (
        ("review", workflow),
        ("validate", workflow, "--format", "json"),
        ("update", workflow, workflow.parent.parent / "changes.yml", "-o", "out"),
    ):
        assert ending(start(*arguments))[0] == 0


def test_an_unforeseen_error_is_no_finding(start, workflow):
    code, errors = ending(start("validate", workflow, first="import msgspec; msgspec.json.decode = None"))
    assert code == 2
    assert "this is a fault in gxsmith: TypeError" in errors


@pytest.mark.parametrize("locked", ["", "top-species.ga", "top-species-tests.yml"])
def test_what_the_user_may_not_write(gxsmith, start, workflow, tmp_path, locked):
    (workflow.parent / locked).chmod(0o555)
    if not locked and os.access(workflow.parent, os.W_OK):
        pytest.skip("this user may write to any folder")
    before = snapshot(tmp_path)
    assert gxsmith("review", workflow, "-o", "-").exit_code == 0
    assert gxsmith("update", workflow, "changes.yml", "--dry-run").exit_code == 0
    assert (ending(start("update", workflow, "changes.yml"))[0], snapshot(tmp_path)) == (2, before)


@pytest.mark.parametrize("streams", [["stdout"], ["stdout", "stderr"]])
def test_an_edit_whose_summary_cannot_be_printed_is_still_done(start, workflow, streams):
    with Path("/dev/full").open("w") as full:
        process = start("update", workflow, "changes.yml", **dict.fromkeys(streams, full))
        errors = process.communicate()[1]
    assert (process.returncode, "Survey table" in workflow.read_text()) == (0, True)
    assert errors is None or b"the files were written" in errors


def test_a_result_that_cannot_be_printed_after_a_write_has_its_own_code(start, workflow, tmp_path):
    with Path("/dev/full").open("w") as full:
        code, _ = ending(start("review", workflow, "--format", "json", "--also", "sarif=out.sarif", stdout=full))
    assert (code, (tmp_path / "out.sarif").exists()) == (3, True)


def test_after_a_kill_between_two_files_the_next_run_says_how_to_go_back(start, workflow):
    before = snapshot(workflow.parent)
    first = "replace = os.replace; os.replace = lambda *paths: (replace(*paths), os.kill(os.getpid(), signal.SIGKILL))"
    assert ending(start("update", workflow, "changes.yml", first=first))[0] == -signal.SIGKILL
    (old,) = workflow.parent.glob(f".{workflow.name}.gxsmith-*.old")
    assert old.name in ending(start("validate", workflow))[1]
    code, errors = ending(start("update", workflow, "changes.yml"))
    assert (code, f"killed after it changed {workflow.name}" in errors) == (2, True)
    old.replace(workflow)
    for spare in workflow.parent.glob(".*.gxsmith-*"):
        spare.unlink()
    assert snapshot(workflow.parent) == before


def test_a_kill_before_any_file_changed_stops_no_later_run(start, workflow):
    ending(start("update", workflow, "changes.yml", first="os.replace = lambda *_: os.kill(os.getpid(), 9)"))
    code, errors = ending(start("update", workflow, "changes.yml"))
    assert (code, "a run was killed" in errors) == (0, True)


def test_root_takes_no_file_from_its_owner(gxsmith, workflow, tmp_path):
    if os.geteuid() != 0:
        pytest.skip("only root may give a file away")
    (workflow.parent / "CHANGELOG.md").unlink()
    for path in (workflow.parent, *workflow.parent.iterdir()):
        os.chown(path, 1234, 5678)
    assert gxsmith("update", workflow, tmp_path / "changes.yml", "--release").exit_code == 0
    assert {(path.stat().st_uid, path.stat().st_gid) for path in workflow.parent.iterdir()} == {(1234, 5678)}


def test_a_file_name_with_an_accent_in_the_c_locale(start, workflow):
    workflow.rename(workflow.with_name("é.ga"))
    env = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    ending(start("fix", workflow.parent, env=env))
    (entry,) = load(workflow.with_name(".dockstore.yml")).data["workflows"]
    assert (entry["primaryDescriptorPath"], entry["testParameterFiles"]) == ("/é.ga", ["/é-tests.yml"])


def test_a_file_name_that_is_not_utf8_is_not_listed(start, workflow):
    before = workflow.with_name(".dockstore.yml").read_bytes()
    workflow.rename(workflow.with_name("caf\udce9.ga"))
    assert ending(start("fix", workflow.parent))[0] == 1
    assert workflow.with_name(".dockstore.yml").read_bytes() == before
