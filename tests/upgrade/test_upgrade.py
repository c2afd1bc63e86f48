"""``upgrade``, from a folder of tools and from a real Tool Shed."""

import json
import textwrap

import pytest

from gxsmith import Toolbox, upgrade_workflows
from support.editing import changed_lines, step, view, wiring
from support.folders import copy_of, git, snapshot
from support.shed_tools import shed_id, tool_xml, write_tools
from support.sieves import write_sieves

FORMS = ["ga", "gxformat2"]
FOLDERS_FOR_TWO_PROCESSES = 12
STEPS = {
    "sieve_added": {},
    "sieve_default": {},
    "sieve_moved": {"min_length": 7},
    "sieve_order": {},
    "sieve_output": {},
    "sieve_removed": {"min_length": 7},
    "sieve_renamed": {"pattern": "x"},
}
AFTER = {"sieve_added": "2.0", "sieve_default": "2.0", "sieve_moved": "2.0", "sieve_order": "1.10.0+galaxy10"}


def versions(path):
    return {each.label: each.tool.version for each in view(path.read_text()).steps if each.tool}


def check_upgrade(gxsmith, tmp_path, form, tool_id, source):
    path = write_sieves(tmp_path, form, *((name, tool_id(name), settings) for name, settings in STEPS.items()))
    result = gxsmith("upgrade", path, *source)
    assert result.exit_code == 1
    assert versions(path) == dict.fromkeys(STEPS, "1.0") | AFTER
    workflow = view(path.read_text())
    assert step(workflow, "sieve_moved").state["adv"]["min_length"] == 7
    assert set(wiring(workflow, "sieve_moved")) == {"input", "adv|stop_words", "when"}
    assert workflow.metadata["release"] == "0.10"
    for words in ('new: "max_lines"', 'moved: "min_length" to "adv|min_length"', 'the default of "min_length" went'):
        assert words in result.stdout
    changelog = (tmp_path / "CHANGELOG.md").read_text()
    assert (
        changelog.count("## [0.10] - "),
        changelog.count("was updated to"),
        "### Automatic update" in changelog,
    ) == (1, 4, True)
    before = snapshot(tmp_path)
    again = gxsmith("upgrade", path, *source)
    assert snapshot(tmp_path) == before
    by_hand = again.stdout[again.stdout.index("    changeset: 1") : again.stdout.rindex("7 tool steps")]
    (tmp_path / "finish.yml").write_text(textwrap.dedent(by_hand))
    assert gxsmith("update", path, "finish.yml", *source).exit_code == 0
    workflow = view(path.read_text())
    assert step(workflow, "sieve_renamed").state["expression"] == "x"
    assert workflow.output_named("sieve_output result").source.port == "sieved"
    assert gxsmith("upgrade", path, *source).exit_code == 0
    return path


@pytest.mark.parametrize("form", FORMS)
def test_clean_steps_move_and_the_others_get_a_change_set(gxsmith, tmp_path, own_tools, form):
    check_upgrade(gxsmith, tmp_path, form, str, ["--tool-dir", own_tools])


@pytest.mark.servers
@pytest.mark.parametrize("form", FORMS)
def test_on_a_real_tool_shed_all_of_the_pin_moves_together(gxsmith, tmp_path, filled_shed, form):
    source = ["--tool-shed", filled_shed.url]
    path = check_upgrade(gxsmith, tmp_path, form, lambda name: shed_id(filled_shed, name, "1.0"), source)
    tool = step(view(path.read_text()), "sieve_added").tool
    assert (tool.id, tool.repository["name"]) == (shed_id(filled_shed, "sieve_added", "2.0"), "sieve_added")
    assert gxsmith("validate", path, *source, "--offline").exit_code == 0
    path.write_text(path.read_text().replace(tool.repository["changeset_revision"], "abcdefabcdef"))
    assert "[revision-stale]" in gxsmith("validate", path, *source).stdout
    assert gxsmith("upgrade", path, *source).exit_code == 0
    assert step(view(path.read_text()), "sieve_added").tool == tool


@pytest.mark.servers
def test_an_unknown_repository_does_not_stop_the_rest(gxsmith, tmp_path, filled_shed):
    steps = [(name, shed_id(filled_shed, name, "1.0"), {}) for name in ("sieve_absent", "sieve_added")]
    path = write_sieves(tmp_path, "ga", *steps)
    assert "1 not found, 1 upgraded" in gxsmith("upgrade", path, "--tool-shed", filled_shed.url).stdout


