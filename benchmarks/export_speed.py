"""Time ``update`` from a large export, ``merge`` and ``edit``, as whole processes.

    python benchmarks/export_speed.py STEPS...

For each number of steps, a workflow is generated in both formats. One export gives every step a new label and value,
and another adds as many steps again, each with an output. The times are CPU seconds.
"""

import copy
import json
import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

from inputs import generate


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


def measure(title, *arguments):
    command = [sys.executable, "-m", "gxsmith", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    print(f"{usage.ru_utime + usage.ru_stime:6.2f} s  exit {process.returncode}  {title}", flush=True)


def measure_all(folder, length):
    native, format2 = (generate(folder / form, length, form) for form in ("ga", "gxformat2"))
    exports = []
    for change in (with_every_step_changed, with_twice_the_steps):
        exports.append(folder / f"{change.__name__}.ga")
        exports[-1].write_text(json.dumps(change(json.loads(native.read_text())), indent=4))
        for path in (native, format2):
            title = f"update {path.name} of {length} steps from an export {change.__name__.replace('_', ' ')}"
            measure(title, "update", path, exports[-1], "--base", path, "--offline", "--dry-run")
    measure(f"merge the two exports of {length} steps", "merge", native, *exports, "-o", folder / "merged.ga")
    edit = ("change-parameter", "step={tool: joiner0, all: true}", "parameter=column", "value=0")
    measure(f"edit all of {length} steps", "edit", native, *edit, "--offline", "--dry-run")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as temporary:
            measure_all(Path(temporary), int(argument))
