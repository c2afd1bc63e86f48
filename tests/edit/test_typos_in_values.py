"""A misspelt value is not written where the file itself shows that it is wrong."""

import pytest

WORKFLOW = """\
class: GalaxyWorkflow
inputs: {Reads: data}
steps:
  Trim: {tool_id: trim, in: {reads: Reads}, state: {keep: false}}
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
    return tmp_path / "w.gxwf.yml"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["change-parameter", "step=Trim", "parameter=keep", "value=flase"], 'did you mean "false"'),
        (["add-input", "label=Depth", "type=int", "validators=[{type: in_range, mni: 1}]"], 'no "mni"'),
    ],
)
def test_a_typo_changes_nothing(gxsmith, path, words, cause):
    done = gxsmith("edit", path, *words, "--offline")
    assert done.exit_code != 0 and cause in done.output
    assert path.read_text() == WORKFLOW


@pytest.mark.parametrize(("words", "written"), [(["value=yes"], "true"), (["value=all", "new=true"], "all")])
def test_a_truth_value_takes_its_other_words_and_what_is_said_to_be_new(gxsmith, path, words, written):
    assert gxsmith("edit", path, "change-parameter", "step=Trim", "parameter=keep", *words, "--offline").exit_code == 0
    assert f"keep: {written}" in path.read_text()


def test_a_pin_with_no_tool_is_blocked_in_a_draft_too(gxsmith, path, tmp_path):
    (tmp_path / "c.yml").write_text("edits: [{kind: add-step, label: Next, pin: {id: null, version: null}}]")
    done = gxsmith("apply", path, "c.yml", "-o", "out")
    assert done.exit_code == 1 and "blocked" in done.output
