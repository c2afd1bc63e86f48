"""A plan, the baseline that it starts from, and what the change-set does to the workflow's interface."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.audit.claims import mentions
from gxsmith.audit.plan.baseline import carried_cases
from gxsmith.audit.requested import RequestedEdits
from gxsmith.audit.run import RunFolder
from gxsmith.diff import compare
from gxsmith.document import Document, load
from gxsmith.document.files import read_plain
from gxsmith.document.paths import inside
from gxsmith.edit.kinds import Edit
from gxsmith.errors import Location
from gxsmith.foundry.files.names import STARTING_WORKFLOW
from gxsmith.foundry.files.test_plan import AssertionIntent, Plan, PlannedCase, PlannedOutput
from gxsmith.submission.tests.parser import Case, tests_of
from gxsmith.submission.tests.statements import Statement
from gxsmith.summary.rebuild import workflow_from_summary
from gxsmith.workflow import Output, Step, Workflow, is_workflow, load_workflow, read_workflow
from gxsmith.workflow.graph import downstream

if TYPE_CHECKING:
    from gxsmith.audit.plan.written import WrittenEffects

__all__ = ["PlannedAssertion", "Planning"]

_ADDRESS = ("output", "element", "test", "that")
_PINNABLE = ("value", "checksum", "ftype", "element_count", "count", "file", "path", "location")
_NAMING = ("relabel", "annotate", "set-metadata")


class PlannedAssertion(Struct, frozen=True):
    """One assertion of the plan. ``is_kept`` says that an existing test has the same."""

    case: PlannedCase
    label: str
    assertion: AssertionIntent
    at: Location
    is_kept: bool


class Planning:
    """The files of one plan."""

    def __init__(self, run: RunFolder, source: Path, changeset: Path, document: Document, plan: Plan) -> None:
        self.run, self.document = run, document
        self._source = load(source)
        self.before, self.cases = self._read()
        view = self._read()[0]
        for step, twin in zip(self.before.all_steps(), view.all_steps(), strict=True):
            step.uuid = twin.uuid = step.uuid or str(id(step))
        labels = {output: output.label for output in view.outputs if output.label}
        inputs = dict(zip(self.before.inputs, view.inputs, strict=True))
        self.written = _written_effects(changeset, view, plan) if changeset.suffix == ".md" else None
        self.edits: dict[int, Edit] = {}
        """The edits of a YAML change-set, by number."""
        self.unclear: list[tuple[str, str]] = []
        """The kind and text of each entry whose effect on the interface is not known."""
        if self.written:
            self.expected = self.written.expected
            self.unclear = [(entry.kind, entry.source) for entry in self.written.unsure]
        else:
            request = RequestedEdits(changeset)
            self.expected = request.expected(view)
            self.edits = {number: entry.edit for number, entry in request.entries.items() if entry.edit}
            self.unclear = [(request.entries[n].kind, request.text(n)) for n in self.expected.unclear]
        self.inputs = {old: new for old, new in inputs.items() if new not in self.expected.removed}
        """Each input that stays, as it was and as it is."""
        self.after = view
        self.labels = {old: None if output in self.expected.removed else output.label for output, old in labels.items()}
        self.labels |= {old: old for old, new in self.labels.items() if new is None and self.output(old)}
        renamed = {old: new for old, new in self.labels.items() if new and not self.output(old)}
        self.plan = _with_labels(plan, renamed)  # a plan may leave the renaming to the test's author
        self.carried = carried_cases(self.cases, self.plan.test_cases, self.labels)
        self.asked = "\n".join(each.source for each in self.written.entries) if self.written else read_plain(changeset)
        self.prose = "\n".join(text for _, text in self.unclear)

    def output(self, label: str | None) -> Output | None:
        """The output that has a label after the edits."""
        return next((output for output in self.after.outputs if label and output.label == label), None)

    def at(self, *route: str | int) -> Location:
        """A place in the plan."""
        return self.document.locate(route)

    @cached_property
    def assertions(self) -> list[PlannedAssertion]:
        """Every assertion. A new case may repeat those of an existing test."""
        kept = {(each.position, *key) for each in self.carried for key in each.kept}
        places = [
            ((c, o, a), case, str(output.workflow_label), assertion)
            for c, case in enumerate(self.plan.test_cases)
            for o, output in enumerate(case.expected_outputs)
            for a, assertion in enumerate(output.assertion_intent)
        ]
        return [
            PlannedAssertion(
                case,
                label,
                each,
                self.at("test_cases", c, "expected_outputs", o, "assertion_intent", a),
                (c, o, a) in kept,
            )
            for (c, o, a), case, label, each in places
        ]

    @cached_property
    def new(self) -> list[PlannedAssertion]:
        """The assertions that no existing test has."""
        known = {_facts(each) for each in self.assertions if each.is_kept}
        continued = [self.plan.test_cases[each.position] for each in self.carried if each.position is not None]
        return [
            each
            for each in self.assertions
            if not each.is_kept and (any(each.case is case for case in continued) or _facts(each) not in known)
        ]

    @cached_property
    def new_outputs(self) -> list[str]:
        """The labels of the outputs that no test could name before."""
        return [out.label for out in self.after.outputs if out.label and out.label not in self.labels.values()]

    @cached_property
    def new_inputs(self) -> list[Step]:
        """The inputs that the edits add."""
        return [step for step in self.after.inputs if step in self.expected.added]

    @cached_property
    def causes(self) -> dict[Step, set[str]]:
        """Each step of the top workflow that may now give other results, with the kinds of difference in it."""
        if self.written:
            return self.written.causes
        found: dict[Step, set[str]] = {}
        for change in compare(self.before, self.after).changes:
            parent = change.views[1].parent
            step = parent.path[0] if parent else change.after
            if change.changes_behaviour and isinstance(step, Step):
                found.setdefault(step, set()).add(change.kind)
        for step in self.after.steps:
            if any(kind not in _NAMING and _names(text, step) for kind, text in self.unclear):
                found.setdefault(step, set()).add("unclear")
        return found

    def reach(self, *steps: Step) -> set[str]:
        """The labels of the outputs downstream of some steps."""
        reached = downstream(self.after, steps)
        return {output.label for output in self.after.outputs if output.label and output.source.step in reached}

    @cached_property
    def claimed(self) -> set[str]:
        """The outputs that an edit says it changes, pins or points elsewhere."""
        if self.written:
            return self.written.said_to_change()
        said = {
            label for edit in self.edits.values() for label in (*edit.changes, *(pin["output"] for pin in edit.expect))
        }
        moved = [out for out in self.after.outputs if ("output-source", "") in self.expected.owners.get(out, ())]
        return {self.labels.get(label) or label for label in said} | {output.label for output in moved if output.label}

    @cached_property
    def may_change(self) -> set[str]:
        """Every output that some edit can alter."""
        named = {out.label for out in self.after.outputs if out.label and mentions(self.prose, out.label)}
        if self.written:
            entries = (entry for entry in self.written.entries if entry.kind not in _NAMING)
            named |= {label for entry in entries for label in self.written.outputs_in(entry)}
            named |= {output.label for output in self.written.moved if output.label}
        return self.reach(*self.causes) | self.claimed | named | {*self.new_outputs}

    @cached_property
    def pins(self) -> list[tuple[str, Statement]]:
        """The checks that the change-set spells out, each with its output's label."""
        if self.written:
            return [(label, Statement("has_text", {"text": text}, True)) for label, text in self.written.pinned_texts()]
        expected = [entry for edit in self.edits.values() for entry in edit.expect]
        return [(self.labels.get(it["output"]) or it["output"], pin) for it in expected for pin in _statements(it)]

    def remarks(self, *lists: str) -> Iterator[str]:
        """What each entry says in some of the plan's closing lists. Its kind or category names no label."""
        if not lists or "unresolved" in lists:
            yield from (f"{entry.description} {entry.suggested_resolution or ''}" for entry in self.plan.unresolved)
        if not lists or "omissions" in lists:
            yield from (f"{entry.target}: {entry.reason}" for entry in self.plan.omissions)

    def remarks_on(self, name: str, *lists: str) -> bool:
        """Whether one of those entries has a name."""
        return any(name.lower() in remark.lower() for remark in self.remarks(*lists))

    @cached_property
    def test_text(self) -> str | None:
        """The text of the existing tests' files, if they are at hand."""
        folder = self.run.folder
        written = [case.job_file for case in self.cases if case.job_file]
        origin = Path(folder, str(self._source.get(("documents", "entrypoint"), ""))).parent
        paths = [*(inside(base, name) for base in (folder, origin) for name in written), *folder.glob("*-test*.y*ml")]
        paths += [path for base in {folder, origin} for path in base.glob("*job*.y*ml")]
        texts = [read_plain(path) for path in paths if path and path.is_file() and str(path) != self.document.name]
        return "\n".join(texts) or None

    def _read(self) -> tuple[Workflow, list[Case]]:
        if not is_workflow(self._source.data):
            workflow, tests = workflow_from_summary(self._source)
            starting = self.run.find(STARTING_WORKFLOW)  # unlike a summary, it has uuids and subworkflows
            return load_workflow(starting) if starting else workflow, tests.cases
        path = Path(self._source.name)
        beside = tests_of(path)
        return read_workflow(self._source, path.parent), beside.cases if beside else []


