"""A new label reaches the README's exact mentions, and no other words."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.document.markdown import escape
from gxsmith.submission.readme import Readme
from gxsmith.submission.readme.editor import Renaming, rename_labels
from gxsmith.update import update_workflow
from gxsmith.update.many import update_workflows
from gxsmith.workflow import load_workflow
from support.submissions import submission


def rename(text, old, new="NEW", kept=()):
    renamings = [Renaming("output", old, new), *(Renaming(kind, label, label) for kind, label in kept)]
    return rename_labels(text, Readme(text.replace("\r\n", "\n"), "README.md"), renamings)


def relabel(folder, old="Top species", new="Short list"):
    changes = folder.parent / "changes.yml"
    changes.write_text(f"changeset: 1\nedits:\n- {{kind: relabel, output: {old}, to: {new}}}\n")
    return update_workflow(folder / "top-species.ga", changes)


@pytest.mark.parametrize(
    ("old", "text"),
    [
        ("Best scores", "Open @ to see them, or `@`."),
        ("Best scores", "| a | b |\r\n| - | - |\r\n| x | @ |\r\n"),
        ("best scores", 'The best scores are in "@" and **@:**'),
        ("Scores", "# T\n\nScores are sorted.\n\n## Outputs\n\n- @: the Scores\n\n| Scores |\n| --- |\n| @ |"),
        ("raw_reads", "@, _@_, data/raw_reads, raw_reads.fq, my_raw_reads\n```\nraw_reads\n```"),
        ("Best scores", "# Best scores\n\n[@](https://example.org/Best scores)"),
    ],
)
def test_what_is_a_mention(old, text):
    assert rename(text.replace("@", old), old).text == text.replace("@", "NEW")


def test_a_longer_label_and_a_step_of_the_same_label_stay():
    text = (
        "# T\n\n## Outputs\n\n| Output | Made by |\n| - | - |\n| Best scores | Best scores |\n| Best scores plot | x |"
    )
    result = rename(text, "Best scores", kept=[("output", "Best scores plot"), ("step", "Best scores")])
    assert result.text == text.replace("| Best scores | Best", "| NEW | Best")
    assert result.doubtful == {"Best scores": 7}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("ab _*|`[<&", min_size=1, max_size=8).map(lambda tail: f"New {tail}z"))
def test_a_new_label_stays_text_and_can_be_renamed_back(new):
    text = "# T\n\n## Outputs\n\n| Output |\n| - |\n| Best scores |\n"
    there = rename(text, "Best scores", new).text
    assert there == text.replace("Best scores", escape(new))
    assert rename(there, new, "Best scores").text == text


def test_update_renames_the_entry_and_not_the_title(tmp_path):
    folder = submission(tmp_path)
    before = (folder / "README.md").read_text()
    relabel(folder)
    assert (folder / "README.md").read_text() == before.replace("**Top species**", "**Short list**")


def test_the_embedded_copy_follows(tmp_path, examples):
    folder = submission(tmp_path, {"ga > readme": (examples / "top-species" / "README.md").read_text()})
    relabel(folder)
    embedded = load_workflow(folder / "top-species.ga").metadata["readme"]
    assert "Short list" in embedded and embedded == (folder / "README.md").read_text()


def test_a_label_that_another_workflow_keeps_stays(tmp_path):
    folder = submission(tmp_path)
    shutil.copy(folder / "top-species.ga", folder / "rare.ga")
    assert folder / "README.md" not in relabel(folder).written


def test_a_label_that_all_workflows_of_the_folder_change_follows(tmp_path):
    folder = submission(tmp_path)
    shutil.copy(folder / "top-species.ga", folder / "rare.ga")
    changes = tmp_path / "changes.yml"
    changes.write_text("changeset: 1\nedits:\n- {kind: relabel, output: Top species, to: Short list}\n")
    update_workflows([folder], changes)
    assert "**Short list**" in (folder / "README.md").read_text()


def test_a_readme_that_another_folder_links_to_stays(tmp_path, monkeypatch):
    folder = submission(tmp_path)
    other = shutil.copytree(folder, tmp_path / "other")
    (other / "README.md").unlink()
    (other / "README.md").symlink_to(folder / "README.md")
    written = relabel(folder).written
    assert folder / "top-species.ga" in written and folder / "README.md" not in written
