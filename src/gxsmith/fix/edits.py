"""Turn findings into a change-set, and make its edits with the engine of ``update``."""

import os
from collections.abc import Iterator
from pathlib import Path

from gxsmith.edit.anchors import anchor_of
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.engine.run import Edited, edit_workflow
from gxsmith.edit.kinds import Edit
from gxsmith.edit.kinds.inputs import ExtractInput
from gxsmith.edit.kinds.labels import Relabel, SetMetadata
from gxsmith.errors import GxsmithError, quoted
from gxsmith.fix.bench import Bench
from gxsmith.fix.changelog import first_release
from gxsmith.fix.record import Repair
from gxsmith.fix.tests import follow_labels
from gxsmith.phrases import letters, listed
from gxsmith.review import Part, ReviewFinding
from gxsmith.review.heuristics.plain_words import Speller, unique
from gxsmith.review.heuristics.wording import without_underscores
from gxsmith.review.sources.imports import Imports
from gxsmith.review.submission import Submission
from gxsmith.testplan.interface import Interface
from gxsmith.update.run import add_edits
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.revision import Revision

__all__ = ["edit_workflows", "proposals"]

_NAMING = ("input-name", "output-name", "workflow-name")
_TITLE = "Fixes for the review's findings"


def edit_workflows(bench: Bench, imports: Imports) -> None:
    """Add each workflow's edits to the patch. Its tests, report and parents follow."""
    for submission, findings in bench.fixable(*_NAMING, "release-version"):
        path = submission.descriptor
        try:
            edited = _edited(bench, path, list(_Planner(bench, submission, imports).edits(findings)))
            add_edits(bench.patch, edited, path)
        except GxsmithError as error:
            bench.warn(f"{error.at or path}: {error.message}, so {path.name} is left as it is")
            continue
        for outcome in edited.outcomes:
            if outcome.status == "blocked":
                bench.warn(f"{path}: {outcome.summary} is left as it is: {outcome.reason}")
            elif outcome.status != "unchanged":
                bench.repairs.append(Repair(path, outcome.summary))
        try:
            _record_labels(bench, edited.revision, path)
        except GxsmithError as error:
            bench.warn(f"{error.at or path}: these tests could not follow the new labels: {error.message}")
        is_published = submission.changelog and sum(not one.is_unreleased for one in submission.changelog.entries) > 1
        if is_published and any(kind != "name" for kind, _ in bench.labels[path]):
            bench.warn(f"{path}: a new label breaks scripts that name the old one, so raise the release")


def proposals(bench: Bench, imports: Imports) -> Iterator[tuple[Path, ChangeSet]]:
    """Each workflow's change-set, with an input suggested for each fixed reference. Every edit in it can be made."""
    fixable = {one.descriptor: findings for one, findings in bench.fixable(*_NAMING, "release-version")}
    for submission, findings in bench.reviews:
        path = submission.descriptor
        if submission.workflow is None:
            raise submission.unreadable["workflow"]
        planner = _Planner(bench, submission, imports)
        edits = [*planner.edits(fixable.get(path, [])), *planner.suggestions(findings)]
        made = [one.edit for one in _edited(bench, path, edits).outcomes if one.edit and one.status != "blocked"]
        yield path, ChangeSet.of(made, _TITLE)


def _edited(bench: Bench, path: Path, edits: list[Edit]) -> Edited:
    return edit_workflow(Revision(bench.document(path), bench.folder), ChangeSet.of(edits, _TITLE, str(path)))


def _record_labels(bench: Bench, revision: Revision, path: Path) -> None:
    """Keep the new labels for the README, and for tests that ``update`` does not see: an imported file's own."""
    interface, labels = Interface(revision), bench.labels.setdefault(path, {})
    for kind, side in (("input", interface.inputs), ("output", interface.outputs)):
        labels |= {(kind, old): new for old, new in side.moved.items() if new}
    if revision.before.name != revision.after.name:
        labels["name", revision.before.name] = revision.after.name
    for view in revision.after.walk():
        if view.parent and view.document is not view.parent.workflow.document:
            parts: list[Step | Output] = [*view.inputs, *view.outputs]
            moved = {
                ("input" if isinstance(part, Step) else "output", old.label): part.label
                for part in parts
                if (old := revision.original(part)) and old.label and part.label  # type: ignore[type-var]
            }
            follow_labels(bench, Path(view.document.name), moved)


