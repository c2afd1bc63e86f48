"""The CPU time of upgrading all of IWC from a warm cache, beside that of reviewing it.

    python benchmarks/upgrade_speed.py TOOLS_FOLDER IWC_FOLDER [RUNS]

TOOLS_FOLDER is tools.tar.xz, unpacked. As it has few versions that are newer than IWC's, a second round adds a copy of
each tool's newest definition under a higher version, so that every step with a definition is moved.
"""

import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from timing import measure, print_head, print_row, seconds

import gxsmith
from gxsmith.tools.versions import sort_versions


def add_newer_copies(folder):
    for tool in {path.parent for path in folder.rglob("*.xml")}:
        newest = sort_versions(path.stem for path in tool.glob("*.xml"))[-1]
        tree = ElementTree.parse(tool / f"{newest}.xml")
        tree.getroot().set("version", "9999")
        tree.write(tool / "9999.xml", encoding="utf-8")


def main(tools, iwc, runs="3"):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        workflows = Path(iwc, "corpus", "workflows").resolve()
        newer = shutil.copytree(Path(tools, "tools"), Path(scratch, "newer"), copy_function=shutil.copyfile)
        add_newer_copies(newer)
        review = measure(["gxsmith", "review", workflows, "-o", "-"], int(runs)).cpu
        print_head("Job", "Steps", "CPU time", "Over the review")
        print_row("review", "", seconds(review), "")
        for name, folder in (("upgrade, real versions", Path(tools, "tools")), ("upgrade, all newer", newer)):
            upgrade = gxsmith.upgrade_workflows([workflows], gxsmith.Toolbox(tool_dirs=[folder]), dry_run=True)
            steps = Counter(choice.status for workflow in upgrade.workflows for choice in workflow.choices)
            cost = measure(["gxsmith", "upgrade", workflows, "--tool-dir", folder, "--dry-run"], int(runs)).cpu
            counts = ", ".join(f"{count} {status}" for status, count in steps.most_common())
            print_row(name, f"{counts}; {len(upgrade.errors)} errors", seconds(cost), f"{cost / review:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
