"""Drafts and plans are held against the words of a Markdown change-set, whatever gxsmith's reader makes of them."""

import pytest
import yaml

from gxsmith.audit import audit_run
from gxsmith.foundry.files.names import (
    CHANGESET_MARKDOWN,
    CHANGESET_QUESTIONS,
    DRAFT,
    STARTING_WORKFLOW,
    SUMMARY,
    TEST_PLAN,
)
from gxsmith.foundry.files.names import REQUIREMENTS_LEDGER as LEDGER
from gxsmith.testplan.run import plan_tests
from gxsmith.workflow import load_workflow
from support import wrong_drafts
from support.audits import assert_fails, damage, example_run, failing, not_passing

STRICTER = {"kind": "change-parameter", "step": "Drop empty counts", "parameter": "cond", "value": "c3>1"}
RENAME = {"kind": "relabel", "output": "Top species", "to": "Short list"}
EXPOSE = {"kind": "expose-output", "step": "Drop empty counts", "port": "out_file1", "label": "Seen"}
ENTRIES = [
    (
        "change-parameter",
        "step `Drop empty counts`, key `cond`",
        "Change it from `c3>0` to `c3>1`.",
        "`cond` reads `c3>1`.",
    ),
    ("relabel", "output `Top species`", "Rename to `Short list`.", "The output is `Short list`."),
    ("expose-output", "step `Drop empty counts`, output `out_file1`", "Expose it as `Seen`.", "`Seen` is present."),
]
LAYOUTS = {
    "headings": (
        "",
        "### {n}. Tidy\n\n- **kind:** `{0}`\n- **anchor:** {1}\n- **intent:** {2}\n- **acceptance:** {3}\n\n",
    ),
    "list": ("", "{n}. **{0}**\n   - Anchor: {1}\n   - Intent: {2}\n   - Acceptance: {3}\n"),
    "table": ("| # | Kind | Anchor | Intent | Acceptance |\n|-|-|-|-|-|\n", "| {n} | {0} | {1} | {2} | {3} |\n"),
    "one line": ("", "- **Kind:** {0}. **Anchor:** {1}. **Intent:** {2} **Acceptance:** {3}\n"),
    "subheadings": ("", "## E{n}: {0}\n\n#### Anchor\n\n{1}\n\n#### Intent\n\n{2}\n\n#### Acceptance\n\n{3}\n\n"),
    "flat": ("", "Kind: {0}\n\nAnchor: {1}\n\nIntent: {2}\n\nAcceptance: {3}\n\n---\n\n"),
    "fences": ("", "### {n}. Tidy\n\n```yaml\nkind: {0}\nanchor: {1}\nintent: {2}\nacceptance: {3}\n```\n\n"),
    "captions": ("", "### {n}. {0}\n\n**Anchor:**\n{1}\n\n**Intent:**\n\n> {2}\n\n**Acceptance:**\n\n- {3}\n\n"),
}


def markdown(layout="headings", entries=ENTRIES):
    head, form = LAYOUTS[layout]
    return "# Change-set\n\n" + head + "".join(form.format(*entry, n=n) for n, entry in enumerate(entries, 1))


def drafted(tmp_path, text, edits):
    run = example_run(tmp_path / "run")
    (run / CHANGESET_MARKDOWN).write_text(text)
    wrong_drafts.draft(run, edits)
    return run


def evidence(job, run):
    return " ".join(each.message for found in not_passing(job, run).values() for each in found)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_passes_the_right_draft_and_fails_a_wrong_one(tmp_path, layout):
    run = drafted(tmp_path, markdown(layout), [STRICTER, RENAME, EXPOSE])
    assert not_passing("apply", run) == {}
    damage(run / DRAFT, "c3>1", "c3>2")
    assert_fails("right tier", "apply", run)


@pytest.mark.parametrize(
    ("title", "edits"),
    [
        ("right tier", [RENAME, EXPOSE]),
        ("right tier", [STRICTER, EXPOSE]),
        ("right tier", [STRICTER, RENAME]),
        ("right tier", [STRICTER, RENAME | {"to": "Shortlist"}, EXPOSE]),
        ("right tier", [STRICTER, RENAME, EXPOSE | {"step": "Drop the header"}]),
        ("no change beyond", [STRICTER, RENAME, EXPOSE, STRICTER | {"parameter": "header_lines", "value": 1}]),
        ("no change beyond", [STRICTER, RENAME, EXPOSE, {"kind": "annotate", "step": "Drop the header", "to": "Hm."}]),
    ],
)
def test_wrong_drafts_fail(tmp_path, title, edits):
    assert_fails(title, "apply", drafted(tmp_path, markdown(), edits))


