"""Entries that name steps by number or tool, list several labels, or keep a label in their heading."""

import pytest

from gxsmith.edit.changeset.model import written_fields
from support.editing import as_native
from support.markdown_entries import applied, entry, read

UNLABELLED = as_native("""class: GalaxyWorkflow
doc: Sorts a table.
inputs: {Table: data}
steps:
  - {tool_id: sorter, tool_version: "1.0", in: {input: Table}, tool_state: {order: DESC}}
  - {tool_id: cutter, tool_version: "1.0", in: {input: 1/sorted}, tool_state: {columns: c1}}
  - {tool_id: counter, tool_version: "1.0", in: {input: 2/cut}}
""")


def edits_of(markdown):
    outcomes = applied(markdown, UNLABELLED).outcomes
    return [None if one.status == "blocked" else written_fields(one.edit) for one in outcomes]


@pytest.mark.parametrize("anchor", ["step `1: sorter`", "`1 (sorter)`", "the unlabelled sorting step (id 1)"])
def test_a_step_is_known_by_its_number(anchor):
    [edit] = edits_of(entry("change-parameter", f"{anchor}, key `order`", "Set it to `ASC`."))
    assert (edit["step"], edit["value"]) == ({"index": 1}, "ASC")


def test_a_number_with_another_steps_tool_is_not_guessed():
    assert edits_of(entry("change-parameter", "step `2: sorter`, key `order`", "Set it to `ASC`.")) == [None]


@pytest.mark.parametrize("place", ["2: cutter", "9: absent"])
def test_a_number_and_a_tool_are_never_a_setting(place):
    edits = edits_of(
        entry("add-step", f"new, after `{place}`", "Add a step labelled `QC` that runs `fastqc` on `Table`.")
    )
    assert not any(edit and edit.get("state") for edit in edits)
    assert edits != [None] or place == "9: absent"


def test_a_source_is_known_by_its_tool_and_port():
    [edit] = edits_of(
        entry("rewire", "`counter` step, input `input`", "From: `cutter` / `cut`. To: `sorter` / `sorted`")
    )
    assert edit["source"] == {"step": {"index": 1}, "port": "sorted"}


def test_the_workflows_own_annotation_needs_no_anchor():
    text = '1. **Text** - *annotate*. The workflow annotation says "Sorts a table." It should say "It counts."\n'
    assert [edit["to"] for edit in edits_of(text)] == ["It counts."]


@pytest.mark.parametrize(
    "pairs",
    [
        "- `Counts` → `Gene counts`\n- `QC report` → `Quality report`\n",
        "\n  | old | new |\n  |---|---|\n  | `Counts` | `Gene counts` |\n  | `QC report` | `Quality report` |\n\n",
    ],
)
def test_listed_outputs_are_relabelled(pairs):
    text = f"### 1. relabel\n\n- Anchor: two workflow outputs\n{pairs}- Acceptance: the test keys follow.\n"
    assert read(text) == [{"output": "Counts", "to": "Gene counts"}, {"output": "QC report", "to": "Quality report"}]


def test_a_new_inputs_label_may_be_its_heading():
    text = "1. **add-input** \u2014 `Least size`\n   - Anchor: new\n   - Type: integer, default `9`\n\n"
    assert read(text) == [{"label": "Least size", "type": "integer", "default": 9}]


def test_a_port_of_a_new_step_is_exposed_by_name():
    first = entry("add-step", "new `Size`", "Run tool `wc_gnu` on `Reference`.")
    second = entry("add-output", "`Size` (new in entry 1)", "Expose `out_file1` as `Line count`.", number=2)
    assert read(first + second)[1] == {"step": "Size", "port": "out_file1", "label": "Line count"}


def test_a_step_that_is_to_stay_is_no_value():
    intent = "Change `mode` from `fast` to `exact`. You wanted `Map` to stay on `fast`."
    assert read(entry("change-parameter", "step `Trim reads`", intent))[0]["value"] == "exact"


def test_a_step_goes_with_the_one_that_is_named_beside_it():
    text = "1. **Fewer pictures** - *remove-step*. Remove `Report` and its plotting step, `Plot`.\n"
    assert read(text) == [{"step": "Report"}, {"step": "Plot"}]


@pytest.mark.parametrize("verb", ["Expose `{}` as", "Promote `{}` under the label"])
def test_ports_that_the_file_does_not_list_are_exposed_by_name(verb):
    intent = verb.format("log") + ' "Sort log" and `stats` as "Sort statistics".'
    edits = edits_of(entry("expose-output", "step 1 (`sorter`)", intent))
    assert [(edit["port"], edit["label"]) for edit in edits] == [("log", "Sort log"), ("stats", "Sort statistics")]


def test_a_relabel_may_have_its_labels_in_two_columns():
    head = "| No. | Kind | Target | From | To | Reason |\n|---|---|---|---|---|---|\n"
    text = head + "| 1 | relabel | step | `Map` | `Align` | Match its twin, `Plot` |\n"
    assert read(text) == [{"step": "Map", "to": "Align"}]


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (("relabel", "step `Map`", "Fix the spelling: `Mapping`."), {"step": "Map", "to": "Mapping"}),
        (
            ("add-input", "new", "Add a dataset input, `Mask`, restricted to format `bed`."),
            {"label": "Mask", "type": "data", "format": "bed"},
        ),
        (
            ("add-input", "new", 'Add an integer input called `Size`, documented as "In base pairs."'),
            {"label": "Size", "type": "integer", "annotation": "In base pairs."},
        ),
    ],
)
def test_other_usual_wordings(cells, wanted):
    assert read(entry(*cells)) == [wanted]


def test_either_step_is_no_choice():
    text = entry("remove-step", "`Report` and `Plot`", "Delete both. Nothing else reads from either step.")
    assert read(text) == [{"step": "Report"}, {"step": "Plot"}]
