"""Small workflows to run, reports in Planemo's shape, and a program that stands in for Planemo."""

import json
import sys
from types import SimpleNamespace

import yaml

__all__ = ["UUID", "planemo_report", "planemo_test", "stand_in_planemo", "write_sorter"]

UUID = "0a1b2c3d-0000-4000-8000-00000000abcd"

_STAND_IN = """
import json, os, pathlib, sqlite3, sys, time
here = pathlib.Path(__file__).parent
script = json.loads((here / "script.json").read_text())
option = lambda name: sys.argv[sys.argv.index(name) + 1]
workflow = pathlib.Path(sys.argv[-1])
files = {str(p.relative_to(workflow.parent)): p.read_text() for p in workflow.parent.rglob("*") if p.is_file()}
for litter in (workflow.parent / "job.json", pathlib.Path("tool_test_output.html")):
    litter.write_text("")
seen = {"argv": sys.argv, "environment": dict(os.environ), "files": files, "pid": os.getpid()}
(here / "seen.new").write_text(json.dumps(seen))
(here / "seen.new").rename(here / "seen.json")
print(script.get("log", ""))
time.sleep(script.get("sleep", 0))
calls = here / "calls"
calls.write_text(calls.read_text() + "." if calls.exists() else ".")
script |= script.get("on_call", {}).get(str(len(calls.read_text())), {})
for name, text in script.get("downloads", {}).items():
    path = pathlib.Path(os.environ["TMPDIR"], "outputs", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode("latin-1"))
if "jobs" in script:
    with sqlite3.connect(option("--database_connection").removeprefix("sqlite:///").partition("?")[0]) as database:
        database.execute("CREATE TABLE job (tool_id, tool_version)")
        database.executemany("INSERT INTO job VALUES (?, ?)", script["jobs"])
if "report" in script:
    pathlib.Path(option("--test_output_json")).write_text(json.dumps(script["report"]))
sys.exit(script.get("exit", 0))
"""


def stand_in_planemo(folder, monkeypatch):
    """For what a real Planemo cannot do here, or not quickly. ``does(...)`` scripts it; ``seen()`` is its last call."""
    folder.mkdir()
    program = folder / "planemo"
    program.write_text(f"#!{sys.executable} -SE\n{_STAND_IN}")
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    seen = folder / "seen.json"
    return SimpleNamespace(
        program=program,
        does=lambda **script: (folder / "script.json").write_text(json.dumps(script)),
        seen=lambda: SimpleNamespace(**json.loads(seen.read_text())) if seen.exists() else None,
    )


def planemo_test(status="success", *, name="sorter.gxwf.yml_0", job=None, messages=(), **data):
    """One entry of a report on the workflow of ``write_sorter``."""
    outputs = {"out_file1": {"uuid": UUID}}
    jobs = [{"state": "ok", "tool_id": "sort1", "outputs": outputs, **(job or {})}]
    step = {"workflow_step_label": "Sort", "order_index": 1, "outputs": outputs, "jobs": jobs}
    details = {"invocation_id": "i1", "history_id": "h1", "workflow_id": "w1", "messages": list(messages)}
    invocation = {"details": details, "steps": {"1. Sort": step}}
    return {"id": name, "data": {"status": status, "invocation_details": invocation, **data}}


def planemo_report(*tests):
    return {"version": "0.1", "exit_code": None, "summary": {"num_tests": len(tests)}, "tests": list(tests)}


def write_sorter(folder, *, step=None, table=None, job=None, outputs=None):
    """A workflow of one step, with one test. The arguments replace parts of them. Gives the workflow's path."""
    state = {"column": "2", "style": "num", "order": "DESC", "header_lines": 0}
    sort = {"tool_id": "sort1", "tool_version": "1.2.0", "in": {"input": "Table"}, "state": state, **(step or {})}
    workflow = {
        "class": "GalaxyWorkflow",
        "label": "Sorter",
        "inputs": {"Table": table or {"type": "data"}},
        "outputs": {"Sorted table": {"outputSource": "Sort/out_file1"}},
        "steps": {"Sort": sort},
    }
    test = {
        "job": job or {"Table": {"class": "File", "path": "test-data/birds.tsv", "filetype": "tabular"}},
        "outputs": outputs or {"Sorted table": {"asserts": [{"that": "has_n_lines", "n": 3}]}},
    }
    (folder / "test-data").mkdir(parents=True)
    (folder / "test-data/birds.tsv").write_text("wren\t2\ncoot\t7\nheron\t1\n")
    (folder / "sorter.gxwf-tests.yml").write_text(yaml.safe_dump([test], sort_keys=False))
    (folder / "sorter.gxwf.yml").write_text(yaml.safe_dump(workflow, sort_keys=False))
    return folder / "sorter.gxwf.yml"
