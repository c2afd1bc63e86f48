"""Time ``update`` from a large export, ``merge`` and ``edit``, as whole processes.

    python benchmarks/export_speed.py STEPS [RELEASE_SRC]

A workflow is generated in both formats. One export gives every step a new label and value,
and another adds as many steps again, each with an output. The times are CPU seconds, the median of
three runs. RELEASE_SRC is the src folder of release 0.1.0, which takes turns with this code.
"""

import copy
import json
import sys
import tempfile
import uuid
from pathlib import Path

from inputs import generate
from timing import Command, measure, measure_together, print_head, print_row, seconds

RUNS = 3


def with_every_step_changed(workflow):
    for step in list(workflow["steps"].values())[1:]:
        step["label"] += " renamed"
        step["tool_state"] = json.dumps(json.loads(step["tool_state"]) | {"column": "0"})
    return workflow


def with_twice_the_steps(workflow):
    for step in list(workflow["steps"].values())[1:]:
        number = len(workflow["steps"])
        workflow["steps"][str(number)] = copy.deepcopy(step) | {
            "id": number,
            "label": f"New {number}",
            "uuid": str(uuid.UUID(int=number, version=4)),
            "workflow_outputs": [{"label": f"New result {number}", "output_name": "joined"}],
        }
    return workflow


def time_update(title, path, export, release):
    """0.1.0 has no --base: it always takes the file for the export's base."""
    words = ["python", "-m", "gxsmith", "update", path, export, "--offline", "--dry-run"]
    commands = [Command([*words, "--base", path])]
    if release is None:
        print_row(title, seconds(measure_together(commands, RUNS)[0].cpu), "", "")
        return
    ours, theirs = measure_together([*commands, Command(words, cwd=release)], RUNS)
    print_row(title, seconds(ours.cpu), seconds(theirs.cpu), f"{theirs.cpu / ours.cpu:.1f}x")


def main(folder, length, release=None):
    print_head(f"Job on {length:,} steps", "CPU time", "The release", "Faster by")
    native, format2 = (generate(folder / form, length, form) for form in ("ga", "gxformat2"))
    exports = []
    for change in (with_every_step_changed, with_twice_the_steps):
        exports.append(folder / f"{change.__name__}.ga")
        exports[-1].write_text(json.dumps(change(json.loads(native.read_text())), indent=4))
        for path in (native, format2):
            title = f"update {path.name} from an export {change.__name__.replace('_', ' ')}"
            time_update(title, path, exports[-1], release)
    edit = ("change-parameter", "step={tool: joiner0, all: true}", "parameter=column", "value=0")
    jobs = {
        "merge the two exports": ["merge", native, *exports, "-o", folder / "merged.ga"],
        "edit every step": ["edit", native, *edit, "--offline", "--dry-run"],
    }
    for title, words in jobs.items():
        print_row(title, seconds(measure(["gxsmith", *words], RUNS).cpu), "", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), int(sys.argv[1]), *sys.argv[2:])
