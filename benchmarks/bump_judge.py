"""Judge a step that was moved to another version. This reads plain JSON and tool XML, and uses nothing of gxsmith."""

import csv
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

DATA = ("data", "data_collection", "hidden_data")
TRUE = ("true", "yes", "on", "1")
PARTS = ("all", "development", "held-back")


class Setting(NamedTuple):
    """A parameter that is in effect. ``holder`` is the mapping of the state that it belongs in."""

    name: str
    element: ElementTree.Element
    holder: dict
    value: object
    default: object

    @property
    def type(self):
        return self.element.get("type")


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def lineage(tool_id):
    return tool_id.rpartition("/")[0] if "/repos/" in tool_id else tool_id


def in_part(tool, part):
    """A third of the tools, by the hash of their id, are held back while the code is developed."""
    is_held = int(hashlib.sha256(tool.rpartition("/")[2].encode()).hexdigest(), 16) % 3 == 0
    return part == "all" or is_held == (part == "held-back")


@cache
def tool_xml(tools: Path, tool, version):
    path = tools / "tools" / (tool if "/" in tool else f"stock/{tool}") / f"{version}.xml"
    return ElementTree.parse(path).getroot() if path.exists() else None


def step_at(workflow, address):
    """The workflow or subworkflow that holds a step such as ``19/5``, and the step."""
    *outer, last = address.split("/")
    for number in outer:
        workflow = workflow["steps"][number]["subworkflow"]
    return workflow, workflow["steps"][last]


def tool_steps(workflow, prefix=""):
    for number, step in workflow["steps"].items():
        if step.get("subworkflow"):
            yield from tool_steps(step["subworkflow"], f"{prefix}{number}/")
        elif step["type"] == "tool" and step.get("tool_id"):
            yield prefix + number, step


def links(step):
    """The sources of each connection."""
    found = {name: link if isinstance(link, list) else [link] for name, link in step["input_connections"].items()}
    return {name: [(end["id"], end["output_name"]) for end in ends] for name, ends in found.items() if ends}


def settings(xml, step, state=None):
    """Each parameter in effect, by its flat name."""
    state = json.loads(step["tool_state"]) if state is None else state
    return dict(_settings(xml.findall("inputs/*"), state, "", links(step)))


def _settings(elements, state, prefix, connected):
    by_name = {_name(element): element for element in elements if element.tag in _TAGS}
    for name, element in by_name.items():
        path, stored = prefix + name, state.get(name)
        if element.tag == "param":
            default = _plain(element, _default(element))
            value = _plain(element, stored) if name in state else default
            yield path, Setting(name, element, state, "<connected>" if path in connected else value, default)
        elif element.tag == "repeat":
            least = max(int(element.get("default", 0)), int(element.get("min", 0)))
            for index, item in enumerate([{}] * least if stored is None else stored):
                yield from _settings(element, item, f"{path}_{index}|", connected)
        elif element.tag == "section":
            yield from _settings(element, stored or {}, f"{path}|", connected)
        else:
            [(selector_path, selector)] = _settings([element.find("param")], stored or {}, f"{path}|", connected)
            yield selector_path, selector
            for when in element.findall("when"):
                if _plain(selector.element, when.get("value")) == selector.value:
                    yield from _settings(when, stored or {}, f"{path}|", connected)
                    break


_TAGS = ("param", "repeat", "section", "conditional")


def _name(element):
    return element.get("name") or element.get("argument", "").lstrip("-").replace("-", "_")


def _flag(element, name):
    return element.get(name, "").lower() in TRUE


def _default(element):
    if element.get("type") == "boolean":
        return _flag(element, "checked")
    if element.get("type") != "select":
        return element.get("value")
    options = element.findall("option")
    chosen = [option.get("value") for option in options if _flag(option, "selected")]
    if _flag(element, "multiple"):
        return chosen
    if not chosen and not _flag(element, "optional"):
        chosen = [option.get("value") for option in options]
    return chosen[0] if chosen else None


