"""What validation's checks are given, and the decorator that registers them."""

from collections.abc import Hashable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gxsmith.document import Document, Place, Route
from gxsmith.flow import Feed, Flow, Run
from gxsmith.flow.signatures import Signature
from gxsmith.submission.tests.model import Case, TestFile
from gxsmith.validation.engine import CHECKS
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Connection, Output, Source, Step, Workflow
from gxsmith.workflow.drafts import is_open, is_sentinel
from gxsmith.workflow.model import INPUT_KINDS
from gxsmith.workflow.state import decode_state, lookup

if TYPE_CHECKING:
    from gxsmith.submission.loader import Submission
    from gxsmith.tools.definition import Definition
    from gxsmith.tools.toolbox import Lookup, Toolbox
    from gxsmith.tools.values import StateProblem

__all__ = ["ERROR", "WARNING", "Subject", "about", "about_feed", "check", "fed_names", "place_of", "raw_of", "repeats"]

T = TypeVar("T")

ERROR = "error"
WARNING = "warning"


class Subject:
    """A workflow with its tests. ``path`` is given when the files around it may be looked at.

    ``submission`` is given when someone wants the fixes, which ``validate`` does not.
    """

    def __init__(
        self,
        workflow: Workflow,
        tests: TestFile | None = None,
        toolbox: "Toolbox | None" = None,
        path: Path | None = None,
        submission: "Submission | None" = None,
    ) -> None:
        self.workflow = workflow
        self.tests = tests
        self.toolbox = toolbox
        self.path = path
        self.submission = submission
        self.workflows = list(workflow.walk())
        self.steps = [step for level in self.workflows for step in level.steps]
        self.inputs = [step for step in self.steps if step.kind in INPUT_KINDS]
        """The inputs at every depth."""
        self.tools = {step: step.tool for step in self.steps if step.tool}
        self.raw = {step: raw_of(step) for step in self.steps}
        """Each step's mapping as the file has it."""
        self.open_steps = {step for step in self.steps if is_open(step)}
        """Those whose tool or one of whose ports is still a draft's ``TODO``."""
        self.cases: list[Case] = tests.cases if tests else []
        self.test_documents = tests.documents if tests else []
        self.expectations = [found for case in self.cases for found in case.expectations()]
        self.assertions = [assertion for case in self.cases for assertion in case.assertions()]

    @cached_property
    def input_settings(self) -> dict[Step, dict[str, Any]]:
        """The settings of each input as the file has them, before the view drops any."""
        settings = {step: self.raw[step] for step in self.inputs if step.place}
        for step, raw in settings.items():
            if step.workflow.format == "ga":
                settings[step] = decode_state(raw.get("tool_state")) or {}
        return settings

    @cached_property
    def documents(self) -> list[Document]:
        """The workflow's file and those that it imports."""
        return list(dict.fromkeys(level.document for level in self.workflows if level.place))

    @cached_property
    def wires(self) -> list[tuple[Step, Connection, Source]]:
        """Each source of each connection, at every depth."""
        return [(step, link, end) for step in self.steps for link in step.connections.values() for end in link.sources]

    @cached_property
    def pins(self) -> dict[Step, tuple[str, str | None]]:
        """The id and version of each step whose tool could be looked up."""
        return {
            step: (tool.id, tool.version)
            for step, tool in self.tools.items()
            if tool.id and not tool.embedded and not is_sentinel(tool.id) and not is_sentinel(tool.version)
        }

    @cached_property
    def lookups(self) -> "dict[tuple[str, str | None], Lookup[Definition]]":
        """The toolbox's answer for each pin."""
        return self.toolbox.definitions(self.pins.values()) if self.toolbox and self.toolbox.has_sources else {}

    @cached_property
    def definitions(self) -> "dict[Step, Definition]":
        """The definitions that were found."""
        if not self.lookups:
            return {}
        return {step: found for step, pin in self.pins.items() if (found := self.lookups[pin].value)}

    @cached_property
    def flow(self) -> Flow:
        """What each port carries, in any run."""
        return Flow(self.definitions.get)

    @cached_property
    def runs(self) -> list[Run]:
        """How each step runs, at every depth. Inputs are left out."""
        run_of = self.flow.run
        return [run_of(step) for step in self.steps if step.kind not in INPUT_KINDS]

    @cached_property
    def feeds(self) -> list[tuple[Run, Feed]]:
        """Each source of each connection that carries something, with the run that it feeds."""
        return [(run, feed) for run in self.runs for feed in run.feeds]

    @cached_property
    def has_optional_collection(self) -> bool:
        """Whether a run may leave out a collection. Only then can a test's shapes differ from those of any run."""
        return any(step.kind == "collection" and not step.is_required for step in self.inputs)

    @cached_property
    def test_flows(self) -> dict[Case, Flow]:
        """What each port carries in the run of each test, unless its job is unknown or it is meant to fail."""
        return {
            case: self.flow.for_job({given.name: given.value for given in case.inputs})
            for case in self.cases
            if case.job and not case.expect_failure
        }

    @cached_property
    def default_flow(self) -> Flow:
        """What each port carries in a run that keeps the defaults. Other inputs may be given or not."""
        defaults = [step.label or "" for step in self.workflow.inputs if "default" in step.definition]
        return self.flow.for_job(dict.fromkeys(defaults), is_whole_job=False)

    @cached_property
    def tool_problems(self) -> "list[tuple[Step, StateProblem]]":
        """What the tools do not accept."""
        if not self.definitions:
            return []
        from gxsmith.tools.check import check_state

        return [
            (step, problem)
            for step, definition in self.definitions.items()
            for problem in check_state(definition, step.state, fed_names(step))
        ]

    @cached_property
    def unfed_markers(self) -> list[tuple[Step, str, Route, Any]]:
        """Each stand-in for a value that no connection brings, unless it is known to be an optional dataset."""
        return [
            (run.step, name, route, lookup(run.step.state, route))
            for run in self.runs
            for name, route in run.signature.markers.items()
            if not _brings_value(run.step.connections.get(name)) and name != "when"
            if not _is_optional_data(run.signature, name)
        ]