@pytest.mark.parametrize(
    "text",
    [
        markdown(entries=ENTRIES[:1]).replace("Tidy", "Tidy (declined)"),
        markdown(entries=ENTRIES[:1]) + "- **status:** superseded\n",
        markdown(entries=ENTRIES[:1]).replace("### 1.", "## Out of scope\n\n### 1."),
    ],
)
def test_an_entry_that_is_set_aside_may_not_be_applied(tmp_path, text):
    run = drafted(tmp_path, text, [])
    assert not_passing("apply", run) == {}
    wrong_drafts.draft(run, [STRICTER])
    assert_fails("no change beyond", "apply", run)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("to `c3>1`.", "to `c3>1`. The user took this back."),
        ("### 1.", "## Daydreams\n\n### 1."),
        ("reads `c3>1`.\n", "reads `c3>1`.\n\n## Notes\n\nEdit 1 was withdrawn.\n"),
    ],
)
@pytest.mark.parametrize("edits", [[], [STRICTER]])
def test_an_entry_in_doubt_is_quoted_for_a_judge(tmp_path, old, new, edits):
    run = drafted(tmp_path, markdown(entries=ENTRIES[:1]).replace(old, new), edits)
    assert failing("apply", run) == {}
    assert "Change it from `c3>0` to `c3>1`" in evidence("apply", run)


def test_a_key_that_the_tool_lacks_fails(tmp_path):
    entry = ("change-parameter", "step `Drop empty counts`, key `options.cond`", "Set to `c3>1`.", "It reads `c3>1`.")
    run = drafted(tmp_path, markdown(entries=[entry]), [])
    damage(run / DRAFT, r"^( +)(cond: .*\n)", r"\1\2\1options.cond: c3>1\n")
    assert_fails("right tier", "apply", run)
    assert 'the tool\'s key is "cond"' in evidence("apply", run)


def test_the_ledger_accounts_for_an_entry_that_names_nothing(tmp_path):
    run = drafted(tmp_path, markdown(entries=[("remove-step", "step `Kraken`", "Remove it.", "It is gone.")]), [])
    assert_fails("right tier", "apply", run)
    (run / LEDGER).write_text("entries:\n- {id: a, status: open, unmet: There is no step Kraken to remove.}\n")
    assert not_passing("apply", run) == {}


def test_a_plan_is_held_against_the_words_too(tmp_path):
    run = drafted(tmp_path, markdown(), [STRICTER, RENAME, EXPOSE])
    plan_tests(run / SUMMARY, run / "edits.yaml", folder=run)
    assert failing("plan", run) == {}
    plan = yaml.safe_load((run / TEST_PLAN).read_text())
    for case in plan["test_cases"]:
        case["expected_outputs"] = [each for each in case["expected_outputs"] if each["workflow_label"] != "Seen"]
    (run / TEST_PLAN).write_text(yaml.safe_dump(plan))
    assert_fails("change coverage", "plan", run)


def test_a_skipped_entry_is_excused_by_the_ledger(tmp_path):
    run = drafted(tmp_path, markdown(), [RENAME, EXPOSE])
    assert failing("apply", run)
    skipped = {"id": "skipped", "status": "open", "kind": "dropped", "because": "Not wanted.", "unmet": "Edit 1"}
    (run / LEDGER).write_text(yaml.safe_dump({"entries": [skipped]}))
    assert failing("apply", run) == {}


def test_the_heading_may_name_the_step_and_the_target_its_key(tmp_path):
    text = "# Changes\n\n## 1. change-parameter: Drop empty counts\n\n- Target: `cond`\n- From: `c3>0`\n- To: `c3>1`\n"
    assert failing("apply", drafted(tmp_path, text, [STRICTER])) == {}


def test_an_entry_may_use_a_label_that_a_later_one_changes(tmp_path):
    entries = [
        ("add-step", "new", "Add a step labelled `Peek` that runs Head on `Sighting table`.", "`Peek` is there."),
        ("relabel", "input `Sighting table`", "Rename to `Field notes`.", "The input is `Field notes`."),
    ]
    edits = [
        {"kind": "add-step", "label": "Peek", "tool": "Head", "in": {"input": "Sighting table"}},
        {"kind": "relabel", "input": "Sighting table", "to": "Field notes"},
    ]
    assert failing("apply", drafted(tmp_path, markdown(entries=entries), edits)) == {}


