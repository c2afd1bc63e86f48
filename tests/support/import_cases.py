"""Changes to the workflow with every feature, each with the error that it must give, or None where it is sound.

The tests hold these against ``validate``, and against Galaxy's importer.
"""

import copy
import json
from functools import cache

from support.damage import text_of
from support.import_trials import own_bases

__all__ = ["DROPPED", "REFUSED", "SOUND", "text_with"]

GONE = object()
_COLUMN = {"name": "site", "type": "string", "optional": False}


def _text(**settings):
    return json.dumps({"parameter_type": "text"} | settings)


def _sheet(**column):
    return json.dumps({"collection_type": "sample_sheet", "column_definitions": [_COLUMN | column]})


REFUSED = [
    ("field-type", "ga.steps.11.type", ""),
    ("field-type", "ga.annotation", GONE),
    ("field-type", "ga.steps.14.subworkflow.name", GONE),
    ("field-type", "ga.tags", None),
    ("field-type", "ga.comments", None),
    ("field-type", "ga.steps.11.type", GONE),
    ("field-type", "ga.steps.11.post_job_actions", None),
    ("field-type", "ga.steps.11.input_connections", None),
    ("field-type", "ga.steps.11.position.left", "10"),
    ("field-type", "ga.comments.0.color", "purple"),
    ("field-type", "ga.comments.0.data.size", GONE),
    ("field-type", "ga.comments.3.child_steps", None),
    ("field-type", "yml.comments.1.size", GONE),
    ("field-type", "yml.inputs.Kind.restrictions", [21, 33]),
    ("field-type", "yml.inputs.Kind.restrictions", [{"value": "a"}]),
    ("field-type", "yml.steps.Head.state", {5: "x"}),
    ("field-type", "yml.steps.Head.in.input", 0),
    ("field-type", "yml.steps.Inner.run.steps.0.tool_shed_repository.owner", GONE),
    ("malformed", "yml.steps.Head.state.lineNum", {"$link": None}),
    ("malformed", "yml.steps.Head.run", ""),
    ("malformed", "yml.steps.Inner.run.steps.0.tool_state", ""),
    ("subworkflow-reference", "yml.steps.Head.run", {"class": "GalaxyTool", "id": "head"}),
    ("subworkflow-connection", "ga.steps.14.input_connections.Source.0.input_subworkflow_step_id", "0"),
    ("format-marker", "ga.class", "GalaxyWorkflow"),
    ("doi-invalid", "ga.doi", ["10.1000/182"]),
    ("uuid-malformed", "ga.steps.12.workflow_outputs.0.uuid", "x"),
    ("uuid-malformed", "yml.steps.Inner.run.uuid", "x"),
    ("text-too-long", "ga.readme", "x" * 20_001),
    ("text-too-long", "ga.steps.14.subworkflow.help", "x" * 40_001),
    ("comment-invalid", "ga.comments.2.data.line", [[1, 2, 3]]),
    ("comment-invalid", "ga.comments.3.child_comments", [3]),
    ("input-setting", "ga.steps.7.tool_state", "{}"),
    ("input-setting", "ga.steps.7.tool_state", _text(parameter_type="string")),
    ("input-setting", "ga.steps.7.tool_state", _text(restrictions=[21])),
    ("input-setting", "ga.steps.0.tool_state", "null"),
    ("input-setting", "yml.inputs.Rows.restrictions", [3, 4]),
    ("input-collection-type", "yml.inputs.Pairs.collection_type", "list:sample_sheet"),
    ("input-columns", "ga.steps.4.tool_state", _sheet(name="site/plot")),
    ("input-columns", "ga.steps.4.tool_state", _sheet(default_value=3)),
    ("input-columns", "ga.steps.4.tool_state", _sheet(optional="false")),
    ("input-columns", "ga.steps.4.tool_state", _sheet(unit="m")),
    ("input-columns", "yml.inputs.Sheet.column_definitions.0.validators", [{"type": "empty_field"}]),
    ("input-validator", "ga.steps.7.tool_state", _text(validators=[{"type": "in_range", "min": 1}])),
    ("input-validator", "ga.steps.7.tool_state", _text(validators=[{"type": "expression", "expression": "value"}])),
    ("input-validator", "yml.inputs.Name.validators.0.expression", r"\p{Ll}("),
    ("input-validator", "yml.inputs.Name.validators.0.flags", "i"),
    ("input-type", "yml.inputs.Share.type", "double"),
    ("input-type", "yml.steps.Inner.run.inputs.0.format", "tabular"),
    ("input-type", "yml.steps.Inner.run.inputs.1.type", ["int"]),
    ("pick-value", "yml.steps.Pick.state.mode", "first"),
    ("source-spelling", "yml.steps.Head.label", "First rows"),
    ("source-spelling", "yml.comments.3.contains_comments", ["Nothing"]),
    ("subworkflow-reference", "ga.steps.14.content_id", "f2db41e1fa331b3e"),
    ("subworkflow-reference", "yml.steps.Inner.run", "ftp://example.org/inner.ga"),
    ("subworkflow-unused", "ga.subworkflows", {"spare": {"steps": {}}}),
    ("subworkflow-connection", "yml.steps.Inner.when", GONE),
    ("subworkflow-connection", "yml.steps.Inner.in.$step", "Head"),
    ("subworkflow-connection", "ga.steps.14.input_connections.9:Input", {"id": 0, "output_name": "output"}),
]

