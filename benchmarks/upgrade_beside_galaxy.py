"""Upgrade real steps with gxsmith and with Galaxy, and compare the states and the CPU time.

    PYTHONPATH=tests python benchmarks/upgrade_beside_galaxy.py TOOLS_FOLDER IWC_FOLDER WORK_FOLDER [--shed]

TOOLS_FOLDER is tools.tar.xz, unpacked. Two versions each of some real tools are loaded into a real Galaxy. The steps
that IWC bumped between those versions, with their real states and connected parameters, are put into workflows of 20
steps. Galaxy imports, upgrades and exports each, as IWC's bot has it do. Its answers are kept in WORK_FOLDER, so a
second run starts no Galaxy.

With --shed the tools are also published to a real Tool Shed, which must give the same definitions as the files do.
"""

import csv
import json
import os
import re
import sys
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from itertools import cycle, groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import psutil
from timing import measure, print_head, print_row, seconds

import gxsmith
from gxsmith.tools.state import slots
from gxsmith.tools.versions import newest_version
from gxsmith.workflow.tool_ids import ToolId
from support.server_start import ToolShed, running_galaxy, running_tool_shed
from support.shed_tools import OWNER, publish

TOOLS = 12
STATES_OF_A_TOOL = 5
WORKFLOWS = 10
STEPS = 20
NEEDS_SERVER_DATA = re.compile(r"from_data_table|from_file|dynamic_options|metadata_in_(data_table|file)")
"""Marks of a tool that the shed refuses without files that these definitions come without."""
INPUT_STEPS = {"data": "data_input", "data_collection": "data_collection_input"}
CASE = "|__current_case__"
PARAMETER_TYPES = ("integer", "float", "boolean")