check = partial(CHECKS.register, takes=Subject, command="validate")
"""Registers a check of a workflow and its tests, given its id and severity."""


def fed_names(step: Step) -> set[str]:
    """The names of the connections that bring a value."""
    return {name for name, link in step.connections.items() if _brings_value(link)}


def _brings_value(link: Connection | None) -> bool:
    return link is not None and (bool(link.sources) or link.default is not None)


def _is_optional_data(signature: Signature, name: str) -> bool:
    parameter = signature.named(name)
    if parameter is None:
        return signature.definition is not None
    return parameter.is_data and parameter.optional


def place_of(workflow: Workflow, *parts: Step | Connection | Source | Output) -> Place:
    """The place of the first part that has one. What an edit has just made points at the workflow around it."""
    found = next((part.place for part in (*parts, workflow) if part.place), None)
    return found or (place_of(workflow.parent.workflow, workflow.parent) if workflow.parent else workflow.at())


def about(step: Step, message: str, *field: Any, hint: str | None = None, severity: str | None = None) -> Finding:
    """A finding that names a step, and points at one of its fields."""
    at = step.at(*field) if step.place else place_of(step.workflow)
    return Finding(f"{step.full_title}: {message}", at, step, hint, severity)


def raw_of(part: Step | Workflow) -> dict[Any, Any]:
    """A part's mapping as the file has it."""
    raw = part.place.value if part.place else None
    return raw if isinstance(raw, dict) else {}


def about_feed(run: Run, feed: Feed, message: str, hint: str | None = None, severity: str | None = None) -> Finding:
    """A finding that names a step, and points at one source of a connection."""
    step = run.step
    return Finding(f"{step.full_title}: {message}", place_of(step.workflow, feed.source, step), step, hint, severity)


def repeats(items: list[T], keys: list[Hashable]) -> list[tuple[T, T]]:
    """Each item whose key an earlier one has, with the first that has it. An empty key repeats nothing."""
    firsts = dict(zip(reversed(keys), reversed(items), strict=True))
    if len(firsts) == len(items):
        return []
    return [(item, firsts[key]) for item, key in zip(items, keys, strict=True) if key and firsts[key] is not item]
