"""Starting the server: what it offers, what it prints, and whom it contacts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from mcp import MCPError

from gxsmith.review import review_submissions
from support.json_server import json_server
from support.mcp_client import connected

TOOL = """<tool id="tidy" name="Tidy" version="1.0"><command>true</command>
<inputs><param name="table" type="data" format="tabular"/><param name="width" type="integer" value="7"/></inputs>
<outputs><data name="tidied" format="tabular"/></outputs></tool>"""


def adding(tool):
    step = {"kind": "add-step", "label": "Tidy", "tool": tool, "in": {"table": {"input": "Sighting table"}}}
    return {"edits": [step]}


def test_the_tools_are_typed_and_say_whether_they_write(reader, writer):
    tools = writer.tools()
    changing = {"summarize", "review", "apply", "plan", "update", "update_many", "merge", "feedback_report", "upgrade"}
    changing |= {"fix", "init_tests"}
    reading = {"show", "validate", "diff", "find", "audit", "changeset_schema", "more", "fetch_tools"}
    assert tools.keys() == changing | reading
    assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == changing
    assert all(tool.annotations.read_only_hint for tool in reader.tools().values())
    for tool in tools.values():
        assert tool.description and not tool.annotations.open_world_hint
        assert tool.input_schema["additionalProperties"] is False
        for schema in (tool.input_schema, tool.output_schema):
            jsonschema.Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object"


def test_there_is_no_tool_that_posts(writer):
    with pytest.raises(MCPError, match='there is no tool "feedback_post"'):
        writer.raw("feedback_post")


def test_only_protocol_is_printed_and_nothing_forks_beside_a_thread(tmp_path, examples):
    """This many workflows are worth a fork. The server is told to print whenever it opens one."""
    for number in range(14):
        shutil.copytree(examples / "top-species", tmp_path / f"copy-{number}")
    program = """
import os, sys, threading
from gxsmith.cli.main import main
os.register_at_fork(before=lambda: threading.active_count() > 1 and print("forked beside a thread", file=sys.stderr))
sys.addaudithook(lambda event, given: event == "open" and str(given[0]).endswith(".ga") and print("stray", flush=True))
main()"""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "review", "arguments": {"paths": ["."]}}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program, "mcp"], cwd=tmp_path, text=True, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            answer = json.loads(server.stdout.readline()) if "id" in message else None
        rest, log = server.communicate(timeout=60)
    assert len(answer["result"]["structuredContent"]["reviews"]) == 14
    assert (server.returncode, rest, set(log.replace("stray", "stray ").split())) == (0, "", {"stray"})


def test_without_the_extra_the_command_says_how_to_get_it(gxsmith, monkeypatch):
    monkeypatch.delitem(sys.modules, "gxsmith.mcp.server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = gxsmith("mcp")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "pip install 'gxsmith[mcp]'" in result.stderr


def test_a_home_folder_is_not_served_by_accident(gxsmith, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    result = gxsmith("mcp")
    assert result.exit_code == 2 and "--root" in result.stderr


def test_a_tool_folder_may_lie_outside_the_root(root, workflow, tmp_path, reader):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools" / "tidy.xml").write_text(TOOL)
    assert not reader.call("update", workflow=workflow, changeset=adding("tidy"))["complete"]
    with connected(root, "--tool-dir", tmp_path / "tools", cache=tmp_path / "cache") as agent:
        result = agent.call("update", workflow=workflow, changeset=adding("tidy"), dry_run=True)
    assert result["complete"] and "width" in result["patch"]
    assert not [note for note in result.get("notes", ()) if "not read" in note]
    assert list((tmp_path / "cache").rglob("*.json"))


def test_only_a_named_tool_shed_is_asked_and_a_failure_is_not_remembered(root, workflow, tmp_path, reader):
    with json_server(lambda path: (404, {})) as shed:
        changeset = adding(f"{shed.url.removeprefix('http://')}/repos/lab/tidy/tidy/1.0")
        assert not reader.call("update", workflow=workflow, changeset=changeset)["complete"]
        assert shed.paths == []
        with connected(root, "--tool-shed", shed.url, cache=tmp_path / "cache") as agent:
            assert agent.tools()["update"].annotations.open_world_hint
            for _ in range(2):
                shed.paths.clear()
                assert not agent.call("update", workflow=workflow, changeset=changeset)["complete"]
                assert shed.paths


@pytest.mark.slow
def test_the_fence_changes_no_result_on_real_workflows(iwc, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(iwc / "corpus")
    expected = sorted((f.file, f.message) for review in review_submissions(["workflows"]) for f in review.findings)
    with connected(Path.cwd(), cache=tmp_path) as agent:
        findings = agent.whole(agent.call("review", paths=["workflows"]), "findings")
        assert sorted((finding["file"], finding["message"]) for finding in findings) == expected
        for path in corpus:
            for tool in ("show", "summarize"):
                assert "notes" not in agent.call(tool, workflow=path)
