"""What a draft may and may not do to a step that an edit adds, upgrades, exposes or extracts an input from."""

import pytest
import yaml

from gxsmith.foundry.files.names import CHANGESET_MARKDOWN, CHANGESET_YAML, DRAFT, STARTING_WORKFLOW
from gxsmith.foundry.files.names import REQUIREMENTS_LEDGER as LEDGER
from gxsmith.foundry.stages.apply import apply_changeset
from support import wrong_drafts
from support.audits import assert_fails, damage, example_run, failing, not_passing

UPGRADE = {"kind": "replace-tool", "step": "Drop empty counts", "version": "1.1.2"}
ADD = {"kind": "add-step", "label": "Peek", "tool": "Head", "in": {"input": "Sighting table"}}
EXPOSE = {"kind": "expose-output", "step": "Drop the header", "port": "out_file1", "label": "Rows"}
REMOVE = {"kind": "remove-step", "step": "Drop the header"}
INSERT = {"kind": "insert-step", "label": "Peek", "tool": "Head", "before": "Drop empty counts", "state": {"rows": 5}}
EXTRACT = {"kind": "extract-input", "step": "Drop the header", "parameter": "num_lines", "label": "Skipped"}
IN_WORDS = {
    "replace-tool": ("step `Drop empty counts`", "Upgrade to 1.1.2."),
    "add-step": ("new `Peek`", "Run `Head` on `Sighting table`."),
    "expose-output": ("step `Drop the header`, port `out_file1`", "Expose as `Rows`."),
    "remove-step": ("step `Drop the header`", "No longer needed."),
}
ALL_DEFAULTS = "Leave every parameter at the tool's default."
OLD_SETTINGS = r"Carry over the old.*\n.*"


def from_yaml(tmp_path, *edits):
    run = example_run(tmp_path / "run", yaml.safe_dump({"changeset": 1, "edits": list(edits)}))
    apply_changeset(run / STARTING_WORKFLOW, run / CHANGESET_YAML, run)
    return run


def from_markdown(tmp_path, edit, anchor=None, intent=None):
    run = from_yaml(tmp_path, edit)
    (run / CHANGESET_YAML).unlink()
    anchor, intent = (anchor, intent) if anchor else IN_WORDS[edit["kind"]]
    entry = f"- Kind: {edit['kind']}\n- Anchor: {anchor}\n- Intent: {intent}\n- Acceptance: The workflow validates.\n"
    (run / CHANGESET_MARKDOWN).write_text(f"# Change-set\n\n## Edit 1\n\n{entry}")
    return run


@pytest.fixture(params=[from_yaml, from_markdown])
def make(request):
    return request.param


def evidence(run):
    return " ".join(each.message for found in not_passing("apply", run).values() for each in found)


@pytest.mark.parametrize(
    ("edit", "old", "new", "said"),
    [
        (UPGRADE, OLD_SETTINGS, "Use the defaults.", "does not carry that over"),
        (UPGRADE, r"\n +settings: .*", "", "does not carry that over"),
        (UPGRADE, r'"cond": "c3>0", ', "", 'had "cond"'),
        (UPGRADE, '"c3>0"', '"c3>9"', 'sets "cond"'),
        (UPGRADE, OLD_SETTINGS, "Keep the settings, but skip comments.", "skip comments"),
        (UPGRADE, r"(input: Drop the header/out_file1\n +out:\n +out_file1:)\n +hide: true", r"\1 {}", "hidden"),
        (UPGRADE, "tool_id: Filter1", "tool_id: Filter1\n    when: $(false)", "$(false)"),
        (ADD, "^  Peek:\n", "  Peek:\n    when: $(false)\n", "$(false)"),
        (ADD, "^  Peek:\n", "  Peek:\n    out: {TODO_rows: {change_datatype: bed}}\n", "TODO_rows"),
        (ADD, "^  Peek:\n", "  Peek:\n    state: {rows: 4}\n", 'sets "rows"'),
        (ADD, ALL_DEFAULTS, 'values: {"rows": 4}', 'sets "rows"'),
        (ADD, ALL_DEFAULTS, "Skip the comment lines.", "Skip the comment lines."),
        (EXPOSE, r"(num_lines: 1\n)(?: +out:.*\n(?: {6}.*\n)*)?", r"\1    out: {out_file1: {hide: true}}\n", "hidden"),
    ],
)
def test_what_no_edit_asks_of_such_a_step_does_not_pass(tmp_path, make, edit, old, new, said):
    run = make(tmp_path, edit)
    assert not_passing("apply", run) == {}
    damage(run / DRAFT, old, new)
    assert said in evidence(run)


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (UPGRADE, OLD_SETTINGS, "Keep the current settings."),
        (UPGRADE, OLD_SETTINGS, "Keep cond c3>0 and header_lines 0 (edit 1)."),
        (ADD, ALL_DEFAULTS, "Use the defaults."),
    ],
)
def test_a_plan_in_other_words_passes(tmp_path, make, edit, old, new):
    run = make(tmp_path, edit)
    damage(run / DRAFT, old, new)
    assert not_passing("apply", run) == {}


