"""Read Galaxy's native format, the ``.ga`` file, into the view."""

from typing import Any

from gxsmith.document import Place
from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted
from gxsmith.workflow.format2.terms import PLACEHOLDERS
from gxsmith.workflow.model import Comment, Connection, Output, Source, Step, Tool, Workflow
from gxsmith.workflow.shapes import BaseReader, Importer, position_of, stored_definition

__all__ = ["COMMENT_DATA", "KINDS", "label_in_state", "read_native", "step_number"]

KINDS = {
    "data_input": "data",
    "data_collection_input": "collection",
    "parameter_input": "parameter",
    "tool": "tool",
    "subworkflow": "subworkflow",
    "pause": "pause",
    "pick_value": "pick_value",
}
COMMENT_DATA = {"text_size": "size", "bold": "bold", "italic": "italic", "thickness": "thickness", "line": "line"}
"""The keys of ``Comment.style`` that a .ga file keeps under ``data``, and their names there."""

_STOCK_INPUT_NAMES = ("input dataset", "input dataset collection")
_MOST_ID_DIGITS = 9
_WORKFLOW_FIELDS = {"report": ("report", "markdown")}
_STEP_FIELDS = {
    "state": ("tool_state",),
    "definition": ("tool_state",),
    "connections": ("input_connections",),
    "actions": ("post_job_actions",),
    "ports": ("outputs",),
    "kind": ("type",),
}


def read_native(raw: dict[str, Any], place: Place, importer: Importer, parent: Step | None = None) -> Workflow:
    """The workflow that ``raw`` holds."""
    workflow = Workflow("ga", place=place, fields=_WORKFLOW_FIELDS, parent=parent)
    _NativeReader(workflow, importer).read(raw, place)
    return workflow


def label_in_state(kind: str, settings: dict[str, Any]) -> str | None:
    """The label that Galaxy gives an unlabelled dataset or collection input: the ``name`` that old versions stored."""
    name = settings.get("name")
    if kind not in ("data", "collection") or not isinstance(name, str | int) or not name:
        return None
    is_stock = str(name).lower() in _STOCK_INPUT_NAMES or str(name).startswith(PLACEHOLDERS)
    return None if is_stock else str(name)


def step_number(written: Any) -> int | None:
    """The number that a step's id stands for. Some files write ids as text."""
    if isinstance(written, str) and written.isdecimal() and len(written) <= _MOST_ID_DIGITS:
        return int(written)
    return written if type(written) is int else None