def chosen_bumps(tools, iwc):
    """The steps of one pair of versions for each tool. The pairs whose parameters differ most are taken."""
    pairs = {}
    with (tools / "bumps.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            pairs.setdefault((row["tool"], row["old_version"], row["new_version"]), []).append(row)
    distances = {}
    for tool, *versions in pairs:
        paths = [tools / "tools" / tool / f"{version}.xml" for version in versions]
        if all(path.exists() and not NEEDS_SERVER_DATA.search(path.read_text()) for path in paths):
            old, new = (set(parameter_paths(ElementTree.parse(path).find("inputs"))) for path in paths)
            distances[tool, *versions] = len(old ^ new)
    chosen = {}
    for pair in sorted(distances, key=lambda pair: (-distances[pair], pair)):
        if newest_version(pair[1:], pair[1]).version == pair[2]:
            chosen.setdefault(pair[0].rpartition("/")[2], pair)
    return {pair: distinct_steps(pairs[pair], iwc) for pair in islice(chosen.values(), TOOLS)}


def parameter_paths(group, prefix=""):
    for element in group:
        path = f"{prefix}|{element.get('name') or element.get('argument') or element.get('value')}"
        if element.tag == "param":
            yield path, element.get("type"), element.get("value"), element.get("checked")
        else:
            yield from parameter_paths(element, path)


def distinct_steps(rows, iwc):
    steps = {}
    for row in rows:
        [blob] = (iwc / "edits" / "blobs").glob(f"{row['old_blob']}*")
        step = {"subworkflow": json.loads(blob.read_bytes())}
        for number in row["step"].split("/"):
            step = step["subworkflow"]["steps"][number]
        steps.setdefault(step["tool_state"], step)
    return list(steps.values())[:STATES_OF_A_TOOL]


def write_tools(folder, tools, bumps):
    """The definitions, each with the command that Galaxy demands and they lack."""
    for tool, *versions in bumps:
        for version in versions:
            xml = (tools / "tools" / tool / f"{version}.xml").read_text()
            path = folder / ToolId.parse(tool).tool / f"{version}.xml"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(xml.replace("<inputs", "<command>true</command><inputs", 1))
    return sorted(folder.glob("*/*.xml"))


def write_workflows(folder, bumps, toolbox):
    """Each connected parameter is fed by an input of its own type."""
    steps = cycle([(ToolId.parse(tool).tool, old, step) for (tool, old, _), own in bumps.items() for step in own])
    for number in range(WORKFLOWS):
        written = []
        for tool_id, old, step in islice(steps, STEPS):
            definition = toolbox.definition(tool_id, old).value
            known = slots(definition, json.loads(step["tool_state"]), step["input_connections"])
            links = {}
            for name in (name for name in step["input_connections"] if name in known):
                links[name] = {"id": len(written), "output_name": "output"}
                written.append(input_for(known[name].parameter))
            ids = {"type": "tool", "tool_id": tool_id, "content_id": tool_id}
            kept = {key: step[key] for key in ("name", "tool_version", "tool_state", "outputs")}
            written.append(ids | kept | {"input_connections": links})
        labelled = {str(index): step | {"id": index, "label": f"Step {index}"} for index, step in enumerate(written)}
        workflow = {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Bumps", "annotation": ""}
        (folder / str(number)).mkdir(parents=True, exist_ok=True)
        (folder / str(number) / "bumps.ga").write_text(json.dumps(workflow | {"steps": labelled}, indent=4))
    return sorted(folder.glob("*/*.ga"))


def input_for(parameter):
    kind = INPUT_STEPS.get(parameter.type, "parameter_input")
    state = {"optional": False}
    if kind == "data_collection_input":
        state["collection_type"] = (*parameter.collection_types, "list")[0]
    elif kind == "parameter_input":
        state["parameter_type"] = parameter.type if parameter.type in PARAMETER_TYPES else "text"
    return {"type": kind, "tool_id": None, "tool_state": json.dumps(state), "input_connections": {}}


def galaxys_upgrades(galaxy, paths):
    """What Galaxy exports for each workflow, and the server's CPU time for all of them after one to warm it."""

    def upgraded(path):
        stored = galaxy.api("POST", "workflows", json={"workflow": json.loads(path.read_text())})["id"]
        galaxy.api("PUT", f"workflows/{stored}/refactor", json={"actions": [{"action_type": "upgrade_all_steps"}]})
        return galaxy.api("GET", f"workflows/{stored}/download")

    upgraded(paths[0])
    start = children_cpu()
    exports = [upgraded(path) for path in paths]
    return {"exports": exports, "cpu": children_cpu() - start}


def shed_agrees(files, toolbox, work):
    """Whether each definition comes back from a Tool Shed as it is read from its file."""
    by_tool = {tool: list(own) for tool, own in groupby(files, lambda path: path.parent.name)}
    with ExitStack() as stack:
        url, root = os.environ.get("GXSMITH_TEST_SHED_URL"), stack.enter_context(TemporaryDirectory(dir=work))
        shed = ToolShed(url) if url else stack.enter_context(running_tool_shed(Path(root)))
        names = {tool: f"real_{tool.lower()}" for tool in by_tool}
        publish(shed, {names[tool]: {path.stem: path.read_text() for path in own} for tool, own in by_tool.items()})
        host = shed.url.partition("://")[2]
        pins = [
            (ToolId(path.parent.name, host, OWNER, names[path.parent.name]).unversioned, path.stem) for path in files
        ]
        served = stack.enter_context(gxsmith.Toolbox([shed.url])).definitions(pins)
    same = 0
    for (tool_id, version), found in served.items():
        ours, theirs = toolbox.definition(tool_id, version).value, found.value
        if theirs and (ours.parameters, ours.outputs) == (theirs.parameters, theirs.outputs):
            same += 1
        else:
            print(tool_id, version, found.reason or "differs")
    print(f"\n{same} of {len(files)} definitions are the same from the Tool Shed")
    return same == len(files)


def children_cpu():
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def flat(value, path=""):
    """A state's values as text, by path. Galaxy's bookkeeping is left out, but for the case of a conditional."""
    if isinstance(value, dict) and "__class__" not in value:
        for key, inner in value.items():
            if key == "__current_case__" or not (key.startswith("__") or key == "chromInfo" or "|__" in key):
                yield from flat(inner, f"{path}|{key}")
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, item in enumerate(value):
            yield from flat(item, f"{path}_{index}")
    else:
        yield path[1:], value if isinstance(value, str) else json.dumps(value)


def settings(step, definition):
    """The values and connections that reach the tool.

    Galaxy keeps the keys of parameters that are gone, and nothing reads them. Nor is a connected one's marker read.
    """
    state = json.loads(step["tool_state"])
    known = slots(definition, state, step["input_connections"])
    values = {path: value for path, value in flat(state) if path.removesuffix(CASE) in known}
    connected = {name: "connected" for name in step["input_connections"] if name in known}
    return values | connected | {"the version": step["tool_version"]}


def verdict(ours, theirs, definition, moved):
    """A step is "rescued" if it differs only at the new places of moved values, or in the groups that hold those."""
    left, right = settings(ours, definition), settings(theirs, definition)
    found = {path: (left.get(path), right.get(path)) for path in left | right if left.get(path) != right.get(path)}
    if not found:
        is_same = dict(flat(json.loads(ours["tool_state"]))) == dict(flat(json.loads(theirs["tool_state"])))
        return "equal" if is_same else "equal in effect", ""
    groups = {target.rpartition("|")[0] for target in moved if left.get(target) != right.get(target)} - {""}
    others = {
        path: pair
        for path, pair in found.items()
        if path not in moved
        and not (path.endswith(CASE) and path.removesuffix(CASE) in groups)
        and not (None in pair and any(path.startswith(f"{group}|") or group == f"{path}_0" for group in groups))
    }
    return ("differs", others) if others else ("rescued", {path: found[path] for path in found if path in moved})


def compare(upgrade, exports, toolbox):
    verdicts = {}
    for workflow, export in zip(upgrade.workflows, exports, strict=True):
        written = json.loads(upgrade.patch.text(workflow.path))
        ours, theirs = ({step["label"]: step for step in each["steps"].values()} for each in (written, export))
        for choice in workflow.choices:
            key = choice.tool.tool, choice.current, choice.version, json.dumps(choice.step.state)
            if choice.status != "upgraded":
                verdicts[key] = choice.status, "; ".join(choice.notes)
                continue
            moved = {change.to for change in choice.parameters if change.kind == "moved"}
            definition = toolbox.definition(choice.tool.tool, choice.version).value
            verdicts[key] = verdict(ours[choice.step.label], theirs[choice.step.label], definition, moved)
    print_head("Tool", "From", "To", "Our state", "Ours and Galaxy's")
    for (*pair, _), result in verdicts.items():
        print_row(*pair, *result)
    print("\n", dict(Counter(name for name, _ in verdicts.values())))
    return all(name != "differs" for name, _ in verdicts.values())


def main(tools, iwc, work, with_shed):
    os.environ["XDG_CACHE_HOME"] = str(work / "cache")
    folder, record = work / "workflows", work / "galaxy.json"
    bumps = chosen_bumps(tools, iwc)
    files = write_tools(work / "tools", tools, bumps)
    new_toolbox = partial(gxsmith.Toolbox, tool_dirs=[work / "tools"])
    paths = write_workflows(folder, bumps, new_toolbox())
    if not record.exists():
        with TemporaryDirectory(dir=work) as root, running_galaxy(Path(root), only_tools=files) as server:
            record.write_text(json.dumps(galaxys_upgrades(server, paths)))
    galaxy = json.loads(record.read_text())
    for _ in range(2):  # the first round imports
        start = time.process_time()
        upgrade = gxsmith.upgrade_workflows([folder], new_toolbox(), dry_run=True)
        warm = time.process_time() - start
    agrees = compare(upgrade, galaxy["exports"], new_toolbox())
    whole = measure(["gxsmith", "upgrade", folder, "--tool-dir", work / "tools", "--dry-run"], runs=3).cpu
    print_head(f"{WORKFLOWS} workflows of {STEPS} steps", "CPU time", "Galaxy's over it")
    for name, cost in (("Galaxy's server", galaxy["cpu"]), ("the library, warm", warm), ("the command", whole)):
        print_row(name, seconds(cost), f"{galaxy['cpu'] / cost:.1f}x")
    return (not with_shed or shed_agrees(files, new_toolbox(), work)) and agrees


if __name__ == "__main__":
    sys.exit(0 if main(*(Path(argument).resolve() for argument in sys.argv[1:4]), "--shed" in sys.argv) else 1)
