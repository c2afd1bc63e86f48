"""How gxformat2 spells what the view holds: input types, post-job actions, and references to ports."""

from collections.abc import Iterable
from typing import Any

from gxsmith.workflow.graph import inputs_first
from gxsmith.workflow.model import Source, Step

__all__ = [
    "ACTIONS",
    "ACTION_ARGUMENTS",
    "CLASSES",
    "DRAFT_CLASS",
    "INPUT_TYPES",
    "PLACEHOLDERS",
    "StepNames",
    "action_arguments",
    "action_shorthand",
    "implied_type",
    "range_validator",
]

DRAFT_CLASS = "GalaxyWorkflowDraft"
CLASSES = ("GalaxyWorkflow", DRAFT_CLASS)
PLACEHOLDERS = ("_unlabeled_input_", "_unlabeled_step_", "_anonymous_output_")
"""How the keys begin that stand in for a missing label."""

INPUT_TYPES = {
    **dict.fromkeys(("data", "File", "data_input"), "data"),
    **dict.fromkeys(("collection", "data_collection", "data_collection_input"), "collection"),
    **dict.fromkeys(("string", "text"), "text"),
    **dict.fromkeys(("int", "integer", "long"), "integer"),
    **dict.fromkeys(("float", "double"), "float"),
    **{name: name for name in ("boolean", "color", "directory_uri")},
}
"""Each spelling of an input type, the usual one first, and the view's name for it."""

_IMPLYING_KEYS = {
    "collection": ("collection_type", "fields", "column_definitions"),
    "text": ("restrictions", "suggestions", "restrictOnConnections", "validators"),
    "integer": ("min", "max"),
}

ACTIONS = {
    "hide": ("HideDatasetAction", None),
    "rename": ("RenameDatasetAction", "newname"),
    "change_datatype": ("ChangeDatatypeAction", "newtype"),
    "add_tags": ("TagDatasetAction", "tags"),
    "remove_tags": ("RemoveTagDatasetAction", "tags"),
    "delete_intermediate_datasets": ("DeleteIntermediatesAction", None),
    "set_columns": ("ColumnSetAction", None),
}
"""Each shorthand under ``out:``, with Galaxy's action type and the argument that the value fills."""
ACTION_ARGUMENTS = {action_type: argument for action_type, argument in ACTIONS.values() if argument}
"""The argument without which an action of each type does nothing."""


def action_arguments(shorthand: str, value: Any) -> dict[str, Any]:
    """Galaxy's arguments for the value of a shorthand."""
    argument = ACTIONS[shorthand][1]
    if argument is None:
        return dict(value) if isinstance(value, dict) else {}
    return {argument: ",".join(map(str, value)) if isinstance(value, list) else str(value)}


def action_shorthand(action_type: str, arguments: dict[str, Any]) -> tuple[str, Any] | None:
    """The shorthand and value that say the same as an action, if there are any."""
    for shorthand, (name, argument) in ACTIONS.items():
        if name == action_type:
            value = arguments.get(argument) if argument else arguments or True
            value = value.split(",") if argument == "tags" and isinstance(value, str) and value else value
            return (shorthand, value) if value and action_arguments(shorthand, value) == arguments else None
    return None


def implied_type(raw: dict[str, Any], is_in_list: bool = False) -> str:
    """The type of an input that states none. Galaxy tells it from the other keys, unless ``inputs`` is a list."""
    fitting = (name for name, keys in _IMPLYING_KEYS.items() if any(key in raw for key in keys))
    return "data" if is_in_list else next(fitting, "data")


def range_validator(least: Any, most: Any) -> dict[str, Any]:
    """What ``min`` and ``max`` are to Galaxy."""
    return {"min": least, "max": most, "negate": False, "type": "in_range"}


class StepNames:
    """Resolves and writes gxformat2's references to steps. A label comes first, then an id, then a position."""

    def __init__(self, steps: Iterable[Step]) -> None:
        ordered = inputs_first(steps)
        self._positions = {step: position for position, step in enumerate(ordered)}
        self.steps = {str(position): step for step, position in self._positions.items()}
        self.steps |= {step.key: step for step in ordered if step.key}
        self.steps |= {step.label: step for step in ordered if step.label}

    def resolve(self, reference: str) -> tuple[Step | None, str]:
        """The step and port. A label may hold slashes, so the longest one that fits wins."""
        if reference in self.steps:
            return self.steps[reference], "output"
        end = len(reference)
        while (end := reference.rfind("/", 0, end)) >= 0:
            if reference[:end] in self.steps:
                return self.steps[reference[:end]], reference[end + 1 :]
        return None, reference.partition("/")[2] or "output"

    def references(self, sources: list[Source], stored: Any) -> Any:
        """The text for some sources, as a list if there are several or the stored one is a list."""
        texts = [self._reference(source) for source in sources]
        return texts if len(texts) != 1 or isinstance(stored, list) else texts[0]

    def member(self, member: Source) -> Any:
        """How a frame names one of its steps."""
        step = member.step
        if step is None or (member.written is not None and self.steps.get(str(member.written)) is step):
            return member.written
        return self._positions[step] if isinstance(member.written, int) else self._names(step)[0]

    def _reference(self, source: Source) -> Any:
        step, written = source.step, source.written
        if step is None or (written is not None and self.resolve(str(written)) == (step, source.port)):
            return written
        names_port = not step.is_input if written is None else str(written).endswith("/output")
        endings = [f"/{source.port}"]
        if source.port == "output" and not names_port:
            endings.insert(0, "")
        if step.label and self.resolve(usual := step.label + endings[0]) == (step, source.port):
            return usual
        texts = [name + ending for name in self._names(step) for ending in endings]
        return next((text for text in texts if self.resolve(text) == (step, source.port)), texts[0])

    def _names(self, step: Step) -> list[str]:
        return [name for name in (step.label, step.key, str(self._positions[step])) if name]
