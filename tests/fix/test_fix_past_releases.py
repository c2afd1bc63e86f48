"""``fix`` invents no history, and says when it changes what was published."""

import pytest

from support.folders import commit_all, git


@pytest.mark.parametrize(
    "history",
    [
        "# Changelog\n\n**1.0** - 2026-03-05\n\nSorts by name.\n",
        "[1.0]\n- Sorts by name.\n",
        "# Changelog\n\n- v1.0: sorts by name\n",
        "# Changelog\n\n## Unreleased\n\n<b>Version 1.0</b>\n",
        "| Spring release | 2026-03-05 |\n",
    ],
)
def test_releases_without_headings_are_left_to_a_person(make, fix, history):
    folder = make({"CHANGELOG.md": history, "ga > release": "1.0"})
    assert [one.check for one in fix(folder, unsafe=True).remaining] == ["changelog-missing"]
    assert (folder / "CHANGELOG.md").read_text() == history


@pytest.mark.parametrize("name", ["CHANGES.md", "NEWS", "changelog.rst"])
def test_a_history_in_another_file_is_named(make, fix, name):
    folder = make({"CHANGELOG.md": "<removed>", name: "Sorts by name.\n"})
    (finding,) = fix(folder, unsafe=True).remaining
    assert name in finding.hint and not (folder / "CHANGELOG.md").exists()


@pytest.mark.parametrize(("release", "is_written"), [("1.3", False), ("0.2", False), ("1.0.0", True)])
def test_only_a_first_version_is_called_the_first_release(make, fix, release, is_written):
    folder = make({"CHANGELOG.md": "<removed>", "ga > release": release})
    fix(folder, unsafe=True)
    assert (folder / "CHANGELOG.md").exists() == is_written


@pytest.mark.parametrize("is_published", [False, True])
def test_a_new_label_of_a_published_first_release_gets_a_warning(make, fix, is_published):
    folder = make()
    for path in (*folder.glob("*.ga"), *folder.glob("*-tests.yml")):
        path.write_text(path.read_text().replace("Species totals", "species_totals"))
    commit_all(folder)
    if is_published:
        git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert any("needs a new release" in warning for warning in fix(folder, unsafe=True).warnings) == is_published


def test_a_new_entry_gets_a_name_that_dockstore_takes(make, fix):
    folder = make({".dockstore.yml": "<removed>"})
    (folder / "_rare__birds-_v1.2.ga").write_bytes((folder / "top-species.ga").read_bytes())
    assert "dockstore-values" not in [one.check for one in fix(folder).remaining]
