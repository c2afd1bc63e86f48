"""The keys of a gxformat2 file that its converter passes over without a word."""

from collections.abc import Iterator, Sequence

from gxsmith.document import Place
from gxsmith.errors import quoted, suggest
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.format2_fields import entries_of
from gxsmith.validation.subject import WARNING, Subject, check, raw_of
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.format2.keys import INPUT_KEYS, NUMBER_KEYS, OUTPUT_KEYS, STEP_KEYS, WORKFLOW_KEYS
from gxsmith.workflow.format2.terms import ACTIONS

__all__: list[str] = []

_ENTRY_KEYS = {"in": ("id", "label", "source", "default"), "out": ("id", *ACTIONS)}
_PRIVATE_STARTS = ("_", "$", "x-")


@check("key-unknown", WARNING)
def key_unknown(subject: Subject) -> Iterator[Finding]:
    """A gxformat2 file has only keys that mean something.

    Galaxy passes over a misspelt key, so the workflow runs without that setting, connection or action. This covers the
    workflow, its inputs, outputs and steps, and the entries under `in` and `out`. A key that starts with `_`, `$` or
    `x-` is taken to be the author's own.

    Fails:
        workflow > steps > Drop the header > stat: {num_lines: 2}
    Passes:
        workflow > steps > Drop the header > state: {num_lines: 2}
    """
    for workflow in subject.workflows:
        if workflow.format == "gxformat2" and workflow.place:
            yield from _in_workflow(workflow, workflow.place)
            for step in workflow.steps:
                if step.place:
                    yield from _in_step(step, step.place)


def _in_workflow(workflow: Workflow, place: Place) -> Iterator[Finding]:
    title = workflow.parent.full_title if workflow.parent else "the workflow"
    yield from _unknown(place, WORKFLOW_KEYS, title, workflow.parent)
    for output in workflow.outputs:
        if output.place:
            yield from _unknown(output.place, OUTPUT_KEYS, output.title, output.source.step)


def _in_step(step: Step, place: Place) -> Iterator[Finding]:
    if step.is_input:
        may_be_number = step.definition["type"] in ("integer", "float") or not raw_of(step).get("type")
        yield from _unknown(place, NUMBER_KEYS if may_be_number else INPUT_KEYS, step.full_title, step)
        return
    yield from _unknown(place, STEP_KEYS, step.full_title, step)
    for section, known in _ENTRY_KEYS.items():
        for entry, _ in entries_of(place / section):
            yield from _unknown(entry, known, step.full_title, step)


def _unknown(place: Place, known: Sequence[str], title: str, step: Step | None) -> Iterator[Finding]:
    if not isinstance(mapping := place.value, dict):
        return
    for key in mapping:
        if key not in known and not str(key).startswith(_PRIVATE_STARTS):
            hint = suggest(str(key), known) or _shortened(str(key), known)
            yield Finding(f"{title}: the key {quoted(key)} means nothing here", place / key, step, hint)


def _shortened(key: str, known: Sequence[str]) -> str | None:
    """The hint for a key that is a longer form of a known one, as ``minimum`` is of ``min``."""
    return next((f"did you mean {quoted(name)}?" for name in known if len(name) > 2 and key.startswith(name)), None)
