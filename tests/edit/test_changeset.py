"""Reading change-sets: YAML with all its mistakes at once, the schema, and the Foundry's Markdown."""

import json

import jsonschema
import pytest
import yaml
from msgspec import to_builtins

from gxsmith.changesets import load_changeset, parse_changeset
from gxsmith.edit.changeset.model import changeset_schema
from gxsmith.errors import GxsmithError
from support.editing import CUT, EXAMPLES, changeset_text

MISTAKEN = """\
changeset: 1
titel: Oops
edits:
  - kind: relable
  - kind: rewire
    step: Top
    prot: input
    source: A
  - {kind: annotate, step: 1, to: X}
  - {kind: relabel, step: A, output: B, to: C}
  - {kind: set-metadata, field: licence, value: MIT}
  - {kind: change-parameter, step: A, parameter: x}
  - {kind: remove-step, step: A, step: B}
"""
VALID = [
    "kind: change-parameter, step: [A, {index: 2}], parameter: a|b, value: null, changes: [X]",
    "kind: rewire, step: A, port: input, source: [{input: B}, {step: C, port: out}]",
    "kind: add-input, label: B, type: data, format: [bed]",
    "kind: relabel, output: {step: A, port: out}, to: null",
    {"kind": "add-step", "label": "A", "pin": CUT, "in": {"input": {"input": "B"}}},
]


def test_all_mistakes_are_reported_with_lines_and_hints():
    with pytest.raises(GxsmithError) as caught:
        parse_changeset(MISTAKEN, "changes.yml")
    found = [(error.at.line, error.hint) for error in caught.value.errors]
    assert found == [
        (2, 'did you mean "title"?'),
        (4, 'did you mean "relabel"?'),
        (7, 'did you mean "port"?'),
        (9, 'write "1" in quotes for a label, or {index: 1} for a number'),
        (10, None),
        (11, 'did you mean "license"?'),
        (12, None),
        (13, "keep one; a new edit starts with a dash"),
    ]
    assert "changes.yml:10: edit 4 (relabel): it needs exactly one of" in str(caught.value)


def test_yaml_json_and_our_own_output_read_alike():
    changeset = parse_changeset(changeset_text(*VALID))
    edits = [entry.edit for entry in changeset.entries]
    for text in (changeset.to_yaml(), json.dumps(yaml.safe_load(changeset_text(*VALID)))):
        assert [entry.edit for entry in parse_changeset(text).entries] == edits


def test_the_published_schema_is_current_and_agrees_with_the_reader():
    schema = json.loads((EXAMPLES.parent / "schema" / "changeset.schema.json").read_text())
    assert schema == changeset_schema(), "run: gxsmith schema > schema/changeset.schema.json"
    validator = jsonschema.Draft202012Validator(schema)
    validator.validate(yaml.safe_load(changeset_text(*VALID)))
    for wrong in (
        "kind: relable",
        "kind: remove-step",
        "kind: remove-step, step: 1",
        "kind: remove-step, step: A, x: 1",
    ):
        assert not validator.is_valid(yaml.safe_load(changeset_text(wrong)))


def read(markdown):
    """Each entry as its edit's own fields, or None when it is only prose."""
    found = [entry.edit and to_builtins(entry.edit) for entry in parse_changeset(markdown, "changes.md").entries]
    return [edit and {k: v for k, v in edit.items() if k not in ("kind", "intent", "acceptance")} for edit in found]


def row(kind, anchor, decision):
    header = "| # | kind | anchor | decision | acceptance |\n|---|---|---|---|---|"
    return f"{header}\n| 1 | {kind} | {anchor} | {decision} | Fine. |\n"


def heading(kind, anchor, decision):
    return f"## Edits\n\n### 1. {kind} \u2014 {anchor}\n- {decision}\n- Acceptance: fine.\n"


def item(kind, anchor, decision):
    return f"1. **{kind}** {anchor}\n   - {decision}\n"


KEY = "step `Trim`, key `adv|min`"
SET = {"step": "Trim", "parameter": "adv|min"}


