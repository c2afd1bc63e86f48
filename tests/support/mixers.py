"""A workflow whose tool has a conditional, a repeat and two outputs, with the definitions that it needs."""

import json

import yaml

from gxsmith.document import dump_yaml
from gxsmith.tools.build import new_state
from gxsmith.tools.toolbox import Toolbox
from support.editing import as_native
from support.shed_tools import tool_xml, write_tools

FORMS = ["ga", "gxformat2"]
_TABLE = '<param name="{}" type="data" format="tabular"/>'
_MIX = f"""{_TABLE.format("input")}<param name="n" type="integer" value="1"/>
<conditional name="mode">
  <param name="how" type="select"><option value="a"/><option value="b"/><option value="c"/></param>
  <when value="a"><param name="alpha" type="integer" value="5"/></when>
  <when value="b">{_TABLE.format("ref")}<param name="beta" type="text" value="x"/></when>
  <when value="c"><param name="gamma" type="float" value="0.5"/></when>
</conditional>
<repeat name="more" title="More">{_TABLE.format("file")}<param name="w" type="integer" value="1"/></repeat>"""
_TWO = '<data name="out" format="tabular"/><data name="log" format="txt"/>'
_ONE = _TABLE.format("text") + '<param name="n" type="integer" value="3"/>'
_TOOLS = {
    "mix": {
        "1.0": tool_xml("mix", "1.0", _MIX, _TWO),
        "2.0": tool_xml("mix", "2.0", _MIX.replace("</repeat>", '<param name="z" type="boolean"/></repeat>'), _TWO),
    },
    "one": {"1.0": tool_xml("one", "1.0", _ONE, '<data name="only" format="tabular"/>')},
    "plot": {"1.0": tool_xml("plot", "1.0", _ONE, '<data name="image" format="png"/>')},
}
_WORKFLOW = """
class: GalaxyWorkflow
release: "0.9"
inputs:
  In: {type: data, format: [tabular]}
  Ref: data
  N: {type: int, default: 2}
outputs:
  Result: {outputSource: B/out}
  Log: {outputSource: B/log}
steps:
  A:
    tool_id: mix
    tool_version: "1.0"
    in: {input: In, mode|ref: Ref, n: N, more_0|file: In, more_1|file: Ref}
    state: {mode: {how: b, beta: q}, more: [{w: 4}, {w: 6}]}
  B:
    tool_id: mix
    tool_version: "1.0"
    in: {input: A/out}
    state: {n: 7, mode: {how: a, alpha: 9}}
    out: {out: {rename: "#{input | basename} mixed"}}
"""


def write_mixers(folder):
    return write_tools(folder, _TOOLS)


def mixer_workflow(form, tools, depth=0):
    """The text, with the steps ``depth`` subworkflows deep, each called Inner. A .ga file has whole states."""
    workflow = yaml.safe_load(_WORKFLOW)
    for _ in range(depth):
        step = {"in": {name: name for name in workflow["inputs"]}, "run": workflow}
        workflow = yaml.safe_load(_WORKFLOW) | {"outputs": {"Result": {"outputSource": "Inner/Result"}}}
        workflow["steps"] = {"Inner": step}
    if form == "gxformat2":
        return dump_yaml(workflow)
    native = inner = json.loads(as_native(dump_yaml(workflow)))
    for _ in range(depth):
        inner = inner["steps"]["3"]["subworkflow"]
    definition = Toolbox(tool_dirs=[tools]).definition("mix", "1.0").value
    for step in (inner["steps"]["3"], inner["steps"]["4"]):
        step["tool_state"] = json.dumps(
            new_state(definition, json.loads(step["tool_state"]), step["input_connections"])
        )
    return json.dumps(native, indent=4)


def write_mixer_workflow(folder, form, tools, depth=0):
    path = folder / ("mix.ga" if form == "ga" else "mix.gxwf.yml")
    path.write_text(mixer_workflow(form, tools, depth))
    return path
