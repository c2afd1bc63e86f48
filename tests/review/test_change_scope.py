"""What a change reaches, what it leaves out of the commit, and what it may not vouch for."""

import shutil
from pathlib import Path

import pytest

from gxsmith.fix import fix_submissions
from gxsmith.review import review_submissions
from gxsmith.review.pull_request import review_pull_request
from support.changes import checkout as checkout
from support.changes import commit, found, reviewed, rewrite, write
from support.folders import git
from support.pulls import ADDRESS, HOME, WORKFLOW, edited, open_pull, published
from support.pulls import iwc_on_github as iwc_on_github

pytestmark = pytest.mark.usefixtures("checkout")

TESTS, DATA = "top-species-tests.yml", "test-data/sightings.tsv"
SHARED = Path(HOME).parent / DATA
NEW = Path(HOME).with_name("rare-species")


def blocking(review):
    return {finding.check for finding in review.required_fixes}


def asked(review, words):
    return [question for question in review.questions if words in question.text]


def pointer(size):
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{'5e' * 32}\nsize {size}\n"


@pytest.mark.parametrize("other_name", [None, "top-species.ga.txt", "top-species.bak"])
def test_a_submission_without_its_workflow_is_sent_back(gxsmith, other_name):
    shutil.copytree(HOME, NEW)
    workflow = NEW / "top-species.ga"
    if other_name:
        workflow.rename(NEW / other_name)
    workflow.unlink(missing_ok=True)
    (finding,) = found(reviewed(), "file-broken")
    assert finding.blocks and '"top-species.ga", which is not in the folder' in finding.message
    assert str(workflow) in [one.descriptor for one in review_submissions(["."]) if one.required_fixes]
    assert gxsmith("hook", "review", NEW / "README.md").exit_code == 1
    assert not fix_submissions([NEW], unsafe=True, dry_run=True).patch.paths


def test_a_listed_file_that_is_no_workflow_is_sent_back(gxsmith):
    NEW.mkdir()
    (NEW / "main.yml").write_text("label: Rare species\n")
    (NEW / ".dockstore.yml").write_text("workflows: [{subclass: Galaxy, primaryDescriptorPath: /main.yml}]\n")
    assert reviewed().validation.status == "fail"
    assert gxsmith("hook", "validate", NEW / "main.yml").exit_code == 1


def test_another_language_is_out_of_scope():
    NEW.mkdir()
    (NEW / ".dockstore.yml").write_text("workflows: [{subclass: WDL, primaryDescriptorPath: /main.wdl}]\n")
    review = reviewed()
    assert review.out_of_scope and not review.questions


def test_tests_and_a_changelog_alone_raise_a_question():
    shutil.copytree(HOME, NEW, ignore=shutil.ignore_patterns("*.ga", ".dockstore.yml"))
    assert asked(reviewed(), "no workflow that can be found")


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_change_to_shared_data_reaches_its_user(is_linked):
    Path(HOME, "test-data").rename(SHARED.parent)
    if is_linked:
        Path(HOME, "test-data").symlink_to("../test-data")
    else:
        rewrite(TESTS, DATA, f"../{DATA}")
    commit()
    SHARED.with_name("unused.tsv").write_text("wren\n")
    assert reviewed().out_of_scope
    SHARED.unlink()
    (finding,) = found(reviewed(), "test-data-missing")
    assert finding.blocks and (finding.new or is_linked)


def test_shared_data_is_sized():
    rewrite(TESTS, DATA, f"../{DATA}")
    write(f"../{DATA}", "wren\n" * 30_000)
    assert blocking(reviewed()) == {"large-file"}


def test_a_pull_request_with_shared_data(hub, examples):
    base = edited(published(examples), f"{HOME}/{TESTS}", DATA, f"../{DATA}")
    head = dict(base)
    del head[f"{HOME}/{DATA}"], base[f"{HOME}/{DATA}"]
    base[SHARED.as_posix()] = b"wren\t1\n"
    open_pull(hub, base, head)
    (review,) = review_pull_request(ADDRESS)
    assert asked(review, "outside any workflow's folder")


