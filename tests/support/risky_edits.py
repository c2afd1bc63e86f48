"""Seeded edits of the parts that Galaxy's importer is strict about. Their values are sound or not, by chance."""

from msgspec import to_builtins

from gxsmith.edit.anchors import anchor_of
from support.editing import CUT
from support.random_edits import any_edit

__all__ = ["risky_edits"]

_VALIDATORS = [
    {"type": "regex", "expression": "^a+$"},
    {"type": "regex", "expression": "("},
    {"type": "regex", "expression": "a", "flags": "i"},
    {"type": "regex"},
    {"type": "in_range", "min": 1, "max": 9},
    {"type": "in_range", "min": 9.5, "max": 1},
    {"type": "in_range", "min": "one"},
    {"type": "length", "max": 3},
    {"type": "expression", "expression": "value"},
]
_COLUMNS = [
    {"name": "site", "type": "string", "optional": False},
    {"name": "site/plot", "type": "string", "optional": False},
    {"name": "site", "type": "text", "optional": False},
    {"name": "site"},
    {"name": "n", "type": "int", "optional": True, "default_value": "x"},
]
_SETTINGS = {
    "collection_type": ["list", "list:paired", "list:pair", "sample_sheet", "list:sample_sheet", "record"],
    "format": ["tabular", ["bed", "gtf"], None],
    "default": [3, "a", True, 0.5, "#ff0000", {"class": "File", "location": "https://example.org/a"}, None],
    "multiple": [True, False],
    "restrictions": [["a", "b"], [21, 33], [{"value": "a"}], [{"value": "a", "label": "A"}], [None], [["a"]]],
    "suggestions": [["a"], [1.5], [True], [{"label": "A"}]],
    "validators": [[validator] for validator in _VALIDATORS],
    "column_definitions": [*([column] for column in _COLUMNS), "site"],
    "fields": [[{"name": "a", "type": "File"}], [{"type": "File"}], "auto"],
    "tag": ["group:a"],
}
_TYPES = ["data", "collection", "collection", "text", "text", "int", "long", "float", "boolean", "color"]
_METADATA = {
    "doi": [["doi:10.1000/1"], ["10.1000/1"], ["https://zenodo.org/records/1"], None],
    "readme": ["Short.", "word " * 4100, None],
    "help": ["Short.", "word " * 8100],
    "name": ["Other", None, ""],
    "annotation": ["Other.", None],
    "tags": [["a"], None, []],
    "license": ["MIT", None],
    "release": ["0.2", 2],
    "report": ["# Results", None],
    "creator": [[{"class": "Person", "name": "A"}], [{"class": "Robot"}], [{"class": "Person", "email": 7}], None],
}
_STYLES = [{}, {"color": "blue"}, {"color": "purple"}, {"size": [1]}, {"position": "top"}, {"text_size": 1.5}]
_STYLES += [{"thickness": 2, "line": [[0, 0], [1, 1]]}, {"size": None}, {"bold": "very"}, {"type": "frame"}]
_SUBWORKFLOW = {"class": "GalaxyWorkflow", "inputs": {"In": "data"}, "outputs": {}, "steps": {}}
_SUBWORKFLOWS = [
    _SUBWORKFLOW,
    _SUBWORKFLOW | {"uuid": "x"},
    _SUBWORKFLOW | {"inputs": {"In": {"type": "collection", "collection_type": "pairs"}}},
    _SUBWORKFLOW | {"comments": [{"type": "text", "text": "No size"}]},
]


def risky_edits(workflow, chance):
    """One to three edits. They need not be ones that can be made."""
    return [_risky_edit(workflow, chance) for _ in range(chance.randint(1, 3))]


def _risky_edit(workflow, chance):
    pick = chance.choice
    step = pick(list(workflow.all_steps()))
    level = step.workflow
    anchor = to_builtins(anchor_of(step, level))
    an_input = to_builtins(anchor_of(pick(level.inputs or [step]), level))
    place = {"within": anchor[:-1] if isinstance(anchor, list) else None}
    label = pick([f"New {chance.randrange(99)}"] * 8 + ["x" * 256, "7"])
    settings = {name: pick(_SETTINGS[name]) for name in chance.sample(sorted(_SETTINGS), chance.randint(0, 2))}
    field = pick(sorted(_METADATA))
    wired = {pick(["input_0", "input_1", "input", "first", "In", "In"]): {"input": an_input}}
    new_step = {"kind": "add-step", "label": label, "in": wired, "uuid": pick([None, None, "x"]), **place}
    kinds = ["text", "markdown", "frame", "freehand"]
    edit = pick(
        [
            {"kind": "add-input", "label": label, "type": pick(_TYPES), "optional": True, **settings, **place},
            {"kind": "add-input", "label": label, "type": pick(_TYPES), "optional": True, **settings, **place},
            {"kind": "set-input", "input": an_input, "optional": True, **settings},
            {"kind": "set-metadata", "field": field, "value": pick(_METADATA[field]), **place},
            {"kind": "set-metadata", "field": field, "value": pick(_METADATA[field]), **place},
            {"kind": "add-comment", "type": pick(kinds), "text": pick(["A", None]), "style": pick(_STYLES), **place},
            {"kind": "set-comment", "comment": {"index": 0}, "text": pick(["B", ""]), "style": pick(_STYLES)},
            {"kind": "remove-comment", "comment": {"index": 0}},
            new_step | {"type": "pick_value", "state": {"mode": pick(["first_or_skip", "first"])}},
            new_step | {"type": "pause"},
            new_step | {"pin": CUT},
            {"kind": "add-subworkflow", "label": label, "workflow": pick(_SUBWORKFLOWS), "in": wired, **place},
            {"kind": "set-when", "step": anchor, "when": pick([None, "$(true)"]), "bypass": pick([True, None])},
            any_edit(workflow, pick),
            any_edit(workflow, pick),
            any_edit(workflow, pick),
        ]
    )
    return edit | {"new": chance.random() < 0.5}
