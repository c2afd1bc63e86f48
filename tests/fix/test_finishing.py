"""File names, ORCIDs, the embedded README and shared inputs. Each time, the review promises just what is done."""

import shutil

import pytest

from gxsmith.fix import fix_submissions, propose_changesets
from gxsmith.review import review_submissions
from gxsmith.update import update_workflow
from gxsmith.workflow import load_workflow
from support.folders import commit_all, git
from support.submissions import checks_of, review_of

TWO_RELEASES = "## [0.1] - 2026-12-02\n\nSorts by name.\n\n## [0.0.9] - 2026-12-01\n\nFirst release.\n"


def badly_named(folder):
    (folder / "top-species.ga").rename(folder / "Top_Species.ga")
    (folder / "top-species-tests.yml").rename(folder / "Top_Species-tests.yml")
    dockstore = folder / ".dockstore.yml"
    dockstore.write_text(dockstore.read_text().replace("top-species", "Top_Species"))
    return folder


def is_renamed(folder):
    reviews = [review for review in review_submissions([folder]) if review.descriptor.endswith("Top_Species.ga")]
    is_promised = any(one.fix for one in reviews[0].findings if one.check == "file-name")
    fix_submissions([folder], unsafe=True)
    assert is_promised == (not (folder / "Top_Species.ga").exists())
    return is_promised


def test_the_files_of_a_first_release_are_renamed(make, fix):
    folder = badly_named(make())
    readme = (folder / "README.md").read_text() + "\nSee [it](./Top_Species.ga), not old/Top_Species.ga.\n"
    (folder / "README.md").write_text(readme)
    assert fix(folder).repairs == []
    assert fix(folder, unsafe=True).remaining == []
    assert review_of(folder / "top-species.ga").findings == []
    assert (folder / "README.md").read_text() == readme.replace("./Top_Species.ga", "./top-species.ga")


def test_a_renamed_file_has_the_other_fixes_too(make):
    folder = badly_named(make({"ga > name": "top_species", "tests > 0 > job": {"sighting table": 1}}))
    assert is_renamed(folder)
    assert load_workflow(folder / "top-species.ga").name == "Top species"
    assert "test-input-key" not in checks_of(review_of(folder))


def test_a_second_release_keeps_its_names(make):
    assert not is_renamed(badly_named(make({"CHANGELOG.md": TWO_RELEASES})))


@pytest.mark.parametrize(("branch", "expected"), [("origin/main", False), ("origin/my-work", True)])
def test_what_a_remote_has_on_main_keeps_its_names(make, branch, expected):
    folder = badly_named(make())
    git(folder.parent, "update-ref", f"refs/remotes/{branch}", commit_all(folder.parent))
    assert is_renamed(folder) == expected


@pytest.mark.parametrize("rival", ["top-species.ga", "top_species.ga"])
def test_a_name_that_is_taken_or_wanted_twice(make, rival):
    folder = badly_named(make())
    shutil.copy(folder / "Top_Species.ga", folder / rival)
    assert not is_renamed(folder)


def test_a_file_that_a_link_leads_to(make):
    folder = badly_named(make())
    (folder.parent / "other").mkdir()
    (folder.parent / "other" / "same.ga").symlink_to(folder / "Top_Species.ga")
    assert not is_renamed(folder)


@pytest.mark.parametrize(
    "written", [{"identifier": "0000-0002-1825-0097"}, {"orcid": "https://orcid.org/0000-0002-1825-0097"}]
)
def test_an_orcid_goes_where_dockstore_reads_it(make, fix, written):
    author = {"name": "Sample Author"}
    folder = make(
        {"ga > creator": [{"class": "Person"} | author], ".dockstore.yml > workflows > 0 > authors": [author | written]}
    )
    fix(folder)
    text = (folder / ".dockstore.yml").read_text()
    assert "orcid: 0000-0002-1825-0097" in text and "identifier" not in text


