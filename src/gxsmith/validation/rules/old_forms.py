"""Checks of older and looser ways to write a workflow, which Galaxy reads in a way that may surprise."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, about, check, raw_of
from gxsmith.workflow.format2.terms import implied_type

__all__: list[str] = []


@check("input-label-old", WARNING)
def input_label_old(subject: Subject) -> Iterator[Finding]:
    """An input of a `.ga` file has its label under `label`.

    Old versions of Galaxy kept it as `name` in `tool_state`. Galaxy still takes it from there, and Planemo's lint
    does not.

    Fails:
        ga > steps > 0 > label: null
        ga > steps > 0 > tool_state: '{"name": "Sighting table"}'
    """
    for step in subject.steps:
        if step.has_old_style_label:
            hint = f'add "label": {quoted(step.label)}, which Planemo\'s lint needs'
            yield about(step, 'its label is only the "name" in its tool_state', "label", hint=hint)


@check("input-type-unclear", WARNING)
def input_type_unclear(subject: Subject) -> Iterator[Finding]:
    """A gxformat2 input states its `type` where Galaxy would guess another than its settings suggest.

    In a list of inputs, one with only `collection_type` is a dataset. In a mapping, one with only a `format` that is
    not a list becomes an integer.

    Fails:
        workflow > inputs > Sighting table: {format: tabular}
    Passes:
        workflow > inputs > Sighting table: {type: data, format: tabular}
    """
    for step in subject.steps:
        raw = raw_of(step)
        if step.workflow.format == "ga" or not step.is_input or not raw or raw.get("type"):
            continue
        suggested = implied_type(raw)
        is_guessed_wrong = suggested != "data" if step.at().is_list_item else isinstance(raw.get("format"), str)
        if is_guessed_wrong:
            yield about(step, 'it has no "type", and Galaxy will guess a wrong one', hint=f"add type: {suggested}")


@check("id-spelling", ERROR)
def id_spelling(subject: Subject) -> Iterator[Finding]:
    """A connection of a `.ga` file writes a step's id as that step does: both as a number, or both as text.

    Galaxy finds no step for the id `"1"` when the step has the id `1`, and refuses the file.

    Fails:
        ga > steps > 2 > id: "2"
    """
    for step in subject.steps:
        if step.workflow.format != "ga":
            continue
        for source in step.sources():
            own = raw_of(source.step).get("id") if source.step else None
            if source.place and isinstance(own, str | int) and isinstance(own, str) != isinstance(source.written, str):
                kind = "text" if isinstance(own, str) else "a number"
                message = f"{step.full_title}: the id of {source.title} is {kind} there, and not in this connection"
                yield Finding(message, source.place / "id", step, "write every id as a number")
