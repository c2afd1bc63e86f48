"""How the time and memory of each kind of edit grow with ten times the input.

    python benchmarks/edit_scaling.py SAMPLES [KIND...]

A generated workflow has seven steps for each sample, and the change-set has one edit for each. ``update`` makes the
edits, ``plan`` plans their tests, and ``diff`` writes them again from the result. Each job runs in a fork of this
process, after the imports, so that start-up hides no growth. Time is CPU time, and memory is what the job adds.
"""

import gc
import json
import os
import resource
import shutil
import sys
import tempfile
import uuid
from itertools import product
from pathlib import Path

from click.testing import CliRunner
from inputs import CONNECTED, in_format
from timing import print_head, print_row

from gxsmith.cli.main import cli
from gxsmith.document import dump_yaml
from gxsmith.edit.kinds import KINDS
from gxsmith.parallel import OBJECTS_BETWEEN_COLLECTIONS

MOST_SECONDS = 30
TRIM_STATE = {"reads": CONNECTED, "length": CONNECTED, "limits": {"quality": "20"}}
TRIM_PIN = {"id": "trim", "version": "2.0", "state": TRIM_STATE, "outputs": {"out": "txt", "log": "txt"}}


def step(number, label, sources=None, shows=None, **fields):
    links = {name: {"id": source, "output_name": port} for name, (source, port) in (sources or {}).items()}
    outputs = [{"label": shows, "output_name": "out"}] if shows else []
    place = {"left": 250 * (number % 7), "top": 220 * (number // 7)}
    common = {"annotation": "", "id": number, "input_connections": links, "label": label, "position": place}
    return common | {"uuid": str(uuid.UUID(int=number, version=4)), "workflow_outputs": outputs} | fields


def tool(name, state):
    ports = [{"name": port, "type": "txt"} for port in ("out", "log")]
    return {"type": "tool", "tool_id": name, "tool_version": "1.0", "tool_state": json.dumps(state), "outputs": ports}


def parameter(kind, default):
    return {"type": "parameter_input", "tool_state": json.dumps({"parameter_type": kind, "default": default})}


def workflow_of(name, steps):
    numbered = {str(each["id"]): each for each in steps}
    return {"a_galaxy_workflow": "true", "annotation": "", "format-version": "0.1", "name": name, "steps": numbered}


def sorting(order="up"):
    sort = step(1, "Sort", {"table": (0, "output")}, "out", **tool("sort", {"table": CONNECTED, "order": order}))
    return workflow_of("Sorting", [step(0, "Table", type="data_input", tool_state="{}"), sort])


def steps_of_sample(n):
    reads, length, spare, trim, sort, count, report = range(7 * n, 7 * n + 7)
    trimming = {"reads": (reads, "output"), "length": (length, "output")}
    reader = tool("count", {"table": CONNECTED, "column": "1"})
    return [
        step(reads, f"Reads {n}", type="data_input", tool_state="{}"),
        step(length, f"Length {n}", **parameter("integer", 30)),
        step(spare, f"Switch {n}", **parameter("boolean", True)),
        step(trim, f"Trim {n}", trimming, **tool("trim", TRIM_STATE)),
        step(sort, f"Sorting {n}", {"Table": (trim, "out")}, type="subworkflow", subworkflow=sorting()),
        step(count, f"Count {n}", {"table": (sort, "out")}, f"Counts {n}", **reader),
        step(report, f"Report {n}", {"table": (count, "out")}, f"Page {n}", **reader),
    ]


def generate(folder, samples, form):
    workflow = workflow_of("Samples", [each for n in range(samples) for each in steps_of_sample(n)])
    frame = {"type": "frame", "color": "none", "size": [1700, 200]}
    workflow["comments"] = [
        frame | {"id": n, "data": {"title": f"Sample {n}"}, "position": [0, 220 * n], "child_steps": [7 * n + 3]}
        for n in range(samples)
    ]
    job = {f"Reads {n}": {"class": "File", "location": f"https://example.org/{n}.txt"} for n in range(samples)}
    outputs = {f"Counts {n}": {"asserts": {"has_text": {"text": "a"}}} for n in range(samples)}
    folder.mkdir(parents=True)
    (folder / "samples.ga").write_text(json.dumps(workflow, indent=4))
    (folder / "samples-tests.yml").write_text(dump_yaml([{"doc": "All samples", "job": job, "outputs": outputs}]))
    return in_format(folder / "samples.ga", form)


def edits_of_sample(n):
    """The fields of one edit of each kind."""
    trim, count, reads = {"step": f"Trim {n}"}, {"step": f"Count {n}"}, f"Reads {n}"
    new_trim = {"label": f"New {n}", "pin": TRIM_PIN}
    return {
        "add-comment": {"text": f"Note {n}"},
        "add-input": {"label": f"Extra {n}", "optional": True},
        "add-output": trim | {"port": "out", "label": f"Trimmed {n}"},
        "add-step": new_trim | {"in": {"reads": reads, "length": f"Length {n}"}},
        "add-subworkflow": {"label": f"New {n}", "workflow": sorting(), "in": {"Table": reads}},
        "annotate": count | {"to": "Counts."},
        "change-parameter": trim | {"parameter": "limits|quality", "value": 25},
        "expose-output": count | {"port": "log", "label": f"Log {n}", "new": True},
        "extract-input": trim | {"parameter": "limits|quality", "label": f"Quality {n}"},
        "insert-step": new_trim | {"before": f"Count {n}", "in": {"length": f"Length {n}"}, "out_port": "out"},
        "relabel": [
            {"input": f"Length {n}", "to": f"Least length {n}"},
            {"output": f"Counts {n}", "to": f"Totals {n}"},
            {"output": [f"Sorting {n}", "out"], "to": "sorted"},
        ][n % 3],
        "remove-comment": {"comment": f"Sample {n}"},
        "remove-input": {"input": f"Switch {n}"},
        "remove-output": {"output": f"Counts {n}"},
        "remove-step": {"step": f"Report {n}"},
        "replace-subworkflow": {"step": f"Sorting {n}", "workflow": sorting("down")},
        "replace-tool": trim | {"pin": TRIM_PIN},
        "rewire": count | {"port": "table", "source": f"Trim {n}/out"},
        "set-action": count | {"port": "out", "action": "rename", "value": "counts"},
        "set-comment": {"comment": f"Sample {n}", "text": f"Lane {n}"},
        "set-input": {"input": reads, "format": ["txt"]},
        "set-metadata": {"field": "annotation", "value": "Sorts.", "within": f"Sorting {n}"},
        "set-when": count | {"source": f"Switch {n}", "bypass": True},
    }


def measure(*arguments):
    """The seconds, the most kilobytes and the exit code of a command."""
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        try:
            cli(list(map(str, arguments)))
        except SystemExit as end:
            os._exit(end.code or 0)
        finally:
            os._exit(3)
    _, status, usage = os.wait4(child, 0)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss, os.waitstatus_to_exitcode(status)


def commands(original, kind, samples, work):
    edited = shutil.copytree(original.parent, work / "edited", dirs_exist_ok=True) / original.name
    changeset = work / "changes.json"
    changeset.write_text(json.dumps({"edits": [{"kind": kind} | edits_of_sample(n)[kind] for n in range(samples)]}))
    return {
        "update": ["update", edited, changeset, "--offline"],
        "plan": ["plan", original, changeset, "-o", work],
        "diff": ["diff", original, edited, "--format", "changeset"],
    }


def import_everything(work):
    """Run each job once on a small input, in this process."""
    for form, kind in product(("ga", "gxformat2"), ("add-output", "relabel")):
        for arguments in commands(generate(work / form / kind, 3, form), kind, 3, work).values():
            CliRunner().invoke(cli, list(map(str, arguments)))
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 50, 100)  # as the command does


def main(samples, kinds, work):
    import_everything(work)
    _, at_rest, _ = measure("--version")
    print_head("Kind", "Format", "Job", f"{70 * samples:,} steps", "Growth of time", "Growth of memory", "Exit")
    for form in ("ga", "gxformat2"):
        sizes = {size: generate(work / form / str(size), size, form) for size in (samples, 10 * samples)}
        for kind in kinds:
            small, large = (
                {job: measure(*arguments) for job, arguments in commands(path, kind, size, work).items()}
                for size, path in sizes.items()
            )
            for job, (seconds, memory, code) in large.items():
                growth = f"{seconds / small[job][0]:.1f}", f"{(memory - at_rest) / (small[job][1] - at_rest):.1f}"
                print_row(kind, form, job, f"{seconds:.2f} s", *growth, str(code))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]), sys.argv[2:] or sorted(KINDS), Path(scratch))
