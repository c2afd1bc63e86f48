"""``--base``: the changelog, version and renamed-label items, against a real git repository."""

import json

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.remote.git import list_at, read_at
from support.folders import git
from support.submissions import checks_of, passing_result, review_of, statuses, submission


@pytest.fixture
def folder(tmp_path):
    folder = submission(tmp_path / "repository")
    git(folder.parent, "init", "-b", "main")
    git(folder.parent, "add", ".github")
    git(folder.parent, "commit", "-m", "Start")
    git(folder.parent, "add", ".")
    git(folder.parent, "commit", "-m", "Add the workflow")
    return folder


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def release(folder, version="0.2"):
    replace(next(folder.glob("*.ga")), '"release": "0.1"', f'"release": "{version}"')
    replace(folder / "CHANGELOG.md", "## [0.1]", f"## [{version}] - 2026-12-02\n\nNeeds two sightings.\n\n## [0.1]")


def history_items(folder, base="main"):
    found = statuses(review_of(folder, base=base))
    return [found[16], found[25], found[27]]


def test_a_new_folder_and_an_untouched_one(folder):
    assert history_items(folder, "main~1") == ["not applicable", "pass", "pass"]
    assert history_items(folder) == ["not applicable", "not applicable", "pass"]


def test_a_change_needs_a_new_entry_and_version(folder):
    replace(folder / "top-species.ga", "c3>0", "c3>1")
    assert checks_of(review_of(folder, base="main")) == ["changelog-entry"]
    assert history_items(folder)[1:] == ["needs attention", "needs attention"]


def test_a_released_change(folder, tmp_path):
    replace(folder / "top-species.ga", "c3>0", "c3>1")
    release(folder)
    assert review_of(folder, base="main", test_result=passing_result(tmp_path)).recommendation == "approve"
    assert history_items(folder, None) == ["pass", "unverified", "unverified"]


def test_a_renamed_label_goes_to_a_person(folder, tmp_path):
    release(folder)
    for name in ("top-species.ga", "README.md"):
        replace(folder / name, "Species totals", "Totals by species")
    replace(folder / "CHANGELOG.md", "Needs two sightings.", 'An output is now called "Totals by species".')
    assert history_items(folder) == ["needs attention", "pass", "unverified"]
    stale_keys = [one for one in review_of(folder, base="main").findings if one.blocks]
    assert {one.check for one in stale_keys} == {"test-output-key"}
    assert all('is now "Totals by species"' in one.message for one in stale_keys)
    replace(folder / "top-species-tests.yml", "Species totals", "Totals by species")
    review = review_of(folder, base="main", test_result=passing_result(tmp_path))
    assert (review.findings, review.recommendation) == ([], "needs discussion")
    assert '"Species totals" is now "Totals by species"' in review.unverified[0].evidence[0].text


def test_a_renamed_file_is_followed(folder):
    release(folder)
    (folder / "top-species.ga").rename(folder / "best-species.ga")
    replace(folder / "best-species.ga", "Sighting table", "Sightings table")
    assert history_items(folder)[2] == "unverified"


def test_a_moved_folder_is_followed(folder):
    git(folder.parent, "mv", folder.name, "best-species")
    moved = folder.with_name("best-species")
    replace(moved / "top-species.ga", "c3>0", "c3>1")
    assert "changelog-entry" in checks_of(review_of(moved, base="main"))


@pytest.mark.parametrize("ref", ["nowhere", "--output=written", "--help", ""])
def test_a_ref_is_never_an_option(folder, ref):
    with pytest.raises(GxsmithError, match="git knows no commit"):
        review_of(folder, base=ref)
    assert not list(folder.parent.rglob("written*"))


def test_reading_at_a_ref(folder, tmp_path):
    assert read_at("main", folder / "README.md") == (folder / "README.md").read_text()
    assert read_at("main~1", folder / "README.md") is None
    assert list_at("main", folder / "test-data") == ["sightings.tsv"]
    with pytest.raises(GxsmithError, match="not inside a git repository"):
        read_at("main", tmp_path / "elsewhere.md")


def test_a_moved_box_is_no_change(folder):
    path = folder / "top-species.ga"
    workflow = json.loads(path.read_text())
    workflow["steps"]["0"]["position"] = {"left": 1, "top": 999}
    path.write_text(json.dumps(workflow))
    assert review_of(folder, base="main").findings == []


def test_a_new_required_input_goes_to_a_person(folder):
    release(folder)
    replace(folder / "top-species.ga", '\\"default\\": 3', '\\"default\\": null')
    (item,) = review_of(folder, base="main").unverified
    assert item.item == 27 and '"Number of species" now needs a value' in item.evidence[0].text


def test_a_similar_workflow_that_was_there_before_is_no_new_finding(folder):
    def write(path, tools):
        workflow = json.loads((folder / "top-species.ga").read_text())
        for step, tool in zip(
            [one for one in workflow["steps"].values() if one["type"] == "tool"], tools, strict=False
        ):
            step["tool_id"] = step["content_id"] = tool
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(workflow))

    def relatives():
        return [one for one in review_of(folder, base="main").findings if one.check == "readme-relatives"]

    (folder / "README.md").write_text("This workflow drops the empty rows of a survey.\n")
    write(folder / "top-species.ga", ["fastqc", "fastp", "bowtie2"])
    git(folder.parent, "commit", "-am", "Use other tools")
    assert relatives() == []
    # As many neighbours as a finding lists, so that one more would push one out.
    for name in "vwxyz":
        write(folder.with_name(name) / f"{name}.ga", ["fastqc", "fastp", "bowtie2"])
    git(folder.parent, "add", ".")
    git(folder.parent, "commit", "-m", "Add neighbours")
    assert [one.new for one in relatives()] == [False]


def test_the_origin_is_the_address_that_a_remote_fetches_from(folder):
    git(folder.parent, "config", "remote.origin.pushurl", "https://example.org/someone/fork.git")
    git(folder.parent, "config", "remote.origin.url", "https://example.org/galaxyproject/iwc.git")
    assert review_of(folder).origin.repository == "galaxyproject/iwc"


def test_no_hint_lowers_a_release_whose_entry_is_still_unreleased(folder):
    replace(folder / "top-species.ga", '"release": "0.1"', '"release": "0.2"')
    replace(folder / "CHANGELOG.md", "## [0.1]", "## [Unreleased]\n\nNeeds two sightings.\n\n## [0.1]")
    hints = [finding.hint or "" for finding in review_of(folder, base="main").findings]
    assert any("is this release" in hint for hint in hints) and not any('"0.1"' in hint for hint in hints)


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("- Version 0.2 of the Top species workflow.", "needs attention"),
        ("Fixed a typo in the README.", "unverified"),
        ("No functional changes.", "unverified"),
        ("Fixed a typo in the filter.", "pass"),
        ("Top species now needs two sightings.", "pass"),
    ],
)
def test_an_entry_has_to_speak_of_a_change_that_alters_runs(folder, entry, status):
    replace(folder / "top-species.ga", "c3>0", "c3>1")
    release(folder)
    replace(folder / "CHANGELOG.md", "Needs two sightings.", entry)
    assert history_items(folder)[1] == status
