"""Write an edited view into a ``.ga`` file's values. What is new looks as Galaxy would export it."""

from itertools import count
from typing import Any

from gxsmith.document.values import list_or_empty, same
from gxsmith.workflow.model import NATIVE_INPUT_NAMES, Comment, Connection, Output, Source, Step, Workflow
from gxsmith.workflow.native.reader import COMMENT_DATA, KINDS, label_in_state, step_number
from gxsmith.workflow.shapes import INPUT_SETTINGS
from gxsmith.workflow.state import decode_state
from gxsmith.workflow.writer import Raw, Writer, encode_state, put, put_position

__all__ = ["NativeWriter"]

_TYPES = {kind: name for name, kind in KINDS.items()}
_NAMES = NATIVE_INPUT_NAMES | {"pause": "Pause for dataset review", "pick_value": "Pick Value"}
_UNSET_SETTINGS = {"optional": False, "multiple": False, "validators": [], "tag": None}


class NativeWriter(Writer):
    """Step ids are never renumbered."""

    def workflow(self, workflow: Workflow, old: Workflow | None, raw: Raw | None) -> Raw:
        if raw is None or old is None:
            old = Workflow("ga")
            raw = {"a_galaxy_workflow": "true", "annotation": "", "comments": [], "format-version": "0.1"}
            raw |= {"name": "", "steps": {}, "tags": []} | ({"uuid": workflow.uuid} if workflow.uuid else {})
        self.metadata(workflow, old, raw)
        if "annotation" in old.metadata:
            raw.setdefault("annotation", "")
        if workflow.parent and "name" in old.metadata:
            raw.setdefault("name", "")
        outputs, old_outputs = _outputs_by_step(workflow), _outputs_by_step(old)

        def write(step: Step, before: Step | None, item: Any) -> tuple[str | None, Raw]:
            item = self._step(step, before or Step(workflow, step.index, ""), item or _blank_step(step))
            self._outputs(item, old_outputs.get(before, []), outputs.get(step, []))
            return None if before else str(step.index), item

        self.entries(raw.setdefault("steps", {}), old.steps, workflow.steps, write)
        if workflow.comments or old.comments:
            self._comments(workflow, old, raw)
        return raw if workflow.place else dict(sorted(raw.items()))

    def _step(self, step: Step, old: Step, raw: Raw) -> Raw:
        for name in ("label", "annotation", "when"):
            if getattr(step, name) != getattr(old, name):
                raw[name] = getattr(step, name)
        if step.is_input:
            self._input(step, old, raw)
        elif step.subworkflow:
            inner = self.descend(step, old, raw.get("subworkflow"), self)
            if step.reference is None:
                raw["subworkflow"] = inner
            if raw.get("name") == (old.subworkflow.name if old.subworkflow else None):
                raw["name"] = step.subworkflow.name
        elif step.kind != "subworkflow" and not (old.kind and same(step.state, old.state)):
            raw["tool_state"] = encode_state(raw.get("tool_state"), step.state)
        if step.tool and (step.tool, step.name, step.ports) != (old.tool, old.name, old.ports):
            _tool(step, old, raw)
        if step.actions != old.actions:
            raw["post_job_actions"] = self.actions(raw, step.actions)
        self._connections(step, old, raw)
        put_position(raw, step, old)
        return raw if old.kind else dict(sorted(raw.items()))

    def _input(self, step: Step, old: Step, raw: Raw) -> None:
        _update_label_copies(step, old, raw)
        settings = dict(decode_state(raw.get("tool_state")) or {})
        if step.label is None and label_in_state(step.kind, settings):
            del settings["name"]  # or Galaxy would take the label from there
            raw["tool_state"] = encode_state(raw["tool_state"], settings)
        if same(step.definition, old.definition):
            return
        if step.kind != old.kind:
            if old.has_old_style_label:
                raw["label"] = step.label
            raw |= {"type": _TYPES[step.kind], "name": _NAMES[step.kind]}
            usual = ("optional", "validators" if step.kind == "parameter" else "tag")
            settings = {key: _UNSET_SETTINGS[key] for key in usual}
        put(settings, "parameter_type", step.definition["type"] if step.kind == "parameter" else None)
        for key in INPUT_SETTINGS:
            value = step.definition.get(key)
            if step.kind == old.kind and same(value, old.definition.get(key)):
                continue
            if key == "default" and (isinstance(value, dict) or "default" in (raw.get("in") or ())):
                put(raw, "in", {"default": {"default": value}} if isinstance(value, dict) else None)
                value = None if isinstance(value, dict) else value
            if value is None and key in settings and key in _UNSET_SETTINGS:
                settings[key] = _UNSET_SETTINGS[key]
            else:
                put(settings, key, value)
        raw["tool_state"] = encode_state(raw.get("tool_state"), settings)

    def _connections(self, step: Step, old: Step, raw: Raw) -> None:
        def write(connection: Connection, before: Connection | None, item: Any) -> tuple[str, Any]:
            if before and _wiring(connection) == _wiring(before):
                return connection.name, item
            links = []
            for source in connection.sources:
                link = {"id": _id_of(source.step) if source.step else source.written}
                if connection.inner:
                    link["input_subworkflow_step_id"] = connection.inner.index
                links.append(link | {"output_name": source.port})
            return connection.name, links if len(links) != 1 or isinstance(item, list) else links[0]

        stored = [link for link in old.connections.values() if link.at().route[-2] == "input_connections"]
        unused = {link.place for link in stored if not link.sources}
        wired = [link for link in step.connections.values() if link.sources or link.place in unused]
        if stored or wired:
            raw["input_connections"] = raw.get("input_connections") or {}
            self.entries(raw["input_connections"], stored, wired, write)
        if not same(_defaults(step), _defaults(old)):
            put(raw, "in", _defaults(step) or None)

    def _outputs(self, raw: Raw, olds: list[Output], outputs: list[Output]) -> None:
        def write(output: Output, before: Output | None, item: Any) -> tuple[str, Any]:
            port = output.source.port
            if before and (before.label, before.source.port) == (output.label, port):
                return port, item
            fields = {"label": output.label, "output_name": port} | ({"uuid": output.uuid} if output.uuid else {})
            if isinstance(item, dict):
                item.update(fields)
            return port, item if isinstance(item, dict) else fields

        if olds or outputs:
            raw["workflow_outputs"] = raw.get("workflow_outputs") or []
            self.entries(raw["workflow_outputs"], olds, outputs, write)

    def _comments(self, workflow: Workflow, old: Workflow, raw: Raw) -> None:
        stored = raw["comments"] = raw.get("comments") or []
        ids = {comment.place: stored[comment.at().route[-1]].get("id") for comment in old.comments}
        fresh = count(max((number for number in ids.values() if isinstance(number, int)), default=-1) + 1)
        numbers = {comment: ids[comment.place] if comment.place else next(fresh) for comment in workflow.comments}

        def write(comment: Comment, before: Comment | None, item: Any) -> tuple[None, Raw]:
            item = item or {"color": "none", "data": {}, "id": numbers[comment], "type": comment.kind}
            data = item.get("data") or {}
            has_new_text = comment.text != before.text if before else bool(comment.text) or comment.kind != "freehand"
            if has_new_text:
                data["title" if comment.kind == "frame" else "text"] = comment.text
            for key, value in comment.style.items():
                if key in COMMENT_DATA:
                    data[COMMENT_DATA[key]] = value
                else:
                    item[key] = value
            if data:
                item["data"] = data
            members = [_member_id(member) for member in comment.steps]
            if members != (item.get("child_steps") or []):
                item["child_steps"] = members
            children_before = before.children if before else []
            if [child.place for child in comment.children] != [child.place for child in children_before]:
                item["child_comments"] = [numbers[child] for child in comment.children]
            if comment.label != (before and before.label):
                put(item, "label", comment.label)
            return None, item if before else dict(sorted(item.items()))

        self.entries(stored, old.comments, workflow.comments, write)


