"""Bring exports into IWC's workflows without ``--base``, so that the base has to be found in git's history.

    python benchmarks/export_bases.py IWC_FOLDER [EVERY]

Each workflow's real versions are committed one after the other. Before each commit, the coming version is brought in
as a fresh export. After it, an export of the version before, and one of the version before that, is brought in with a
small edit of its own; those must undo nothing. With EVERY, only each EVERY-th workflow is taken.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from replay import content
from stale_exports import common_step, with_note, without_revisions

from gxsmith import GxsmithError, update_workflow


def histories(iwc):
    """The files of each unbroken run of versions of one workflow, the oldest first."""
    with (iwc / "edits" / "pairs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    by_last_version = {}
    for row in rows:
        versions = by_last_version.pop(row["before_blob"], [row["before_blob"]])
        by_last_version[row["after_blob"]] = [*versions, row["after_blob"]]
    return [[iwc / "edits" / "blobs" / f"{blob}.ga" for blob in blobs] for blobs in by_last_version.values()]


def commit(path, version):
    path.write_bytes(version.read_bytes())
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    for command in (["init", "-q"], ["add", path.name], ["commit", "-qm", version.stem[:8]]):
        subprocess.run(["git", *identity, "-C", path.parent, *command], check=True)


def outcome(path, export, expected):
    """Galaxy's exports have no release, so the release gives no hint of the base."""
    download = path.parent.with_name("export.ga")
    download.write_text(json.dumps({key: value for key, value in export.items() if key != "release"}, indent=4))
    try:
        edited = update_workflow(path, download, dry_run=True).edited
    except GxsmithError:
        return "refused"
    if edited.blocked:
        return "asks for the base" if edited.blocked[0].kind in ("base", "loss") else "blocked"
    result, wanted = (content(without_revisions(each)) for each in (json.loads(edited.text), expected))
    differing = [key for key in wanted if key != "release" and result[key] != wanted[key]]
    return "differs in " + ", ".join(differing) if differing else "right"


def trials(versions):
    """For each trial on one history: the newest version concerned, the kind of export and the outcome."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clone", "workflow.ga")
        path.parent.mkdir()
        commit(path, versions[0])
        for number, version in enumerate(versions[1:], 1):
            yield version, "fresh", outcome(path, json.loads(version.read_bytes()), json.loads(version.read_bytes()))
            commit(path, version)
            for age, old in enumerate(reversed(versions[max(0, number - 2) : number]), 1):
                uuid = common_step(old, version)
                if uuid and (export := with_note(old, uuid)) and (expected := with_note(version, uuid)):
                    yield version, f"{age} behind", outcome(path, export, expected)


def main():
    counts = Counter()
    for versions in histories(Path(sys.argv[1]))[:: int(sys.argv[2]) if sys.argv[2:] else 1]:
        for version, kind, result in trials(versions):
            counts[kind, result] += 1
            if result != "right":
                print(f"{kind}: {result}: {version.stem}", flush=True)
    for (kind, result), count in sorted(counts.items()):
        print(f"{count:4} {kind}: {result}")


if __name__ == "__main__":
    main()
