"""A stage that writes a file anew keeps what a person made of the earlier one."""

import pytest

from gxsmith.foundry.files.names import DRAFT, STARTING_WORKFLOW, TEST_PLAN, WORKFLOW


@pytest.mark.parametrize("name", [STARTING_WORKFLOW, DRAFT, WORKFLOW, TEST_PLAN])
def test_a_file_that_was_edited_is_kept_once(gxsmith, examples, tmp_path, name):
    folder, changes = examples / "top-species", examples / "shorter-list.yml"

    def run_stages():
        return "".join(
            gxsmith(*arguments).output
            for arguments in (
                ("summarize", folder),
                ("apply", STARTING_WORKFLOW, changes, "--offline"),
                ("draft", "extract", DRAFT),
                ("plan", STARTING_WORKFLOW, changes),
            )
        )

    run_stages()
    edited = (tmp_path / name).read_text() + "# Checked.\n"
    (tmp_path / name).write_text(edited)
    assert f"is kept as {name}.1.bak" in run_stages()
    run_stages()
    assert {path.name: path.read_text() for path in tmp_path.glob("*.bak")} == {f"{name}.1.bak": edited}
