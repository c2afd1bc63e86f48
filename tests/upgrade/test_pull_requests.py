"""What ``upgrade`` says for each folder, and the holds of a repository's settings."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

import gxsmith as library
from support.editing import view
from support.folders import snapshot
from support.mixers import write_mixer_workflow, write_mixers
from support.sieves import write_sieves

STEPS = {"sieve_added": {}, "sieve_default": {}, "sieve_moved": {"min_length": 7}, "sieve_renamed": {"pattern": "x"}}


def write_folder(folder, steps=STEPS):
    folder.mkdir(parents=True)
    return write_sieves(folder, "ga", *((name, name, values) for name, values in steps.items()))


def test_a_body_has_the_versions_the_parameters_and_a_change_set_that_finishes_it(gxsmith, tmp_path, own_tools):
    path = write_folder(tmp_path / "workflows" / "sifting")
    write_folder(tmp_path / "workflows" / "idle", {"twin_one": {}})
    result = gxsmith("upgrade", "workflows", "--tool-dir", own_tools, "--format", "markdown", "-o", "reports")
    body = (tmp_path / "reports/sifting/pull-request.md").read_text()
    assert (result.exit_code, result.stdout) == (1, f"# Update sifting to 0.10\n\n{body}")
    for words in (
        "| `sieve_added` | `1.0` | `2.0` |",
        "`max_lines` is new, and is ",
        "`min_length` has moved to `adv|min_length`",
        "the default of `min_length` went from `0` to `10`; the step keeps its own value",
        "- [ ] `sieve_renamed` in step",
    ):
        assert words in body
    assert "new: " not in body
    [block] = [token.content for token in MarkdownIt().parse(body) if token.type == "fence"]
    [changeset] = (tmp_path / "reports/sifting").glob("finish-*")
    assert changeset.read_text() == block
    assert gxsmith("update", path, changeset, "--tool-dir", own_tools).exit_code == 0
    assert gxsmith("upgrade", "workflows", "--tool-dir", own_tools).exit_code == 0


def test_json_has_a_patch_for_each_folder_and_a_dry_run_writes_nothing(gxsmith, tmp_path, own_tools):
    for name in "ab":
        write_folder(tmp_path / name, {"sieve_moved": {}})
    before = snapshot(tmp_path)
    report = json.loads(gxsmith("upgrade", ".", "--tool-dir", own_tools, "--dry-run", "--format", "json").stdout)
    assert snapshot(tmp_path) == before
    assert [sorted(each["files"]) for each in report["folders"]] == [
        [f"{n}/CHANGELOG.md", f"{n}/sieves.ga"] for n in "ab"
    ]
    whole = gxsmith("upgrade", ".", "--tool-dir", own_tools, "--dry-run").stdout
    assert "".join(folder["patch"] for folder in report["folders"]) == whole
    [step] = report["folders"][0]["workflows"][0]["steps"]
    assert {"kind": "moved", "path": "min_length", "to": "adv|min_length"} in step["parameters"]


def test_a_step_of_an_embedded_subworkflow_is_in_the_body_and_the_changelog(gxsmith, tmp_path):
    (tmp_path / "tools").mkdir()
    tools = write_mixers(tmp_path / "tools")
    path = write_mixer_workflow(tmp_path, "ga", tools, depth=2)
    body = gxsmith("upgrade", path, "--tool-dir", tools, "--format", "markdown").stdout
    inner = [step for step in view(path.read_text()).all_steps() if step.tool and len(step.path) > 1]
    assert {step.tool.version for step in inner} == {"2.0"}
    assert ("Inner" in body, "/2.0`" in (tmp_path / "CHANGELOG.md").read_text()) == (True, True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, own_tools):
    root = tmp_path_factory.mktemp("upgrade")
    toolbox = library.Toolbox(tool_dirs=[own_tools], cache=root / "cache")
    return library.upgrade_workflows([write_folder(root / "sifting")], toolbox, dry_run=True).folders[0]


def with_text(folder, text, copies=1):
    """The folder with this text in each place where a workflow's or a tool's own words can stand."""
    [workflow] = folder.workflows
    choices = [
        replace(
            choice,
            step=replace(choice.step, label=text),
            tool=replace(choice.tool, tool=f"{text}{number}"),
            version=text,
            notes=[text],
            parameters=[library.ParameterChange(kind, text, text, text, text) for kind in ("new", "moved", "default")],
        )
        for number in range(copies)
        for choice in workflow.choices
    ]
    return replace(folder, workflows=[replace(workflow, choices=choices, notes=[text], needs=[text])])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"`|*_[]()<>\n#! ", "<b>", "```", "](x)", "a"])).map(lambda parts: "".join(parts)))
def test_no_text_changes_the_structure_of_a_body(folder, text):
    def structure(words):
        body = library.describe_pull_request(with_text(folder, words)).body
        tokens = MarkdownIt("commonmark").enable("table").parse(body)
        return [[token.type, *(c.type for c in token.children or () if c.type != "text")] for token in tokens]

    assert structure(f"{text}x") == structure("x")


def test_a_long_body_fits_github_and_starts_with_what_needs_a_person(folder):
    body = library.describe_pull_request(with_text(folder, "long name", copies=300)).body
    assert (len(body) <= 65_536, "does not fit" in body, body.count("```") % 2) == (True, True, 0)
    assert body.index("## Needs a person") < body.index("## Versions")


def test_holds_come_from_the_settings_with_their_reason(gxsmith, tmp_path, own_tools):
    paths = [write_folder(tmp_path / "workflows" / name, {"sieve_added": {}, "sieve_default": {}}) for name in "ab"]
    (tmp_path / ".gxsmith.yml").write_text("holds: [{tool: sieve_added, reason: It cuts reads., paths: workflows/a}]")
    result = gxsmith("upgrade", "workflows", "--tool-dir", own_tools, "--format", "markdown")
    assert (result.exit_code, result.stdout.count("is held: It cuts reads.")) == (0, 1)
    versions = [[step.tool.version for step in view(path.read_text()).steps if step.tool] for path in paths]
    assert versions == [["1.0", "2.0"], ["2.0", "2.0"]]


def test_a_misspelt_hold_stops_the_run_unless_another_workflow_has_that_tool(gxsmith, tmp_path, own_tools):
    path = write_folder(tmp_path / "workflows" / "a", {"sieve_added": {}})
    (tmp_path / ".gxsmith.yml").write_text("holds:\n  - {tool: sieve_aded, reason: Slow.}")
    result = gxsmith("upgrade", path, "--tool-dir", own_tools)
    assert (result.exit_code, ".gxsmith.yml:2" in result.stderr) == (2, True)
    write_folder(tmp_path / "workflows" / "b", {"sieve_aded": {}})
    assert gxsmith("upgrade", path, "--tool-dir", own_tools).exit_code == 0
