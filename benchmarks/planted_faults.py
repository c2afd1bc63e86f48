"""Plant faults in IWC's tool steps, one at a time, and count those that validation finds with real definitions.

    python benchmarks/planted_faults.py IWC_FOLDER TOOLS_FOLDER GALAXY_PYTHON [--part held-back] [--details]

Faults are chosen from the tool's XML by ``bump_judge.py``. GALAXY_PYTHON is a Python that has Galaxy installed, whose
registry says which datatypes do not fit. Each version of a tool gets at most one fault of each kind.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import bump_judge as judge

import gxsmith
from gxsmith.validation import check_workflow

ASK_GALAXY = """
import json, sys
from write_datatypes import load_registry
registry = load_registry()
def misfits(wanted):
    find = registry.find_conversion_destination_for_dataset_by_extensions
    if not any(map(registry.get_datatype_by_extension, wanted)):
        return []
    return [given for given in registry.datatypes_by_extension if not any(find(given, wanted)[:2])]
json.dump({formats: misfits(formats.split(",")) for formats in json.load(sys.stdin)}, sys.stdout)
"""
NO_REAL_DATATYPE = ("data", "auto", "expression.json")
WRONG_SHAPES = {"list": (None, "paired"), "paired": (None, "list"), "list:paired": (None, "list", "list:list")}
"""For a collection input, what cannot feed it. None is a dataset."""
TOOL_CHECKS = ("parameter-", "connection-", "port-", "output-s")


def formats_of(element):
    return element.get("format", "data").lower().replace(" ", "")


class Planter:
    """Each kind of fault is a method. It changes the step, and says what it did, or None if it has no place."""

    def __init__(self, workflow, address, xml, misfits, tools):
        self.level, self.step = judge.step_at(workflow, address)
        self.state = json.loads(self.step["tool_state"])
        self.settings = judge.settings(xml, self.step, self.state)
        self.misfits, self.tools = misfits, tools
        self.random = random.Random(self.step["tool_id"])

    def pick(self, condition, connected=False):
        found = [
            (path, each)
            for path, each in self.settings.items()
            if (each.value == "<connected>") == connected and each.name in each.holder and condition(each)
        ]
        return self.random.choice(found) if found else (None, None)

    def name(self):
        path, setting = self.pick(lambda each: each.type not in judge.DATA)
        if setting:
            setting.holder[setting.name + "x"] = setting.holder.pop(setting.name)
        return path

    def option(self):
        path, setting = self.pick(lambda each: each.type == "select" and each.element.findall("option"))
        if setting:
            setting.holder[setting.name] = setting.element.find("option").get("value") + "_x"
        return path

    def type(self):
        path, setting = self.pick(lambda each: each.type in ("integer", "float", "boolean", "data_column"))
        if setting:
            setting.holder[setting.name] = self.random.choice(["many", "2.5" if setting.type == "integer" else "1;5"])
        return path

    def port(self):
        path, _ = self.pick(lambda _: True, connected=True)
        if path:
            self.step["input_connections"][path + "x"] = self.step["input_connections"].pop(path)
        return path

    def output_port(self):
        connections = (link for step in self.level["steps"].values() for link in step["input_connections"].values())
        link = next((link for link in connections if isinstance(link, dict) and link["id"] == self.step["id"]), None)
        if link:
            link["output_name"] += "x"
        return link

    def datatype(self):
        path, wrong = self._data_port()
        if path:
            given = self.random.choice(wrong)
            return self._feed(path, "data_input", {"format": [given]})
        return None

    def datatype_from_tool(self):
        path, wrong = self._data_port()
        outputs = [(step, output) for step, output in self._fixed_outputs() if output.get("format") in wrong]
        if not outputs:
            return None
        step, output = self.random.choice(outputs)
        self.step["input_connections"][path] = {"id": step["id"], "output_name": output.get("name")}
        return path, output.get("format")

    def collection_shape(self):
        path, setting = self.pick(
            lambda each: each.type == "data_collection" and each.element.get("collection_type") in WRONG_SHAPES, True
        )
        if setting:
            shape = self.random.choice(WRONG_SHAPES[setting.element.get("collection_type")])
        else:
            path, _ = self.pick(lambda each: each.type == "data" and each.element.get("multiple") == "true", True)
            shape = self.random.choice(["paired", "list:paired"])
        if not path:
            return None
        return self._feed(path, "data_collection_input" if shape else "data_input", {"collection_type": shape})

    def _data_port(self):
        path, setting = self.pick(lambda each: each.type == "data" and self.misfits[formats_of(each.element)], True)
        wrong = self.misfits[formats_of(setting.element)] if setting else []
        return path, [given for given in wrong if given not in NO_REAL_DATATYPE]

    def _fixed_outputs(self):
        """The outputs of earlier steps whose XML gives one datatype, whatever the settings."""
        for step in self.level["steps"].values():
            if step["type"] == "tool" and step["id"] < self.step["id"]:
                xml = judge.tool_xml(self.tools, judge.lineage(step["tool_id"]), step["tool_version"])
                retyped = "ChangeDatatypeAction" in json.dumps(step.get("post_job_actions"))
                outputs = [] if xml is None or retyped else xml.findall("outputs/data")
                yield from ((step, each) for each in outputs if not len(each) and not each.get("format_source"))

    def _feed(self, path, kind, settings):
        number = max(map(int, self.level["steps"])) + 1
        state = json.dumps({"optional": True} | {key: value for key, value in settings.items() if value})
        self.level["steps"][str(number)] = {"id": number, "type": kind, "label": "Planted", "tool_state": state}
        self.step["input_connections"][path] = {"id": number, "output_name": "output"}
        return path, settings


KINDS = {
    "name": "parameter-unknown",
    "option": "parameter-invalid",
    "type": "parameter-invalid",
    "port": "connection-unknown",
    "output_port": "port-unknown",
    "datatype": "connection-unfit",
    "datatype_from_tool": "connection-unfit",
    "collection_shape": ("connection-unfit", "connection-impossible"),
}
"""The check or checks that have to find each kind."""


def ask_galaxy(options):
    elements = (
        element
        for row in judge.rows(options.tools / "index.tsv")
        if (xml := judge.tool_xml(options.tools, row["tool"], row["version"])) is not None
        for element in xml.iterfind("inputs//param[@type='data']")
    )
    question = json.dumps(sorted(set(map(formats_of, elements))))
    scripts = Path(__file__).parents[1] / "scripts"
    command = [options.galaxy_python, "-c", ASK_GALAXY]
    return json.loads(
        subprocess.run(command, input=question, cwd=scripts, capture_output=True, text=True, check=True).stdout
    )


def findings(text, toolbox, scratch):
    path = scratch / "workflow.ga"
    path.write_text(text, encoding="utf-8")
    found = check_workflow(gxsmith.load_workflow(path), toolbox=toolbox)
    return {(each.check, each.severity, each.message) for each in found if each.check.startswith(TOOL_CHECKS)}


def measure(options, misfits, scratch):
    toolbox = gxsmith.Toolbox(tool_dirs=[options.tools / "tools"], offline=True)
    paths = [
        options.iwc / "corpus" / "workflows" / row["folder"] / row["file"]
        for row in judge.rows(options.tools / "workflows.tsv")
    ]
    counts, done = Counter(), set()
    for path in sorted(paths, key=lambda path: path.stat().st_size):
        text = path.read_text(encoding="utf-8")
        known = findings(text, toolbox, scratch)
        for check, severity, message in sorted(known) if options.merged else ():
            print(f"as merged: {path.name}: {severity}: {message} [{check}]")
        for address, step in judge.tool_steps(json.loads(text)):
            tool = judge.lineage(step["tool_id"]), step["tool_version"]
            xml = judge.tool_xml(options.tools, *tool)
            if xml is None or not judge.in_part(tool[0], options.part) or tool in done:
                continue
            done.add(tool)
            for kind in options.kind or KINDS:
                workflow = json.loads(text)
                planter = Planter(workflow, address, xml, misfits, options.tools)
                if fault := getattr(planter, kind)():
                    planter.step["tool_state"] = json.dumps(planter.state)
                    new = findings(json.dumps(workflow), toolbox, scratch) - known
                    is_caught = any(found[0].startswith(KINDS[kind]) for found in new)
                    counts[kind, is_caught] += 1
                    if options.details and not is_caught:
                        print(f"missed {kind}: {path.name} {address} {step['tool_id']}: {fault}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("iwc", type=Path)
    parser.add_argument("tools", type=Path)
    parser.add_argument("galaxy_python")
    parser.add_argument("--part", choices=judge.PARTS, default="all")
    parser.add_argument("--kind", choices=KINDS, action="append")
    parser.add_argument("--details", action="store_true", help="name each fault that is missed")
    parser.add_argument("--merged", action="store_true", help="list what is found before anything is planted")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = measure(options, ask_galaxy(options), Path(scratch))
    print("| Fault | Planted | Caught |\n|---|---|---|")
    for kind in options.kind or KINDS:
        print(f"| {kind.replace('_', ' ')} | {counts[kind, True] + counts[kind, False]} | {counts[kind, True]} |")


if __name__ == "__main__":
    main()
