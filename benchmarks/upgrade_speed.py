"""The CPU time of upgrade, beside our review, the floor and another release of gxsmith.

    python benchmarks/upgrade_speed.py TOOLS_FOLDER CHECKOUT [RELEASE_SRC]

TOOLS_FOLDER is tools.tar.xz, unpacked, and CHECKOUT is a checkout of IWC. As the folder has few versions that are newer
than IWC's, a second round adds a copy of each tool's newest definition under a higher version, so that every step with
a definition is moved. RELEASE_SRC is the src folder of an earlier release.
"""

import os
import shutil
import sys
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

from inputs import by_size, copy_submission, generate, write_tools
from speed import BARE_PARSE
from timing import Command, measure, measure_together, print_head, print_row, seconds

import gxsmith
from gxsmith.tools.versions import sort_versions

RUNS = 3
SHORT_RUNS = 15


def add_newer_copies(folder):
    for tool in {path.parent for path in folder.rglob("*.xml")}:
        newest = sort_versions(path.stem for path in tool.glob("*.xml"))[-1]
        tree = ElementTree.parse(tool / f"{newest}.xml")
        tree.getroot().set("version", "9999")
        tree.write(tool / "9999.xml", encoding="utf-8")


def upgrade(path, tools, program=("gxsmith",)):
    return [*program, "upgrade", path, "--tool-dir", tools, "--offline", "--dry-run"]


def whole_checkout(tools, checkout, work):
    workflows = checkout / "workflows"
    newer = shutil.copytree(tools, work / "newer", copy_function=shutil.copyfile)
    add_newer_copies(newer)
    review = measure(["gxsmith", "review", workflows, "-o", "-"], RUNS).cpu
    for name, folder in (("real versions", tools), ("all newer", newer)):
        result = gxsmith.upgrade_workflows([workflows], gxsmith.Toolbox(tool_dirs=[folder]), dry_run=True)
        steps = Counter(choice.status for workflow in result.workflows for choice in workflow.choices)
        job = f"all of IWC, {name} ({steps['upgraded']} of {steps.total()} steps move; {len(result.errors)} errors)"
        yield job, measure(upgrade(workflows, folder), RUNS).cpu, "our review", review


def median_workflow(tools, checkout, work):
    """The second job finds nothing to move, because it follows a real run of the first."""
    path = copy_submission(by_size(checkout)["median"], work / "median")
    floor = measure(["python", "-c", BARE_PARSE, path.parent], SHORT_RUNS).cpu
    yield "median workflow", measure(upgrade(path, tools), SHORT_RUNS).cpu, "the floor", floor
    gxsmith.upgrade_workflows([path], gxsmith.Toolbox(tool_dirs=[tools]))
    yield "median workflow, nothing to move", measure(upgrade(path, tools), SHORT_RUNS).cpu, "the floor", floor


def beside_release(tools, checkout, work, other):
    def empty_cache():
        shutil.rmtree(work / "cache", ignore_errors=True)

    small, large = generate(work / "small", 31, tools=30), generate(work / "large", 5000, tools=30)
    joiners = write_tools(work / "joiners", 30)
    jobs = {
        "first use of a folder of 60 generated tools": (small, joiners, empty_cache),
        "first use of the real tools, median workflow": (by_size(checkout)["median"], tools, empty_cache),
        "5,000 steps": (large, joiners, None),
    }
    for job, (path, folder, prepare) in jobs.items():
        words = upgrade(path, folder, ("python", "-m", "gxsmith"))
        ours, theirs = measure_together([Command(words, prepare), Command(words, prepare, other)], RUNS)
        yield job, ours.cpu, "the release", theirs.cpu


def main(tools, checkout, other=None):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        inputs = Path(tools, "tools").resolve(), Path(checkout).resolve(), Path(scratch)
        groups = [whole_checkout(*inputs), median_workflow(*inputs)]
        if other:
            groups.append(beside_release(*inputs, Path(other)))
        print_head("Upgrade of", "CPU time", "Beside", "Its time", "Ours over it")
        for job, ours, peer, theirs in chain(*groups):
            print_row(job, seconds(ours), peer, seconds(theirs), f"{ours / theirs:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
