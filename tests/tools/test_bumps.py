"""Steps that move to another version of a tool, or get other settings, through the command line."""

import json
import subprocess

import pytest

from support.shed_tools import tool_xml

CONNECTED = {"__class__": "ConnectedValue"}
READS = '<param name="reads" type="data" format="fastqsanger"/>'
MANY = READS.replace("/>", ' multiple="true"/>')
REPORT = '<param name="report" type="boolean"/>'
PATTERN = '<param name="pattern" type="text" value=""/>'
ENSEMBLE = '<param name="ensemble" type="select"><option value="nvt"/><option value="npt"/></param>'
OUTPUTS = '<data name="out" format="fastqsanger"/><data name="json" format="json"><filter>report</filter></data>'
BUMP = {"kind": "replace-tool", "step": "Trim", "version": "2.0"}


def collection(kind):
    return f'<param name="reads" type="data_collection" collection_type="{kind}" format="fastqsanger"/>'


def group(tag, inputs, name="rules", extra=""):
    return f'<{tag} name="{name}" title="More" {extra}>{inputs}</{tag}>'


def workflow(state=None, shape=None, used="out", listed=("out",), version="1.0"):
    source = {"type": "data_collection_input" if shape else "data_input", "label": "Reads"}
    source["tool_state"] = json.dumps({"format": ["fastqsanger"]} | ({"collection_type": shape} if shape else {}))
    step = {
        "type": "tool",
        "label": "Trim",
        "tool_id": "trim",
        "tool_version": version,
        "tool_state": json.dumps({"reads": CONNECTED} | (state or {})),
        "input_connections": {"reads": {"id": 0, "output_name": "output"}},
        "outputs": [{"name": name, "type": {"out": "fastqsanger"}.get(name, name)} for name in listed],
        "workflow_outputs": [{"label": "Result", "output_name": used}],
    }
    steps = {str(number): {"id": number} | each for number, each in enumerate((source, step))}
    return json.dumps({"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Trim", "steps": steps}, indent=4)


@pytest.fixture
def tools(tmp_path):
    def write(old, new, outputs=OUTPUTS):
        (folder := tmp_path / "tools").mkdir()
        for version, inputs in (("1.0", old), ("2.0", new)):
            (folder / f"{version}.xml").write_text(tool_xml("trim", version, inputs, outputs))
        return "--tool-dir", folder

    return write


@pytest.fixture
def update(gxsmith, tmp_path):
    """Make one edit. Gives the step, or else the text that says why the edit was blocked."""

    def run(text, options, edit=BUMP):
        (tmp_path / "w.ga").write_text(text)
        (tmp_path / "c.json").write_text(json.dumps({"edits": [edit]}))
        result = gxsmith("update", "w.ga", "c.json", "--offline", *options)
        assert result.exit_code in (0, 1), result.output
        return result.output if result.exit_code else json.loads((tmp_path / "w.ga").read_text())["steps"]["1"]

    return run


def listed(step):
    return [output["name"] for output in step["outputs"]]


@pytest.mark.parametrize(
    ("old", "new", "shape", "loss"),
    [
        (collection("paired"), collection("paired"), "list:paired", None),
        (collection("paired"), collection("paired_or_unpaired"), "list:paired", None),
        (collection("list,paired"), collection("list"), "list", None),
        (collection("list,paired"), collection("list"), "paired", "now takes a list collection"),
        (collection("list:paired"), collection("paired"), "list:paired", "now takes a paired collection"),
        (MANY, READS, None, None),
        (MANY, READS, "list", "now takes one dataset at a time, while its source is a list collection"),
        (READS, MANY, "list", "now takes all datasets of a list at once"),
        (MANY, collection("list"), "list", None),
        (MANY, collection("list"), None, "now takes a list collection, while its source is a dataset"),
        (READS, READS.replace("fastqsanger", "cram"), None, "it takes cram"),
    ],
)
def test_an_input_is_judged_by_what_feeds_it(update, tools, old, new, shape, loss):
    result = update(workflow(shape=shape), tools(old, new))
    if loss:
        assert loss in result
    else:
        assert result["tool_version"] == "2.0"


