"""Damaged submissions, judged by ``planemo workflow_lint --iwc`` and by ``review``."""
# ruff: noqa: SIM905 (lists of words read better as text)

import contextlib
import io
import json
import pickle
import random
import shutil
from typing import NamedTuple
from unittest import mock

import yaml

from gxsmith.errors import GxsmithError
from gxsmith.review import review_submissions
from support.check_examples import EXAMPLES
from support.planemo_trials.damage import damage_text, damage_values

__all__ = ["Trial", "folder_trials", "lint_errors", "required_fixes", "write_submission"]

WORKFLOW, TESTS, DOCKSTORE = "top-species.ga", "top-species-tests.yml", ".dockstore.yml"
KEYS = """
    name class tags release version report markdown creator email url identifier comments source_metadata doi readme
    subworkflow subworkflows tool_shed_repository tool_version tool_state tool_representation in when errors id type
    label uuid position inputs outputs workflow_outputs post_job_actions authors subclass testParameterFiles workflows
    asserts element_tests elements job that children path location default optional format collection_type validators
    restrictions suggestions multiple parameter_type tag min max
""".split()
WORDS = """
    Galaxy GALAXY galaxy CWL gxformat2 mailto:a@example.org main second /top-species.ga top-species.ga /missing.yml
    //top-species.ga /./top-species.ga /test-data Person Organization tool subworkflow pause data_input text integer
    parameter_input data_collection_input list File Collection has_text has_size v0.1 0.10 frame markdown color float
""".split()
REPORT = """# Report

```galaxy
history_dataset_as_table(output="Top species", title="Top", compact=true)
```

```galaxy
invocation_time()
```
"""


class Trial(NamedTuple):
    """``theirs`` is what Planemo found, and ``ours`` holds the ids of the checks that speak."""

    change: str
    theirs: list[str]
    ours: set[str]


_LOADED = {}


def _load_once(stream, Loader, load=yaml.load):
    """PyYAML's own answer. The lint parses each file a dozen times, which is most of its work."""
    text = stream if isinstance(stream, str | bytes) else stream.read()
    key = text, Loader.__name__
    if key not in _LOADED:
        _LOADED[key] = pickle.dumps(load(text, Loader))
    return pickle.loads(_LOADED[key])


def lint_errors(folder):
    """The errors of the lint, or the exception that it ends with. ``tool_ids`` would ask the Tool Shed."""
    from planemo import workflow_lint

    context = workflow_lint.WorkflowLintContext("silent", skip_types=["tool_ids"])
    try:
        with contextlib.redirect_stdout(io.StringIO()), mock.patch.object(yaml, "load", _load_once):
            workflow_lint._lint_workflow_artifacts_on_path(context, str(folder), {"iwc_grade": True})
    except Exception as error:
        return [repr(error)]
    return [str(message) for message in context.error_messages]


def required_fixes(folder):
    try:
        reviews = review_submissions([folder], profile="iwc")
    except GxsmithError as error:
        return {("refused", error.message)}
    return {(one.check, one.message) for review in reviews for one in review.findings if one.severity == "required"}


def write_submission(folder):
    """The example, with the further fields that real submissions have."""
    shutil.copytree(EXAMPLES / "top-species", folder)
    workflow = json.loads((folder / WORKFLOW).read_text())
    workflow |= {"tags": ["birds"], "report": {"markdown": REPORT}, "source_metadata": {"url": "https://example.org"}}
    workflow["creator"][0] |= {"email": "birds@example.org", "url": "https://example.org"}
    frame = {"id": 0, "type": "frame", "position": [0, 0], "size": [9, 9], "color": "none", "data": {"title": "All"}}
    workflow["comments"] = [frame | {"child_steps": [2]}]
    tool_id = "toolshed.g2.bx.psu.edu/repos/birds/header/header/1.0"
    repository = {"name": "header", "owner": "birds", "tool_shed": "toolshed.g2.bx.psu.edu"}
    tool = workflow["steps"]["2"]
    tool |= {"tool_id": tool_id, "content_id": tool_id, "tool_version": "1.0"}
    tool["tool_shed_repository"] = repository | {"changeset_revision": "0123456789ab"}
    number = len(workflow["steps"])
    workflow["steps"][str(number)] = _subworkflow_step(number)
    (folder / WORKFLOW).write_text(json.dumps(workflow, indent=1))
    dockstore = yaml.safe_load((folder / DOCKSTORE).read_text())
    dockstore["workflows"][0]["authors"][0]["email"] = "birds@example.org"
    (folder / DOCKSTORE).write_text(yaml.safe_dump(dockstore, sort_keys=False))
    (folder / ".workflowhub.yml").write_text(
        "version: '0.1'\nregistries:\n- url: https://example.org\n  project: iwc\n"
    )
    with (folder / "CHANGELOG.md").open("a") as changelog:
        changelog.write("\n## [0.0.9] - 2026-11-01\n\n- A trial.\n")


