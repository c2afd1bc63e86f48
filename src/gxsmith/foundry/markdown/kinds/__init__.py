"""One reading for each kind of edit. It returns the entry's edits as fields, or raises a ``Question``."""

from collections.abc import Callable

from gxsmith.foundry.markdown.kinds import (
    inputs,
    labels,
    new_steps,
    outputs,
    parameters,
    removals,
    replacements,
    wiring,
)
from gxsmith.foundry.markdown.text.reading import EntryReading, Fields

__all__ = ["READINGS"]

READINGS: dict[str, Callable[[EntryReading], list[Fields]]] = {
    "change-parameter": parameters.change_parameter,
    "relabel": labels.relabel,
    "annotate": labels.annotate,
    "remove-step": removals.remove,
    "remove-input": removals.remove,
    "remove-output": removals.remove,
    "expose-output": outputs.expose_output,
    "add-output": outputs.expose_output,
    "rewire": wiring.rewire,
    "add-input": inputs.add_input,
    "add-step": new_steps.add_step,
    "replace-tool": replacements.replace_tool,
}
