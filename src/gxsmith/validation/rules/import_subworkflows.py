"""Checks of how Galaxy's importer finds a subworkflow, and ties the step's connections to its inputs."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.document.values import as_list
from gxsmith.errors import quoted, suggest
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import finding_in
from gxsmith.validation.subject import ERROR, Subject, about, check, place_of, raw_of
from gxsmith.workflow import Connection, Step, Workflow
from gxsmith.workflow.drafts import is_sentinel

__all__: list[str] = []

_ADDRESSES = ("http://", "https://", "base64://")
_TRS_KEYS = ("trs_server", "trs_tool_id", "trs_version_id")
_EMBED = "embed the subworkflow, or give its address"


@check("subworkflow-reference", ERROR)
def subworkflow_reference(subject: Subject) -> Iterator[Finding]:
    """A subworkflow step holds its workflow or says where Galaxy can fetch it, and does not do both.

    Galaxy refuses the import otherwise. An id such as `f2db41e1fa331b3e` means something only on the server that
    gave it out, and only to its owner.

    Fails:
        ga > steps > 5 > content_id: f2db41e1fa331b3e
    """
    for step in subject.steps:
        embedded = step.tool and step.tool.embedded
        if embedded and embedded.get("class") == "GalaxyTool" and step.workflow.format == "gxformat2":
            yield about(
                step, 'gxformat2 cannot hold a tool of the class "GalaxyTool"', "run", hint="use GalaxyUserTool"
            )
        elif step.kind == "subworkflow" and step.place:
            yield from _native_reference(step) if step.workflow.format == "ga" else _format2_reference(step)


def _native_reference(step: Step) -> Iterator[Finding]:
    raw = raw_of(step)
    content_id, source = raw.get("content_id"), raw.get("content_source")
    is_in_registry = bool(raw.get("trs_tool_id") and raw.get("trs_version_id"))
    if raw.get("subworkflow"):
        if content_id or source or is_in_registry:
            key = next(filter(raw.get, ("content_id", "content_source", "trs_tool_id")))
            yield about(step, f"it holds its subworkflow, and also has {quoted(key)}", key, hint="remove that key")
    elif source == "trs_id" or (not source and (is_in_registry or not content_id)):
        if step.reference and (missing := [key for key in _TRS_KEYS if not raw.get(key)]):
            yield about(step, f"its reference to a registry lacks {quoted(missing[0])}")
    elif not _can_be_fetched(str(content_id), source, is_listed=step.subworkflow is not None):
        message = f"Galaxy cannot get a subworkflow from {quoted(content_id)}"
        yield about(step, message, "content_id", hint=_EMBED)


def _can_be_fetched(content_id: str, source: Any, *, is_listed: bool) -> bool:
    if source in ("url", "trs_url"):
        return "://" in content_id
    return is_listed or (not source and content_id.startswith(_ADDRESSES))


def _format2_reference(step: Step) -> Iterator[Finding]:
    run = raw_of(step).get("run")
    if not isinstance(run, str) or is_sentinel(run):
        return
    if "://" in run and not run.startswith(_ADDRESSES):
        yield about(step, f"Galaxy cannot get a subworkflow from {quoted(run)}", "run", hint=_EMBED)
    elif run.startswith("#") and step.subworkflow and not _is_main(step.workflow):
        message = f'only the workflow "main" can refer to {quoted(run)}'
        yield about(step, message, "run", hint="write the subworkflow out here")


def _is_main(workflow: Workflow) -> bool:
    return workflow.at().route[:-1] == ("$graph",) and raw_of(workflow).get("id") == "main"


@check("subworkflow-in-file", ERROR)
def subworkflow_in_file(subject: Subject) -> Iterator[Finding]:
    """A gxformat2 step does not take its subworkflow from another file.

    Neither Galaxy nor Planemo follows `@import` or a path under `run`, so an upload and `planemo test` both fail.
    gxsmith still edits such files, and `gxsmith test` runs them. Publish the one file that `gxsmith summarize` writes.

    Fails:
        inner.gxwf.yml: "{class: GalaxyWorkflow, inputs: {Rows: data}, outputs: {}, steps: {}}"
        workflow > steps > Inner: {run: {"@import": inner.gxwf.yml}, in: {Rows: Sighting table}}
    """
    for step in subject.steps:
        inner = step.subworkflow
        if step.reference and inner and inner.place and step.place and inner.document is not step.place.document:
            message = f"Galaxy refuses the file, since it does not read the subworkflow from {quoted(step.reference)}"
            hint = "gxsmith summarize writes the workflow as one file"
            yield about(step, message, "run", hint=hint)


@check("subworkflow-unused", ERROR)
def subworkflow_unused(subject: Subject) -> Iterator[Finding]:
    """Some step runs each workflow that is listed under `subworkflows` or `$graph`.

    Galaxy imports an unused one all the same, and refuses the whole file for any fault in it.

    Fails:
        ga > subworkflows: {spare: {steps: {}}}
    """
    used = {workflow.place for workflow in subject.workflows}
    has_broken_reference = any(step.reference and not step.subworkflow for step in subject.steps)
    for workflow in subject.workflows:
        for name, place in _listed(workflow):
            if place not in used and not has_broken_reference:
                yield finding_in(workflow, f"no step runs the listed workflow {quoted(name)}", place, "remove it")


def _listed(workflow: Workflow) -> Iterator[tuple[Any, Place]]:
    if workflow.place is None:
        return
    if workflow.format == "ga" and isinstance(listed := raw_of(workflow).get("subworkflows"), dict):
        for name in listed:
            yield name, workflow.at("subworkflows", name)
    elif _is_main(workflow):
        graph = Place(workflow.document, ("$graph",))
        for index, entry in enumerate(graph.value):
            yield entry.get("id") if isinstance(entry, dict) else entry, graph / index


@check("subworkflow-connection", ERROR)
def subworkflow_connection(subject: Subject) -> Iterator[Finding]:
    """Each connection of a subworkflow step feeds an inner input, or is named in the step's `when`.

    Galaxy refuses the import otherwise.

    Fails:
        workflow > steps > Rank the species > in > Extra: Sighting table
    """
    for step in subject.steps:
        if step.subworkflow is None:
            continue
        for link in step.connections.values():
            if link.sources and not is_sentinel(link.name) and not _is_tied(step, step.subworkflow, link):
                fed = {other.inner for other in step.connections.values() if other is not link}
                hint = suggest(link.name, (one.connection_name for one in step.subworkflow.inputs if one not in fed))
                message = f"{step.full_title}: the subworkflow has no input {quoted(link.name)}"
                yield Finding(message, place_of(step.workflow, link, step), step, hint)


def _is_tied(step: Step, inner: Workflow, link: Connection) -> bool:
    """Whether Galaxy finds a use for a connection. It tries the inner id, the label, a leading number, and ``when``."""
    if link.place is None:
        return True
    if step.workflow.format == "ga":
        ids = [end.get("input_subworkflow_step_id") for end in as_list(link.place.value) if isinstance(end, dict)]
        if None not in ids:
            return not any(isinstance(number, str) for number in ids)  # the reader reports an unknown number
    if link.inner and link.name in (link.inner.label, link.inner.key):  # the usual case, with no search
        return True
    if any(link.name in (one.label, one.key) for one in inner.inputs):
        return True
    number = link.name.partition(":")[0]
    if number.isdigit():
        return any(str(one.index) == number for one in inner.steps)
    return link.name in (step.when or "")


@check("subworkflow-input", ERROR)
def subworkflow_input(subject: Subject) -> Iterator[Finding]:
    """A subworkflow gets every input that it needs.

    The run fails without a required one, and a default on the connection does not count.

    Fails:
        workflow > steps > Rank the species > in: {}
    """
    for step in subject.steps:
        if not step.subworkflow:
            continue
        fed = {link.inner for link in step.connections.values() if link.sources}
        for inner in step.subworkflow.inputs:
            if inner.is_required and inner not in fed:
                yield about(step, f"its required {inner.title} has no connection", "connections")
