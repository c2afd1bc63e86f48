"""Decide what each edit means for each test: what it reaches, and which checks come, change or are at risk."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from gxsmith.changesets import is_markdown
from gxsmith.edit.context import Outcome
from gxsmith.edit.engine.run import Edited
from gxsmith.errors import GxsmithError
from gxsmith.submission.tests.parser import TestFile
from gxsmith.submission.tests.statements import VALUE, Statement, checks_of
from gxsmith.testplan.acceptance.effects import NoteEffects
from gxsmith.testplan.changes import Addition, CaseChange, Revised
from gxsmith.testplan.claims import Claims, Pin, read_claims
from gxsmith.testplan.fixed_inputs import fixed_inputs
from gxsmith.testplan.interface import Interface
from gxsmith.testplan.jobs import Jobs, parameter_entry
from gxsmith.testplan.reach import Reach, entrance, switch_of
from gxsmith.testplan.shapes import Shape, Shapes
from gxsmith.workflow import Output, Step

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["Impact"]

_INTERNAL = ("rewire", "remove-step", "remove-input", "remove-output")
"""Kinds that are taken to keep the results, unless the edit says otherwise or points an output elsewhere."""
_TYPE_NAMES: dict[type, str] = {bool: "boolean", int: "integer", float: "float"}


class Impact:
    """One change-set's effect on one workflow's tests."""

    def __init__(self, edited: Edited, tests: TestFile | None, toolbox: "Toolbox | None" = None) -> None:
        self.edited = edited
        self.tests = tests
        self._toolbox = toolbox
        self.workflow = edited.revision.after
        self.interface = Interface(edited.revision)
        self.outcomes = [outcome for outcome in edited.outcomes if outcome.status in ("applied", "drafty")]
        self.claims = {outcome: read_claims(outcome, self.interface.outputs) for outcome in self.outcomes}
        self.fixed_inputs = list(fixed_inputs(edited.revision, self.outcomes))
        self.unreached: list[tuple[Outcome, str]] = []
        """Outputs that an edit says will change, although no edit can reach them."""
        self.unobservable: list[Outcome] = []
        """Edits that may change results, but none that has a label."""
        self._reach = Reach(self.workflow)
        self._jobs = Jobs(edited.revision, self.interface, self.outcomes)
        self.carried = [self._jobs.carried(case) for case in (tests.cases if tests else ())]
        self.cases = list(self.carried)
        for change in self.carried:
            change.checks = {label: list(checks_of(found)) for label, found in change.outputs.items()}
            self._trace(change)
        self._decide()

    @cached_property
    def shapes(self) -> Shapes:
        """What the graph and the existing tests tell of each output."""
        outputs = self.interface.outputs.parts
        tested = [(outputs[k], found) for c in self.carried for k, found in c.outputs.items() if k in outputs]
        return Shapes(tested, self._toolbox)

    def _apply_note(self, outcome: Outcome, claims: Claims) -> None:
        """Markdown has no `changes` and no `expect`, so only there can a note alter an existing check."""
        changeset = self.edited.changeset
        may_revise = is_markdown(changeset.name) or changeset.entries[outcome.number - 1].number is not None
        reachable = self._reached(outcome, None)
        effects = NoteEffects(outcome, claims.note, self._runnable(), self.shapes, reachable, may_revise)
        effects.apply()
        claims.changed = effects.changed | claims.changed

    def _decide(self) -> None:
        for outcome, claims in self.claims.items():
            if claims.note.claims:
                self._apply_note(outcome, claims)
        for outcome, claims in self.claims.items():
            for output, pins in claims.pins.items():
                for pin in pins:
                    for change in self._pinned_cases(outcome, output, pin):
                        self._pin(change, outcome, output, pin)
        for outcome, claims in self.claims.items():
            for output, words in claims.changed.items():
                found = self._cases_for(outcome, output)
                self.unreached += [] if found else [(outcome, str(output.label))]
                for change in found:
                    self._loosen(change, outcome, output, words)
            for output in self._new_outputs(outcome):
                for change in self._cases_for(outcome, output):
                    self._cover(change, outcome, [output], is_new=True)
        for outcome, claims in self.claims.items():
            if not (claims.changed or claims.pins) and self._is_observable(outcome):
                self._cover_reach(outcome, claims)
        if not self.cases and self.interface.inputs.new:
            self._fresh_case(None, [], [])

    def _new_outputs(self, outcome: Outcome) -> list[Output]:
        outputs = self.interface.outputs.parts
        return [part for part in outcome.added if isinstance(part, Output) and outputs.get(part.label or "") is part]

    def _is_observable(self, outcome: Outcome) -> bool:
        if outcome.kind in _INTERNAL:
            return any(isinstance(part, Output) for part in outcome.reaches)
        is_fed = any(outcome in change.supplied.values() for change in self.cases)
        return bool(outcome.reaches) or is_fed or outcome.kind == "add-input"

    def _seeds(self, outcome: Outcome, change: CaseChange | None) -> Iterator[Step | Output]:
        """Where an edit's effect starts in one test or, with none, in any run."""
        if change and self._keeps_value(outcome, change):
            return
        name = getattr(outcome.edit, "port", None) or getattr(outcome.edit, "parameter", None)
        for part in outcome.reaches:
            if isinstance(part, Output):
                yield part
            elif not part.is_input:
                yield entrance(part, part.connections.get(name or ""))
            elif self._reach.default_counts(part, change.job if change else {}):
                yield part
        for step in (step for step in outcome.touched if step.is_input):
            value = change.job.get(step.label or "") if change and outcome in change.supplied.values() else None
            if outcome.kind == "add-input" or value not in (None, step.definition.get("default")):
                yield step
        yield from self._new_outputs(outcome)

    def _keeps_value(self, outcome: Outcome, change: CaseChange) -> bool:
        """Whether an edit only fixes a parameter at the value that a test gave it through a removed input."""
        return any(outcome in fixed.outcomes and fixed.keeps_value(change) for fixed in self.fixed_inputs)

    def _reached(self, outcome: Outcome, change: CaseChange | None) -> list[Output]:
        return self._reach.outputs(self._seeds(outcome, change), change.skipped if change else ())

    def _trace(self, change: CaseChange) -> None:
        for outcome in self.outcomes:
            for output in self._reached(outcome, change):
                change.reached.setdefault(str(output.label), []).append(outcome)

    def _cases_for(self, outcome: Outcome, output: Output) -> list[CaseChange]:
        """The tests in which an edit, or else any other, reaches an output. If there is none, a new one."""
        label = str(output.label)
        if output not in self._reached(outcome, None) and not any(
            outcome in c.reached.get(label, ()) for c in self.cases
        ):
            others = (other for other in self.outcomes if output in self._reached(other, None))
            return list(dict.fromkeys(change for other in others for change in self._cases_for(other, output)))
        found = [change for change in self._runnable() if outcome in change.reached.get(label, ())]
        if not found and any(self._keeps_value(outcome, change) for change in self._runnable()):
            return []
        return found or [self._case_that_reaches(outcome, output)]

    def _pinned_cases(self, outcome: Outcome, output: Output, pin: Pin) -> list[CaseChange]:
        if pin.test is None or not self.carried:
            return self._cases_for(outcome, output) or self._runnable() or [self._case_that_reaches(outcome, output)]
        if not (found := [change for change in self.carried if change.number == pin.test]):
            message = f"edit {outcome.number} ({outcome.kind}): `expect`: there is no test {pin.test}"
            raise GxsmithError(message, outcome.at, f"the last one is test {self.carried[-1].number}")
        return found

    def _runnable(self) -> list[CaseChange]:
        """A test that expects the run to fail has no outputs to look at."""
        return [change for change in self.carried if not (change.case and change.case.expect_failure)]

    def _case_that_reaches(self, outcome: Outcome, output: Output) -> CaseChange:
        """A new test like an existing one, which leaves the changed defaults alone and runs the skipped steps."""
        model = min(self._runnable(), key=lambda change: len(self._in_the_way(outcome, output, change)), default=None)
        starts = [part for part in outcome.reaches if isinstance(part, Step) and part.is_input]
        unset = [label for label in (model.job if model else ()) if self.interface.inputs.parts.get(label) in starts]
        switches = (switch_of(step) for step in self._in_the_way(outcome, output, model)) if model else ()
        change = self._fresh_case(model, unset, sorted({str(switch.label) for switch in switches if switch}))
        change.purpose += [] if outcome in change.purpose else [outcome]
        return change

    def _in_the_way(self, outcome: Outcome, output: Output, change: CaseChange) -> list[Step]:
        seeds = list(self._seeds(outcome, None))
        if output in self._reach.outputs(seeds, change.skipped):
            return []
        alone = [step for step in change.skipped if output not in self._reach.outputs(seeds, [step])]
        return alone or [step for step in change.skipped if output in self._reach.outputs([step])]

    def _fresh_case(self, model: CaseChange | None, unset: list[str], switched: list[str]) -> CaseChange:
        for change in self.cases[len(self.carried) :]:
            if (change.case, change.unset, change.switched) == (model and model.case, unset, switched):
                return change
        number = self.cases[-1].number + 1 if self.cases else 1
        self.cases.append(change := self._jobs.fresh(number, model, unset, switched))
        self._trace(change)
        return change

    def _pin(self, change: CaseChange, outcome: Outcome, output: Output, pin: Pin) -> None:
        label, statement, element = str(output.label), pin.statement, pin.element
        shape, obstacle = self.shapes.of(output.source), None
        is_of_collection = bool(element) or statement.family == "element_count"
        kind = "collection" if is_of_collection else "parameter" if statement.family == VALUE else "dataset"
        if kind != shape.kind and (shape.is_sure or shape.kind == "collection"):
            found = change.outputs.get(label)
            leaves = [item.path for item in found.walk() if item.path and not item.elements] if found else []
            if kind == "dataset" and len(leaves) == 1:
                element = leaves[0]
            elif shape.is_sure:
                obstacle = f"the output is a {shape.kind}" + ", so it needs an `element`" * (shape.kind == "collection")
        if kind != shape.kind and not shape.is_sure:
            shape = Shape("collection", False, 1) if is_of_collection else Shape("dataset", False)
        for check in () if obstacle else change.checks.get(label, ()):
            if check.expectation.path == element and check.statement.subject == statement.subject:
                if type_name := statement.family == VALUE and _TYPE_NAMES.get(type(check.statement.value)):
                    statement = Statement(VALUE, {VALUE: parameter_entry(type_name, statement.value)})
                if check.statement == statement:
                    change.confirmed.add(check)
                    change.revised.pop(check, None)
                else:
                    change.revised[check] = Revised(label, outcome, statement)
                return
        change.add(Addition(label, [outcome], "pinned", shape, statement, element, obstacle))

    def _loosen(self, change: CaseChange, outcome: Outcome, output: Output, words: str) -> None:
        label = str(output.label)
        for check in change.at_risk(label):
            if check.statement.is_measurement and check not in change.confirmed:
                change.revised[check] = Revised(label, outcome, None, words)
        self._cover(change, outcome, [output])

    def _cover_reach(self, outcome: Outcome, claims: Claims) -> None:
        """An edit that does not say what it changes gets one check in each test that it reaches."""
        covered = False
        for change in self._runnable():
            reached = self._reached(outcome, change)
            covered |= bool(reached) or self._keeps_value(outcome, change)
            if outputs := [output for output in reached if output not in claims.note.same]:
                named = [output for output in outputs if output in claims.note.named]
                self._cover(change, outcome, named or outputs)
        anywhere = [] if covered else self._reached(outcome, None)
        if outputs := [output for output in anywhere if output not in claims.note.same]:
            tested = [output for output in outputs if any(output.label in c.outputs for c in self.carried)]
            change = self._case_that_reaches(outcome, (tested or outputs)[0])
            self._cover(change, outcome, [o for o in (*tested, *outputs) if o.label in change.reached] or outputs)
        elif not covered and not anywhere and outcome.reaches:
            self.unobservable.append(outcome)

    def _cover(self, change: CaseChange, outcome: Outcome, outputs: list[Output], is_new: bool = False) -> None:
        """See that one of the outputs has a new or revised check, by preference one that the test looks at."""
        labels = {str(output.label) for output in outputs}
        if addition := next((addition for addition in change.additions if addition.label in labels), None):
            addition.outcomes += [] if outcome in addition.outcomes else [outcome]
        elif not any(revised.label in labels for revised in change.revised.values()):
            output = next((output for output in outputs if output.label in change.outputs), outputs[0])
            change.additions.append(self._presence(change, outcome, output, is_new))

    def _presence(self, change: CaseChange, outcome: Outcome, output: Output, is_new: bool) -> Addition:
        label, shape = str(output.label), self.shapes.of(output.source)
        is_said = output in self.claims[outcome].changed
        addition = Addition(label, [outcome], "new" if is_new else "changes" if is_said else "reached", shape)
        if label in change.outputs or change.case is None:
            return addition
        if shape.kind == "parameter":
            addition.obstacle = "a parameter can be checked only by its value"
        elif addition.cause == "reached" and self._is_version_bump(outcome):
            addition.obstacle = "no test looks at it, and a new tool version alone leaves the test file as it is"
        elif addition.cause == "reached" and not shape.is_sure:
            addition.obstacle = "the graph does not tell whether it is a dataset or a collection"
        return addition

    def _is_version_bump(self, outcome: Outcome) -> bool:
        steps = [part for part in outcome.reaches if isinstance(part, Step) and outcome.kind == "replace-tool"]
        pairs = ((step.tool, old.tool) for step in steps if (old := self.edited.revision.original(step)))
        return any(new and old and new.lineage == old.lineage for new, old in pairs)
