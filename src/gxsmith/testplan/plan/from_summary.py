"""What a plan needs, from a Foundry summary: a workflow to make the edits in, and the tests."""

import json
import os
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path
from typing import Any

from gxsmith.document import Document, parse
from gxsmith.document.paths import home_of, inside
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import Summary, read_summary
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.tests.parser import TestFile, load_tests
from gxsmith.summary import workflow_from_summary
from gxsmith.summary.origin import SummaryOrigin
from gxsmith.workflow import Step, Workflow, load_workflow
from gxsmith.workflow.format2.terms import action_shorthand

__all__ = ["from_summary"]


def from_summary(document: Document) -> tuple[Document, TestFile]:
    """The workflow and the tests of a summary. Files that it names are used if they still agree with it."""
    summary, (workflow, tests) = read_summary(document), workflow_from_summary(document)
    folder = Path(document.name).parent
    full = next(_full_workflows(summary, workflow, folder), None)
    made = full or parse(json.dumps(_format2(workflow), default=str), document.name)
    return made, next(_full_tests(summary, tests, folder), tests)


def _named(folder: Path, *written: str | None) -> list[Path]:
    """The files that a summary names, if they are in its folder or in its repository.

    A path starts where the summary is, or where it was made.
    """
    texts = [text for text in written if text and "\0" not in text]
    paths = (path for text in texts for path in (folder / text, Path(text), folder / Path(text).name))
    home = home_of(folder)
    return [path for path in dict.fromkeys(paths) if inside(home, os.path.realpath(path)) and os.path.isfile(path)]  # noqa: PTH113 (any name)


def _full_workflows(summary: Summary, workflow: Workflow, folder: Path) -> Iterator[Document]:
    """The workflow files that agree with a summary, if it has subworkflows, whose steps it does not list."""
    if all(step.kind != "subworkflow" for step in workflow.steps):
        return
    for path in _named(folder, names.STARTING_WORKFLOW, summary.documents.converted_path, summary.documents.entrypoint):
        try:
            found = load_workflow(path)
        except GxsmithError:
            continue
        if _labels(found) == _labels(workflow):
            yield found.document


def _labels(workflow: Workflow) -> list[list[str]]:
    return [sorted(part.label or "" for part in parts) for parts in (workflow.steps, workflow.outputs)]


def _full_tests(summary: Summary, listed: TestFile, folder: Path) -> Iterator[TestFile]:
    """The test files that agree with a summary, which itself has no job values and only text for assertions."""
    if not listed.cases:
        return
    paths = _named(folder, *(test.job_path for test in summary.tests), str(folder / names.WORKFLOW_TESTS))
    beside = filter(None, map(find_test_file, _named(folder, summary.documents.entrypoint)))
    paths += _named(folder, *map(str, beside))
    origin = SummaryOrigin(summary, folder)
    for path in filterfalse(origin.is_later_tests, dict.fromkeys(paths)):
        try:
            found = load_tests(path)
        except GxsmithError:
            continue
        if _keys(found) == _keys(listed):
            yield found


def _keys(tests: TestFile) -> list[set[str]]:
    return [{output.name for output in case.outputs} for case in tests.cases]


def _format2(workflow: Workflow) -> dict[str, Any]:
    metadata = {{"name": "label", "annotation": "doc"}.get(key, key): value for key, value in workflow.metadata.items()}
    return {
        "class": "GalaxyWorkflow",
        **metadata,
        "inputs": [_naming(step) | step.definition for step in workflow.inputs],
        "outputs": [
            {"id": output.key, "label": output.label, "outputSource": output.source.written}
            for output in workflow.outputs
        ],
        "steps": [_step(step) for step in workflow.steps if not step.is_input],
    }


def _naming(step: Step) -> dict[str, Any]:
    return {"id": step.key, "label": step.label, "doc": step.annotation}


def _step(step: Step) -> dict[str, Any]:
    """A subworkflow stands as a tool, all of whose outputs depend on all of its inputs."""
    links = {
        name: {"source": [source.written for source in link.sources], "default": link.default}
        for name, link in step.connections.items()
    }
    ports: dict[str, dict[str, Any]] = {port: {} for port in step.ports}
    for (kind, port), arguments in step.actions.items():
        ports[port].update(filter(None, [action_shorthand(kind, arguments)]))
    raw = _naming(step) | {"in": links, "out": ports, "when": step.when}
    if step.kind == "pause":
        return raw | {"type": "pause"}
    tool = {"tool_id": step.tool.id, "tool_version": step.tool.version} if step.tool else {}
    return raw | tool | {"tool_id": tool.get("tool_id") or step.kind, "state": step.state}
