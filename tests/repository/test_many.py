"""One change for many workflows, one edit on the command line, and releases as people make them."""

import json
import shutil

import pytest
from click.shell_completion import ShellComplete

from gxsmith import find_steps, load_workflow
from gxsmith.cli.main import cli
from support.editing import CUT, WORKFLOWS, changeset_text, edit, made, step, text_of, wiring
from support.folders import copy_of, git, snapshot
from support.history import History

both_formats = pytest.mark.parametrize("workflow", WORKFLOWS.values(), ids=WORKFLOWS)
EVERY_SORT = ("change-parameter", "step={tool: sort1, all: true}", "parameter=order", "value=ASC")
OTHER = "class: GalaxyWorkflow\nsteps: {Cut: {tool_id: Cut1}}\n"


@pytest.fixture
def repository(tmp_path):
    """Two folders, one of them with two workflows, and a third whose workflow has none of their steps."""
    paths = [copy_of(workflow, tmp_path / "workflows") for workflow in WORKFLOWS.values()]
    twin = paths[0].with_name("twin.ga")
    twin.write_text(made(paths[0], "kind: set-metadata, field: name, value: Twin").text)
    (tmp_path / "workflows/other").mkdir()
    (tmp_path / "workflows/other/other.gxwf.yml").write_text(OTHER)
    return [*paths, twin]


def test_every_match_changes_with_one_release_for_each_folder(gxsmith, repository):
    result = gxsmith("edit", "workflows", "--release", *EVERY_SORT, "--offline")
    assert "3 workflows changed, 0 already so, 1 passed over" in result.stdout, result.output
    assert len(find_steps(["workflows"], parameter="order", value="ASC").matches) == 3
    assert [load_workflow(path).metadata["release"] for path in repository] == ["0.2"] * 3
    changelog = repository[0].with_name("CHANGELOG.md").read_text()
    assert (changelog.count("## [0.2]"), "- Twin: " in changelog, "- Top species: " in changelog) == (1, True, True)


def test_a_workflow_without_the_label_is_passed_over_and_none_at_all_fails(gxsmith, repository):
    assert gxsmith("edit", "workflows", "relabel", "output=Top species", "to=Best", "--offline").exit_code == 0
    assert gxsmith("validate", *repository).exit_code == 0
    result = gxsmith("edit", "workflows", "relabel", "output=Top species", "to=Best", "--offline")
    assert (result.exit_code, "4 passed over" in result.output) == (1, True)


def test_an_edit_that_fits_no_workflow_is_not_dropped(gxsmith, repository, tmp_path):
    edits = (f"kind: annotate, step: {{tool: {tool}, all: true}}, to: Sorts." for tool in ("sort1", "srot1"))
    before = snapshot(tmp_path)
    result = gxsmith("update", "workflows", "-", "--offline", input=changeset_text(*edits))
    assert (result.exit_code, "standard input:4" in result.stderr, snapshot(tmp_path)) == (2, True, before)


def test_one_blocked_workflow_leaves_every_file_as_it_is(gxsmith, repository, tmp_path):
    (tmp_path / "workflows/other/other.gxwf.yml").write_text(OTHER.replace("Cut1", "sort1"))
    before = snapshot(tmp_path)
    result = gxsmith("edit", "workflows", *EVERY_SORT, "--offline", "--release")
    assert (result.exit_code, "1 of 4 workflows blocked" in result.stderr, snapshot(tmp_path)) == (1, True, before)


def test_a_shared_import_changes_once_when_all_its_users_are_named(gxsmith, tmp_path):
    (tmp_path / "part.gxwf.yml").write_text(
        "class: GalaxyWorkflow\nsteps: {S: {tool_id: sort1, state: {order: DESC}}}\n"
    )
    for name in "ab":
        (tmp_path / f"{name}.gxwf.yml").write_text("class: GalaxyWorkflow\nsteps: {Inner: {run: part.gxwf.yml}}\n")
    assert gxsmith("edit", "a.gxwf.yml", *EVERY_SORT, "--offline").exit_code == 1
    assert gxsmith("edit", ".", *EVERY_SORT, "--offline").exit_code == 0
    assert "order: ASC" in (tmp_path / "part.gxwf.yml").read_text()