@pytest.mark.parametrize("extra", ["", 'min="1"'])
def test_a_value_moves_into_a_repeat(update, tools, extra):
    step = update(workflow({"pattern": "chr"}), tools(READS + PATTERN, READS + group("repeat", PATTERN, extra=extra)))
    assert json.loads(step["tool_state"]) == {"reads": CONNECTED, "rules": [{"pattern": "chr", "__index__": 0}]}


def test_values_move_to_a_repeat_of_another_name(update, tools):
    options = tools(READS + group("repeat", PATTERN, "old"), READS + group("repeat", PATTERN))
    step = update(workflow({"old": [{"pattern": "a"}, {"pattern": "b"}]}), options)
    assert [rule["pattern"] for rule in json.loads(step["tool_state"])["rules"]] == ["a", "b"]


def test_only_one_instance_can_move_out_of_a_repeat(update, tools):
    options = tools(READS + group("repeat", PATTERN), READS + PATTERN)
    step = update(workflow({"rules": [{"pattern": "a"}]}), options)
    assert json.loads(step["tool_state"]) == {"reads": CONNECTED, "pattern": "a"}
    assert '"rules_1|pattern" is set to "b"' in update(
        workflow({"rules": [{"pattern": "a"}, {"pattern": "b"}]}), options
    )


@pytest.mark.parametrize(("report", "expected"), [(False, ["out"]), (True, ["out", "json"])])
def test_a_moved_step_lists_the_outputs_of_its_settings(update, tools, report, expected):
    step = update(workflow({"report": report}), tools(READS + REPORT, READS + REPORT + PATTERN))
    assert listed(step) == expected


def test_a_copy_of_the_definition_changes_only_the_version(update, tools):
    text = workflow({"report": False}, listed=("json", "out", "renamed"))
    step = update(text, tools(READS + REPORT, READS + REPORT))
    assert step == json.loads(text)["steps"]["1"] | {"tool_version": "2.0"}


def test_a_setting_switches_an_output_on_and_off(update, tools):
    options = tools(READS + REPORT, READS)
    on, off = ({"kind": "change-parameter", "step": "Trim", "parameter": "report", "value": v} for v in (True, False))
    assert listed(update(workflow({"report": False}), options, on)) == ["out", "json"]
    assert listed(update(workflow({"report": True}, listed=("out", "json")), options, off)) == ["out"]
    assert "switch off" in update(workflow({"report": True}, used="json", listed=("out", "json")), options, off)


def test_an_output_that_is_switched_off_cannot_be_exposed(update, tools):
    edit = {"kind": "expose-output", "step": "Trim", "port": "json", "label": "Report"}
    assert "switch off" in update(workflow({"report": False}), tools(READS + REPORT, READS), edit)


def test_a_version_that_switches_a_used_output_off_is_blocked(update, tools):
    assert "switch off" in update(workflow(used="json", listed=("out", "json")), tools(READS, READS + REPORT))


MOVED = group("section", ENSEMBLE, "sets")
CASES = f'<conditional name="c">{ENSEMBLE}<when value="nvt">{PATTERN}</when><when value="npt"/></conditional>'