class _NativeReader(BaseReader):
    def read(self, raw: dict[str, Any], place: Place) -> None:
        self.read_metadata(raw)
        if not isinstance(raw.get("steps"), dict):
            self.fault('the workflow has no mapping "steps"', place / "steps")
            return
        self._by_id: dict[Any, Step] = {}
        pairs = []
        for position, (key, item, at) in enumerate(self.entries(raw, "steps", place)):
            if not isinstance(item, dict):
                self.fault(f"step {quoted(key)} must be a mapping", at)
                continue
            pairs.append((self._step(item, at, key or "", position), item))
        self.workflow.steps = [step for step, _ in pairs]
        for step, item in pairs:
            self._wire(step, item, step.at())
        self._comments(raw, place)

    def _step(self, raw: dict[str, Any], place: Place, key: str, position: int) -> Step:
        index = step_number(raw.get("id"))
        if index is None:
            self.fault(f'step {quoted(key)} needs a whole number as its "id"', place / "id")
            index = position if (number := step_number(key)) is None else number
        type_name = self.text(raw, "type", place) or "tool"
        if type_name not in KINDS:
            self.fault(f"{quoted(type_name)} is not a step type", place / "type")
        step = Step(self.workflow, index, KINDS.get(type_name, type_name), place=place, fields=_STEP_FIELDS)
        if self._by_id.setdefault(index, step) is not step:
            self.fault(f"two steps have the id {index}", place / "id")
        step.label = self.text(raw, "label", place)
        step.annotation = self.text(raw, "annotation", place) or ""
        step.uuid = self.text(raw, "uuid", place)
        step.name = self.text(raw, "name", place)
        step.when = self.text(raw, "when", place)
        step.position = position_of(raw)
        step.actions = self.actions(raw, place)
        if step.is_input:
            self._input(step, raw, place)
        elif step.kind == "subworkflow":
            self._subworkflow(step, raw, place)
        else:
            step.state = self.state(raw, place)
        if step.kind == "tool":
            self._tool(step, raw, place)
        return step

    def _input(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        settings = self.state(raw, place)
        type_name = str(settings.get("parameter_type") or "text") if step.kind == "parameter" else step.kind
        file_default = self.mapping(raw, "in", place).get("default")
        if isinstance(file_default, dict) and settings.get("default") is None:
            settings = settings | {"default": file_default.get("default")}
        step.definition = stored_definition(type_name, settings)
        if step.label is None and (label := label_in_state(step.kind, settings)):
            step.label, step.fields = label, _STEP_FIELDS | {"label": ("tool_state", "name")}

    def _tool(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        step.tool = Tool(
            self.text(raw, "tool_id", place) or self.text(raw, "content_id", place),
            self.text(raw, "tool_version", place),
            self.mapping(raw, "tool_shed_repository", place) or None,
            self.mapping(raw, "tool_representation", place) or None,
        )
        ports = raw.get("outputs")
        for port in list_or_empty(ports):
            if isinstance(port, dict) and isinstance(port.get("name"), str):
                step.ports[port["name"]] = port["type"] if isinstance(port.get("type"), str) else None
        step.lists_all_ports = bool(step.ports)

    def _subworkflow(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        if inner := self.mapping(raw, "subworkflow", place):
            step.subworkflow = read_native(inner, place / "subworkflow", self._importer, step)
        else:
            step.reference = self.text(raw, "content_id", place) or self.text(raw, "trs_tool_id", place)
            if step.reference is None:
                self.fault(f"{step.title} holds no subworkflow", place)
            elif step.reference.startswith(("#", "$")):
                self.follow_reference(step, step.reference, place / "content_id")

    def _wire(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        inner_inputs = reversed(step.subworkflow.inputs) if step.subworkflow else ()
        self._inner_by_id: dict[int | None, Step] = {inner.index: inner for inner in inner_inputs}
        for name, links in self.mapping(raw, "input_connections", place).items():
            at = place.join("input_connections", name)
            connection = step.connections[str(name)] = Connection(str(name), place=at)
            if isinstance(links, list):
                for index, link in enumerate(links):
                    self._link(step, connection, link, at / index)
            elif links:
                self._link(step, connection, links, at)
        if not step.is_input:
            self._connection_defaults(step, raw, place)
        step.find_inner_inputs()
        self._outputs(step, raw, place)

    def _connection_defaults(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        for name, entry in self.mapping(raw, "in", place).items():
            if isinstance(entry, dict):
                connection = Connection(str(name), place=place.join("in", name))
                step.connections.setdefault(str(name), connection).default = entry.get("default")

    def _outputs(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        for key, item, at in self.entries(raw, "workflow_outputs", place):
            item = {"output_name": item} if isinstance(item, str) else item
            port = isinstance(item, dict) and (key or self.text(item, "output_name", at))
            if not port:
                self.fault(f'a workflow output of {step.title} has no "output_name"', at)
                continue
            source = Source(step, port, step.index, place=at / "output_name")
            output = Output(self.text(item, "label", at), source, uuid=self.text(item, "uuid", at), place=at)
            self.workflow.outputs.append(output)

    def _link(self, step: Step, connection: Connection, link: Any, place: Place) -> None:
        if not (isinstance(link, dict) and isinstance(link.get("output_name"), str) and "id" in link):
            self.fault(f'the connection {quoted(connection.name)} needs an "id" and an "output_name"', place)
            return
        connection.sources.append(self._source(link["id"], link["output_name"], place))
        inner_id = link.get("input_subworkflow_step_id")
        if step.subworkflow and inner_id is not None:
            connection.inner = self._inner_by_id.get(step_number(inner_id))
            if connection.inner is None:
                message = f"{quoted(connection.name)} feeds inner step {quoted(inner_id)}, which is not an input"
                self.fault(message, place / "input_subworkflow_step_id")

    def _source(self, step_id: Any, port: str, place: Place) -> Source:
        return Source(self._by_id.get(step_number(step_id)), port, step_id, place=place)

    def _comments(self, raw: dict[str, Any], place: Place) -> None:
        pairs = []
        for _, item, at in self.entries(raw, "comments", place):
            if isinstance(item, dict):
                pairs.append((self._comment(item, at), item))
            else:
                self.fault("a comment must be a mapping", at)
        comments = self.workflow.comments = [comment for comment, _ in pairs]
        positions: dict[str, list[int]] = {}
        for position, (_, item) in enumerate(pairs):
            positions.setdefault(repr(item.get("id")), []).append(position)
        for comment, item in pairs:
            ids = {repr(child) for _, child, _ in self.entries(item, "child_comments", comment.at())}
            inside = sorted(position for child in ids for position in positions.get(child, ()))
            comment.children = [comments[position] for position in inside]

    def _comment(self, raw: dict[str, Any], place: Place) -> Comment:
        data = self.mapping(raw, "data", place)
        kind = self.text(raw, "type", place) or "text"
        key = "title" if kind == "frame" else "text"
        comment = Comment(kind, self.text(data, key, place / "data") or "", place=place, fields={"text": ("data", key)})
        comment.label = self.text(raw, "label", place)
        comment.style = {name: raw[name] for name in ("position", "size", "color") if name in raw}
        comment.style |= {name: data[stored] for name, stored in COMMENT_DATA.items() if stored in data}
        comment.steps = [self._source(member, "", at) for _, member, at in self.entries(raw, "child_steps", place)]
        return comment
