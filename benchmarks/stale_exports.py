"""Bring exports into IWC's workflows, with IWC's real edits as the other side's work.

    python benchmarks/stale_exports.py IWC_FOLDER [EVERY]

For each real edit, a small edit is made to the same old version. One side is the file, and the other the export. The
result is right if it is the real new version with the small edit. With EVERY, only each EVERY-th edit is taken.
"""

import csv
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from replay import content

from gxsmith import GxsmithError, update_workflow

NOTE = "Written on the other side."


def with_note(path, uuid):
    """A workflow's values with one step annotated, or None when it lacks that step."""
    workflow = json.loads(path.read_bytes())
    steps = [step for step in workflow["steps"].values() if step.get("uuid") == uuid]
    if len(steps) != 1:
        return None
    steps[0]["annotation"] = NOTE
    return workflow


def without_revisions(workflow):
    """An export's Tool Shed revision is the server's, and does not come in while the tool's version is the same."""
    for step in workflow["steps"].values():
        step.pop("tool_shed_repository", None)
        without_revisions(step.get("subworkflow") or {"steps": {}})
    return workflow


def common_step(old, new):
    """The uuid of a step whose annotation the real edit left alone."""
    notes = [
        {(step.get("uuid"), step.get("annotation")) for step in json.loads(path.read_bytes())["steps"].values()}
        for path in (old, new)
    ]
    return min((uuid for uuid, _ in notes[0] & notes[1] if uuid), default=None)


def outcome(base, ours, export, expected, folder):
    paths = Path(folder, "ours.ga"), Path(folder, "export.ga")
    for path, workflow in zip(paths, (ours, export), strict=True):
        path.write_text(json.dumps(workflow, indent=4))
    try:
        if update_workflow(*paths, base=base).edited.blocked:
            return "blocked"
    except GxsmithError:
        return "refused"
    result, wanted = (content(without_revisions(each)) for each in (json.loads(paths[0].read_bytes()), expected))
    return (
        "right" if result == wanted else "differs in " + ", ".join(key for key in wanted if result[key] != wanted[key])
    )


def trials(iwc, every=1):
    """For each real edit and each direction: the edit's row, the direction and the outcome."""
    with (iwc / "edits" / "pairs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    with tempfile.TemporaryDirectory() as folder:
        for row in rows[::every]:
            old, new = (iwc / "edits" / "blobs" / f"{row[side]}.ga" for side in ("before_blob", "after_blob"))
            uuid = common_step(old, new)
            small, both, real = with_note(old, uuid), with_note(new, uuid), json.loads(new.read_bytes())
            if small and both:
                yield row, "real edit in the file", outcome(old, real, small, both, folder)
                yield row, "real edit in the export", outcome(old, small, real, both, folder)


def main():
    counts = Counter()
    for row, direction, result in trials(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1):
        counts[direction, result] += 1
        if result != "right":
            print(f"{direction}: {result}: {row['before_blob']} {row['after_blob']}")
    for (direction, result), count in sorted(counts.items()):
        print(f"{count:4} {direction}: {result}")


if __name__ == "__main__":
    main()