@both_formats
@pytest.mark.parametrize(
    ("word", "value"),
    [("010", "010"), ("no", "no"), ("[ACGT]+", "[ACGT]+"), ("a=b: #c", "a=b: #c"), ('"[x]"', "[x]"), ("[x]", ["x"])],
)
def test_a_value_on_the_line_keeps_its_spelling(gxsmith, tmp_path, workflow, word, value):
    path = copy_of(workflow, tmp_path)
    words = ("change-parameter", "step=Drop empty counts", "parameter=cond", f"value={word}")
    assert gxsmith("edit", path, *words, "--offline").exit_code == 0
    assert step(load_workflow(path), "Drop empty counts").state["cond"] == value


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("relable", "step=A", "to=B"), 'did you mean "relabel"'),
        (("relabel", "stepp=A", "to=B"), 'did you mean "step"'),
        (("relabel", "step=A", "to=New", "label"), '"label" is not KEY=VALUE'),
        (("step=A",), "the kind of edit"),
    ],
)
def test_a_mistake_on_the_line_is_named(gxsmith, words, said):
    result = gxsmith("edit", WORKFLOWS["ga"], *words, "--offline", "--dry-run")
    assert (result.exit_code, said in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("words", "typed", "offer"),
    [((), "rel", "relabel"), (("relabel",), "ou", "output="), (("relabel",), "output=Top", "output=Top species")],
)
def test_kinds_keys_and_labels_are_completed(words, typed, offer):
    offers = ShellComplete(cli, {}, "gxsmith", "").get_completions(["edit", str(WORKFLOWS["ga"]), *words], typed)
    assert [item.value for item in offers] == [offer]


def test_update_reads_standard_input(gxsmith, tmp_path):
    path = copy_of(WORKFLOWS["ga"], tmp_path)
    changes = changeset_text("kind: annotate, step: Drop the header, to: Piped.")
    assert gxsmith("update", path, "-", "--offline", input=changes).exit_code == 0
    assert step(load_workflow(path), "Drop the header").annotation == "Piped."


@both_formats
def test_an_inserted_step_goes_on_the_connection_that_is_meant(workflow):
    insert = {"kind": "insert-step", "label": "Cut", "pin": CUT, "before": "Keep the top species"}
    blocked = edit(workflow, insert)
    assert ("2 connections" in blocked.blocked[0].reason, blocked.texts) == (True, {})
    written = made(workflow, insert | {"after": "Rank the species", "out_port": "out_file1"}).written
    assert wiring(written, "Cut") == {"input": ["Rank the species/Ranked totals"]}
    assert wiring(written, "Keep the top species")["input"] == ["Cut/out_file1"]


@pytest.fixture
def branch(tmp_path):
    """A pull request's branch, on a main branch that has the release 1.2.3."""
    history = History(WORKFLOWS["ga"], tmp_path)
    changelog = history.path.with_name("CHANGELOG.md")
    changelog.write_text(changelog.read_text().replace("[0.1]", "[1.2.3]"))
    history.commit("kind: set-metadata, field: release, value: 1.2.3")
    git(changelog.parent, "branch", "-M", "main")
    git(changelog.parent, "checkout", "-qb", "topic")
    return history


def test_later_edits_join_the_pending_release_and_a_rename_is_no_patch(gxsmith, branch):
    def released(*words, release="--release"):
        assert gxsmith("edit", branch.path, *words, "--offline", release).exit_code == 0
        branch.commit()
        return load_workflow(branch.path).metadata["release"]

    assert released(*EVERY_SORT) == "1.2.4"
    assert released("expose-output", "step=Drop empty counts", "port=out_file1", "label=Cleaned") == "1.2.4"
    assert released("relabel", "output=Top species", "to=Best") == "1.3.0"
    assert released("remove-output", "output=Sighting count") == "1.3.0"
    entry = branch.path.with_name("CHANGELOG.md").read_text().split("\n## ")[1]
    assert entry.startswith("[1.3.0] - ")
    assert all(f"### {section}\n" in entry for section in ("Added", "Changed", "Removed"))
    assert "- Renamed the output `Top species` to `Best`." in entry
    assert released("annotate", "step=Drop the header", "to=Later.", release="--release=next") == "1.3.1"


