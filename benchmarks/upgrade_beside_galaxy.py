"""Upgrade real steps and workflows with gxsmith and with Galaxy, and compare the states and the times.

    PYTHONPATH=tests python benchmarks/upgrade_beside_galaxy.py TOOLS_FOLDER IWC_FOLDER WORK_FOLDER [PART...]

TOOLS_FOLDER is tools.tar.xz, unpacked. Its tools are published to a real Tool Shed, which is the one that
GXSMITH_TEST_SHED_URL names or else a new one, and a real Galaxy installs them from there. The parts are:

    bumps    the steps that IWC bumped, moved to the same versions
    newest   the other steps of IWC's history, moved to the newest version
    speed    whole workflows of IWC's history, timed
    shed     a sample of definitions from the shed, which must equal those from the files

Galaxy's answers are kept in WORK_FOLDER as PART.json, so that a second run starts no server. Delete one to ask again.
"""

import json
import os
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import galaxy_upgrades
from real_tools import REPOSITORY, RealTools
from timing import measure, print_head, print_row, seconds

import gxsmith
from gxsmith.tools.pairing import is_authored
from gxsmith.tools.state import slots
from gxsmith.workflow.tool_ids import ToolId
from support.server_start import ToolShed, running_galaxy, running_tool_shed
from support.shed_tools import OWNER

CASE = "|__current_case__"
SHED_SAMPLE = 30
SPEED_GOAL = 20


class Bench:
    """The folders, and the servers, which start when they are first needed."""

    def __init__(self, tools_folder, iwc, work, stack):
        self.tools_folder, self.iwc, self.work, self.stack = tools_folder, iwc, work, stack

    @cached_property
    def tools(self):
        if url := os.environ.get("GXSMITH_TEST_SHED_URL"):
            shed = ToolShed(url)
        else:
            shed = self.stack.enter_context(running_tool_shed(self.scratch()))
        tools = RealTools(self.tools_folder, shed)
        tools.publish()
        return tools

    @cached_property
    def galaxy(self):
        """It keeps its installed tools for the next run with the same shed."""
        root = self.work / f"galaxy-{self.tools.host.replace(':', '-')}"
        root.mkdir(exist_ok=True)
        stock = self.tools.write_stock_tools(self.work / "stock")
        galaxy = self.stack.enter_context(running_galaxy(root, stock, self.tools.shed))
        self.tools.install(galaxy)
        return galaxy

    @cached_property
    def toolbox(self):
        return gxsmith.Toolbox(tool_dirs=[self.tools_folder / "tools"], offline=True)

    def scratch(self):
        return Path(self.stack.enter_context(TemporaryDirectory(dir=self.work)))

    def record(self, part, ask):
        path = self.work / f"{part}.json"
        if not path.exists():
            path.write_text(json.dumps(list(ask())))
        return json.loads(path.read_text())


def flat(value, path=""):
    """A state's values as text, by path. Galaxy's bookkeeping is left out, but for the case of a conditional."""
    if isinstance(value, dict) and "__class__" not in value:
        for key, inner in value.items():
            is_bookkeeping = key in ("__page__", "__rerun_remap_job_id__", "__index__", "__input_ext", "chromInfo")
            if not is_bookkeeping and "|__" not in key:
                yield from flat(inner, f"{path}|{key}")
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, item in enumerate(value):
            yield from flat(item, f"{path}_{index}")
    else:
        yield path[1:], value if isinstance(value, str) else json.dumps(value)


def settings(step, definition):
    """The values and connections that reach the tool. The marker of a connected parameter is never read."""
    state = json.loads(step["tool_state"])
    known = slots(definition, state, step["input_connections"])
    values = {path: value for path, value in flat(state) if path.removesuffix(CASE) in known}
    connected = {name: "connected" for name in step["input_connections"] if name in known}
    return values | connected | {"the version": step["tool_version"]}


def differences(ours, theirs):
    return {path: (ours.get(path), theirs.get(path)) for path in ours | theirs if ours.get(path) != theirs.get(path)}


def is_set(definition, step, path):
    """Whether a step has another value than the default at a path."""
    slot = slots(definition, json.loads(step["tool_state"]), step["input_connections"]).get(path)
    return slot is None or is_authored(slot, knows_default=True)


def verdict(ours, theirs, definition, moved):
    """A step is "rescued" if it differs only at the new places of moved values, or in the groups that hold those."""
    left, right = settings(ours, definition), settings(theirs, definition)
    found = differences(left, right)
    if not found:
        unread = differences(*(dict(flat(json.loads(step["tool_state"]))) for step in (ours, theirs)))
        if unread.keys() - ours["input_connections"].keys():
            return "equal but for keys of parameters that are gone", unread
        return "equal but for the marker of a connected input" if unread else "equal", unread
    if all(value is None and not is_set(definition, theirs, path) for path, (value, _) in found.items()):
        return "equal but for defaults that the step never stored", found
    groups = {target.rpartition("|")[0] for target in moved if left.get(target) != right.get(target)} - {""}
    others = {
        path: pair
        for path, pair in found.items()
        if path not in moved
        and not (path.endswith(CASE) and path.removesuffix(CASE) in groups)
        and not (None in pair and any(path.startswith(f"{group}|") or group == f"{path}_0" for group in groups))
    }
    return ("differs", others) if others else ("rescued", {path: found[path] for path in found if path in moved})


