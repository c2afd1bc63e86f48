"""Ctrl-C, a timeout, a server that dies and a key that expires, each in the middle of a run on a real Galaxy."""

import json
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import httpx
import pytest

from gxsmith.testrun import Watcher, run_tests
from support.folders import snapshot

pytestmark = pytest.mark.servers

QUICK = "class: GalaxyWorkflow\ninputs: {Number: int}\noutputs: {Same: {outputSource: Number}}\nsteps: {}\n"
ENDLESS = """\
class: GalaxyWorkflow
inputs: {Text: data}
outputs: {Same: {outputSource: Copy/out_file1}}
steps:
  Wait: {type: pause, in: {input: Text}}
  Copy: {tool_id: cat1, in: {input1: Wait/output}}
"""
# A shell makes its background jobs ignore SIGINT, and children inherit that.
MAIN = "import signal as s, gxsmith.cli.main as m; s.signal(s.SIGINT, s.default_int_handler); m.main()"


@pytest.fixture(scope="module")
def dataset(galaxy):
    history = galaxy.api("POST", "histories", json={"name": "an input"})["id"]
    targets = [{"destination": {"type": "hdas"}, "elements": [{"src": "pasted", "paste_content": "a", "ext": "txt"}]}]
    return galaxy.api("POST", "tools/fetch", json={"history_id": history, "targets": targets})["outputs"][0]["id"]


@pytest.fixture
def work(galaxy, dataset, tmp_path, monkeypatch):
    """A workflow that ends at once, and one that waits for a person for ever."""
    monkeypatch.setenv("GALAXY_API_KEY", galaxy.key)
    folder = tmp_path / "work"
    folder.mkdir()
    endless = folder / f"endless-{time.time_ns()}.gxwf.yml"
    endless.write_text(ENDLESS)
    endless.with_name(f"{endless.stem}-tests.yml").write_text(
        f"- job: {{Text: {{class: File, galaxy_id: '{dataset}'}}}}\n  outputs: {{}}\n"
    )
    (folder / "quick.gxwf.yml").write_text(QUICK)
    (folder / "quick.gxwf-tests.yml").write_text("- job: {Number: 1}\n  outputs: {}\n")

    def invocations():
        histories = galaxy.api("GET", "histories", params={"q": "name-contains", "qv": endless.name})
        return [one for history in histories for one in galaxy.api("GET", f"invocations?history_id={history['id']}")]

    yield SimpleNamespace(folder=folder, endless=endless, invocations=invocations)
    for invocation in invocations():
        galaxy.api("DELETE", f"invocations/{invocation['id']}")


@pytest.fixture
def gateway(galaxy):
    """A proxy before the Galaxy. With ``fault`` set, it answers with that status or, for 0, drops the connection."""
    state = SimpleNamespace(fault=None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            reply = httpx.Response(state.fault or 200, json={"err_msg": "Provided API key has expired."})
            if state.fault is None:
                headers = {name: self.headers[name] for name in ("x-api-key", "content-type") if name in self.headers}
                reply = httpx.request(self.command, galaxy.url + self.path, content=body, headers=headers, timeout=300)
            if state.fault != 0:
                with suppress(OSError):
                    self.send_response(reply.status_code)
                    self.end_headers()
                    self.wfile.write(reply.content)

        do_POST = do_DELETE = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield state
        server.shutdown()


def disturbed(arguments, is_ready, disturb):
    """Run ``gxsmith test``, and disturb it once it is ready. Gives the exit code and standard error."""
    command = [sys.executable, "-c", MAIN, "test", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None and not is_ready():
                time.sleep(0.5)
            disturb(process)
            said = process.communicate(timeout=180)[1]
        finally:
            process.kill()
    return process.returncode, said


def statuses():
    results = [json.loads(path.read_text()) for path in Path("test-results").rglob("*.json")]
    return {Path(result["workflow_path"]).name[:5]: result["status"] for result in results}


def junit_counts():
    return [ElementTree.parse("tests.xml").getroot().get(name) for name in ("tests", "failures", "errors")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_cancels_the_rest_and_keeps_what_had_ended(gxsmith, galaxy, work, number):
    code, said = disturbed(
        [work.folder, "--galaxy-url", galaxy.url, "--junit", "tests.xml"],
        lambda: statuses() and work.invocations(),
        lambda process: process.send_signal(number),
    )
    assert (code, said.splitlines()[-1][:12]) == (130, "Interrupted.")
    assert work.invocations()[0]["state"] in ("cancelling", "cancelled")
    assert (statuses(), junit_counts()) == ({"quick": "pass"}, ["2", "0", "1"])
    assert gxsmith("test", work.folder / "quick.gxwf.yml", "--recheck").exit_code == 0


@pytest.mark.parametrize("fault", [0, 401])
def test_a_server_or_key_that_fails_midway_is_no_pass_and_loses_nothing(gxsmith, gateway, work, fault):
    code, said = disturbed(
        [work.folder, "--galaxy-url", gateway.url, "--junit", "tests.xml"],
        lambda: statuses() and work.invocations(),
        lambda _: setattr(gateway, "fault", fault),
    )
    assert (code, statuses(), junit_counts()) == (2, {"quick": "pass", "endle": "not-run"}, ["2", "0", "1"])
    assert "jobs may still be running" in said
    assert gxsmith("test", work.folder / "quick.gxwf.yml", "--galaxy-url", gateway.url).exit_code == 2
    assert gxsmith("test", work.folder / "quick.gxwf.yml", "--recheck").exit_code == 0


def test_a_timeout_cancels_the_invocation(galaxy, work, monkeypatch):
    ahead, shown = [0], []

    def progress(doing, *_):
        shown.append(doing)
        if doing.endswith("being scheduled"):
            ahead[0] = 10_000

    monkeypatch.setattr("gxsmith.testrun.pace.time", SimpleNamespace(monotonic=lambda: time.monotonic() + ahead[0]))
    monkeypatch.setattr("gxsmith.testrun.on_server._REMINDER", 0)
    watcher = Watcher(shown.append, progress)
    result = run_tests(work.endless, galaxy.url, galaxy.key, timeout=9_000, watcher=watcher).result
    assert any(line.startswith("0 of 1 test done. Still running: ") for line in shown)
    assert (result.status, result.not_run_reason) == ("not-run", "the tests did not end within 9000 seconds")
    assert f"work/{work.endless.name}, test 1: being scheduled" in shown
    assert work.invocations()[0]["state"] in ("cancelling", "cancelled")


def test_an_interrupted_planemo_shows_no_key_and_leaves_nothing(galaxy, work, tmp_path, scratch):
    def processes():
        listed = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True, check=True).stdout
        return [line for line in listed.splitlines() if str(tmp_path) in line]

    def interrupt(process):
        running.extend(processes())
        process.send_signal(signal.SIGINT)

    running, before = [], snapshot(work.folder, with_folders=True)
    code, _ = disturbed([work.endless, "--galaxy-url", galaxy.url, "--keep-report"], work.invocations, interrupt)
    assert any("--galaxy_url" in line for line in running)
    assert (code, galaxy.key in str(running), processes()) == (130, False, [])
    assert (snapshot(work.folder, with_folders=True), snapshot(scratch, with_folders=True)) == (before, {})
    assert work.invocations()[0]["state"] in ("cancelling", "cancelled")