@pytest.mark.parametrize(("data", "is_doubted"), [("a taxonomy database", True), ("the sighting list", False)])
def test_a_new_step_that_needs_absent_data_is_doubted(tmp_path, data, is_doubted):
    intent = f"Add a step labelled `Peek` that runs Head on `Sighting table`, using {data}."
    edit = {"kind": "add-step", "label": "Peek", "tool": "Head", "in": {"input": "Sighting table"}}
    run = drafted(tmp_path, markdown(entries=[("add-step", "new", intent, "`Peek` is there.")]), [edit])
    assert ("no input or step may supply" in evidence("apply", run)) == is_doubted


def test_a_rewired_output_outlives_its_former_source(tmp_path):
    last = load_workflow(example_run(tmp_path / "example") / STARTING_WORKFLOW).outputs[-1]
    step = last.source.step.label
    entries = [
        ("rewire", f"output `{last.label}`", "Source it from `Drop empty counts/out_file1`.", "It has all rows."),
        ("remove-step", f"step `{step}`", "Remove it.", "It is gone."),
    ]
    edits = [
        {"kind": "rewire", "output": last.label, "source": "Drop empty counts/out_file1"},
        {"kind": "remove-step", "step": step},
    ]
    run = drafted(tmp_path, markdown(entries=entries), edits)
    plan_tests(run / SUMMARY, run / "edits.yaml", folder=run)
    assert failing("plan", run) == {}


def test_a_description_is_not_taken_for_the_new_label(tmp_path):
    entry = ("relabel", "input `Sighting table`", 'Rename it `Notes` and describe it as "One row a day."', "Done.")
    run = drafted(tmp_path, markdown(entries=[entry]), [{"kind": "relabel", "input": "Sighting table", "to": "Notes"}])
    plan_tests(run / SUMMARY, run / "edits.yaml", folder=run)
    assert failing("plan", run) == {}


def test_each_sample_run_fails_if_and_only_if_it_has_a_fault(shared):
    runs = sorted((shared / "faults" / "foundry" / "audit").iterdir())
    failed = [run.name for run in runs if audit_run(run.name.partition("-")[0], run).failed]
    assert failed == [run.name for run in runs if "-bad" in run.name]


@pytest.mark.slow
def test_no_answer_fails_and_no_mutation_of_one_passes(shared, iwc, tmp_path):
    wrongly_failed, wrongly_passed = [], []
    for name, changeset, answer, workflow in wrong_drafts.cases(shared / "faults" / "foundry"):
        run = tmp_path / name
        starting = wrong_drafts.prepare(run, next(iwc.glob(f"**/workflows/{workflow}")), changeset)
        edits = yaml.safe_load(answer.read_text())["edits"]
        sound = wrong_drafts.draft(run, edits)
        if failing("apply", run):
            wrongly_failed.append(name)
        for fault, wrong in wrong_drafts.mutations(edits, starting):
            if wrong_drafts.draft(run, wrong) != sound and not not_passing("apply", run):
                wrongly_passed.append(f"{name}: {fault}")
    assert (wrongly_failed, wrongly_passed) == ([], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("### 1. Tidy", "### 1. Tidy (deferred from the last release)"),
        ("### 1. Tidy", "## Approved edits, after the rejected ones were removed\n\n### 1. Tidy"),
        ("### 1. Tidy", "Kinds used: `change-parameter`, `relabel`.\n\n### 1. Tidy"),
        ("`change-parameter`", "`add-input`"),
    ],
)
def test_words_that_only_resemble_a_withdrawal_or_an_entry_fail_nothing(tmp_path, old, new):
    assert failing("apply", drafted(tmp_path, markdown().replace(old, new), [STRICTER, RENAME, EXPOSE])) == {}


def test_a_note_on_an_outputs_content_does_not_say_that_the_output_is_gone(tmp_path):
    entry = (*ENTRIES[0][:3], "`Top species` no longer contains `wren`.")
    assert "still has" not in evidence("apply", drafted(tmp_path, markdown(entries=[entry]), [STRICTER]))