DROPPED = [
    ("key-dropped", "yml.steps.Head.connect", {"second": "Table"}),
    ("key-dropped", "yml.outputs.Picked", "Pick/output"),
    ("key-dropped", "yml.outputs.Picked", {"source": "Pick/output"}),
    ("key-dropped", "yml.steps.Inner.run.steps.0.runtime_inputs", ["lines"]),
    ("input-type", "yml.inputs.Hint", ["text"]),
    ("pick-value", "yml.steps.Pick.in.second", "Table"),
    ("input-validator", "yml.inputs.Share.max", -1),
]
"""Galaxy imports these, and loses something or can never run them."""

SOUND = [
    (None, "ga.annotation", None),
    (None, "ga.tags", "ecology,birds"),
    (None, "ga.uuid", None),
    (None, "ga.doi", ["https://doi.org/10.1000/182"]),
    (None, "ga.readme", "x" * 20_000),
    (None, "ga.steps.14.post_job_actions", None),
    (None, "ga.steps.11.position", None),
    (None, "ga.comments.0.color", None),
    (None, "ga.steps.7.tool_state", _text(validators=[{"type": "length", "max": 9}])),
    (None, "ga.steps.7.tool_state", _text(parameter_type="color", default="#ff0000")),
    (None, "ga.steps.5.tool_state", _text(parameter_type="integer", validators=[{"type": "in_range", "negate": None}])),
    (None, "yml.uuid", ""),
    (None, "yml.steps.Head.id", "Pick"),
    (None, "yml.inputs.Table.optional", "false"),
    (None, "yml.inputs.Table.format", "tabular"),
    (None, "yml.inputs.Table.uuid", "x"),
    (None, "yml.inputs.Hint.type", ["text"]),
    (None, "yml.inputs.Name.validators.0.expression", r"(?<word>\p{Ll}+)(?<=e.*)"),
    (None, "yml.inputs.Sheet.column_definitions.0.type", GONE),
    (None, "yml.creator.1.class", GONE),
    (None, "yml.comments.3.type", GONE),
    (None, "yml.steps.Head.id", "head"),
    (None, "yml.steps.Head.in.input", "0/output"),
]


@cache
def _bases():
    bases = own_bases()
    return {"ga": bases["every-feature.ga"], "yml": bases["every-feature.gxwf.yml"]}


def text_with(route, value):
    """The workflow's text after one change. A route begins with the format."""
    form, *keys, last = route.split(".")
    holder = top = copy.deepcopy(_bases()[form])
    for key in keys:
        holder = holder[int(key) if isinstance(holder, list) else key]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return text_of(top)