def _update_label_copies(step: Step, old: Step, raw: Raw) -> None:
    """Update the copy of an input's label and annotation that Galaxy keeps under ``inputs``."""
    mirrors = raw.get("inputs")
    for mirror in list_or_empty(mirrors):
        if isinstance(mirror, dict) and step.label and mirror.get("name") == old.label:
            mirror["name"] = step.label
            if step.annotation != old.annotation:
                mirror["description"] = step.annotation


def _id_of(step: Step) -> Any:
    """A step's id as its file writes it. To Galaxy, the text "1" and the number 1 are two ids."""
    written = step.at("id").value if step.place else None
    return written if step_number(written) == step.index else step.index


def _member_id(member: Source) -> Any:
    if member.step is None or step_number(member.written) == member.step.index:
        return member.written
    return _id_of(member.step)


def _blank_step(step: Step) -> Raw:
    left, top = step.position or (0, 0)
    raw: Raw = {"annotation": "", "id": step.index, "input_connections": {}, "inputs": [], "label": None}
    raw |= {"name": _NAMES.get(step.kind), "outputs": [], "position": {"left": left, "top": top}, "tool_id": None}
    raw |= {"type": _TYPES[step.kind], "uuid": step.uuid, "when": None, "workflow_outputs": []}
    if step.kind != "subworkflow":
        raw |= {"content_id": None, "errors": None, "tool_state": None, "tool_version": None}
    elif step.subworkflow is None:
        raw |= {"content_id": step.reference, "content_source": "url"}
    if step.is_input and step.label:
        raw["inputs"] = [{"description": step.annotation, "name": step.label}]
    elif step.kind == "tool":
        raw["post_job_actions"] = {}
    return raw


def _tool(step: Step, old: Step, raw: Raw) -> None:
    assert step.tool is not None
    if step.tool != old.tool:
        raw |= {"tool_id": step.tool.id, "tool_version": step.tool.version}
        if "content_id" in raw:
            raw["content_id"] = step.tool.id
        repository = step.tool.repository and dict(sorted(step.tool.repository.items()))
        if repository or raw.get("tool_shed_repository"):
            put(raw, "tool_shed_repository", repository)
        if step.tool.embedded or raw.get("tool_representation"):
            put(raw, "tool_representation", step.tool.embedded)
    if step.name != old.name or not old.kind:
        raw["name"] = step.name or step.tool.name
    if step.ports != old.ports and (step.lists_all_ports or old.lists_all_ports):
        ports = step.ports if step.lists_all_ports else {}
        raw["outputs"] = [{"name": name, "type": datatype or "input"} for name, datatype in ports.items()]


def _outputs_by_step(workflow: Workflow) -> dict[Step | None, list[Output]]:
    grouped: dict[Step | None, list[Output]] = {}
    for output in workflow.outputs:
        grouped.setdefault(output.source.step, []).append(output)
    return grouped


def _wiring(connection: Connection) -> tuple[Any, ...]:
    sources = [(source.step.index if source.step else source.written, source.port) for source in connection.sources]
    return sources, connection.inner and connection.inner.index


def _defaults(step: Step) -> Raw:
    return {name: {"default": link.default} for name, link in step.connections.items() if link.default is not None}
