"""``draft resolve`` does not call a step done while its plan asks for settings that were not made."""

import pytest

DRAFT = """class: GalaxyWorkflowDraft
inputs: {Lines: data}
steps:
  Sieve:
    tool_id: sieve_added
    tool_version: TODO
    in: {input: Lines}
    _plan_context: Keep the long lines.
"""


@pytest.mark.parametrize(("plan", "code"), [("", 0), ("    _plan_state: Keep lines of at least 30 letters.\n", 1)])
def test_settings_in_words_give_exit_code_1(gxsmith, own_tools, tmp_path, plan, code):
    (draft := tmp_path / "galaxy-workflow-draft.gxwf.yml").write_text(DRAFT + plan)
    result = gxsmith("draft", "resolve", draft, "--tool-dir", own_tools)
    assert (result.exit_code, "30 letters" in result.output) == (code, bool(plan))
    assert "TODO" not in draft.read_text()