def test_what_could_not_be_checked_is_not_called_current(gxsmith, tmp_path):
    path = write_sieves(tmp_path, "ga", ("A", "sieve_added", {}))
    for options in (["--offline"], ["--tool-shed", "http://127.0.0.1:9"]):
        result = gxsmith("upgrade", path, *options)
        assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "1 tool step: 1 could not check")


def test_holds_and_a_dry_run_change_nothing(gxsmith, tmp_path, own_tools):
    path = write_sieves(tmp_path, "gxformat2", ("A", "sieve_added", {}))
    before = snapshot(tmp_path)
    assert "1 held" in gxsmith("upgrade", path, "--tool-dir", own_tools, "--hold", "sieve_added").stdout
    assert gxsmith("upgrade", path, "--tool-dir", own_tools, "--hold", "sieve_aded").exit_code == 2
    assert "+    tool_version: '2.0'" in gxsmith("upgrade", path, "--tool-dir", own_tools, "--dry-run").stdout
    assert snapshot(tmp_path) == before


def test_a_broken_file_does_not_stop_a_repository(gxsmith, tmp_path, own_tools):
    for name in ("good", "bad"):
        (tmp_path / name).mkdir()
    (tmp_path / "bad" / "broken.ga").write_text("{")
    path = write_sieves(tmp_path / "good", "ga", ("A", "sieve_added", {}))
    result = gxsmith("upgrade", ".", "--tool-dir", own_tools)
    assert (result.exit_code, versions(path)) == (1, {"A": "2.0"})
    assert "broken.ga:1" in result.stdout


def tools_like(workflow, available, folder):
    """Tool XML that accepts the workflow's steps as they are, at each of the listed versions."""

    def parameters(state, connected):
        for name, value in state.items():
            if not name.startswith("__") and not isinstance(value, list):
                yield f'<param name="{name}" type="{"data" if name in connected else "text"}" optional="true"/>'
            elif isinstance(value, list):
                yield f'<repeat name="{name}" title="More"/>'

    folder.mkdir()
    for each in view(workflow.read_text()).steps:
        for number, version in enumerate(available.get(each.tool.id, ()) if each.tool else ()):
            inputs = "".join(parameters(each.state, each.connections))
            xml = tool_xml(each.tool.id, version, inputs, '<data name="out_file1" format="tabular"/>')
            (folder / f"{each.index}-{number}.xml").write_text(xml)
    return folder


def test_the_reported_order_of_versions(gxsmith, shared, tmp_path):
    path = copy_of(shared / "cases/version-order/fen.ga", tmp_path)
    tools = tools_like(path, json.loads((path.parent / "available.json").read_text()), tmp_path / "tools")
    result = gxsmith("upgrade", path, "--tool-dir", tools, "--hold", "Show beginning1")
    assert result.stdout.splitlines()[-1].split(": ")[1].count(",") == 3
    for words in ("1 upgraded", "2 current", "1 held", "1 not found", "spring_build-b cannot be ordered"):
        assert words in result.stdout
    assert (
        (path.parent / "CHANGELOG.md").read_text().endswith("- `sort1/1.2.0` was updated to `sort1/1.10.0+galaxy10`\n")
    )


def test_the_reported_shared_release(gxsmith, shared, tmp_path):
    spring = copy_of(shared / "cases/shared-release/in-step/spring.ga", tmp_path)
    autumn = spring.with_name("autumn.ga")
    before = autumn.read_text()
    gxsmith(
        "upgrade", spring.parent, "--tool-dir", tools_like(spring, {"Filter1": ["1.1.0", "1.1.1"]}, tmp_path / "tools")
    )
    assert changed_lines(before, autumn) == ['-"release": "0.9",', '+"release": "0.10",']
    assert view(spring.read_text()).metadata["release"] == "0.10"
    assert spring.with_name("CHANGELOG.md").read_text().count("0.10") == 1


def test_many_folders_give_what_each_gives_alone(tmp_path, own_tools):
    steps = [(name, name, STEPS[name]) for name in ("sieve_moved", "sieve_removed")]
    for number in range(FOLDERS_FOR_TWO_PROCESSES):
        (folder := tmp_path / f"{number:02}").mkdir()
        write_sieves(folder, "ga", *steps)

    def outcome(path):
        upgrade = upgrade_workflows([path], Toolbox(tool_dirs=[own_tools], offline=True), dry_run=True)
        return [
            ([(choice.step.label, choice.status) for choice in each.workflows[0].choices], each.patch.unified())
            for each in upgrade.folders
        ]

    together = outcome(tmp_path)
    assert together == [outcome(folder)[0] for folder in sorted(tmp_path.glob("[0-9][0-9]"))]
    assert together[-1][0] == [("sieve_moved", "upgraded"), ("sieve_removed", "by hand")]


