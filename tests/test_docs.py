"""The docs' examples run, their links lead somewhere, and the command line's comforts work."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gxsmith as library
from gxsmith.cli.main import cli
from support.doc_examples import blocks, follow
from support.editing import WORKFLOWS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = cli.list_commands(None)


def pages_with(text):
    """Run a test for each page that has this text in a console block."""
    pages = [page for page in PAGES if any(text in block for block in blocks(page, "console"))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, examples, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    shutil.copytree(ROOT / "docs" / "tutorial", tmp_path / "docs" / "tutorial")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("$ ")
def test_shell_examples_run_and_print_what_is_shown(clone, page):
    follow(page, clone)


@pytest.mark.servers
@pages_with("$GALAXY_URL")
def test_shell_examples_that_need_a_galaxy(clone, galaxy, page):
    follow(page, clone, galaxy)


def test_an_example_with_outdated_output_is_noticed(clone):
    page = clone / "page.md"
    page.write_text("```console\n$ gxsmith review examples/flawed --format text\nRecommendation: approve\n```\n")
    with pytest.raises(AssertionError, match="request changes"):
        follow(page, clone)


def test_the_library_example_runs(clone, capsys):
    [example] = blocks(ROOT / "docs" / "library.md", "python")
    exec(example, {})
    assert "+    Commonest species:" in capsys.readouterr().out


@pytest.mark.parametrize("name", WORKFLOWS)
def test_the_change_set_example_applies(name):
    changeset = library.parse_changeset(blocks(ROOT / "docs" / "change-sets.md", "yaml")[0])
    assert library.update_workflow(WORKFLOWS[name], changeset, dry_run=True).is_complete


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], heading


def test_the_overview_lists_every_command():
    overview = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if not re.search(rf"`{name}\b", overview)] == []


def test_every_library_function_takes_paths_as_text(clone):
    workflow, changes = "examples/top-species/top-species.ga", "examples/shorter-list.yml"
    draft = "run/galaxy-workflow-draft.gxwf.yml"
    assert library.summarize_workflow(workflow, "run").starting
    assert library.apply_changeset(workflow, changes, "run").written
    assert library.plan_tests(workflow, changes, folder="run").path.exists()
    assert (library.next_step(draft).draft, library.resolve_draft(draft)) == (False, [])
    assert library.extract_workflow(draft, "run").written.exists()
    assert len(library.diff_workflows(workflow, draft).changes) == len(library.load_changeset(changes).entries) + 1
    assert library.validate_workflows([workflow])[0].status == "pass"
    assert library.show_workflow(workflow).inputs
    assert library.fix_submissions(["examples/flawed"], dry_run=True)
    assert not library.upgrade_workflows([workflow], library.Toolbox(offline=True)).is_complete
    assert library.update_workflow(workflow, changes, folder="stages").written


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(gxsmith, name):
    assert re.search(r"Examples?:\n +\S", gxsmith(name, "--help").stdout)


def run(*arguments, **settings):
    command = [Path(sys.executable).with_name("gxsmith"), *arguments]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True).stdout


def test_an_error_cannot_steer_the_terminal(gxsmith, tmp_path):
    (tmp_path / "changes.yml").write_text('edits: [{kind: "\\e]0;title\\a"}]')
    assert '"\\x1b]0;title\\x07" is not a kind' in gxsmith("update", WORKFLOWS["ga"], "changes.yml").stderr


def test_version_and_completion():
    assert re.fullmatch(r"gxsmith \d+\.\d+\.\d+\n", run("--version"))
    words = {"COMP_WORDS": "gxsmith explain cyc", "COMP_CWORD": "2"}
    assert run(_GXSMITH_COMPLETE="bash_complete", **words).split() == ["plain,cycle"]


@pytest.mark.parametrize(("setting", "has_colour"), [("", True), ("1", False)])
def test_no_color_on_a_terminal(examples, monkeypatch, setting, has_colour):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("NO_COLOR", setting)
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-m", "gxsmith", "validate", examples / "top-species"], stdout=theirs, check=True)
    printed = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert (b"\x1b[" in printed) == has_colour


def test_the_architecture_page_names_only_files_that_exist():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    files = [path.as_posix() for folder in ("src/gxsmith", "tests") for path in (ROOT / folder).rglob("*.*")]
    named = set(re.findall(r"`([\w/]+(?:\.pyi?|/))`", page))
    assert named
    assert [name for name in named if not any(f"/{name}" in file for file in files)] == []
