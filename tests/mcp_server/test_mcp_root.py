"""No path that is read or written leaves the root. Each file outside is one that would be used if it were inside."""

import shutil
import subprocess

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.mcp.root_guard import RootGuard
from support.folders import commit_all, git, snapshot
from support.mcp_client import connected

MARK = "Quokka"
OUTSIDE = "outside the server's root folder"
LEADS_OUT = "a link that leads out"
RELABEL = {"edits": [{"kind": "relabel", "output": "Top species", "to": "Commonest species"}]}
INNER = f"class: GalaxyWorkflow\ninputs: {{{MARK}: data}}\nsteps: {{}}\n"


@pytest.fixture
def away(tmp_path, examples):
    """A copy of the examples outside the root. No test may change it."""
    folder = tmp_path / "away"
    shutil.copytree(examples, folder)
    (folder / "inner.gxwf.yml").write_text(INNER)
    (folder / "job.yml").write_text(f"{MARK}: 1\n")
    (folder / "tests.yml").write_text(f"- job: {{}}\n  outputs: {{{MARK}: {{asserts: {{has_size: {{min: 1}}}}}}}}\n")
    (folder / "README.md").write_text(f"Unlike the {MARK} workflow, this one ranks species.\n")
    before = snapshot(folder)
    yield folder
    assert snapshot(folder) == before


def link(path, target):
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def said(agent, tool, **arguments):
    return agent.raw(tool, **arguments).content[0].text


def test_every_path_argument_is_checked(writer, here, workflow, away):
    link(here / "door", away)
    ledger = here / "feedback" / "foundry-feedback.ledger.yml"
    good = {"workflow": workflow, "paths": [workflow], "old": workflow, "new": workflow, "ledgers": [ledger]}
    good |= {"changeset_file": here / "changes.yml", "job": "review", "run_dir": here}
    good["changeset_file"].write_text("edits: []")
    not_paths = {"step", "changeset", "profile", "release", "redact", "public", "kinds", "cursor", "job"}
    not_paths |= {"tool", "version", "parameter", "value", "label", "prefer", "holds"}
    not_paths |= {"inputs"}  # LABEL=PATH, which the test of init_tests tries
    needed = {
        "merge": dict.fromkeys(("base", "ours", "theirs"), workflow),
        "update_many": {"changeset": RELABEL},
    }
    tried = 0
    for name, tool in writer.tools().items():
        fields = tool.input_schema["properties"]
        arguments = {key: value for key, value in good.items() if key in fields} | needed.get(name, {})
        skipped = not_paths | {"answers"} if "changeset" in fields else not_paths
        skipped = skipped | {"base"} if name in ("review", "fix") else skipped
        for key in (key for key in fields.keys() - skipped if fields[key].get("type") != "boolean"):
            for path in (away, "..", here / ".." / ".." / "x", here / "door" / "inner.gxwf.yml", "..\\x"):
                value = [path] if fields[key].get("type") == "array" else path
                assert f"{path}: it lies {OUTSIDE}" in writer.error(name, **arguments | {key: value}), (name, key)
            tried += 1
    assert tried >= 23


def test_absolute_paths_and_links_work_inside_the_root(reader, root, here, workflow):
    link(here / "alias.ga", root / workflow)
    assert reader.call("diff", old=root / workflow, new=here / "alias.ga")["changes"] == []
    assert reader.call("review", paths=[root / workflow])["reviews"][0]["descriptor"] == str(workflow)


def test_a_search_does_not_follow_links_out(reader, here, away):
    link(here / "flawed" / "linked.gxwf.yml", away / "inner.gxwf.yml")
    link(here / "flawed" / "sniffed.yml", away / "inner.gxwf.yml")
    link(here / "flawed" / "folder", away)
    result = reader.call("validate", paths=[here / "flawed"])
    assert result["checked"] == 2
    assert any(LEADS_OUT in found["message"] for found in result["diagnostics"])


@pytest.mark.parametrize("name", ["top-species-tests.yml", "README.md", "CHANGELOG.md", ".dockstore.yml"])
def test_a_linked_companion_is_not_read(writer, workflow, away, name):
    link(workflow.with_name(name), away / ("README.md" if name.endswith(".md") else "tests.yml"))
    text = said(writer, "review", paths=[workflow], markdown=True)
    assert MARK not in text and (OUTSIDE in text or "leads out" in text)
    assert MARK not in said(writer, "summarize", workflow=workflow)
    assert MARK not in said(writer, "plan", workflow=workflow, changeset=RELABEL)


@pytest.mark.parametrize("name", ["top-species-tests.yml", "CHANGELOG.md"])
def test_update_does_not_write_through_a_link(writer, here, workflow, away, name):
    link(workflow.with_name(name), away / "top-species" / name)
    before = snapshot(here)
    assert LEADS_OUT in writer.error("update", workflow=workflow, changeset=RELABEL, release=True)
    assert snapshot(here) == before