def test_outside_git_a_release_is_joined_only_when_asked(gxsmith, tmp_path):
    path = copy_of(WORKFLOWS["ga"], tmp_path)
    for text, release in (("One", "--release"), ("Two", "--release=pending")):
        assert gxsmith("edit", path, "annotate", "step=Drop the header", f"to={text}", release).exit_code == 0
    assert load_workflow(path).metadata["release"] == "0.2"


@pytest.fixture(params=WORKFLOWS.values(), ids=WORKFLOWS)
def parent(request, tmp_path):
    """A workflow with an embedded copy of ranking.ga."""
    inner = step(load_workflow(WORKFLOWS["ga"]), "Rank the species").subworkflow
    (tmp_path / "ranking.ga").write_text(json.dumps(inner.at().value, indent=4))
    return copy_of(request.param, tmp_path)


def test_a_drifted_copy_is_reported_and_refreshed_with_its_wiring(gxsmith, parent, tmp_path):
    assert gxsmith("find", ".", "--drift").exit_code == 1
    original = tmp_path / "ranking.ga"
    edits = (
        "kind: change-parameter, step: Sort by total, parameter: order, value: ASC",
        "kind: relabel, input: Sightings, to: Rows",
        "kind: relabel, output: Ranked totals, to: Ranking",
    )
    original.write_text(made(original, *edits).text)
    before, tests = step(load_workflow(parent), "Rank the species"), snapshot(parent.parent)
    [copy] = json.loads(gxsmith("find", ".", "--drift", "--format", "json").stdout)["matches"]
    assert (copy["step"], len(copy["drift"])) == ("Rank the species", 1)
    assert gxsmith("diff", f"{parent}#Rank the species", "ranking.ga").exit_code == 1
    result = gxsmith("edit", parent, "replace-subworkflow", "step=Rank the species", "file=ranking.ga", "--offline")
    assert result.exit_code == 0, result.output
    workflow = load_workflow(parent)
    after = step(workflow, "Rank the species")
    assert (after.index, after.position, after.uuid) == (before.index, before.position, before.uuid)
    assert wiring(workflow, "Rank the species") == {"Rows": ["Drop empty counts/out_file1"]}
    assert workflow.output_named("Species totals").source.port == "Ranking"
    assert [name for name, data in snapshot(parent.parent).items() if data != tests[name]] == [
        parent.relative_to(parent.parent)
    ]
    assert (gxsmith("find", ".", "--drift").exit_code, gxsmith("validate", parent).exit_code) == (1, 0)


def test_a_refresh_is_blocked_by_what_has_no_place(gxsmith, parent, tmp_path):
    original = tmp_path / "ranking.ga"
    original.write_text(made(original, "kind: remove-output, output: Ranked totals").text)
    before = text_of(parent)
    result = gxsmith("edit", parent, "replace-subworkflow", "step=Rank the species", "file=ranking.ga", "--offline")
    assert (result.exit_code, '"Ranked totals"' in result.stderr, text_of(parent)) == (1, True, before)


@both_formats
def test_show_lists_what_is_inside_one_subworkflow_step(gxsmith, workflow):
    shown = gxsmith("show", workflow, "Rank the species").stdout
    assert ("Sort by total" in shown, "Drop the header" in shown) == (True, False)


@pytest.mark.slow
def test_one_command_changes_multiqc_in_all_of_iwc(gxsmith, iwc):
    shutil.copytree(iwc / "corpus" / "workflows", "workflows")
    words = ("change-parameter", "step={tool: multiqc, all: true}", "parameter=comment", "value=From IWC")
    assert gxsmith("edit", "workflows", *words, "--offline", "--release").exit_code == 0
    steps = find_steps(["workflows"], tool="multiqc").matches
    assert len(find_steps(["workflows"], tool="multiqc", value="From IWC").matches) == len(steps) > 20
