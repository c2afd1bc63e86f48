"""Take values of the expected shape out of a document, and note the others as faults."""

from collections.abc import Callable, Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.document.limits import MAX_DEPTH
from gxsmith.document.values import as_list
from gxsmith.errors import GxsmithError, quoted
from gxsmith.workflow.model import METADATA, Fault, Step, Workflow
from gxsmith.workflow.state import TRUTH, decode_state

__all__ = [
    "INPUT_SETTINGS",
    "MAX_COORDINATE",
    "BaseReader",
    "Importer",
    "input_definition",
    "position_of",
    "stored_definition",
]

INPUT_SETTINGS = (
    *("collection_type", "optional", "format", "default", "multiple", "restrictions", "restrictOnConnections"),
    *("suggestions", "validators", "tag", "fields", "column_definitions"),
)
MAX_COORDINATE = 1e15  # past this, a position is no number to reckon with

Importer = Callable[[str, Step], Workflow]
"""Reads the subworkflow that a step names."""


def input_definition(type_name: str, settings: dict[str, Any]) -> dict[str, Any]:
    """An input's type, with those settings that differ from not being set."""
    validators = settings.get("validators")
    settings = settings | {"validators": [*_real_validators(validators)] if isinstance(validators, list) else None}
    definition = {"type": type_name} | {key: settings[key] for key in INPUT_SETTINGS if settings.get(key)}
    if settings.get("default") is not None:
        definition["default"] = settings["default"]
    if type_name == "boolean" and isinstance(definition.get("default"), str):
        definition["default"] = TRUTH.get(definition["default"].lower(), definition["default"])
    if "format" in definition:
        definition["format"] = _formats(definition["format"])
    if definition.get("optional") in ("false", "False"):
        del definition["optional"]
    if type_name == "collection":
        definition.setdefault("collection_type", "list")
    return definition


def stored_definition(type_name: str, settings: dict[str, Any]) -> dict[str, Any]:
    """As ``input_definition``, for an input in a file. Galaxy ignores ``collection_type`` on all but a collection."""
    return input_definition(type_name, settings if type_name == "collection" else settings | {"collection_type": None})


def _formats(written: Any) -> Any:
    """Datatypes as a list. Galaxy also takes them joined with commas."""
    names = as_list(written)
    if not all(isinstance(name, str) for name in names):
        return written
    return [part.strip() for name in names for part in name.split(",")]


def _real_validators(validators: list[Any]) -> Iterator[dict[str, Any]]:
    """Yield the validators, without the range with no bounds that Galaxy's editor gives every number."""
    for validator in validators:
        if isinstance(validator, dict):
            has_bounds = validator.get("min") is not None or validator.get("max") is not None
            if has_bounds or validator.get("type") != "in_range":
                yield validator | {"negate": bool(validator.get("negate"))}


def position_of(raw: dict[str, Any]) -> tuple[float, float] | None:
    """A step's left and top edge on the canvas."""
    position = raw.get("position")
    if not isinstance(position, dict):
        return None
    left, top = position.get("left"), position.get("top")
    if (
        isinstance(left, int | float)
        and isinstance(top, int | float)
        and abs(left) < MAX_COORDINATE
        and abs(top) < MAX_COORDINATE
    ):
        return left, top
    return None


class BaseReader:
    """What the readers of both formats share. Each method reads ``raw[key]``, where ``raw`` stands at ``place``."""

    def __init__(self, workflow: Workflow, importer: Importer) -> None:
        self.workflow = workflow
        self._importer = importer

    def fault(self, message: str, place: Place) -> None:
        """Note something that the view leaves out."""
        self.workflow.faults.append(Fault(message, place))

    def follow_reference(self, step: Step, reference: str, place: Place) -> None:
        """Give a step the subworkflow that it names, or note why that cannot be read."""
        try:
            step.subworkflow = self._importer(reference, step)
        except GxsmithError as error:
            message = f"the subworkflow {quoted(reference)} cannot be read"
            self.workflow.faults.append(Fault.caused_by(error, message, place))

    def text(self, raw: dict[str, Any], key: str, place: Place) -> str | None:
        """Text that is not empty. A number or truth value counts as it is spelt."""
        value = raw.get(key)
        if value is None or type(value) is str:
            return value or None
        if isinstance(value, list) and key == "doc":
            return "\n".join(map(str, value)) or None
        if isinstance(value, dict | list):
            self.fault(f"{quoted(key)} must be text", place / key)
            return None
        return place.document.written((*place.route, key)) or str(value)

    def mapping(self, raw: dict[str, Any], key: str, place: Place) -> dict[Any, Any]:
        """A mapping, empty if it is absent."""
        value = raw.get(key)
        if value and not isinstance(value, dict):
            self.fault(f"{quoted(key)} must be a mapping", place / key)
        return value if isinstance(value, dict) else {}

    def entries(self, raw: dict[str, Any], key: str, place: Place) -> list[tuple[str | None, Any, Place]]:
        """The entries of a mapping or list: each one's key (None in a list), value and place."""
        value = raw.get(key)
        if not value:
            return []
        place = place / key
        if isinstance(value, dict):
            return [(str(name), item, place / name) for name, item in value.items()]
        if isinstance(value, list):
            return [(None, item, place / index) for index, item in enumerate(value)]
        self.fault(f"{quoted(key)} must be a mapping or a list", place)
        return []

    def state(self, raw: dict[str, Any], place: Place) -> dict[str, Any]:
        """A decoded ``tool_state``."""
        state = decode_state(raw.get("tool_state"))
        if state is None:
            self.fault(
                f'"tool_state" must hold a JSON object, within the limit of {MAX_DEPTH} levels', place / "tool_state"
            )
        return state or {}

    def actions(self, raw: dict[str, Any], place: Place) -> dict[tuple[str, str], dict[str, Any]]:
        """Post-job actions in Galaxy's own form."""
        actions = {}
        for key, action in self.mapping(raw, "post_job_actions", place).items():
            if isinstance(action, dict) and isinstance(action.get("action_type"), str):
                arguments = action.get("action_arguments")
                port = str(action.get("output_name") or "")
                actions[action["action_type"], port] = arguments if isinstance(arguments, dict) else {}
            else:
                self.fault(f"the post-job action {quoted(key)} has no type", place.join("post_job_actions", key))
        return actions

    def read_metadata(self, raw: dict[str, Any]) -> None:
        """Fill in the workflow's own fields."""
        workflow, place = self.workflow, self.workflow.at()
        workflow.uuid = self.text(raw, "uuid", place)
        for name in METADATA:
            key = workflow.fields.get(name, (name,))[0]
            value = raw.get(key)
            if name == "report":
                value = self.text(self.mapping(raw, key, place), "markdown", place / key)
            elif name not in ("creator", "tags", "doi"):
                value = self.text(raw, key, place)
            elif value and name == "tags" and isinstance(value, str):  # old exports join their tags with commas
                value = value.split(",")
            elif value and not isinstance(value, list):
                self.fault(f"{quoted(key)} must be a list", place / key)
                value = None
            if value:
                workflow.metadata[name] = value
