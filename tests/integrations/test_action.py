"""The composite Action: actionlint reads it, and its review step runs in a real shell."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.folders import git
from support.pulls import ADDRESS, WORKFLOW, edited, open_pull, published, serve_comments
from support.pulls import iwc_on_github as iwc_on_github
from support.scripted_shed import scripted_shed
from support.shed_tools import tool_xml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.fixture
def run_action(tmp_path):
    """Run the review step as a runner does, with this environment in place of the one that the Action installs."""
    temporary = tmp_path / "runner temp"
    (temporary / "gxsmith").mkdir(parents=True)
    (temporary / "gxsmith/bin").symlink_to(Path(sys.executable).parent)
    files = {name: temporary / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}

    def run(**given):
        inputs = {name: "" if "${{" in one["default"] else one["default"] for name, one in ACTION["inputs"].items()}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        step = ACTION["runs"]["steps"][-1]
        env = {name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]] for name, value in step["env"].items()}
        for path in files.values():
            path.write_text("")
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        env = {**os.environ, **env, **files, "RUNNER_TEMP": temporary}
        done = subprocess.run(shell, cwd=tmp_path, env=env, capture_output=True, text=True)
        summary, outputs = (path.read_text() for path in files.values())
        return done, summary, dict(line.split("=", 1) for line in outputs.splitlines())

    return run


def test_a_pull_request(run_action, hub, examples, tmp_path):
    base = published(examples)
    open_pull(hub, base, edited(base, WORKFLOW, "Species totals", "species_totals"))
    done, summary, outputs = run_action(pull_request=ADDRESS, token="secret", sarif_file="out.sarif")
    assert (done.returncode, outputs["required-fixes"]) == (1, "true") and f"::error file={WORKFLOW}," in done.stdout
    assert summary == Path(outputs["review-file"]).read_text() and "## Changes since" in summary
    assert json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    assert [one.headers["authorization"] for one in hub.requests if one.path.endswith("/7")] == ["Bearer secret"]


def test_one_comment_is_kept_up_to_date_when_asked_for(run_action, hub, examples):
    base, comments = published(examples), serve_comments(hub)
    open_pull(hub, base, edited(base, WORKFLOW, "Species totals", "species_totals"))
    run_action(pull_request=ADDRESS, token="secret")
    assert not comments
    run_action(pull_request=ADDRESS, token="secret", comment="true")
    assert "species_totals" in comments[0]["body"]
    open_pull(hub, base, edited(base, WORKFLOW, "Species totals", "totals_again"))
    assert run_action(pull_request=ADDRESS, token="secret", comment="true")[0].returncode == 1
    assert len(comments) == 1 and "totals_again" in comments[0]["body"] and "species_totals" not in comments[0]["body"]


def test_without_the_permission_the_review_still_counts(run_action, hub, examples):
    base = published(examples)
    serve_comments(hub, may_write=False)
    open_pull(hub, base, edited(base, WORKFLOW.replace("top-species.ga", "README.md"), "# ", "#  "))
    done, summary, _ = run_action(pull_request=ADDRESS, token="secret", comment="true")
    assert done.returncode == 0 and "::warning title=gxsmith review::" in done.stdout and "Advisory" in summary


@pytest.mark.parametrize("is_up", [True, False])
def test_ports_are_checked_against_the_tool_shed_if_it_answers(run_action, hub, examples, is_up):
    base = published(examples)
    workflow = json.loads(base[WORKFLOW])
    tool = {"tool_id": "toolshed.g2.bx.psu.edu/repos/lab/sieve/sieve/1.0", "tool_version": "1.0", "outputs": []}
    workflow["steps"]["2"] |= tool
    open_pull(hub, base, base | {WORKFLOW: json.dumps(workflow, indent=4).encode()})
    repositories = {"lab/sieve": {"abc": [tool_xml("sieve", "1.0")]}}
    with scripted_shed(repositories, lambda _: None if is_up else (403, {})) as shed:
        done, summary, _ = run_action(pull_request=ADDRESS, token="secret", tool_shed=shed.url)
    assert done.returncode == 1 and ("port-unknown" in done.stdout) == is_up
    assert ("could not check" in summary) != is_up


def test_paths_stay_text(run_action, examples, tmp_path):
    names = ["-$(touch made); 'a' *", "second"]
    for name in names:
        shutil.copytree(examples / "flawed", tmp_path / name)
    done, summary, outputs = run_action(paths="\n".join(names) + "\n", fail_on_required="false")
    assert (done.returncode, outputs["required-fixes"], summary.count("Advisory recommendation")) == (0, "true", 2)
    assert not (tmp_path / "made").exists()


def test_a_clean_workflow_passes_and_a_mistake_always_fails(run_action, examples):
    done, _, outputs = run_action(paths=str(examples / "top-species"))
    assert (done.returncode, outputs["required-fixes"]) == (0, "false")
    assert run_action(paths="nowhere", fail_on_required="false")[0].returncode == 2


def test_a_summary_is_cut_to_what_github_takes(run_action, examples, tmp_path):
    for number in range(25):
        path = shutil.copytree(examples / "top-species", tmp_path / "long" / f"copy-{number}") / "top-species.ga"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"name": "é_" * 3_500}))
    _, summary, outputs = run_action(paths="long")
    assert len(summary.encode()) < 2**20 < Path(outputs["review-file"]).stat().st_size and "ends here" in summary


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_actionlint(tmp_path):
    """actionlint checks an Action's metadata where it is used, and steps only in a workflow. So it gets both."""
    if not (shutil.which("actionlint") and shutil.which("shellcheck")):
        assert os.environ.get("CI") != "true", "CI must install actionlint and shellcheck"
        pytest.skip("needs actionlint and shellcheck")
    git(tmp_path, "init")
    shutil.copy(ROOT / "action.yml", tmp_path)
    folder = tmp_path / ".github/workflows"
    folder.mkdir(parents=True)
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    job["outputs"] = {name: output["value"] for name, output in ACTION["outputs"].items()}
    inputs = {name: {"type": "string", "default": one["default"]} for name, one in ACTION["inputs"].items()}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"review": job}}
    (folder / "steps.yml").write_text(yaml.safe_dump(steps))
    documented = re.search(r"```yaml\n(name: .*?)```", (ROOT / "docs/integrations.md").read_text(), re.DOTALL)[1]
    usage = re.sub(r"uses: \S+/gxsmith@\S+", "uses: ./", documented)

    def lint(text):
        (folder / "usage.yml").write_text(text)
        done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert lint(usage) == (0, "")
    assert '"sarif" is not defined' in lint(usage.replace("sarif-file:", "sarif:"))[1]
