"""An export of an older version brings in its own changes, and never undoes a later one."""

import itertools
import json

import pytest

from gxsmith import GxsmithError, diff_workflows, load_workflow
from gxsmith.diff import compare
from support.editing import WORKFLOWS, made, step, text_of, view
from support.folders import copy_of, git, snapshot
from support.history import History

CONDITION = "kind: change-parameter, step: Drop empty counts, parameter: cond, value: "
ANNOTATE = "kind: annotate, step: Drop the header, to: From the editor."
EXPOSE = "kind: expose-output, step: Drop empty counts, port: out_file1, label: Cleaned"
RELEASE = "kind: set-metadata, field: release, value: "
REMOVE = "kind: remove-step, step: Count the sightings"
COLLEAGUE = (CONDITION + "c3>1", EXPOSE, RELEASE + "'0.2'")


@pytest.fixture(params=WORKFLOWS.values(), ids=WORKFLOWS)
def history(request, tmp_path):
    return History(request.param, tmp_path)


@pytest.fixture(params=WORKFLOWS.values(), ids=WORKFLOWS)
def untracked(request, tmp_path):
    return copy_of(request.param, tmp_path)


def changes(old, new):
    return [change.sentence for change in compare(view(text_of(old)), view(text_of(new))).changes]


def refused(gxsmith, workflow, export, *options):
    before = snapshot(workflow.parent)
    result = gxsmith("update", workflow, export, "--offline", *options)
    assert (result.exit_code, snapshot(workflow.parent)) == (1, before), result.output
    return result.output


def test_only_the_exports_own_change_comes_in(gxsmith, history):
    export = history.export(ANNOTATE)
    history.commit(*COLLEAGUE)
    before = text_of(history.path)
    result = gxsmith("update", history.path, export, "--offline")
    assert changes(before, history.path) == ['step "Drop the header": annotation set to "From the editor."']
    assert (result.exit_code, "the export lacks 4 changes" in result.output) == (0, True)


def test_a_frame_keeps_the_steps_that_a_later_commit_gave_it(gxsmith, history):
    export = history.export(ANNOTATE)
    history.commit("kind: set-comment, comment: {index: 0}, steps: [Rank the species]")
    result = gxsmith("update", history.path, export, "--offline")
    assert [member.step.label for member in load_workflow(history.path).comments[0].steps] == ["Rank the species"]
    assert (result.exit_code, 'now holds step "Rank the species"' in result.output) == (0, True)


def test_work_that_is_not_yet_committed_stays_too(gxsmith, history):
    export = history.export(ANNOTATE)
    history.path.write_text(made(history.path, *COLLEAGUE).text)
    assert gxsmith("update", history.path, export, "--offline").exit_code == 0
    assert step(load_workflow(history.path), "Drop empty counts").state["cond"] == "c3>1"


def test_the_history_is_followed_through_a_rename(gxsmith, history):
    export = history.export(ANNOTATE)
    first = history.commit()
    history.commit(*COLLEAGUE)
    moved = history.path.with_name("moved" + "".join(history.path.suffixes))
    git(moved.parent, "mv", history.path.name, moved.name)
    git(moved.parent, "commit", "-qm", "Move")
    for options in ((), ("--base", first)):
        assert gxsmith("update", moved, export, "--offline", *options).exit_code == 0
        assert step(load_workflow(moved), "Drop empty counts").state["cond"] == "c3>1"


def test_a_clash_blocks_and_names_all_three_values(gxsmith, history):
    export = history.export(CONDITION + "c3>9")
    history.commit(*COLLEAGUE)
    said = refused(gxsmith, history.path, export)
    assert all(value in said for value in ("c3>0", "c3>1", "c3>9"))


def test_a_removal_from_the_present_version_comes_in(gxsmith, history):
    history.commit(*COLLEAGUE)
    assert gxsmith("update", history.path, history.export(REMOVE), "--offline").exit_code == 0
    assert "Count the sightings" not in history.path.read_text()


def test_an_export_that_fits_two_versions_is_refused_until_one_is_named(gxsmith, history):
    first = history.commit()
    history.commit(CONDITION + "c3>1")
    export = history.export(CONDITION + "c3>9")
    assert "fits more than one version" in refused(gxsmith, history.path, export)
    assert "clashes" in refused(gxsmith, history.path, export, "--base", first)
    assert gxsmith("update", history.path, export, "--offline", "--base", "HEAD").exit_code == 0
    assert step(load_workflow(history.path), "Drop empty counts").state["cond"] == "c3>9"


def test_raising_a_version_once_more_needs_no_base(gxsmith, history):
    bump = "kind: replace-tool, step: Drop the header, pin: {id: Remove beginning1, version: %s}"
    history.commit(bump % "1.0.1")
    assert gxsmith("update", history.path, history.export(bump % "1.0.2"), "--offline").exit_code == 0
    assert step(load_workflow(history.path), "Drop the header").tool.version == "1.0.2"


