"""A server that loses a job or fails by itself gives ``not-run``: never a ``fail``, and never an endless wait."""

import pytest

from gxsmith.remote import galaxy_runs
from gxsmith.testrun import pace
from support.json_server import json_server
from support.testruns import write_sorter

INVOCATION = {"id": "i", "state": "scheduled", "history_id": "h", "workflow_id": "w", "outputs": {}}
ANSWERS = {
    "/api/version": {"version_major": "26.1"},
    "/api/whoami": {"username": "tester"},
    "/api/tools/sort1": {"version": "1.2.0"},
    "/api/workflows": {"id": "w"},
    "/api/histories": {"id": "h"},
    "/api/tools/fetch": {"jobs": [{"id": "j"}], "outputs": [{"id": "d"}]},
    "/api/jobs": [{"id": "j", "state": "ok"}],
    "/api/jobs/j": {"state": "ok", "outputs": {"output0": {"id": "d"}}},
    "/api/datasets/d": {"id": "d", "state": "ok", "file_ext": "tabular", "file_size": 6},
    "/api/workflows/w/invocations": {"id": "i"},
    "/api/invocations": [],
    "/api/invocations/i": INVOCATION | {"outputs": {"Sorted table": {"id": "d"}}},
    "/api/invocations/i/jobs_summary": {"states": {"ok": 1}},
    "/api/histories/h/contents/d/display": b"a\nb\nc\n",
}
GONE = (404, {"err_msg": "No such object"})
REQUESTS = ["/api/workflows", "/api/tools/fetch", "/api/workflows/w/invocations"]


@pytest.fixture
def run_with(run, tmp_path, monkeypatch):
    """Run one test on a scripted Galaxy. ``faults`` replaces some of its answers."""
    monkeypatch.setenv("GALAXY_API_KEY", "secret")
    monkeypatch.setattr(galaxy_runs, "_WAITS_AFTER_SERVER_ERROR", (0, 0))
    monkeypatch.setattr(pace, "_QUICKEST_POLL", 0.01)

    def run_with(faults):
        answers = {path: (200, body) for path, body in ANSWERS.items()} | faults
        with json_server(lambda path: answers.get(path.partition("?")[0], GONE)) as server:
            return run(write_sorter(tmp_path / "w"), "--galaxy-url", server.url, "--timeout", 20)

    return run_with


def test_the_scripted_server_gives_a_pass(run_with):
    assert run_with({}).status == "pass"


def test_an_upload_that_is_only_missing_from_the_list_of_jobs_is_found(run_with):
    assert run_with({"/api/jobs": (200, [])}).status == "pass"


@pytest.mark.parametrize(
    ("faults", "reason"),
    [
        ({"/api/jobs": (200, []), "/api/jobs/j": GONE}, "has lost the upload"),
        ({"/api/jobs": (200, []), "/api/jobs/j": (200, {"state": "deleted"})}, "was deleted"),
        ({"/api/invocations/i/jobs_summary": GONE}, "answered 404"),
    ],
)
def test_a_lost_job(run_with, faults, reason):
    result = run_with(faults)
    assert (result.status, result.code) == ("not-run", 2)
    assert reason in result.not_run_reason


@pytest.mark.parametrize("path", REQUESTS)
def test_an_error_of_the_servers_own(run_with, path):
    result = run_with({path: (500, {"err_msg": "Uncaught exception"})})
    assert (result.status, result.code) == ("not-run", 2)
    assert "answered 500" in result.not_run_reason


@pytest.mark.parametrize("path", REQUESTS)
def test_a_request_that_the_server_blames_is_a_failure(run_with, path):
    result = run_with({path: (400, {"err_msg": "Not like this"})})
    assert (result.status, result.code) == ("fail", 1)
    assert "Not like this" in result.failure_detail