@pytest.mark.parametrize(("new", "passes"), [("", False), ("other: ", False), ("section|again: ", True)])
def test_an_upgrade_keeps_each_connection_from_one_source(tmp_path, new, passes):
    run = from_markdown(tmp_path, UPGRADE)
    source = "Drop the header/out_file1"
    damage(run / STARTING_WORKFLOW, f"input: {source}", f"input: {source}\n      again: {source}")
    damage(run / DRAFT, f"input: {source}", f"input: {source}\n      {new}{source}" if new else f"input: {source}")
    assert failing("apply", run) == {}
    assert (not_passing("apply", run) == {}) == passes


@pytest.mark.parametrize(("rows", "passes"), [(4, True), (40, False)])
def test_a_new_step_has_the_value_that_its_entry_gives(tmp_path, rows, passes):
    intent = "Run `Head` on `Sighting table` with `rows` set to 4, and label it `Peek`."
    run = from_markdown(tmp_path, ADD | {"state": {"rows": rows}}, "new `Peek`", intent)
    assert ("no entry gives that value" not in evidence(run)) == passes


def test_an_output_that_an_edit_hides_again_passes(tmp_path):
    hide = {"kind": "set-action", "step": "Drop the header", "port": "out_file1", "action": "hide", "value": True}
    assert not_passing("apply", from_yaml(tmp_path, EXPOSE, hide)) == {}


@pytest.mark.parametrize(
    ("edit", "anchor", "intent"),
    [
        (ADD, "new `Peek`", "Run `Head` on `Species totals`."),
        (
            {"kind": "rewire", "step": "Count the sightings", "port": "input1"},
            "step `Count the sightings`, port `input1`",
            "Feed it from `Species totals`.",
        ),
    ],
)
def test_a_source_may_be_named_by_its_workflow_output(tmp_path, edit, anchor, intent):
    def fed_by(source):
        return edit | ({"in": {"input": source}} if "in" in edit else {"source": source})

    run = from_markdown(tmp_path, fed_by("Rank the species/Ranked totals"), anchor, intent)
    assert not_passing("apply", run) == {}
    wrong_drafts.draft(run, [fed_by("Drop the header/out_file1")])
    assert_fails("no change beyond", "apply", run)


def test_a_removed_default_is_told_in_words(tmp_path):
    edit = {"kind": "change-parameter", "input": "Number of species", "unset": True}
    said = evidence(from_markdown(tmp_path, edit, "input `Number of species`", "Remove the default of 3."))
    assert "asks for no value" in said and "object at" not in said


def test_the_entry_for_a_removal_that_was_not_made_is_open_and_blocks(tmp_path, make):
    run = make(tmp_path, REMOVE)
    assert [name for name in not_passing("apply", run) if "right tier" not in name] == []
    damage(run / LEDGER, "blocking: true", "blocking: false")
    assert "does not block" in evidence(run) and failing("apply", run) == {}
    damage(run / LEDGER, "status: open", "status: resolved")
    assert_fails("uncomputable", "apply", run)


def test_a_closed_entry_for_an_edit_in_doubt_is_left_to_a_judge(tmp_path):
    run = from_markdown(tmp_path, REMOVE, "step `Drop the header`", "Remove it. That is no longer needed.")
    damage(run / LEDGER, "status: open", "status: resolved")
    assert "its entry is not open" in evidence(run) and failing("apply", run) == {}


@pytest.mark.parametrize(
    ("title", "old", "new"),
    [
        ("right tier", '"rows": 5', '"rows": 50'),
        ("right tier", r"input: Peek/\w+", "input: Drop the header/out_file1"),
        ("no change beyond", r"TODO_input: Drop the header/out_file1", "TODO_input: Sighting table"),
    ],
)
def test_an_inserted_step_is_judged(tmp_path, title, old, new):
    run = from_yaml(tmp_path, INSERT)
    assert not_passing("apply", run) == {}
    damage(run / DRAFT, old, new)
    assert_fails(title, "apply", run)


@pytest.mark.parametrize("way", [{"after": "Rank the species"}, {"port": "input"}])
def test_an_inserted_step_may_name_one_of_several_connections(tmp_path, way):
    assert not_passing("apply", from_yaml(tmp_path, INSERT | {"before": "Keep the top species"} | way)) == {}


@pytest.mark.parametrize(("given", "default"), [({}, 1), ({"default": 4}, 4)])
@pytest.mark.parametrize("wrong", ["    default: 7\n", ""])
def test_an_extracted_input_has_the_present_value_or_the_given_one(tmp_path, given, default, wrong):
    run = from_yaml(tmp_path, EXTRACT | given)
    assert not_passing("apply", run) == {}
    damage(run / DRAFT, f"    default: {default}\n", wrong)
    assert_fails("right tier", "apply", run)


@pytest.mark.parametrize(
    "edits",
    [
        [
            EXTRACT | {"step": step, "parameter": "header_lines"}
            for step in ("Drop empty counts", ["Rank the species", "Sort by total"])
        ],
        [UPGRADE | {"state": {"cond": "c3>4"}}, EXTRACT | {"step": "Drop empty counts", "parameter": "cond"}],
        [EXTRACT | {"step": ["Rank the species", "Sum the counts"], "parameter": "ignorelines"}],
    ],
)
def test_an_extracted_input_may_be_shared_planned_or_empty(tmp_path, edits):
    assert not_passing("apply", from_yaml(tmp_path, *edits)) == {}
