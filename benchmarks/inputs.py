"""The inputs of the speed benchmarks: copies of real submissions, and generated workflows of any size."""

import json
import os
import shutil
import subprocess
import uuid
from pathlib import Path
from typing import NamedTuple

from msgspec import to_builtins

from gxsmith.document import dump_yaml
from gxsmith.edit.anchors import anchor_of
from gxsmith.submission.discovery import find_test_file
from gxsmith.summary import starting_workflow
from gxsmith.workflow import load_workflow
from gxsmith.workflow.outline import settings

CONNECTED = {"__class__": "ConnectedValue"}
UNREADABLE = shutil.ignore_patterns(".workflowhub.yml")
"""The tests' copy of IWC holds zeros in the place of this file, and Planemo stops at them."""


class Job(NamedTuple):
    """A workflow in a folder of its own, a change-set for it, and a way to undo an update."""

    workflow: Path
    changeset: Path
    originals: dict

    def restore(self):
        for path, data in self.originals.items():
            path.write_bytes(data)


def copy_checkout(checkout, folder):
    """A copy of what a review reads in a checkout of IWC."""
    shutil.copytree(checkout / "workflows", folder / "workflows", ignore=UNREADABLE)
    shutil.copytree(checkout / ".github", folder / ".github")
    return folder


def ten_times(checkout, folder):
    """A repository that holds each workflow of a checkout ten times, through hard links."""
    for number in range(10):
        shutil.copytree(checkout / "workflows", folder / "workflows" / str(number), copy_function=os.link)
    shutil.copytree(checkout / ".github", folder / ".github")
    return folder


def by_size(checkout):
    """The smallest, the median and the largest workflow of a checkout."""
    paths = sorted(checkout.rglob("*.ga"), key=lambda path: (path.stat().st_size, path))
    return {"smallest": paths[0], "median": paths[len(paths) // 2], "largest": paths[-1]}


def copy_submission(workflow, folder, form="ga"):
    shutil.copytree(workflow.parent, folder, ignore=UNREADABLE)
    return in_format(folder / workflow.name, form)


def copy_as_exports(workflow, folder, count):
    """A git repository with copies of one workflow, under the names that Galaxy gives to downloads."""
    folder.mkdir()
    for number in range(count):
        shutil.copy(workflow, folder / f"Galaxy-Workflow-Copy_{number}.ga")
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "-C", folder]
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    return folder


def in_format(path, form):
    if form == "ga":
        return path
    converted = path.with_name(f"{path.stem}.gxwf.yml")
    converted.write_text(starting_workflow(load_workflow(path)).text, encoding="utf-8")
    if tests := find_test_file(path):
        tests.rename(path.with_name(f"{path.stem}.gxwf-tests.yml"))
    path.unlink()
    return converted


def generate(folder, length, form="ga", tools=1):
    """A workflow in which each step reads two earlier ones, and every tenth is an output."""
    steps = {"0": _step(0, "Table", type="data_input", tool_id=None, tool_state='{"optional": false}')}
    for number in range(1, length):
        tool = f"joiner{number % tools}"
        state = {"first": CONNECTED, "second": CONNECTED, "column": str(number), "__page__": None}
        step = _step(number, f"Join {number}", type="tool", tool_id=tool, content_id=tool, tool_version="1.0")
        step |= {"tool_state": json.dumps(state), "outputs": [{"name": "joined", "type": "tabular"}]}
        for name, source in (("first", number - 1), ("second", number // 2)):
            step["input_connections"][name] = {"id": source, "output_name": "joined" if source else "output"}
        if number % 10 == 1:
            step["workflow_outputs"] = [{"label": f"Result {number}", "output_name": "joined"}]
        steps[str(number)] = step
    folder.mkdir(parents=True)
    header = {"a_galaxy_workflow": "true", "annotation": "", "format-version": "0.1", "name": "Joins", "release": "0.1"}
    (folder / "joins.ga").write_text(json.dumps(header | {"steps": steps}, indent=4))
    job = {"Table": {"class": "File", "location": "https://example.org/table.tsv"}}
    outputs = {"Result 1": {"asserts": {"has_text": {"text": "a"}}}}
    (folder / "joins-tests.yml").write_text(dump_yaml([{"doc": "One table", "job": job, "outputs": outputs}]))
    return in_format(folder / "joins.ga", form)


def _step(number, label, **fields):
    place = {"left": 280 * (number % 70), "top": 200 * (number // 70)}
    common = {"annotation": "", "id": number, "input_connections": {}, "label": label, "position": place}
    return common | {"uuid": str(uuid.UUID(int=number, version=4)), "workflow_outputs": []} | fields


def job_for(path, count=2):
    """A change-set that takes turns at relabelling, changing a parameter, annotating and exposing an output."""
    workflow = load_workflow(path)
    steps = [step for step in workflow.all_steps() if step.tool and step.label != "Join 1"]
    steps = [step for step in steps if any(isinstance(value, str) for value in settings(step).values())] or steps
    edits = [{"kind": "relabel", "input": to_builtins(anchor_of(workflow.inputs[0], workflow)), "to": "Renamed input"}]
    for number, step in enumerate(steps[:: max(1, len(steps) // count)][: count - 1]):
        anchor = {"step": to_builtins(anchor_of(step, step.workflow))}
        name = next((name for name, value in settings(step).items() if isinstance(value, str)), "extra")
        choices = [
            {"kind": "change-parameter", **anchor, "parameter": name, "value": "0"},
            {"kind": "relabel", **anchor, "to": f"Renamed {number}"},
            {"kind": "rewire", **anchor, "port": "second", "source": {"input": "Renamed input"}},
            {"kind": "add-input", "label": f"Extra {number}", "optional": True},
            {"kind": "annotate", **anchor, "to": "Joins two tables."},
        ]
        edits.append(choices[number % len(choices)])
    changeset = path.parent.with_name(f"{path.parent.name}-{count}.yml")
    changeset.write_text(dump_yaml({"changeset": 1, "edits": edits}), encoding="utf-8")
    return Job(path, changeset, {file: file.read_bytes() for file in (path, find_test_file(path)) if file})


def write_tools(folder, count):
    """Two versions of each tool that ``generate`` uses. The second has one more parameter."""
    folder.mkdir()
    for number in range(count):
        for version, extra in (("1.0", ""), ("2.0", '<param name="header" type="boolean"/>')):
            inputs = "".join(f'<param name="{name}" type="data" format="tabular"/>' for name in ("first", "second"))
            (folder / f"joiner{number}-{version}.xml").write_text(
                f'<tool id="joiner{number}" name="Join" version="{version}"><command>true</command><inputs>{inputs}'
                f'<param name="column" type="integer" value="1"/>{extra}</inputs>'
                '<outputs><data name="joined" format="tabular"/></outputs></tool>'
            )
    return folder
