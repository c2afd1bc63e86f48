"""``validate`` reads the tool folders of the repository's settings."""

import pytest

from support.submissions import submission

TOOL = """<tool id="Remove beginning1" name="Drop" version="1.0.0"><inputs><param name="input" type="data"/>
<param name="num_lines" type="integer" value="5" min="5"/></inputs><outputs><data name="out_file1"/></outputs></tool>"""


@pytest.mark.parametrize("command", [["validate"], ["hook", "validate"]])
def test_the_tool_dirs_apply_to_their_own_repository(gxsmith, tmp_path, command):
    submission(tmp_path / "strict", {"../.gxsmith.yml": "tool_dirs: [xml]", "../xml/drop.xml": TOOL})
    submission(tmp_path / "plain")
    result = gxsmith(*command, "strict/top-species/top-species.ga", "plain/top-species/top-species.ga")
    assert result.exit_code == 1
    assert "[parameter-invalid]" in result.stdout
    assert "plain/top-species/top-species.ga: pass" in result.stdout


def test_a_missing_tool_dir_is_reported_at_its_line(gxsmith, tmp_path):
    submission(tmp_path, {"../.gxsmith.yml": "profile: iwc\ntool_dirs: [gone]\n"})
    result = gxsmith("validate", "top-species")
    assert result.exit_code == 2
    assert '.gxsmith.yml:2: "tool_dirs" names "gone", which is not a folder' in result.stderr


@pytest.mark.parametrize(
    "text", ["holds: []\nholds: []\n", "weights: {output-name: optional,\n  output-name: required}\n"]
)
def test_a_repeated_key_is_a_mistake(gxsmith, tmp_path, text):
    submission(tmp_path, {"../.gxsmith.yml": text})
    result = gxsmith("review", "top-species", "--offline", "--format", "text")
    assert result.exit_code == 2
    assert ".gxsmith.yml:1:" in result.stderr
    assert "is overridden by the same key on line 2" in result.stderr
