"""Merge IWC's real merges, and its real edits after splitting each in two at random.

    python benchmarks/merges.py IWC_FOLDER UPDATES_FOLDER [EVERY]

A real merge is right if the result has no error that neither side has, and either names a conflict or has every change
of both sides. A split edit is right if its halves merge into the real result, by the judge of ``replay.py``. With
EVERY, only each EVERY-th edit is taken.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from replay import content

from gxsmith import ChangeSet, derive_changeset, diff_workflows, merge_workflows, update_workflow, validate_workflows


def error_checks(path):
    return {found.check for found in validate_workflows([path])[0].diagnostics if found.severity == "error"}


def values_set(old, new):
    changes = diff_workflows(old, new).changes
    return {(change.kind, change.key, repr(change.new)) for change in changes if change.kind in ("parameter", "action")}


def real_merges(updates):
    """For each real merge: its name, whether git has a conflict, our conflicts, and whether the result is right."""
    for folder in sorted((updates / "merges").iterdir()):
        base, ours, theirs = (folder / f"{name}.ga" for name in ("base", "ours", "theirs"))
        by_git = subprocess.run(["git", "merge-file", "-p", ours, base, theirs], capture_output=True, check=False)
        with tempfile.TemporaryDirectory() as scratch:
            result = Path(scratch, "merged.ga")
            merge = merge_workflows(base, ours, theirs, output=result)
            is_valid = error_checks(result) <= error_checks(ours) | error_checks(theirs)
            # Merging either side into the result again must bring nothing new.
            has_both = not any(merge_workflows(base, result, side, dry_run=True).changes for side in (ours, theirs))
        yield folder.name, bool(by_git.returncode), merge.conflicts, is_valid and has_both


def halves(old, new, edits, pick, scratch):
    """The old file with each half of the edits, or None if a half cannot stand alone.

    It cannot if it is blocked, or if without the other half it sets a value that the real edit does not.
    """
    chosen = [pick.random() < 0.5 for _ in edits]
    paths = []
    for side in (True, False):
        path = Path(scratch, f"{side}.ga")
        path.write_bytes(old.read_bytes())
        half = [edit for edit, is_chosen in zip(edits, chosen, strict=True) if is_chosen == side]
        if not half or update_workflow(path, ChangeSet.of(half)).edited.blocked:
            return None
        if not values_set(old, path) <= values_set(old, new):
            return None
        paths.append(path)
    return paths


def split_edits(iwc, every=1):
    """For each real edit that can be split: its row of pairs.tsv, and "right", "conflict" or "wrong"."""
    with (iwc / "edits" / "pairs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows[::every]:
        old, new = (iwc / "edits" / "blobs" / f"{row[side]}.ga" for side in ("before_blob", "after_blob"))
        derived = derive_changeset(diff_workflows(old, new))
        edits = [entry.edit for entry in derived.changeset.entries]
        with tempfile.TemporaryDirectory() as scratch:
            sides = None if derived.blocked else halves(old, new, edits, random.Random(row["after_blob"]), scratch)
            if sides:
                merge = merge_workflows(old, *sides, dry_run=True)
                is_right = content(json.loads(merge.text)) == content(json.loads(new.read_bytes()))
                yield row, "conflict" if merge.conflicts else "right" if is_right else "wrong"


def main():
    for name, git_conflicts, conflicts, is_right in real_merges(Path(sys.argv[2])):
        print(
            f"{name}: git {'conflicts' if git_conflicts else 'merges'}; {len(conflicts)} conflicts; right: {is_right}"
        )
        for conflict in conflicts[:3]:
            print(f"    {conflict.ours[:150]}\n      against {conflict.theirs[:150]}")
    counts = Counter()
    for row, result in split_edits(Path(sys.argv[1]), int(sys.argv[3]) if sys.argv[3:] else 1):
        counts[result] += 1
        if result != "right":
            print(f"{result}: {row['before_blob']} {row['after_blob']}")
    print(f"split edits: {dict(counts)}")


if __name__ == "__main__":
    main()
