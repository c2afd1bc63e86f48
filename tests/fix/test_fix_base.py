"""With a base, `fix` mends what a change has brought, and leaves what was published."""

import pytest

from gxsmith.fix import fix_submissions
from support.folders import git, snapshot
from support.submissions import submission


def relabel(folder, old, new):
    for name in ("top-species.ga", "top-species-tests.yml"):
        (folder / name).write_text((folder / name).read_text().replace(old, new))


@pytest.fixture
def folder(tmp_path):
    """A published workflow with an underscore in one label."""
    folder = submission(tmp_path / "repository")
    relabel(folder, "Species totals", "species_totals")
    git(folder.parent, "init", "-b", "main")
    git(folder.parent, "add", ".")
    git(folder.parent, "commit", "-m", "Add the workflow")
    return folder


def test_an_older_finding_is_left_and_does_not_count(gxsmith, folder):
    before = snapshot(folder)
    result = gxsmith("fix", folder, "--unsafe", "--base", "main", "--offline")
    assert (result.exit_code, snapshot(folder)) == (0, before)
    assert fix_submissions(folder, unsafe=True, dry_run=True).patch.paths


def test_only_the_new_label_is_mended(gxsmith, folder):
    relabel(folder, "Sighting count", "rows_counted")
    proposed = gxsmith("fix", folder, "--changeset", "--base", "main", "--offline").output
    assert "rows_counted" in proposed and "species_totals" not in proposed
    fixes = fix_submissions(folder, unsafe=True, base="main")
    text = (folder / "top-species.ga").read_text()
    assert '"Rows counted"' in text and '"species_totals"' in text
    assert [one.check for one in fixes.remaining] == ["changelog-entry"]


def test_a_folder_that_has_not_changed_is_not_looked_at(folder):
    assert fix_submissions(folder.parent, unsafe=True, base="main").folders == []


def test_a_file_that_joins_a_published_folder_is_renamed(folder):
    (folder / "Second_Look.ga").write_text((folder / "top-species.ga").read_text())
    fix_submissions(folder, unsafe=True, base="main")
    assert sorted(path.name for path in folder.glob("*.ga")) == ["second-look.ga", "top-species.ga"]


@pytest.mark.parametrize("name", ["CHANGELOG.md", ".dockstore.yml", "README.md"])
def test_a_file_that_the_change_has_deleted_is_not_written_anew(folder, name):
    (folder / name).unlink()
    fixes = fix_submissions(folder, unsafe=True, base="main")
    assert not (folder / name).exists() and "take it back from main" in [one.hint for one in fixes.remaining]


def test_a_new_entry_that_names_the_old_label_is_pointed_out(folder):
    relabel(folder, "Sighting count", "rows_counted")
    relabel(folder, '"release": "0.1"', '"release": "0.2"')
    changelog = folder / "CHANGELOG.md"
    changelog.write_text(
        changelog.read_text().replace("## [", "## [0.2] - 2026-12-02\n\nAdds rows_counted.\n\n## [", 1)
    )
    [fixed] = fix_submissions(folder, unsafe=True, base="main").folders
    assert any('still names "rows_counted"' in warning for warning in fixed.warnings)