def test_an_item_that_both_sides_append_to_a_repeat_is_not_overwritten(gxsmith, history):
    append = "kind: change-parameter, step: [Rank the species, Sum the counts], parameter: operations_1, value: "
    export = history.export(append + "{optype: max, opcol: 3, opround: 'no'}")
    history.commit(append + "{optype: min, opcol: 3, opround: 'no'}")
    assert "clashes" in refused(gxsmith, history.path, export)


def test_an_export_that_takes_back_most_of_a_commit_is_not_taken_for_an_old_one(gxsmith, history):
    start = text_of(history.path)
    history.commit(ANNOTATE, CONDITION + "c3>1", EXPOSE)
    export = history.export(ANNOTATE, start=start)
    assert "fits more than one version" in refused(gxsmith, history.path, export)


def test_a_commit_that_history_itself_undid_raises_no_doubt(gxsmith, history):
    history.commit(CONDITION + "c3>1")
    history.commit(CONDITION + "c3>0", EXPOSE)
    assert gxsmith("update", history.path, history.export(ANNOTATE), "--offline").exit_code == 0
    assert step(load_workflow(history.path), "Drop the header").annotation == "From the editor."


@pytest.mark.parametrize("own", [(), (ANNOTATE,)], ids=["alone", "with another edit"])
@pytest.mark.parametrize("later", [(), (EXPOSE,)], ids=["last", "before other work"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_an_export_with_a_change_that_was_reverted_asks_for_its_base(gxsmith, history, own, later, is_committed):
    first, start = history.commit(), text_of(history.path)
    export = history.export(CONDITION + "c3>1", *own)
    history.commit(CONDITION + "c3>1")
    history.path.write_text(made(start, *later).text)
    if is_committed:
        history.commit()
    assert "fits more than one version" in refused(gxsmith, history.path, export)
    assert gxsmith("update", history.path, export, "--offline", "--base", first).exit_code == 0
    workflow = load_workflow(history.path)
    assert step(workflow, "Drop empty counts").state["cond"] == "c3>1"
    assert bool(workflow.output_named("Cleaned")) == bool(later)


def test_an_export_made_after_a_revert_raises_no_doubt(gxsmith, history):
    start = text_of(history.path)
    history.commit(CONDITION + "c3>1")
    history.path.write_text(start)
    history.commit()
    assert gxsmith("update", history.path, history.export(ANNOTATE), "--offline").exit_code == 0


def test_an_export_that_only_takes_back_a_commit_asks_for_its_base(gxsmith, history):
    history.commit(CONDITION + "c3>1")
    assert "fits more than one version" in refused(gxsmith, history.path, history.export(CONDITION + "c3>0"))


def test_an_export_that_lacks_only_the_release_changes_nothing(gxsmith, history):
    export = history.export()
    history.commit(RELEASE + "'0.2'")
    result = gxsmith("update", history.path, export, "--offline")
    assert (result.exit_code, "Nothing to change" in result.output) == (0, True)


def test_a_commit_of_revisions_raises_no_doubt(gxsmith, tmp_path):
    history = History(WORKFLOWS["ga"], tmp_path)
    pin = "kind: replace-tool, step: Drop the header, "
    pin += "pin: {id: shed.example.org/repos/o/r/t/%s, version: '%s', revision: %s}"
    history.commit(pin % (1, 1, "aaa"))
    history.commit(pin % (1, 1, "bbb"))
    export = history.export(ANNOTATE, pin % (2, 2, "ccc"))
    assert gxsmith("update", history.path, export, "--offline").exit_code == 0


def test_the_layout_shows_that_an_export_was_made_after_a_commit(gxsmith, tmp_path):
    history = History(WORKFLOWS["ga"], tmp_path)
    start = text_of(history.path)
    moved = json.loads(start)
    moved["steps"]["0"]["position"]["top"] += 17
    history.path.write_text(json.dumps(moved, indent=4))
    history.commit(CONDITION + "c3>1")
    refused(gxsmith, history.path, history.export(CONDITION + "c3>9", start=start))
    assert gxsmith("update", history.path, history.export(CONDITION + "c3>9"), "--offline").exit_code == 0


def test_with_no_base_the_replaced_values_are_shown(gxsmith, untracked, tmp_path):
    export = tmp_path / f"export{untracked.suffix}"
    export.write_text(made(untracked, CONDITION + "c3>9").text)
    result = gxsmith("update", untracked, export, "--offline")
    assert (result.exit_code, 'changed from "c3>0" to "c3>9"' in result.output) == (0, True)


def test_a_second_export_of_one_editing_round_does_not_undo_a_colleague(gxsmith, history):
    start = text_of(history.path)
    history.commit(CONDITION + "c3>1")
    first_round = (ANNOTATE, EXPOSE, "kind: annotate, step: Drop empty counts, to: Filters.")
    history.commit(*first_round)
    export = history.export(*first_round, "kind: set-metadata, field: license, value: CC0-1.0", start=start)
    refused(gxsmith, history.path, export)


def test_a_shallow_clone_is_no_evidence(gxsmith, history, tmp_path):
    export = history.export(ANNOTATE)
    history.commit(EXPOSE)
    git(tmp_path, "clone", "-q", "--depth=1", history.path.parent.as_uri(), "shallow")
    assert 'output "Cleaned": removed' in refused(gxsmith, tmp_path / "shallow" / history.path.name, export)


def test_in_a_shallow_clone_an_export_does_not_undo_a_colleagues_value(gxsmith, history, tmp_path):
    export = history.export(ANNOTATE)
    history.commit(CONDITION + "c3>1")
    git(tmp_path, "clone", "-q", "--depth=1", history.path.parent.as_uri(), "shallow")
    path = tmp_path / "shallow" / history.path.name
    message = refused(gxsmith, path, export)
    assert "c3>1" in message and "git fetch --unshallow" in message
    git(path.parent, "fetch", "-q", "--unshallow")
    assert gxsmith("update", path, export).exit_code == 0 and "c3>1" in text_of(path)


@pytest.mark.parametrize(
    "later",
    [
        EXPOSE,
        RELEASE + "'0.10'",
        "kind: annotate, step: Drop empty counts, to: Filters.",
        "kind: add-input, label: Extra, type: text, optional: true",
        "kind: replace-tool, step: Drop the header, pin: {id: Remove beginning1, version: 1.0.10}",
        "kind: change-parameter, step: [Rank the species, Sum the counts], parameter: operations_1|optype, value: max",
    ],
)
def test_with_no_base_nothing_is_removed_or_lowered_until_the_user_says_so(gxsmith, untracked, tmp_path, later):
    base, export = tmp_path / f"base{untracked.suffix}", tmp_path / f"export{untracked.suffix}"
    base.write_text(text_of(untracked))
    export.write_text(made(untracked, ANNOTATE).text)
    untracked.write_text(made(untracked, later).text)
    newer = text_of(untracked)
    assert "--base" in refused(gxsmith, untracked, export)
    assert gxsmith("diff", untracked, export, "--export", "--format", "changeset").exit_code == 2
    assert gxsmith("update", untracked, export, "--offline", "--base", base).exit_code == 0
    assert len(changes(newer, untracked)) == 1
    assert gxsmith("update", untracked, export, "--offline", "--base", untracked).exit_code == 0
    assert changes(untracked, export) == []


def test_a_base_is_refused_for_a_change_set(gxsmith, untracked, examples):
    result = gxsmith("update", untracked, examples / "shorter-list.yml", "--offline", "--base", untracked)
    assert (result.exit_code, "a base is for an export" in result.stderr) == (2, True)


def test_a_new_name_is_believed_beside_small_changes_or_with_a_base(gxsmith, history):
    rename = "kind: set-metadata, field: name, value: Commonest species"
    export = history.export(rename, EXPOSE)
    assert "this is no export of" in gxsmith("update", history.path, export, "--offline").stderr
    assert gxsmith("update", history.path, export, "--offline", "--dry-run", "--base", "HEAD").exit_code == 0
    assert gxsmith("update", history.path, history.export(rename, ANNOTATE), "--offline").exit_code == 0


def test_another_workflow_of_the_same_name_is_refused(gxsmith, untracked, tmp_path):
    other = "class: GalaxyWorkflow\nlabel: Top species\nsteps:\n  Drop the header: {tool_id: cat1}\n"
    (tmp_path / "other.gxwf.yml").write_text(other)
    result = gxsmith("update", untracked, "other.gxwf.yml", "--offline", "--base", untracked)
    assert (result.exit_code, "hardly a step in common" in result.stderr) == (2, True)


@pytest.mark.slow
def test_no_workflow_of_iwc_passes_for_an_export_of_another_in_its_category(corpus, iwc):
    def category(path):
        return path.relative_to(iwc / "corpus" / "workflows").parts[0]

    small = [path for path in corpus if path.stat().st_size < 100_000]
    pairs = [pair for pair in itertools.permutations(small, 2) if category(pair[0]) == category(pair[1])]
    passed = []
    for one, other in pairs:
        try:
            diff_workflows(one, other, export=True)
            passed.append((one.name, other.name))
        except GxsmithError as error:
            assert "this is no export of" in error.message
    assert (len(pairs) > 200, passed) == (True, [])