def _plain(element, value):
    kind = element.get("type")
    if kind in DATA or (isinstance(value, dict) and "__class__" in value):
        return None
    if kind == "boolean":
        return str(value).lower() in TRUE or value == element.get("truevalue", "true")
    if value in (None, "", []):
        return None
    if _flag(element, "multiple"):
        return sorted(map(str, value if isinstance(value, list) else str(value).split(",")))
    if kind in ("integer", "float") and not str(value).startswith("$"):
        return float(value)
    return value if isinstance(value, dict | list) else str(value)


def _chosen(found):
    """The names and values that are not defaults. Connections count."""
    return [(each.name, each.value) for each in found.values() if each.value != each.default]


def _named_values(found):
    return [(each.name, each.value) for each in found.values()]


def judge_applied(old_xml, new_xml, old, ours, real):
    """Say whether our step is wrong, equals the real one, or keeps what the real commit changed. And why."""
    before, mine, theirs = settings(old_xml, old), settings(new_xml, ours), settings(new_xml, real)
    lost = [pair for pair in _chosen(before) if pair not in _named_values(mine)]
    invented = [pair for pair in _chosen(mine) if pair not in _named_values(before)]
    loose = [name for name in links(ours) if name not in mine and (name in before or name not in links(old))]
    if lost or invented or loose or sorted(links(old).values()) != sorted(links(ours).values()):
        return "wrong", f"lost {lost}, invented {invented}, loose {loose}"
    values = [{path: each.value for path, each in found.items()} for found in (mine, theirs)]
    if values[0] == values[1]:
        return "equal to Galaxy's", ""
    differences = {path: [side.get(path) for side in values] for path in values[0] | values[1]}
    return "keeps what the commit changed", {path: pair for path, pair in differences.items() if pair[0] != pair[1]}


def judge_blocked(old_xml, new_xml, workflow, old, real):
    """A block is needless when the real commit kept all that the author had chosen, and had to add nothing.

    It is also right when one job for a collection would become one job for each of its datasets, or the reverse.
    """
    before, theirs = settings(old_xml, old), settings(new_xml, real)
    outputs = [{output.get("name") for output in xml.findall("outputs/*")} for xml in (old_xml, new_xml)]
    lost = [pair for pair in _chosen(before) if pair not in _named_values(theirs)]
    lost += sorted(used_outputs(workflow, old) & (outputs[0] - outputs[1]))
    added = [pair for pair in _chosen(theirs) if pair not in _named_values(before)]
    for name, [(number, _), *_] in links(old).items():
        if name in before and name in theirs and workflow["steps"][str(number)]["type"] == "data_collection_input":
            modes = {(side[name].type, _flag(side[name].element, "multiple")) for side in (before, theirs)}
            if modes == {("data", True), ("data", False)}:
                return "rightly blocked", f"{name} has another number of jobs"
    if lost or added:
        return "rightly blocked", f"the commit lost {lost}, and added {added}"
    return "needlessly blocked", ""


def used_outputs(workflow, step):
    ends = [end for other in workflow["steps"].values() for ends in links(other).values() for end in ends]
    promised = {output["output_name"] for output in step.get("workflow_outputs") or ()}
    return promised | {port for number, port in ends if number == step["id"]}


def keeps_repository(old, ours):
    was, now = (step.get("tool_shed_repository") or {} for step in (old, ours))
    return all(now.get(key) == was[key] for key in was if key != "changeset_revision")


def listed(step):
    return {output["name"]: output["type"] for output in step.get("outputs") or ()}


def changes_beside_version(old, ours):
    """The keys of a step that differ, other than those that say which version it runs."""
    keys = (old.keys() | ours.keys()) - {"tool_id", "content_id", "tool_version", "tool_shed_repository"}
    changed = sorted(key for key in keys if old.get(key) != ours.get(key))
    return changed if keeps_repository(old, ours) else [*changed, "tool_shed_repository"]