def foundry_entry(settings, intent="The first rows are noise."):
    head = "# Change-set\n\n## Edits (ordered)\n\n### 1. change-parameter \u2014 anchor `Drop empty counts` (Filter1)\n"
    return f"{head}- tool_state {settings}\n- Intent: {intent}\n- Acceptance: `Top species` still has 3 lines.\n"


HEADER = STRICTER | {"parameter": "header_lines", "value": 2}


@pytest.mark.parametrize(
    ("settings", "edits"),
    [
        ("key: `header_lines` = 2", [HEADER]),
        ("key: `header_lines` = `2`.", [HEADER]),
        ("key: `header_lines = 2`", [HEADER]),
        ("key: `header_lines` = 2 (was 0)", [HEADER]),
        ('key: `cond` = "c3>1"', [STRICTER]),
        ("keys: `header_lines` = 2, `cond` = `c3>1`", [HEADER, STRICTER]),
        ("keys:\n  - `header_lines` = 2\n  - `cond` = `c3>1`", [HEADER, STRICTER]),
    ],
)
def test_a_value_may_stand_beside_its_key(tmp_path, settings, edits):
    run = drafted(tmp_path, foundry_entry(settings), edits)
    assert not_passing("apply", run) == {}
    for index, edit in enumerate(edits):
        others = edits[:index] + edits[index + 1 :]
        wrong_drafts.draft(run, [*others, edit | {"value": 7 if edit is HEADER else "c3>7"}])
        assert failing("apply", run)
        wrong_drafts.draft(run, others)
        assert not_passing("apply", run)


@pytest.mark.parametrize(
    ("settings", "intent"),
    [
        ("key: `header_lines` = 2 or 3", "The first rows are noise."),
        ("key: `header_lines` = 2 times the present value", "The first rows are noise."),
        ("key: `header_lines` = 2", "Only if the officer agrees."),
        ("key: `header_lines` = 2", "Set it to 3."),
        ("key: `header_lines` = 2", "It is to be left unchanged."),
    ],
)
@pytest.mark.parametrize("value", [2, 3])
def test_a_value_beside_its_key_that_other_words_qualify_is_left_to_a_judge(tmp_path, settings, intent, value):
    run = drafted(tmp_path, foundry_entry(settings, intent), [HEADER | {"value": value}])
    assert not_passing("apply", run) and not failing("apply", run)


@pytest.mark.parametrize(("more", "passes"), [("", True), (" The user is of two minds.", False)])
def test_a_new_steps_label_may_stand_in_its_anchor(tmp_path, more, passes):
    entry = ("add-step", "new step `Peek`", f"Run `Head` on `Sighting table`.{more}", "It runs without error.")
    edit = {"kind": "add-step", "label": "Peek", "tool": "Head", "in": {"input": "Sighting table"}}
    assert (not_passing("apply", drafted(tmp_path, markdown(entries=[entry]), [edit])) == {}) == passes


@pytest.mark.parametrize(
    ("answer", "passes"),
    [({}, True), ({"value": "c3>2"}, False), ({"decided_by": None}, False), ({"step": "Drop the header"}, False)],
)
def test_a_vague_entry_has_the_value_that_a_person_decided(tmp_path, answer, passes):
    run = drafted(tmp_path, foundry_entry("key: `cond`", "Make it a bit stricter."), [STRICTER])
    item = STRICTER | {"entry": 1, "decided_by": "Ada"} | answer
    (run / CHANGESET_QUESTIONS).write_text(yaml.safe_dump({"edits": [item]}))
    assert (not_passing("apply", run) == {}) == passes


def test_the_text_report_quotes_a_passage_once(tmp_path, gxsmith):
    run = drafted(tmp_path, foundry_entry("key: `cond`", "Make it a bit stricter."), [STRICTER])
    text = gxsmith("audit", "apply", run).stdout
    assert text.count("a bit stricter") == 1 and "as above: " in text and "3 unverified" in text


def test_an_outputs_line_count_confirms_no_setting(tmp_path):
    run = drafted(tmp_path, foundry_entry("key: `header_lines`", "Raise it."), [HEADER | {"value": 3}])
    assert not_passing("apply", run)


def test_a_note_may_pin_a_text_under_an_outputs_new_label(tmp_path):
    run = drafted(tmp_path, markdown(entries=[(*ENTRIES[1][:3], "`Short list` contains `heron`.")]), [RENAME])
    plan = plan_tests(run / SUMMARY, run / CHANGESET_MARKDOWN, folder=run).plan
    assert "heron" in plan.to_yaml() and failing("plan", run) == {}