def test_the_embedded_readme_follows_new_tables(make, fix):
    text = "# Top species\n\nRanks the birds of a field survey by how often they were seen.\n"
    folder = make({"README.md": text, "ga > readme": text})
    fix(folder, unsafe=True)
    embedded = load_workflow(folder / "top-species.ga").metadata["readme"]
    assert "## Outputs" in embedded and embedded == (folder / "README.md").read_text()


def test_a_missing_readme_is_the_embedded_one(make, fix):
    text = "# Top species\n\nRanks the birds of a field survey by how often they were seen.\n"
    folder = make({"README.md": "<removed>", "ga > readme": text})
    result = fix(folder, unsafe=True)
    assert (folder / "README.md").read_text().startswith(text)
    assert "readme-embedded" not in [finding.check for finding in result.remaining]


def test_equal_values_share_one_drop_down(tmp_path):
    path = tmp_path / "map.gxwf.yml"
    path.write_text("""\
class: GalaxyWorkflow
inputs: {Reads: data}
steps:
  Map: {tool_id: bowtie2, in: {reads: Reads}, state: {index: hg38}}
  Decoy: {tool_id: bwa, in: {reads: Reads}, state: {index: mm10}}
  Part:
    in: {Reads: Reads}
    run:
      class: GalaxyWorkflow
      inputs: {Reads: data}
      steps:
        Call: {tool_id: freebayes, in: {reads: Reads}, state: {ref_file: hg38}}
        Again: {tool_id: lofreq, in: {reads: Reads}, state: {ref_file: hg38}}
""")
    assert not update_workflow(path, propose_changesets([path])[path]).edited.blocked
    workflow = load_workflow(path)
    added = [(step.definition["default"], step.definition["restrictOnConnections"]) for step in workflow.inputs[1:]]
    assert added == [("hg38", True), ("mm10", True)]
    assert len(workflow.steps[-1].subworkflow.inputs) == 2
    assert "fixed-reference" not in checks_of(review_of(path))


@pytest.mark.parametrize(
    ("exported", "name"),
    [("Galaxy-Workflow-Top_Species", "top-species"), ("Galaxy-Workflow-_", "galaxy-workflow")],
)
def test_the_prefix_of_galaxys_export_is_dropped(make, fix, exported, name):
    folder = make({".dockstore.yml": "<removed>"})
    (folder / "top-species.ga").rename(folder / f"{exported}.ga")
    (folder / "top-species-tests.yml").rename(folder / f"{exported}-tests.yml")
    assert [one.facts["suggestion"] for one in review_of(folder).findings if one.check == "file-name"] == [f"{name}.ga"]
    assert fix(folder, unsafe=True).remaining == []
    assert (folder / f"{name}.ga").exists() and (folder / f"{name}-tests.yml").exists()


def test_an_export_does_not_take_the_name_of_its_neighbour(make):
    folder = make()
    export = shutil.copy(folder / "top-species.ga", folder / "Galaxy-Workflow-Top_Species.ga")
    fix_submissions([folder], unsafe=True)
    assert export.exists()


@pytest.mark.parametrize("setting", ["waive: [{check: step-unused,", "holds: [{tool: sort1,"])
@pytest.mark.parametrize(("paths", "stays"), [("Top_Species.ga", True), ("'*.ga'", False)])
def test_a_file_keeps_the_name_that_a_setting_goes_by(make, setting, paths, stays):
    folder = make({".dockstore.yml": "<removed>"})
    (folder / "top-species.ga").rename(folder / "Top_Species.ga")
    (folder / "top-species-tests.yml").rename(folder / "Top_Species-tests.yml")
    (folder / ".gxsmith.yml").write_text(f"{setting} reason: As agreed., paths: [{paths}]}}]\n")
    fix_submissions([folder], unsafe=True)
    assert (folder / "Top_Species.ga").exists() == stays
