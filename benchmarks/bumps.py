"""Make IWC's real version bumps again, and move today's steps to copies of their own definitions.

    python benchmarks/bumps.py IWC_FOLDER TOOLS_FOLDER [--part held-back] [--details]

TOOLS_FOLDER is ``tools/tools.tar.xz`` of the shared files, unpacked. ``bump_judge.py`` judges each result.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import bump_judge as judge

import gxsmith

FAILURES = ("wrong", "needlessly blocked", "loses its repository", "copy: changed", "copy: blocked")
COPY = "99"
"""What is put after a version to make that of its copy."""


class Tally:
    """Counts steps and pairs of versions for each verdict."""

    def __init__(self, details):
        self.found = defaultdict(list)
        self.details = details

    def add(self, verdict, pair, why=""):
        if why and self.details and pair not in self.found[verdict]:
            print(f"{verdict}: {' '.join(pair).rpartition('/')[2]}: {why}")
        self.found[verdict].append(pair)

    def show(self):
        print("| Verdict | Steps | Pairs of versions |\n|---|---|---|")
        for verdict in sorted({*self.found, *FAILURES}):
            print(f"| {verdict} | {len(self.found[verdict])} | {len(set(self.found[verdict]))} |")


def moved(blob, versions, toolbox, scratch):
    """The workflow with the steps at these addresses moved, and what became of each edit."""
    path = scratch / "workflow.ga"
    path.write_bytes(blob.read_bytes())
    edits = [
        {"kind": "replace-tool", "step": [{"index": int(n)} for n in address.split("/")], "version": version}
        for address, version in versions
    ]
    changeset = gxsmith.parse_changeset(json.dumps({"changeset": 1, "edits": edits}))
    edited = gxsmith.update_workflow(path, changeset, toolbox=toolbox, dry_run=True).edited
    return json.loads(edited.text), edited.outcomes


def real_bumps(options, tally, scratch):
    toolbox = gxsmith.Toolbox(tool_dirs=[options.tools / "tools"], offline=True)
    commits = defaultdict(list)
    for bump in judge.rows(options.tools / "bumps.tsv"):
        both = [judge.tool_xml(options.tools, bump["tool"], bump[key]) for key in ("old_version", "new_version")]
        if None not in both and judge.in_part(bump["tool"], options.part):
            commits[bump["old_blob"], bump["new_blob"]].append((bump, both))
    for names, bumps in commits.items():
        blobs = [options.iwc / "edits" / "blobs" / f"{name}.ga" for name in names]
        before, after = (json.loads(blob.read_bytes()) for blob in blobs)
        result, outcomes = moved(blobs[0], [(bump["step"], bump["new_version"]) for bump, _ in bumps], toolbox, scratch)
        for (bump, both), outcome in zip(bumps, outcomes, strict=True):
            pair = bump["tool"], bump["old_version"], bump["new_version"]
            level, old = judge.step_at(before, bump["step"])
            real = judge.step_at(after, bump["new_step"])[1]
            tally.add("bumps", pair)
            if outcome.status == "blocked":
                verdict, why = judge.judge_blocked(*both, level, old, real)
                tally.add(verdict, pair, f"{outcome.reason}. {why}")
            else:
                count_applied(tally, pair, both, old, judge.step_at(result, bump["step"])[1], real)


def count_applied(tally, pair, both, old, ours, real):
    verdict, why = judge.judge_applied(*both, old, ours, real)
    tally.add(verdict, pair, why)
    if not judge.keeps_repository(old, ours):
        tally.add("loses its repository", pair, ours.get("tool_shed_repository"))
    if judge.listed(ours) == judge.listed(real):
        tally.add("outputs: names and types as Galaxy's", pair)
    else:
        differences = judge.listed(ours).items() ^ judge.listed(real).items()
        tally.add("outputs: other", pair, f"{sorted(differences)}; ours {list(judge.listed(ours))}; {verdict}")


def write_copies(tools, folder):
    folder.mkdir()
    for number, path in enumerate(sorted((tools / "tools").rglob("*.xml"))):
        tree = ElementTree.parse(path)
        tree.getroot().set("version", path.stem + COPY)
        tree.write(folder / f"{number}.xml")
    return folder


def own_copies(options, tally, scratch):
    folders = [options.tools / "tools", write_copies(options.tools, scratch / "copies")]
    toolbox = gxsmith.Toolbox(tool_dirs=folders, offline=True)
    for row in judge.rows(options.tools / "workflows.tsv"):
        blob = options.iwc / "corpus" / "workflows" / row["folder"] / row["file"]
        steps = {}
        for address, step in judge.tool_steps(json.loads(blob.read_bytes())):
            tool = judge.lineage(step["tool_id"])
            is_defined = judge.tool_xml(options.tools, tool, step["tool_version"]) is not None
            if is_defined and judge.in_part(tool, options.part):
                steps[address] = step
        if not steps:
            continue
        versions = [(address, step["tool_version"] + COPY) for address, step in steps.items()]
        result, outcomes = moved(blob, versions, toolbox, scratch)
        for (address, step), outcome in zip(steps.items(), outcomes, strict=True):
            pair = judge.lineage(step["tool_id"]), step["tool_version"]
            if outcome.status == "blocked":
                tally.add("copy: blocked", pair, outcome.reason)
            elif changed := judge.changes_beside_version(step, judge.step_at(result, address)[1]):
                tally.add("copy: changed", pair, f"{changed} in {row['file']} {address}")
            else:
                tally.add("copy: only the version changed", pair)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iwc", type=Path)
    parser.add_argument("tools", type=Path)
    parser.add_argument("--part", choices=judge.PARTS, default="all")
    parser.add_argument("--only", choices=("bumps", "copies"))
    parser.add_argument("--details", action="store_true", help="explain the first step of each pair that differs")
    options = parser.parse_args()
    tally = Tally(options.details)
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "copies":
            real_bumps(options, tally, Path(scratch))
        if options.only != "bumps":
            own_copies(options, tally, Path(scratch))
    tally.show()
    return any(tally.found[verdict] for verdict in FAILURES)


if __name__ == "__main__":
    sys.exit(main())