def _written_effects(changeset: Path, view: Workflow, plan: Plan) -> "WrittenEffects":
    from gxsmith.audit.plan.written import WrittenEffects  # the Markdown parser is slow to import

    return WrittenEffects(changeset, view, plan)


def _statements(expected: dict[str, Any]) -> list[Statement]:
    """The checks in one item of an edit's ``expect``."""
    given = {key: value for key, value in expected.items() if key not in _ADDRESS}
    if "that" in expected:
        return [Statement(str(expected["that"]), given, True)]
    assertions = [Statement(key, value, True) for key, value in given.items() if type(value) is dict]
    return assertions + [Statement(key, {key: value}) for key, value in given.items() if key in _PINNABLE]


def _with_labels(plan: Plan, labels: dict[str, str]) -> Plan:
    def relabelled(output: PlannedOutput) -> PlannedOutput:
        return replace(output, workflow_label=labels.get(output.workflow_label or "", output.workflow_label))

    cases = [replace(case, expected_outputs=[*map(relabelled, case.expected_outputs)]) for case in plan.test_cases]
    return replace(plan, test_cases=cases)


def _names(text: str, step: Step) -> bool:
    return (
        mentions(text, step.label or "")
        or mentions(text, step.key or "")
        or (step.kind == "subworkflow" and not step.subworkflow)
    )


def _facts(planned: PlannedAssertion) -> tuple[object, ...]:
    return (
        planned.label,
        planned.assertion.family,
        planned.assertion.expected_value,
        planned.assertion.element_identifier,
    )