def verdicts(bench, batch):
    """For each step of a batch: its tool and versions, the verdict, and what differs."""
    path = bench.work / "batch.ga"
    path.write_text(json.dumps(batch["workflow"], indent=4))
    edits = [{"kind": "replace-tool", "step": label, "version": new} for label, new in batch["versions"].items()]
    changeset = gxsmith.parse_changeset(json.dumps({"changeset": 1, "edits": edits}))
    edited = gxsmith.update_workflow(path, changeset, toolbox=bench.toolbox, dry_run=True).edited
    workflows = batch["workflow"], json.loads(edited.text), batch.get("export", {"steps": {}})
    before, ours, theirs = ({step["label"]: step for step in each["steps"].values()} for each in workflows)
    for (label, new), outcome in zip(batch["versions"].items(), edited.outcomes, strict=True):
        tool = ToolId.parse(before[label]["tool_id"]).tool
        pair = tool, before[label]["tool_version"], new
        if "refusal" in batch:
            yield pair, "Galaxy refuses it", batch["refusal"]
        elif outcome.status == "blocked":
            yield pair, "left for a person", outcome.reason
        else:
            definition = bench.toolbox.definition(tool, new).value
            yield pair, *verdict(ours[label], theirs[label], definition, set(outcome.migration.moved.values()))


def compare_states(bench, part):
    choose = galaxy_upgrades.distinct_bumps if part == "bumps" else galaxy_upgrades.moves_to_newest

    def ask():
        return galaxy_upgrades.moved_steps(bench.galaxy, bench.tools, choose(bench.tools, bench.iwc).values())

    pairs = defaultdict(Counter)
    for batch in bench.record(part, ask):
        for pair, name, details in verdicts(bench, batch):
            if name != "equal" and pair not in pairs[name]:
                print(f"{name}: {' '.join(pair)}: {details}", file=sys.stderr)
            pairs[name][pair] += 1
    print_head(f"Our state ({part})", "Steps", "Pairs of versions")
    for name, counts in sorted(pairs.items()):
        print_row(name, counts.total(), len(counts))
    return "differs" not in pairs


def compare_speed(bench, part):
    """Ours is one whole process for all workflows, with a warm cache. It makes a release and a patch for each too."""

    def ask():
        with gxsmith.Toolbox([bench.tools.shed.url]) as online:  # this caches the revisions
            ids = [ToolId.parse(tool).tool for tool in bench.tools.versions if "/" in tool]
            online.revisions_of(ToolId(tool, bench.tools.host, OWNER, REPOSITORY).unversioned for tool in ids)
        workflows = list(galaxy_upgrades.whole_workflows(bench.tools, bench.iwc))
        return galaxy_upgrades.timed_upgrades(bench.galaxy, workflows)

    timed, folder = bench.record(part, ask), bench.scratch()
    for number, each in enumerate(timed):
        (folder / str(number)).mkdir()
        (folder / str(number) / "workflow.ga").write_text(json.dumps(each["workflow"], indent=4))
    upgrade = gxsmith.upgrade_workflows([folder], bench.toolbox, dry_run=True)
    statuses = Counter(choice.status for workflow in upgrade.workflows for choice in workflow.choices)
    print(f"\n{len(timed)} workflows, {len(upgrade.errors)} errors, steps: {dict(statuses)}")
    options = ["--tool-dir", bench.tools_folder / "tools", "--offline", "--dry-run"]
    median = sorted(range(len(timed)), key=lambda number: timed[number]["cpu"])[len(timed) // 2]
    jobs = {"all workflows": (folder, timed), "the median one alone": (folder / str(median), [timed[median]])}
    print_head("Job", "Time", "Galaxy", "gxsmith", "Ratio")
    ratios = {}
    for job, (path, own) in jobs.items():
        cost = measure(["gxsmith", "upgrade", path, *options], runs=5)
        for clock in ("wall", "cpu"):
            ours, theirs = getattr(cost, clock), sum(each[clock] for each in own)
            ratios[job, clock] = theirs / ours
            print_row(job, clock, seconds(theirs), seconds(ours), f"{theirs / ours:.1f}x")
    return min(ratios["all workflows", "wall"], ratios["all workflows", "cpu"]) >= SPEED_GOAL


def compare_definitions(bench, _):
    """The shed clones its repository twice for each definition, so only an even sample is fetched."""
    tools = bench.tools
    every = [(tool, version) for tool, own in tools.versions.items() if "/" in tool for version in own]
    sample = every[:: len(every) // SHED_SAMPLE][:SHED_SAMPLE]
    pins = [(tools.publish_alone(tool, version), version) for tool, version in sample]
    wall, cpu = time.perf_counter(), time.process_time()
    with gxsmith.Toolbox([tools.shed.url], cache=bench.scratch()) as online:
        served = online.definitions(pins)
    print(f"\nfetched in {seconds(time.perf_counter() - wall)}, with {seconds(time.process_time() - cpu)} of our CPU")
    same = 0
    for (tool_id, version), found in served.items():
        ours, theirs = bench.toolbox.definition(tool_id, version).value, found.value
        if theirs and (ours.parameters, ours.outputs) == (theirs.parameters, theirs.outputs):
            same += 1
        else:
            print(tool_id, version, found.reason or "differs")
    print(f"{same} of {len(pins)} definitions are the same from the Tool Shed as from their files")
    return same == len(pins)


PARTS = {"bumps": compare_states, "newest": compare_states, "speed": compare_speed, "shed": compare_definitions}


def main(tools, iwc, work, *parts):
    work = Path(work).resolve()
    work.mkdir(exist_ok=True)
    os.environ["XDG_CACHE_HOME"] = str(work / "cache")
    with ExitStack() as stack:
        bench = Bench(Path(tools).resolve(), Path(iwc).resolve(), work, stack)
        results = [PARTS[part](bench, part) for part in parts or PARTS]
    return all(results)


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
