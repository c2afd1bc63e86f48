"""Checks of a file as a whole: that it can be read, and the Foundry's artifacts other than workflows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct

from gxsmith.document import Document, Place
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.validation.engine import CHECKS
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING

__all__ = ["ReadFile", "is_artifact"]


class ReadFile(Struct, frozen=True):
    """A file's document, or else why it could not be used."""

    name: str
    document: Document | None = None
    error: GxsmithError | None = None

    def of_kind(self, is_kind: Callable[[Any], bool]) -> Document | None:
        """The document, if it is that kind of artifact."""
        return self.document if self.document and is_kind(self.document.data) else None


file_check = partial(CHECKS.register, takes=ReadFile, command="validate")


def _is_summary(data: Any) -> bool:
    from gxsmith.foundry.files.summary import is_summary

    return is_summary(data)


def _is_plan(data: Any) -> bool:
    from gxsmith.foundry.files.test_plan import is_plan

    return is_plan(data)


_ARTIFACTS: tuple[Callable[[Any], bool], ...] = (_is_summary, _is_plan)
"""How each artifact is recognised. To validate another kind, add it here and write its checks below."""


def is_artifact(data: Any) -> bool:
    """Whether a document's values are an artifact that has checks of its own."""
    return any(is_kind(data) for is_kind in _ARTIFACTS)


@file_check("file-unreadable", ERROR)
def file_unreadable(reading: ReadFile) -> Iterator[Finding]:
    """The workflow and its test file are valid JSON or YAML, in UTF-8.

    Nothing else in such a file can be checked.

    Fails:
        tests: "- job: {Sighting table"
    """
    if error := reading.error:
        yield Finding(error.message, error.at or Location(reading.name), hint=error.hint)


@file_check("summary-schema", ERROR)
def summary_schema(reading: ReadFile) -> Iterator[Finding]:
    """A summary has the keys and types of the Foundry's schema, and no others.

    The Foundry's stages refuse any other.

    Fails:
        target: summary.json
        summary.json: '{"summary_version": "1"}'
    """
    if document := reading.of_kind(_is_summary):
        from gxsmith.foundry.files.conform import conform
        from gxsmith.foundry.files.summary import Summary

        for misfit in conform(Place(document), Summary)[1]:
            yield Finding(misfit.message, misfit.place, hint=misfit.hint)


@file_check("summary-reference", ERROR)
def summary_reference(reading: ReadFile) -> Iterator[Finding]:
    """A summary's sources and edges name inputs, steps and nodes that it lists.

    A plan or review that starts from the summary would lose those connections.

    Fails:
        target: summary.json
        summary.json: '{"workflow_inputs": [], "workflow_outputs": [{"id": "Report", "source": "Count/out"}]}'
    """
    document = reading.of_kind(_is_summary)
    if not document:
        return
    from gxsmith.foundry.files.summary import read_summary

    summary, top = read_summary(document), Place(document)
    ids = {*(given.id for given in summary.workflow_inputs), *(step.id for step in summary.steps)}
    ids |= {part.label for part in summary.steps if part.label}
    sources = [(output.source, top.join("workflow_outputs", n)) for n, output in enumerate(summary.workflow_outputs)]
    for n, step in enumerate(summary.steps):
        sources += [(link.source, top.join("steps", n, "in", m)) for m, link in enumerate(step.inputs)]
    for source, place in sources:
        if source and not _names_one_of(source, ids):
            yield Finding(f"the source {quoted(source)} names no input or step", place / "source")
    nodes = {node.id: None for node in summary.graph.nodes}
    for n, edge in enumerate(summary.graph.edges):
        for key, end in (("from", edge.start), ("to", edge.to)):
            if end not in nodes:
                at = top.join("graph", "edges", n, key)
                yield Finding(f"an edge names {quoted(end)}, which is not a node", at, hint=suggest(end, nodes))


def _names_one_of(source: str, ids: set[str]) -> bool:
    """Whether a source is an id, alone or followed by a slash and a port. An id may hold slashes too."""
    return source in ids or any(source[:end] in ids for end, character in enumerate(source) if character == "/")


@file_check("plan-schema", ERROR)
def plan_schema(reading: ReadFile) -> Iterator[Finding]:
    """A test plan has the keys and types of the Foundry's schema, and no others.

    The Foundry's stages refuse any other. `mixed` as the basis of the whole plan is only a warning, since the Foundry
    has asked for it too.

    Fails:
        target: plan.yml
        plan.yml: "plan_version: '1'"
    """
    if document := reading.of_kind(_is_plan):
        from gxsmith.foundry.files.conform import conform
        from gxsmith.foundry.files.test_plan import Plan

        plan, misfits = conform(Place(document), Plan)
        yield from (Finding(misfit.message, misfit.place, hint=misfit.hint) for misfit in misfits)
        if plan.source.derived_from == "mixed":
            message = 'the Foundry\'s schema allows "mixed" only on a test case'
            at = Place(document, ("source", "derived_from"))
            yield Finding(message, at, hint='write "test-evidence" here', severity=WARNING)


@file_check("plan-inconsistent", WARNING)
def plan_inconsistent(reading: ReadFile) -> Iterator[Finding]:
    """A test plan agrees with itself: ids differ, a case's basis fits its assertions, and open matters are listed.

    Whoever writes the tests from the plan would miss a gap, or take a guess for evidence.

    Fails:
        target: plan.yml
        plan.yml: "test_cases: [{id: first}, {id: first}]"
    """
    if document := reading.of_kind(_is_plan):
        from gxsmith.validation.plans import contradictions

        yield from contradictions(document)