@pytest.mark.parametrize(
    ("old", "new", "before", "after", "defined", "undefined"),
    [
        (ENSEMBLE, MOVED, {"ensemble": "npt"}, {"sets": {"ensemble": "nvt"}}, ["reset"], ["reset"]),
        (ENSEMBLE, MOVED, {"ensemble": "npt"}, {"sets": {"ensemble": "npt"}}, [], []),
        (ENSEMBLE, ENSEMBLE, {"ensemble": "npt"}, {"ensemble": "nvt"}, ["reset"], []),
        (ENSEMBLE, ENSEMBLE, {"ensemble": "nvt"}, {"ensemble": "npt"}, [], []),
        (ENSEMBLE, "", {"ensemble": "npt"}, {}, ["dropped"], []),
        (ENSEMBLE, "", {"ensemble": "npt"}, {"ensemble": "npt", "x": 1}, ["dropped"], []),
        (ENSEMBLE, "", {"ensemble": "nvt"}, {}, [], []),
        (PATTERN, PATTERN.replace("pattern", "regex"), {"pattern": "a"}, {"regex": "a"}, [], []),
        (PATTERN, group("repeat", PATTERN), {"pattern": "a"}, {"rules": [{"pattern": ""}]}, ["reset"], ["reset"]),
        (PATTERN, group("repeat", PATTERN), {"pattern": "a"}, {"rules": [{"pattern": "a|b"}]}, [], ["changed"]),
        (CASES, CASES, {"c": {"ensemble": "nvt", "pattern": "a"}}, {"c": {"ensemble": "npt"}}, [], []),
    ],
)
def test_diff_finds_damage(gxsmith, tmp_path, tools, old, new, before, after, defined, undefined):
    (tmp_path / "old.ga").write_text(workflow(before))
    (tmp_path / "new.ga").write_text(workflow(after, version="2.0"))
    for options, expected in ((tools(READS + old, READS + new), defined), ((), undefined)):
        found = json.loads(gxsmith("diff", "old.ga", "new.ga", "--format", "json", *options).stdout)["damage"]
        assert [damage["kind"] for damage in found] == expected


@pytest.fixture
def review_change(gxsmith, tmp_path):
    """The findings of one check on a change from one text to another."""

    def run(old, new, options, check):
        (tmp_path / "w.ga").write_text(old)
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "-mOld"],
        ):
            subprocess.run(["git", *command], cwd=tmp_path, check=True, capture_output=True)
        (tmp_path / "w.ga").write_text(new)
        [review] = json.loads(gxsmith("review", "w.ga", "--base", "HEAD", "--format", "json", *options).stdout)[
            "reviews"
        ]
        return [each for each in review["findings"] if each["check"] == check]

    return run


@pytest.mark.parametrize(
    ("before", "after", "version", "severity"),
    [
        ({}, {"patern": "a"}, "1.0", "required"),
        ({}, {"options": {"pattern": "a"}}, "1.0", "required"),
        ({"patern": "a"}, {"patern": "b"}, "1.0", "required"),
        ({"patern": "a"}, {"patern": "a", "pattern": "b"}, "1.0", "optional"),
        ({}, {"patern": "a"}, "2.0", "optional"),
    ],
)
def test_a_change_must_not_set_a_parameter_that_the_tool_lacks(review_change, tools, before, after, version, severity):
    options = tools(READS + PATTERN, READS + PATTERN)
    [found] = review_change(workflow(before), workflow(after, version=version), options, "parameter-unknown")
    assert found["severity"] == severity


def test_a_review_weighs_damage(review_change, tools):
    options = tools(READS + ENSEMBLE + PATTERN, READS + MOVED)
    old, new = workflow({"ensemble": "npt", "pattern": "a"}), workflow({"sets": {"ensemble": "nvt"}}, version="2.0")
    found = {each["severity"]: each["message"] for each in review_change(old, new, options, "bump-lost-value")}
    assert 'reset "ensemble" from "npt" to "nvt"' in found["required"]
    assert 'dropped "pattern"' in found["optional"]


def test_the_commit_that_reset_an_ensemble_in_iwc_is_flagged(gxsmith, iwc):
    blobs = ("0b502f76dae8b03580bea308e56f79bbf6069b81", "7fe066bce544887e02e228dee0df99d91aee4cb5")
    result = gxsmith("diff", *(iwc / "edits" / "blobs" / f"{blob}.ga" for blob in blobs))
    [line] = [line for line in result.stdout.splitlines() if line.startswith("!")]
    assert 'reset "sets|ensemble" from "npt" to "nvt"' in line