@pytest.mark.parametrize("target", ["README.md", "new/file.json"])
def test_a_link_in_the_output_folder_is_not_written_through(writer, here, workflow, away, target):
    (here / "out").mkdir()
    link(here / "out" / "summary-galaxy-workflow.json", away / target)
    assert LEADS_OUT in writer.error("summarize", workflow=workflow, output=here / "out")
    assert len(list((here / "out").iterdir())) == 1
    assert not (away / "new").exists()


def test_gits_own_files_are_not_written(writer, here, workflow):
    commit_all(here)
    assert "git's own files" in writer.error("summarize", workflow=workflow, output=here / ".git")


@pytest.mark.parametrize("way", ["link", "absolute", "inside"])
def test_imports_job_files_and_subworkflow_files_stay_inside(reader, workflow, away, way):
    names = {name: away / name if way == "absolute" else name for name in ("inner.gxwf.yml", "job.yml")}
    for name in names:
        if way == "inside":
            shutil.copy(away / name, workflow.parent)
        else:
            link(workflow.with_name(name), away / name)
    outer = workflow.with_name("outer.gxwf.yml")
    outer.write_text(f"class: GalaxyWorkflow\nsteps:\n  Inner:\n    run: {{'@import': {names['inner.gxwf.yml']}}}\n")
    workflow.with_name("top-species-tests.yml").write_text(f"- job: {names['job.yml']}\n  outputs: {{}}\n")
    edit = {"kind": "add-subworkflow", "label": "Inner", "file": names["inner.gxwf.yml"]}
    for text in (
        said(reader, "show", workflow=outer),
        said(reader, "summarize", workflow=outer),
        said(reader, "validate", paths=[workflow]),
        said(reader, "update", workflow=workflow, changeset={"edits": [edit]}),
    ):
        assert (MARK in text) == (way == "inside"), text


def test_files_that_a_summary_names_stay_inside(writer, here, workflow, away):
    writer.call("summarize", workflow=workflow, output=here / "run")
    summary = here / "run" / "summary-galaxy-workflow.json"
    summary.write_text(summary.read_text().replace(str(here), str(away)))
    plan = " ".join(writer.call("plan", workflow=summary, changeset=RELABEL)["plan"].split())
    assert f"{away}/top-species/top-species-tests.yml, which was not at hand" in plan


def test_linked_feedback_decisions_are_not_read(reader, here, away):
    link(here / "feedback" / "foundry-feedback.decisions.yml", away / "job.yml")
    assert OUTSIDE in reader.error("feedback_report", ledgers=[here / "feedback" / "foundry-feedback.ledger.yml"])


def test_a_ref_cannot_name_a_file_outside(reader, workflow, away):
    for path in (away / "inner.gxwf.yml", "../x.ga"):
        assert OUTSIDE in reader.error("diff", old=f"HEAD:{path}", new=workflow)


@pytest.mark.parametrize("way", ["worktree", "shared clone", "link"])
def test_history_that_is_kept_outside_is_not_read(reader, root, here, tmp_path, examples, way):
    origin, copy = shutil.copytree(examples / "top-species", tmp_path / "origin"), here / "copy"
    commit_all(origin)
    if way == "link":
        shutil.copytree(examples / "top-species", copy)
        link(copy / ".git", origin / ".git")
    else:
        git(origin, *(["worktree", "add"] if way == "worktree" else ["clone", "--shared", "."]), root / copy)
    assert OUTSIDE in reader.error("diff", old=f"HEAD:{copy}/top-species.ga", new=copy / "top-species.ga")
    assert OUTSIDE in reader.error("review", paths=[copy], base="HEAD")


def test_a_repository_above_the_root_is_not_at_hand(tmp_path, examples):
    top = shutil.copytree(examples, tmp_path / "top")
    commit_all(top)
    with connected(top / "top-species", cache=tmp_path / "cache") as agent:
        result = agent.call("review", paths=["."])
        assert "required" not in result["reviews"][0]["findings"]
        assert any("no CODEOWNERS file is at hand" in str(item["evidence"]) for item in result["unverified"])
        assert f"{top} was not read: it lies {OUTSIDE}" in result["notes"]
        assert OUTSIDE in agent.error("review", paths=["."], base="HEAD")
        assert OUTSIDE in agent.error("diff", old="HEAD:top-species.ga", new="top-species.ga")
        assert OUTSIDE in agent.error("diff", old="HEAD:flawed/Species_Counts.ga", new="top-species.ga")


def test_the_guard_holds_code_that_forgets_the_limits(tmp_path):
    with RootGuard(tmp_path, allow_writes=False).enforced():
        with pytest.raises(PermissionError, match="--allow-writes"):
            (tmp_path / "file").write_text("text")
        with pytest.raises(GxsmithError, match="no program but git"):
            subprocess.run(["true"], check=True)
    assert (tmp_path / "file").write_text("text")
