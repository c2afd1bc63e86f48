"""Items 12 to 14: the names that users see."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gxsmith.document import Place
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import counted, listed
from gxsmith.review.heuristics import wording
from gxsmith.review.heuristics.label_obstacles import LabelObstacles
from gxsmith.review.rules.base import Results, check, passed, skipped, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import Fix, WorkflowChange
from gxsmith.workflow import Output, Source, Step, Workflow

if TYPE_CHECKING:
    from gxsmith.review.heuristics.free_labels import FreeLabels

__all__: list[str] = []

_PLAIN_LABEL = r"""(?!TODO|_)[^"'\n]+"""  # "Top hits": no format reserves it, and a report can quote it
_GALAXY_NAME = lazy_regex(
    r"^(?:(?:imported: |copy of )+|workflow constructed from history|unnamed workflow)|\(imported from [^()]*+\)"
    r"| shared by user \S+",
    re.IGNORECASE,
)
"""What Galaxy puts into a name: ``imported: ``, ``Copy of ``, ``shared by user NAME`` or ``(imported from URL)``."""


def _fault(name: str) -> tuple[str, bool, str | None] | None:
    """What is wrong with a name, whether a reviewer would insist, and the name that would mend it."""
    if "_" in name:
        spaced = wording.without_underscores(name)
        if spaced == name:  # as in the accession GCF_000001405
            return "has an underscore", False, None
        return "has an underscore", True, " ".join(spaced.split())
    if dashed := wording.needless_dashes(name):
        run = dashed[0]
        return "has dashes where spaces belong", run == name.strip(), name.replace(run, run.replace("-", " "))
    if short := wording.abbreviations(name):
        return f"abbreviates {listed(short)}", False, None
    if name != name.strip():
        return "starts or ends with a space", False, name.strip()
    return None


def _doubts(what: str, name: str | None, at: Place, items: tuple[int, ...] = ()) -> Results:
    """The note on a name that has no sure fault, and that only a reader can pass."""
    if name and (doubt := wording.why_doubtful(name)) and not _fault(name):
        yield unknown(f"{what} {quoted(name)} {doubt}", at, items)


class RenameWorkflow(WorkflowChange, frozen=True):
    """Give the workflow another name."""

    name: str

    def edit(self) -> Any:
        """The ``set-metadata`` edit."""
        from gxsmith.edit.kinds.labels import SetMetadata

        return SetMetadata(field="name", value=self.name)


class SetLabel(WorkflowChange, frozen=True):
    """Give an input or output of ``view`` a label, with a number after it if that is taken."""

    part: Step | Output
    view: Workflow
    label: str
    free_labels: "FreeLabels"
    is_imported: bool

    @property
    def place(self) -> Place | None:
        """Where the file has the input or output."""
        return self.part.place

    @property
    def relabels_in(self) -> Workflow:
        """The workflow or subworkflow that has the part."""
        return self.view

    @property
    def may_be_refused(self) -> bool:
        """Whether a parent in another file has to follow, or the label is an odd one."""
        return self.is_imported or not re.fullmatch(_PLAIN_LABEL, self.label)

    def edit(self) -> Any:
        """The ``relabel`` edit."""
        from gxsmith.edit.anchors import anchor_of
        from gxsmith.edit.kinds.labels import Relabel

        anchor, is_output = anchor_of(self.part, self.view), isinstance(self.part, Output)
        label = self.free_labels.claim(self.label, self.view, is_output=is_output, claimant=self.part)
        return Relabel(output=anchor, to=label) if is_output else Relabel(input=anchor, to=label)


class _NameChecker:
    """Finds the faults of the names in one workflow, with their fixes."""

    def __init__(self, submission: ReviewSubject, workflow: Workflow) -> None:
        self._submission, self._workflow = submission, workflow
        self._obstacles = LabelObstacles(submission)

    def findings(
        self, what: str, name: str, at: Place, step: Step | None = None, output: Output | None = None
    ) -> Iterator[Finding]:
        """The faults of an input's label, an output's label or, with neither, the workflow's name."""
        if (found := _fault(name)) is None:
            return
        fault, is_required, better = found
        outer = step.workflow.parent if step else None
        if outer and not is_required:
            return
        where = f" in {outer.full_title}" if outer else ""
        severity = None if is_required and not outer else "optional"
        better = better and self._submission.speller.readable(name, better)
        hint, fix = self._hint_and_fix(better, step, output)
        facts = {"label": name, "suggestion": better}
        yield Finding(f"{what} {quoted(name)}{where} {fault}", at, step, hint, severity, output, facts, fix=fix)

    def _hint_and_fix(self, better: str | None, step: Step | None, output: Output | None) -> tuple[str, Fix | None]:
        hint = f"write {quoted(better)}" if better else "use plain words"
        if step and (obstacle := self._obstacles.against(step, is_output=output is not None)):
            return f"{hint} by hand, since {obstacle}", None
        if better and step:
            return hint, self._label_fix(output or step, step, better)
        if better and output is None:
            return hint, self.name_fix(better)
        return hint, None

    def name_fix(self, better: str) -> Fix:
        """The fix that gives the workflow this name, in plain words."""
        name = self._submission.speller.readable(self._workflow.name, wording.without_underscores(better))
        return Fix("unsafe", (RenameWorkflow(name),))

    def first_label_fix(self, output: Output) -> Fix | None:
        """The fix that names an output without a label after its step and port."""
        step = output.source.step
        if step is None or self._obstacles.against(step, is_output=True):
            return None
        return self._label_fix(output, step, self._submission.speller.for_output(output))

    def _label_fix(self, part: Step | Output, step: Step, label: str) -> Fix:
        change = SetLabel(part, step.workflow, label, self._submission.free_labels, self._obstacles.is_imported(step))
        return Fix("unsafe", (change,))


@check("input-name")
def input_name(submission: ReviewSubject) -> Results:
    """Every input has a label that reads as plain words.

    A missing label, an underscore, or a label made of dashed words is required. A clipped word such as `qual` is
    optional. So is the underscore of an accession, and anything inside a subworkflow, which the run form hides.

    The item is unverified where only a reader can tell: for dashes that may belong to a compound (`Kruskal-Wallis`),
    words that may be run together (`cleanedTable`), and labels that say little (`out1`, `Filter on data 1`).

    Fails:
        workflow > inputs > count_table: {type: data}
    """
    if (workflow := submission.workflow) is None:
        return
    names = _NameChecker(submission, workflow)
    for step in workflow.all_steps():
        if step.is_input and step.label:
            yield from names.findings("the input", step.label, step.at("label"), step)
        elif step.is_input and step.workflow is workflow:
            yield Finding(
                f"{step.title} has no label", step.at("label"), step, "give it one, as tests and users go by it"
            )
    for step in workflow.inputs:
        yield from _doubts("the input", step.label, step.at("label"))
    labels = [step.label for step in workflow.inputs if step.label]
    text = f"examined {counted(len(labels), 'input label')} and {counted(len(workflow.outputs), 'output label')}"
    yield passed(
        f"{text}: {listed(labels)}" if labels else text, workflow.inputs[0].at() if workflow.inputs else workflow.at()
    )


@check("workflow-name")
def workflow_name(submission: ReviewSubject) -> Results:
    """The workflow has a name that reads as plain words.

    Words that Galaxy adds on import or on copying, such as "imported:", count against it too.

    Fails:
        workflow > label: species_counts
    """
    if (workflow := submission.workflow) is None:
        return
    name, at = workflow.name, workflow.at("name")
    if not name.strip():
        yield Finding("the workflow has no name", at)
    elif match := _GALAXY_NAME.search(name):
        message = f"the name {quoted(name)} holds {quoted(match[0].strip())}, which Galaxy put there"
        own = _GALAXY_NAME.sub("", name).strip() if "workflow" not in match[0].lower() else None
        fix = _NameChecker(submission, workflow).name_fix(own) if own else None
        yield Finding(message, at, facts={"label": name, "suggestion": own}, fix=fix)
    else:
        yield from _NameChecker(submission, workflow).findings("the name", name, at)
        yield from _doubts("the name", name, at)
        yield passed(f"examined the name {quoted(name)}", at)


@check("output-name")
def output_name(submission: ReviewSubject) -> Results:
    """Every promoted output has a label that reads as plain words.

    The rules are those for inputs. An input that Galaxy's export marks as an output needs no label.

    Fails:
        workflow > outputs > seen_species: {outputSource: Drop the header/out_file1}
    """
    if (workflow := submission.workflow) is None:
        return
    names = _NameChecker(submission, workflow)
    for level in workflow.walk():
        for output in level.outputs:
            step = output.source.step
            if output.label:
                yield from names.findings("the output", output.label, output.at("label"), step, output)
            elif level is workflow and _is_result(output.source):
                message = f"the output of {output.source.title} has no label"
                fix = names.first_label_fix(output)
                yield Finding(
                    message, output.at("label"), step, "label it, or stop promoting it", output=output, fix=fix
                )
    for output in workflow.outputs:
        yield from _doubts("the output", output.label, output.at("label"), (14, 12))
    if labels := [output.label for output in workflow.outputs if output.label]:
        yield passed(f"examined all {counted(len(labels), 'label')}: {listed(labels)}", workflow.outputs[0].at("label"))
    else:
        yield skipped("the workflow has no labelled output", workflow.at("steps"))


def _is_result(source: Source) -> bool:
    """Whether a port exists and holds something new. Galaxy's export promotes inputs, also through subworkflows."""
    step = source.step
    if step and step.subworkflow:
        inner = step.subworkflow.output_named(source.port)
        return inner is not None and _is_result(inner.source)
    return step is not None and not step.is_input