class _Planner:
    """The edits for one workflow. No two of them give out the same label."""

    def __init__(self, bench: Bench, submission: Submission, imports: Imports) -> None:
        assert submission.workflow is not None
        self._bench, self._submission, self._imports = bench, submission, imports
        self._workflow = submission.workflow
        self._speller = Speller(self._workflow)
        self._taken: dict[tuple[Workflow, bool], set[str | None]] = {}
        self._steps = {tuple(part.index for part in step.path): step for step in self._workflow.all_steps()}
        self._outputs: dict[tuple[Step | None, str | None, str | None], Output] = {
            (one.source.step, one.source.port, one.label): one for view in self._workflow.walk() for one in view.outputs
        }

    def edits(self, findings: list[ReviewFinding]) -> Iterator[Edit]:
        for finding in findings:
            if finding.check == "release-version":
                if release := first_release(self._bench, self._submission):
                    yield SetMetadata(field="release", value=release)
            elif finding.check == "workflow-name":
                yield SetMetadata(field="name", value=self._name(finding))
            elif finding.subject and (edit := self._relabel(finding, finding.subject)):
                yield edit

    def suggestions(self, findings: list[ReviewFinding]) -> Iterator[Edit]:
        for finding in findings:
            step = self._steps.get(tuple(finding.subject.path)) if finding.subject else None
            if step and finding.check == "fixed-reference":
                kind, value = str(finding.facts["kind"]), quoted(finding.facts["value"])
                label = f"{kind.capitalize()} for {self._speller.for_step(step)}"
                yield ExtractInput(
                    step=anchor_of(step, step.workflow),
                    parameter=finding.facts["parameter"],
                    label=self._claim(label, self._workflow, is_output=False),
                    intent=f"A suggestion, to keep or delete. {value} becomes the default of a new input.",
                )

    def _name(self, finding: ReviewFinding) -> str:
        name = finding.facts["label"]
        return self._speller.readable(name, without_underscores(finding.facts["suggestion"]))

    def _relabel(self, finding: ReviewFinding, subject: Part) -> Edit | None:
        step = self._steps.get(tuple(subject.path))
        if step is None or not self._may_relabel(step.workflow):
            return None
        view, is_output = step.workflow, subject.kind == "output"
        part = self._outputs.pop((step, subject.port, subject.label), None) if is_output else step
        if part is None:
            return None
        if part.label:
            label = finding.facts["suggestion"]
        else:
            label = self._speller.for_output(part) if isinstance(part, Output) else ""
        anchor, label = anchor_of(part, view), self._claim(label, view, is_output)
        return Relabel(output=anchor, to=label) if is_output else Relabel(input=anchor, to=label)

    def _may_relabel(self, view: Workflow) -> bool:
        """A label stays when a workflow that imports its file is not being fixed with it."""
        file, own = os.path.realpath(view.document.name), os.path.realpath(self._submission.descriptor)
        parents = self._imports.get(file, set())
        if not parents <= {own}:
            names = listed(sorted(Path(parent).name for parent in parents))
            self._bench.warn(f"{view.document.name}: it is imported by {names}, so its labels are left as they are")
        return parents <= {own}

    def _claim(self, label: str, view: Workflow, is_output: bool) -> str:
        if (view, is_output) not in self._taken:
            parts = view.outputs if is_output else view.steps
            self._taken[view, is_output] = {name for part in parts for name in (part.label, part.key)}
            if view is self._workflow:
                self._taken[view, is_output] |= self._stale_keys(is_output, {part.label for part in parts})
        taken = self._taken[view, is_output]
        taken.add(label := unique(label, taken))
        return label

    def _stale_keys(self, is_output: bool, labels: set[str | None]) -> set[str]:
        """Test keys that name nothing, and that a renamed key beside them would overwrite."""
        stale = set()
        for case in self._submission.tests.cases if self._submission.tests else ():
            keys = [entry.name for entry in (case.outputs if is_output else case.inputs)]
            live = {letters(key) for key in keys if key in labels}
            stale |= {key for key in keys if key not in labels and letters(key) in live}
        return stale
