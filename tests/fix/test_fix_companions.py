"""The Dockstore file, the changelog, the README and the names of files."""

import json
import shutil

import pytest
import yaml

from gxsmith.workflow import load_workflow
from support.folders import snapshot

ENTRY = ".dockstore.yml > workflows > 0 > "
CREATORS = [
    {"class": "Person", "name": "Example Contributor", "identifier": "https://orcid.org/0000-0002-1825-0097"},
    {"class": "Organization", "name": "The gxsmith project"},
]


def entries(folder):
    return yaml.safe_load((folder / ".dockstore.yml").read_text())["workflows"]


@pytest.mark.parametrize("state", ["<removed>", ""])
def test_a_dockstore_file_is_made_from_the_creators(make, fix, state):
    folder = make({".dockstore.yml": state, "ga > creator": CREATORS})
    assert fix(folder).remaining == []
    assert entries(folder) == [
        {
            "name": "main",
            "subclass": "Galaxy",
            "publish": True,
            "primaryDescriptorPath": "/top-species.ga",
            "testParameterFiles": ["/top-species-tests.yml"],
            "authors": [
                {"name": "Example Contributor", "orcid": "0000-0002-1825-0097"},
                {"name": "The gxsmith project"},
            ],
        }
    ]


def test_no_author_or_test_is_invented(make, fix):
    folder = make({".dockstore.yml": "<removed>", "ga > creator": "<removed>", "tests": "<removed>"})
    remaining = {one.check for one in fix(folder, unsafe=True).remaining}
    assert remaining == {"dockstore-authors", "ci-dockstore", "tests-missing"}
    assert entries(folder)[0].keys() == {"name", "subclass", "publish", "primaryDescriptorPath"}


@pytest.mark.parametrize(
    "changes",
    [
        {ENTRY + "primaryDescriptorPath": "/old.ga", ENTRY + "testParameterFiles": ["/old-tests.yml"]},
        {ENTRY + "primaryDescriptorPath": "top-species.ga", ENTRY + "testParameterFiles": ["top-species-tests.yml"]},
        {ENTRY + "primaryDescriptorPath": "/Top-Species.ga", ENTRY + "authors": "<removed>"},
        {ENTRY + "testParameterFiles": "<removed>", ENTRY + "subclass": "CWL"},
        {ENTRY + "primaryDescriptorPath": "<removed>"},
    ],
)
def test_a_wrong_entry_is_mended(make, fix, examples, changes):
    folder = make(changes)
    assert fix(folder).remaining == []
    assert entries(folder) == entries(examples / "top-species")


def test_a_second_workflow_gets_an_entry_of_its_own(make, fix):
    folder = make()
    shutil.copy(folder / "top-species.ga", folder / "rare-species.ga")
    fix(folder, unsafe=True)
    assert [(one["name"], one["primaryDescriptorPath"]) for one in entries(folder)] == [
        ("main", "/top-species.ga"),
        ("rare-species", "/rare-species.ga"),
    ]


def test_an_entry_that_could_mean_either_workflow_is_not_guessed(make, fix):
    folder = make({ENTRY + "primaryDescriptorPath": "/old.ga"})
    shutil.copy(folder / "top-species.ga", folder / "rare-species.ga")
    assert "dockstore-paths" in {one.check for one in fix(folder, unsafe=True).remaining}
    assert [one["primaryDescriptorPath"] for one in entries(folder)] == [
        "/old.ga",
        "/rare-species.ga",
        "/top-species.ga",
    ]