def test_a_pull_request_finds_shared_data(hub, examples):
    base = published(examples) | {SHARED.as_posix(): b"wren\t1\n"}
    open_pull(hub, base, edited(base, f"{HOME}/{TESTS}", DATA, f"../{DATA}"))
    (review,) = review_pull_request(ADDRESS)
    assert not blocking(review) and not review.questions


def test_a_pull_request_without_its_workflow(hub, examples):
    head = published(examples)
    del head[WORKFLOW]
    open_pull(hub, {name: data for name, data in head.items() if not name.startswith(HOME)}, head)
    (review,) = review_pull_request(ADDRESS)
    assert "file-broken" in blocking(review)


def test_ignored_test_data_is_reported_until_it_is_added():
    Path(".gitignore").write_text("*.csv\n")
    write("test-data/ponds.csv", "wren\n")
    write("test-data/scratch.csv", "wren\n")
    rewrite(TESTS, DATA, "test-data/ponds.csv")
    assert [one.facts["files"] for one in found(reviewed(), "file-ignored")] == [["test-data/ponds.csv"]]
    git(Path.cwd(), "add", "--force", f"{HOME}/test-data/ponds.csv")
    assert not found(reviewed(), "file-ignored")


@pytest.mark.parametrize("content", [lambda size: "w" * size, pointer])
@pytest.mark.parametrize(("size", "is_new"), [(150_000, False), (200_000, False), (900_000, True)])
def test_a_large_file_is_new_when_it_grows(content, size, is_new):
    write(".gitattributes", "*.tsv -text\n")
    write(DATA, content(200_000))
    commit()
    write(DATA, content(size))
    rewrite("README.md", "\n", "\n\n")
    assert [(one.new, one.facts["size"]) for one in found(reviewed(), "large-file")] == [(is_new, size)]


def test_a_pointer_to_a_small_file_passes():
    write(DATA, pointer(900))
    assert not found(reviewed(), "large-file")


@pytest.mark.parametrize("folder", [HOME, "test-results/one"])
def test_a_result_in_the_repository_is_put_to_the_reviewer(folder):
    result = Path(folder, "workflow-test-result.json")
    result.parent.mkdir(parents=True, exist_ok=True)
    result.write_text(f'{{"status": "pass", "workflow_path": "{WORKFLOW}"}}')
    rewrite("README.md", "\n", "\n\n")
    assert reviewed().tests.status == "pass" and not reviewed().questions
    git(Path.cwd(), "add", "-A")
    assert asked(reviewed(), "author's word") and reviewed().recommendation == "needs discussion"
    assert not reviewed(test_result=result).questions


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("name: main", "name: ranks", "another TRS id"), ("publish: true", "publish: false", "off Dockstore")],
)
def test_a_changed_dockstore_entry_is_put_to_the_reviewer(old, new, words):
    rewrite(".dockstore.yml", old, new)
    assert asked(reviewed(), words)


@pytest.mark.parametrize(("folder", "count"), [(NEW, 1), (Path("workflows/elsewhere", Path(HOME).name), 0)])
def test_only_a_new_folder_name_changes_the_address(folder, count):
    folder.parent.mkdir(exist_ok=True)
    Path(HOME).rename(folder)
    assert len(asked(reviewed(), "another TRS id")) == count


def test_a_pull_request_cannot_take_a_version_that_its_base_has_released(hub, examples):
    def released(text):
        files = edited(edited(base, WORKFLOW, "c3>0", "c3>1"), WORKFLOW, '"release": "0.1"', '"release": "0.2"')
        return edited(files, f"{HOME}/CHANGELOG.md", "## [0.1]", f"## [0.2] - 2026-12-02\n\n{text}\n\n## [0.1]")

    base = published(examples)
    open_pull(hub, base, released("Needs two birds."), tip=released("Sorts by name."))
    (review,) = review_pull_request(ADDRESS)
    assert blocking(review) == {"version-step"}