def _subworkflow_step(number):
    table = {"id": 0, "type": "data_input", "label": "Table", "tool_state": '{"optional": false}'}
    table["workflow_outputs"] = [{"label": "Same table", "output_name": "output"}]
    inner = {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Pass on", "annotation": "", "tags": []}
    inner |= {"report": {"markdown": "```galaxy\ninvocation_inputs()\n```\n"}, "steps": {"0": table}}
    link = {"id": 0, "output_name": "output", "input_subworkflow_step_id": 0}
    step = {"id": number, "type": "subworkflow", "label": "Pass on", "input_connections": {"Table": link}}
    return step | {"subworkflow": inner, "workflow_outputs": []}


def _add_second_workflow(folder):
    shutil.copy(folder / WORKFLOW, folder / "second.ga")
    shutil.copy(folder / TESTS, folder / "second-tests.yml")
    dockstore = yaml.safe_load((folder / DOCKSTORE).read_text())
    entry = json.loads(json.dumps(dockstore["workflows"][0]).replace("top-species", "second"))
    dockstore["workflows"].append(entry | {"name": "second"})
    (folder / DOCKSTORE).write_text(yaml.safe_dump(dockstore, sort_keys=False))


def _damage(folder, chance):
    weights = {WORKFLOW: 9, DOCKSTORE: 4, TESTS: 2, "CHANGELOG.md": 2, "README.md": 0.2, ".workflowhub.yml": 0.5}
    [name] = chance.choices(list(weights), list(weights.values()))
    if name == DOCKSTORE and chance.random() < 0.4:
        _add_second_workflow(folder)
    path, roll = folder / name, chance.random()
    if roll < 0.02:
        path.unlink()
        return f"{name}: removed"
    if roll < 0.04:
        path.rename(path.with_name(name.swapcase()))
        return f"{name}: in another case"
    if roll < 0.15 or name.endswith(".md"):
        text, change = damage_text(path.read_text(), chance)
    elif name == WORKFLOW:
        text, change = _damaged_workflow(json.loads(path.read_text()), chance)
    else:
        data, change = damage_values(yaml.safe_load(path.read_text()), chance, KEYS, WORDS)
        text = yaml.safe_dump(data, sort_keys=False)
    path.write_bytes(text.encode())
    return f"{name}: {change}"


def _damaged_workflow(workflow, chance):
    roll = chance.random()
    if roll < 0.1:
        workflow["report"]["markdown"], change = damage_text(REPORT, chance)
    elif roll < 0.2:
        step = workflow["steps"][chance.choice("01")]
        state, change = damage_values(json.loads(step["tool_state"]), chance, KEYS, WORDS)
        step["tool_state"], change = json.dumps(state, default=str), f"state of input {step['id']}: {change}"
    else:
        workflow, change = damage_values(workflow, chance, KEYS, WORDS)
    return json.dumps(workflow, indent=1, default=str), change


def folder_trials(scratch, seed, count, verdicts=None):
    """Trials of damaged folders. ``verdicts`` keeps Planemo's answers by change, for another run."""
    verdicts = {} if verdicts is None else verdicts
    clean, folder = scratch / "clean" / "top-species", scratch / "top-species"
    write_submission(clean)
    assert (lint_errors(clean), required_fixes(clean)) == ([], set())
    for number in range(count):
        shutil.copytree(clean, folder)
        change = f"{seed}/{number} {_damage(folder, random.Random(f'{seed}/{number}'))}"
        if change not in verdicts:
            verdicts[change] = lint_errors(folder)
        yield Trial(change, verdicts[change], {check for check, _ in required_fixes(folder)})
        shutil.rmtree(folder)