def test_a_creator_joins_the_authors_only_when_unsafe(make, fix):
    folder = make({"ga > creator": CREATORS})
    assert [one.fix for one in fix(folder).remaining] == ["unsafe"]
    assert fix(folder, unsafe=True).remaining == []
    assert [author["name"] for author in entries(folder)[0]["authors"]] == [
        "The gxsmith project",
        "Example Contributor",
    ]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("top-species-tests.yml", "top_species.ga-tests.yml"),
        (".dockstore.yml", "dockstore.yml"),
        ("README.md", "Readme.md"),
        ("CHANGELOG.md", "changelog.md"),
    ],
)
def test_a_misnamed_file_is_renamed(make, fix, right, wrong):
    folder = make()
    before = snapshot(folder)
    (folder / right).rename(folder / wrong)
    assert fix(folder).remaining == []
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("heading", "safe", "unsafe"),
    [
        ("## [0.1] 2026-03-01", "## [0.1] - 2026-03-01", None),
        ("# v0.1 (2026/3/1)", "## [0.1] - 2026-03-01", None),
        ("## Version 0.1, March 1st, 2026", "## [0.1] - 2026-03-01", None),
        ("0.1 - 25.03.2026\n---", "## [0.1] - 2026-03-25", None),
        ("## [0.1] - 03-25-2026", "## [0.1] - 2026-03-25", None),
        ("## [0.1] - 2026-03-01 - The pond survey", "## [0.1] - 2026-03-01\n\nThe pond survey", None),
        ("## [Unreleased]\n\n## [0.1] - 2026-03-01", "## [0.1] - 2026-03-01", None),
        ("## [0.1]", None, "## [0.1] - 2027-01-01"),
        ("## [0.1] yyyy-mm-dd", None, "## [0.1] - 2027-01-01"),
        ("## [Unreleased]", None, "## [0.1] - 2027-01-01"),
        ("### Added", None, "## [0.1] - 2027-01-01\n\n### Added"),
        ("## [0.1] - 03-04-2026", None, None),
        ("## [0.1] - 2026-02-30", None, None),
        ("## [0.1] - March 2026", None, None),
        ("## [0.1] 20207-01-02", None, None),
        ("## [0.1] 2026-03-011", None, None),
        ("## [0.1] 0207-01-02", None, None),
        ("## [0.1] - 0207-01-02", None, None),
        ("## [0.1] 125-03-2026", None, None),
        ("## [0.1] 2026-03.01", None, None),
        ("## [0.1] 2026-03-01T10:00", None, None),
        ("## [0.1] 2026-03-01 - 2026-03-02", None, None),
        ("## [0.1] 1 Marathon 2026", None, None),
        ("## 0.1-rc (2026-03-01)", None, None),
        ("## 0.1 beta, 2026-03-01", None, None),
        ("## [0.1] planned for 2026-03-01", None, None),
        ("## [0.1](https://example.org/tag) (2026-03-01)", None, None),
        ("## [Unreleased] - drops empty rows\n\n## [0.1] - 2026-03-01", None, None),
        ("## [0.1] - 2026-03-1", None, "## [0.1] - 2026-03-01"),
        ("## [0.1] - 2026-03-01 [YANKED]", None, "## [0.1] - 2026-03-01\n\n[YANKED]"),
        ("## 0.1 (released on 1 Sept. 2026) ##", "## [0.1] - 2026-09-01", None),
        ("## [Unreleased]\n\n- More.\n\n## [0.1] - 2026-03-01", None, None),
    ],
)
def test_the_newest_heading(make, fix, heading, safe, unsafe):
    form = "# Changelog\n\n{}\n\n- Ranks species.\n".format
    folder = make({"CHANGELOG.md": form(heading)})
    assert bool(fix(folder).remaining) == (safe is None)
    assert (folder / "CHANGELOG.md").read_text() == form(safe or heading)
    fix(folder, unsafe=True)
    assert (folder / "CHANGELOG.md").read_text() == form(safe or unsafe or heading)


def test_older_entries_show_the_order_of_day_and_month(make, fix):
    older = "\n\nRanks species.\n\n## [0.0.1] - 25-01-2026\n\nA trial.\n"
    folder = make({"CHANGELOG.md": "## [0.1] - 03-04-2026" + older})
    assert fix(folder).repairs == []
    fix(folder, unsafe=True)
    assert (folder / "CHANGELOG.md").read_text() == "## [0.1] - 2026-04-03" + older


@pytest.mark.parametrize(
    ("changes", "release"),
    [
        ({"ga > release": "<removed>", "CHANGELOG.md": "<removed>"}, "0.1"),
        ({"ga > release": "1.00", "CHANGELOG.md": "<removed>"}, "1.00"),
        ({"ga > release": "1.10", "CHANGELOG.md": "- Ranks species.\n"}, "1.10"),
        ({"ga > release": "<removed>", "CHANGELOG.md": "## v2.0\n\nRanks species.\n"}, "2.0"),
    ],
)
def test_the_first_release(make, fix, changes, release):
    folder = make(changes)
    assert fix(folder, unsafe=True).remaining == []
    assert json.loads((folder / "top-species.ga").read_text())["release"] == release
    assert f"## [{release}] - 2027-01-01\n" in (folder / "CHANGELOG.md").read_text()


def test_a_release_that_disagrees_is_for_a_person(make, fix):
    result = fix(make({"ga > release": "0.7"}), unsafe=True)
    assert (result.repairs, [one.check for one in result.remaining]) == ([], ["release-version"])


def test_a_readme_has_only_what_the_workflow_says(make, fix):
    folder = make({"README.md": "<removed>", "ga > steps > 0 > annotation": "Site | count <b>", "ga > annotation": ""})
    fix(folder, unsafe=True)
    lines = (folder / "README.md").read_text().splitlines()
    assert lines[:3] == ["# Top species", "", "## Inputs"]
    assert r"| Sighting table | dataset, format tabular | Site \| count \<b\> |" in lines
    assert any(line.startswith("| Number of species | integer, default `3` |") for line in lines)
    for output in load_workflow(folder / "top-species.ga").outputs:
        assert any(line.startswith(f"| {output.label} |") for line in lines)


def test_a_repair_that_would_not_help_is_not_made(make, fix):
    text = "# Birds\n\nIt is meant for ponds and for moors alike.\n\n<!-- never closed\n"
    folder = make({"README.md": text})
    assert not any(one.fix for one in fix(folder).remaining)
    fix(folder, unsafe=True)
    assert (folder / "README.md").read_text() == text