FULL_WIDTH = "".join(chr(ord(letter) + 0xFEE0) for letter in "sieve_added")


@pytest.mark.parametrize("hold", [FULL_WIDTH, "SIEVE_ADDED", "sieve\u200b_added", "sieve_added/1.0"])
@pytest.mark.parametrize("is_in_settings", [False, True])
def test_a_hold_that_only_looks_right_stops_the_run(gxsmith, tmp_path, own_tools, hold, is_in_settings):
    path = write_sieves(tmp_path, "ga", ("A", "sieve_added", {}))
    if is_in_settings:
        (tmp_path / ".gxsmith.yml").write_text(json.dumps({"holds": [{"tool": hold, "reason": "Slow."}]}))
    result = gxsmith("upgrade", path, "--tool-dir", own_tools, *([] if is_in_settings else ["--hold", hold]))
    assert (result.exit_code, versions(path)) == (2, {"A": "1.0"})
    assert 'did you mean "sieve_added"?' in result.stderr


def test_a_hold_for_no_tool_is_named(gxsmith, tmp_path, own_tools):
    for name, tool in (("one", "sieve_added"), ("other", "colander")):
        (tmp_path / "workflows" / name).mkdir(parents=True)
        write_sieves(tmp_path / "workflows" / name, "ga", ("A", tool, {}))
    (tmp_path / ".gxsmith.yml").write_text("holds:\n- {tool: colander, reason: Slow.}\n- {tool: ladle, reason: Slow.}")
    arguments = "upgrade", "workflows/one", "--tool-dir", own_tools, "--hold", "whisk", "--dry-run"
    for_option, for_settings = json.loads(gxsmith(*arguments, "--format", "json").stdout)["warnings"]
    assert for_option == 'the hold "whisk" matches no tool, and so holds nothing'
    assert '.gxsmith.yml:3: the hold "ladle"' in for_settings
    assert f"warning: {for_option}" in gxsmith(*arguments).stderr


def on_a_branch(tmp_path, *tools):
    """A workflow whose release 0.9 is on the main branch."""
    folder = tmp_path / "flow"
    folder.mkdir()
    path = write_sieves(folder, "ga", *((name, name, {}) for name in tools))
    (folder / "CHANGELOG.md").write_text("# Changelog\n\n## [0.9] - 2024-01-01\n\nFirst.\n")
    for command in ("init -q -b main", "add -A", "commit -qm First", "checkout -qb january"):
        git(folder, *command.split())
    return path


def release_and_entries(path):
    entries = path.with_name("CHANGELOG.md").read_text().split("\n## ")[1:-1]
    return view(path.read_text()).metadata["release"], [entry.splitlines()[2:] for entry in entries]


def test_a_second_upgrade_joins_the_pending_release_and_lists_the_sum(gxsmith, tmp_path):
    path = on_a_branch(tmp_path, "one", "two")
    for version, options in (("2.0", ["--hold", "two"]), ("3.0", [])):
        tools = {name: {each: tool_xml(name, each) for each in ("1.0", version)} for name in ("one", "two")}
        source = write_tools(tmp_path / f"tools{version}", tools)
        assert gxsmith("upgrade", path, "--tool-dir", source, "--offline", *options).exit_code == 0
        git(path.parent, "commit", "-qam", "Upgrade")
    lines = [f"- `{name}/1.0` was updated to `{name}/3.0`" for name in ("one", "two")]
    assert release_and_entries(path) == ("0.10", [["### Automatic update", "", *lines]])


@pytest.mark.parametrize(
    ("is_merged", "options", "release", "entries"),
    [(True, [], "0.11", 2), (False, ["next"], "0.11", 2), (False, ["2.0"], "2.0", 2), (True, ["pending"], "0.10", 1)],
)
def test_an_upgrade_chooses_its_release_as_update_does(
    gxsmith, tmp_path, own_tools, is_merged, options, release, entries
):
    path = on_a_branch(tmp_path, "sieve_added", "sieve_default")
    gxsmith("upgrade", path, "--tool-dir", own_tools, "--offline", "--hold", "sieve_added")
    git(path.parent, "commit", "-qam", "Upgrade")
    if is_merged:
        git(path.parent, "branch", "-f", "main")
    gxsmith("upgrade", path, "--tool-dir", own_tools, "--offline", *(f"--release={each}" for each in options))
    found, listed = release_and_entries(path)
    assert (found, len(listed), str(listed).count("was updated to")) == (release, entries, 2)