@pytest.mark.parametrize("layout", [row, heading, item])
@pytest.mark.parametrize(
    ("kind", "anchor", "decision", "expected"),
    [
        ("change-parameter", KEY, "Set `20` (was `10`).", SET | {"value": 20}),
        ("change-parameter", KEY, "Raise it from `10` to `20`.", SET | {"value": 20}),
        ("change-parameter", KEY, "`10` \u2192 `0.10`", SET | {"value": "0.10"}),
        ("change-parameter", KEY, "**Applied: `min: null`.** No limit.", SET | {"value": None}),
        ("change-parameter", "step `Trim`", "`adv|min` = `no`", SET | {"value": "no"}),
        ("change-parameter", "input `Depth`", "Set the default to `30`.", {"input": "Depth", "value": 30}),
        ("change-parameter", KEY, "Use a stricter threshold.", None),
        ("change-parameter", KEY, "Set `20` or `30`.", None),
        ("change-parameter", KEY, "Do not set it to `20`.", None),
        ("change-parameter", "the trimming step", "Set `20`.", None),
        ("relabel", "output `a_b`", "Rename to `A b`.", {"output": "a_b", "to": "A b"}),
        ("relabel", "`a_b` \u2192 `A b`", "Readable.", {"name": "a_b", "to": "A b"}),
        ("annotate", "step `Trim`", 'Set the annotation to "Trims reads."', {"step": "Trim", "to": "Trims reads."}),
        ("annotate", "frame `qc`", "Remove the frame: it is empty.", {"comment": "qc"}),
        ("remove-step", "step `Plot`", "Unused.", {"step": "Plot"}),
        ("remove-output", "`Plot image`", "Unused.", {"output": "Plot image"}),
        (
            "expose-output",
            "step `Trim`, port `log`",
            "Expose as `Log`.",
            {"step": "Trim", "port": "log", "label": "Log"},
        ),
        (
            "rewire",
            "step `QC`, port `in`",
            "Connect to `Trim/out`.",
            {"step": "QC", "port": "in", "source": "Trim/out"},
        ),
        ("add-input", "new `Mask`", "type `data`, format `bed`", {"label": "Mask", "type": "data", "format": "bed"}),
        ("replace-tool", "step `QC`", "Replace `fastqc` with `falco`.", {"step": "QC", "tool": "falco"}),
        ("replace-tool", "step `QC`", "Bump from 1.1 to 1.2+galaxy0.", {"step": "QC", "version": "1.2+galaxy0"}),
        (
            "add-step",
            "new `QC`",
            "Run tool `fastqc` on `Reads`.",
            {"label": "QC", "tool": "fastqc", "in": {"TODO_input": "Reads"}},
        ),
    ],
)
def test_markdown_entries(layout, kind, anchor, decision, expected):
    assert read(layout(kind, anchor, decision)) == [expected]


def test_leaving_alone_is_no_edit_and_an_unknown_kind_is_not_skipped():
    assert read(row("change-parameter", KEY, "**Left unchanged.** `null` is rejected.")) == []
    assert read("## Out of scope\n\n" + row("remove-step", "`A`", "Later.")) == []
    assert read(row("reorder-steps", "`A`", "Move it.")) == [None]
    assert read("# Efficiency\n\nNothing to improve.\n") == []


def test_one_described_value_holds_back_the_whole_entry():
    keys = "tool_state keys:\n  - `a` = 1\n  - `b` = whatever the source uses"
    assert read(heading("change-parameter", "anchors `X`, `Y` (cut 1.0)", keys)) == [None]


def test_upstreams_change_sets(shared):
    def edits(name):
        return [
            entry.edit
            for entry in load_changeset(shared / "formats/changesets" / name / "galaxy-workflow-changeset.md").entries
        ]

    assert [(edit.parameter, edit.value) for edit in edits("demo-table")] == [("min_length", None), ("comment", "")]
    table = edits("bamtofastq-table")
    assert [edit.value for edit in table[:6]] == [None, [], ["256", "2048"], [], None, ""]
    assert [(edit.kind, edit.comment) for edit in table[6:]] == [
        ("remove-comment", "stage-input"),
        ("remove-comment", "stage-qc-stats"),
    ]
    headings = edits("bamtofastq-headings")
    assert len({(edit.step, edit.parameter) for edit in headings}) == len(headings) == 43
    assert sum(edit.value is False for edit in headings) == 7
