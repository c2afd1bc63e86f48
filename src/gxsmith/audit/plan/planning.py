"""A plan, the baseline that it starts from, and what the change-set does to the workflow's interface."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple

from gxsmith.artifacts.test_plan import AssertionIntent, Plan, PlannedCase
from gxsmith.audit.claims import mentions
from gxsmith.audit.plan.baseline import carried_cases
from gxsmith.audit.requested import Request
from gxsmith.audit.run import Run
from gxsmith.diff import compare
from gxsmith.document import Document, load
from gxsmith.document.files import read_plain
from gxsmith.document.paths import inside
from gxsmith.edit.kinds import Edit
from gxsmith.errors import Location
from gxsmith.summary import workflow_from_summary
from gxsmith.workflow import Output, Step, Workflow, is_workflow, read_workflow
from gxsmith.workflow.graph import downstream
from gxsmith.workflow.testfile import Case, tests_of

__all__ = ["Planned", "Planning"]

_NAMING = ("relabel", "annotate", "set-metadata")


class Planned(Struct, frozen=True):
    """One assertion of the plan. ``is_kept`` says that an existing test has the same."""

    case: PlannedCase
    label: str
    assertion: AssertionIntent
    at: Location
    is_kept: bool


class Planning:
    """The files of one plan."""

    def __init__(self, run: Run, source: Path, request: Request, document: Document, plan: Plan) -> None:
        self.run, self.request, self.document, self.plan = run, request, document, plan
        self._source = load(source)
        self.before, self.cases = self._read()
        view = self._read()[0]
        for step, twin in zip(self.before.all_steps(), view.all_steps(), strict=True):
            step.uuid = twin.uuid = step.uuid or str(id(step))
        labels = {output: output.label for output in view.outputs if output.label}
        self.wishes = request.wishes(view)
        self.after = view
        self.labels = {old: None if output in self.wishes.removed else output.label for output, old in labels.items()}
        self.labels |= {old: old for old, new in self.labels.items() if new is None and self.output(old)}
        self.carried = carried_cases(self.cases, plan.test_cases, self.labels)
        self.edits: list[Edit] = [entry.edit for entry in request.entries.values() if entry.edit]
        self.asked = read_plain(request.path)
        self.prose = "\n".join(request.text(number) for number in self.wishes.unclear)

    def output(self, label: str | None) -> Output | None:
        """The output that has a label after the edits."""
        return next((output for output in self.after.outputs if label and output.label == label), None)

    def at(self, *route: str | int) -> Location:
        """A place in the plan."""
        return self.document.locate(route)

    @cached_property
    def assertions(self) -> list[Planned]:
        """Every assertion. A new case may repeat those of an existing test."""
        kept = {(each.position, *key) for each in self.carried for key in each.kept}
        places = [
            ((c, o, a), case, str(output.workflow_label), assertion)
            for c, case in enumerate(self.plan.test_cases)
            for o, output in enumerate(case.expected_outputs)
            for a, assertion in enumerate(output.assertion_intent)
        ]
        return [
            Planned(
                case,
                label,
                each,
                self.at("test_cases", c, "expected_outputs", o, "assertion_intent", a),
                (c, o, a) in kept,
            )
            for (c, o, a), case, label, each in places
        ]

    @cached_property
    def new(self) -> list[Planned]:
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
        return [step for step in self.after.inputs if step in self.wishes.added]

    @cached_property
    def causes(self) -> dict[Step, set[str]]:
        """Each step of the top workflow that may now give other results, with the kinds of difference in it."""
        found: dict[Step, set[str]] = {}
        for change in compare(self.before, self.after).changes:
            parent = change.views[1].parent
            step = parent.path[0] if parent else change.after
            if change.changes_behaviour and isinstance(step, Step):
                found.setdefault(step, set()).add(change.kind)
        for step in self.after.steps:
            entries = (self.request.entries[n] for n in self.wishes.unclear if self._names(n, step))
            if any(entry.kind not in _NAMING for entry in entries):
                found.setdefault(step, set()).add("unclear")
        return found

    def reach(self, *steps: Step) -> set[str]:
        """The labels of the outputs downstream of some steps."""
        reached = downstream(self.after, steps)
        return {output.label for output in self.after.outputs if output.label and output.source.step in reached}

    @cached_property
    def claimed(self) -> set[str]:
        """The outputs that an edit says it changes, pins or points elsewhere."""
        said = {label for edit in self.edits for label in (*edit.changes, *(pin["output"] for pin in edit.expect))}
        moved = [out for out in self.after.outputs if ("output-source", "") in self.wishes.owners.get(out, ())]
        return {self.labels.get(label) or label for label in said} | {output.label for output in moved if output.label}

    @cached_property
    def may_change(self) -> set[str]:
        """Every output that some edit can alter."""
        named = {out.label for out in self.after.outputs if out.label and mentions(self.prose, out.label)}
        return self.reach(*self.causes) | self.claimed | named | {*self.new_outputs}

    def remarks(self, *lists: str) -> Iterator[str]:
        """The text of each entry in some of the plan's closing lists."""
        for name in lists or ("unresolved", "omissions"):
            yield from (" ".join(map(str, astuple(entry))) for entry in getattr(self.plan, name))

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

    def _names(self, number: int, step: Step) -> bool:
        text = self.request.text(number)
        return mentions(text, step.label or "") or (step.kind == "subworkflow" and (not step.label or "index" in text))

    def _read(self) -> tuple[Workflow, list[Case]]:
        if not is_workflow(self._source.data):
            workflow, tests = workflow_from_summary(self._source)
            return workflow, tests.cases
        path = Path(self._source.name)
        beside = tests_of(path)
        return read_workflow(self._source, path.parent), beside.cases if beside else []


def _facts(planned: Planned) -> tuple[object, ...]:
    return (
        planned.label,
        planned.assertion.family,
        planned.assertion.expected_value,
        planned.assertion.element_identifier,
    )
