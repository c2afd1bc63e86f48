"""Read gxformat2, in its map, list and shorthand forms, into the view."""

from typing import Any

from gxsmith.document import Place, Route
from gxsmith.errors import quoted
from gxsmith.workflow.format2.terms import (
    ACTIONS,
    DRAFT_CLASS,
    INPUT_TYPES,
    PLACEHOLDERS,
    StepNames,
    action_arguments,
    implied_type,
    range_validator,
)
from gxsmith.workflow.model import COMMENT_STYLE, Comment, Connection, Output, Source, Step, Tool, Workflow
from gxsmith.workflow.shapes import BaseReader, Importer, position_of, stored_definition
from gxsmith.workflow.state import CONNECTED, RUNTIME

__all__ = ["read_format2"]


def read_format2(raw: dict[str, Any], place: Place, importer: Importer, parent: Step | None = None) -> Workflow:
    """The workflow that ``raw`` holds."""
    fields: dict[str, Route] = {"report": ("report", "markdown")}
    fields |= {"name": (_spelling(raw, "label", "name"),), "annotation": (_spelling(raw, "doc", "annotation"),)}
    workflow = Workflow("gxformat2", place=place, fields=fields, parent=parent)
    workflow.is_draft = raw.get("class") == DRAFT_CLASS
    _Format2Reader(workflow, importer).read(raw, place)
    return workflow


def _spelling(raw: dict[str, Any], usual: str, other: str) -> str:
    return other if other in raw and usual not in raw else usual


def _real_label(name: str | None) -> str | None:
    return None if name is None or name.startswith(PLACEHOLDERS) else name


class _Format2Reader(BaseReader):
    def read(self, raw: dict[str, Any], place: Place) -> None:
        self.read_metadata(raw)
        if "steps" not in raw:
            self.fault('the workflow has no "steps"', place)
        for key, item, at in self._records(raw, "inputs", place, "type"):
            self._input(self._new_step(key, item, at, "data"), item, at)
        pairs = [(self._step(key, item, at), item) for key, item, at in self._records(raw, "steps", place)]
        self._names = StepNames(self.workflow.steps)
        for step, item in pairs:
            self._wire(step, item, step.at())
        for key, item, at in self._records(raw, "outputs", place, "outputSource"):
            self._output(key, item, at)
        self._comments(raw, place)

    def _records(
        self, raw: dict[str, Any], section: str, place: Place, shorthand: str | None = None
    ) -> list[tuple[str | None, dict[str, Any], Place]]:
        """Each entry's id, fields and place. In the map form, a bare value stands for the field ``shorthand``."""
        records = []
        for key, item, at in self.entries(raw, section, place):
            if isinstance(item, dict):
                records.append((self.text(item, "id", at) or key, item, at))
            elif key is not None and shorthand:
                records.append((key, {shorthand: item}, at))
            elif isinstance(item, str) and shorthand:
                records.append((item, {}, at))
            else:
                self.fault(f"each entry of {quoted(section)} must be a mapping", at)
        return records

    def _new_step(self, key: str | None, raw: dict[str, Any], place: Place, kind: str) -> Step:
        doc = _spelling(raw, "doc", "annotation")
        fields: dict[str, Route] = {"annotation": (doc,), "connections": ("in",), "kind": ("type",), "definition": ()}
        fields |= {"state": (_spelling(raw, "state", "tool_state"),), "actions": ("out",), "ports": ("out",)}
        fields["label"] = ("label" if raw.get("label") and (kind != "data" or not key) else "id",)
        step = Step(self.workflow, len(self.workflow.steps), kind, key=key, place=place, fields=fields)
        step.annotation = self.text(raw, doc, place) or ""
        step.uuid = self.text(raw, "uuid", place)
        step.position = position_of(raw)
        self.workflow.steps.append(step)
        return step

    def _input(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        step.label = _real_label(step.key or self.text(raw, "label", place))  # Galaxy goes by an input's id
        written = raw.get("type") or implied_type(raw, is_in_list=place.is_list_item)
        settings = dict(raw)
        if isinstance(written, list) and len(written) == 1:
            written, settings["multiple"] = written[0], True
        type_name = INPUT_TYPES.get(str(written), str(written))
        if str(written) not in INPUT_TYPES:
            self.fault(f"{quoted(written)} is not an input type", place / "type")
        settings["validators"] = [item for _, item, _ in self.entries(raw, "validators", place)]
        if raw.get("min") is not None or raw.get("max") is not None:
            settings["validators"].insert(0, range_validator(raw.get("min"), raw.get("max")))
        step.kind = type_name if type_name in ("data", "collection") else "parameter"
        step.definition = stored_definition(type_name, settings)

    def _step(self, key: str | None, raw: dict[str, Any], place: Place) -> Step:
        step = self._new_step(key, raw, place, self.text(raw, "type", place) or "tool")
        if step.kind not in ("tool", "subworkflow", "pause", "pick_value"):
            self.fault(f"{quoted(step.kind)} is not a step type", place / "type")
            step.kind = "tool"
        is_number = isinstance(place.route[-1], int) and key is not None and key.isdecimal()
        name = key if place.is_list_item else str(place.route[-1])  # in a mapping, Galaxy prefers the key to an id
        step.label = _real_label(self.text(raw, "label", place) or (None if is_number else name))
        step.when = self.text(raw, "when", place)
        step.plan = {name: value for name, value in raw.items() if str(name).startswith("_plan")}
        self._tool_or_subworkflow(step, raw, place)
        self._ports(step, raw, place)
        step.actions |= self.actions(raw, place)
        return step

    def _tool_or_subworkflow(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        run = raw.get("run")
        embedded = run if isinstance(run, dict) and run.get("class") in ("GalaxyUserTool", "GalaxyTool") else None
        for field in ("run", "tool_state"):
            if raw.get(field) == "":
                self.fault(f"{quoted(field)} of {step.title} is empty", place / field)
        if run and not embedded:
            self._subworkflow(step, run, place / "run")
        elif step.kind == "subworkflow":
            self.fault(f'{step.title} has no "run"', place)
        elif step.kind == "tool":
            repository = self.mapping(raw, "tool_shed_repository", place) or None
            version = self.text(raw, "tool_version", place)
            step.tool = Tool(self.text(raw, "tool_id", place), version, repository, embedded)

    def _ports(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        """The ports under ``out``, and the actions that are written there as shorthands."""
        for port, item, at in self._records(raw, "out", place, "type"):
            if port is None:
                self.fault(f'an output of {step.title} has no "id"', at)
                continue
            step.ports[port] = None
            for name in ACTIONS:
                if item.get(name):
                    step.actions[ACTIONS[name][0], port] = action_arguments(name, item[name])

    def _subworkflow(self, step: Step, run: Any, place: Place) -> None:
        step.kind = "subworkflow"
        if isinstance(run, dict) and "@import" not in run:
            step.subworkflow = read_format2(run, place, self._importer, step)
            return
        step.reference = str(run["@import"] if isinstance(run, dict) else run)
        if "://" not in step.reference:
            self.follow_reference(step, step.reference, place)

    def _wire(self, step: Step, raw: dict[str, Any], place: Place) -> None:
        for section in ("in", "connect"):
            for name, item, at in self._records(raw, section, place, "source"):
                if name is None:
                    self.fault(f'an input of {step.title} has no "id"', at)
                    continue
                sources = self._sources(item.get("source"), at / "source")
                step.connections[name] = Connection(name, sources, item.get("default"), place=at)
        if raw.get("state") is None:
            step.state = dict(self.state(raw, place))
        else:
            step.state = self._unlink(step, self.mapping(raw, "state", place), "", place / "state")
        for _, name, _ in self.entries(raw, "runtime_inputs", place):
            step.state[str(name)] = dict(RUNTIME)
        step.find_inner_inputs()

    def _unlink(self, step: Step, value: Any, name: str, place: Place) -> Any:
        """A copy of the state in which each ``$link`` has become a connection."""
        if not isinstance(value, dict | list):
            return value
        links = self._links_in(value, place) if name else []
        if links:
            step.connections[name] = Connection(name, links, place=place)
            return dict(CONNECTED)
        if isinstance(value, list):
            return [self._unlink(step, item, f"{name}_{index}", place / index) for index, item in enumerate(value)]
        prefix = name and f"{name}|"
        return {str(key): self._unlink(step, item, f"{prefix}{key}", place / key) for key, item in value.items()}

    def _links_in(self, value: Any, place: Place) -> list[Source]:
        """The sources of a ``{$link: ...}``, or of each one in a list."""
        items = [(value, place)]
        if isinstance(value, list):
            items = [(item, place / index) for index, item in enumerate(value)]
        if isinstance(value, dict) and value.get("$link", "") is None:
            self.fault('"$link" names no source', place)
        links = [(item["$link"], at / "$link") for item, at in items if isinstance(item, dict) and "$link" in item]
        return [source for link, at in links for source in self._sources(link, at)]

    def _sources(self, value: Any, place: Place) -> list[Source]:
        if isinstance(value, list):
            return [source for index, item in enumerate(value) for source in self._sources(item, place / index)]
        if isinstance(value, dict):
            self.fault('a source must be text, such as "step/port"', place)
        elif value is not None:
            return [Source(*self._names.resolve(str(value)), value, place=place)]
        return []

    def _output(self, key: str | None, raw: dict[str, Any], place: Place) -> None:
        label = self.text(raw, "label", place)
        source_key = _spelling(raw, "outputSource", "source")
        sources = self._sources(raw.get(source_key), place / source_key)
        if len(sources) != 1:
            self.fault(f'the output {quoted(label or key)} needs exactly one "outputSource"', place)
            return
        fields = {"label": ("label" if label else "id",), "annotation": ("doc",), "source": (source_key,)}
        annotation = self.text(raw, "doc", place) or ""
        output = Output(_real_label(label or key), sources[0], annotation, key=key, place=place, fields=fields)
        self.workflow.outputs.append(output)

    def _comments(self, raw: dict[str, Any], place: Place) -> None:
        records = self._records(raw, "comments", place)
        for key, item, at in records:
            kind = self.text(item, "type", at) or "text"
            text_key = "title" if kind == "frame" else "text"
            comment = Comment(kind, self.text(item, text_key, at) or "", place=at, fields={"text": (text_key,)})
            comment.label = self.text(item, "label", at) or key
            comment.style = {name: item[name] for name in COMMENT_STYLE if name in item}
            for _, member, member_at in self.entries(item, "contains_steps", at):
                comment.steps.append(Source(self._names.steps.get(str(member)), "", member, place=member_at))
            self.workflow.comments.append(comment)
        comments = self.workflow.comments
        positions: dict[str | float | None, list[int]] = {}
        for position, comment in enumerate(comments):
            positions[position] = [position]
            positions.setdefault(comment.label, []).append(position)
        for comment, (_, item, at) in zip(comments, records, strict=True):
            names = [name for _, name, _ in self.entries(item, "contains_comments", at)]
            inside = {n for name in names if isinstance(name, str | int | float) for n in positions.get(name, ())}
            comment.children = [comments[position] for position in sorted(inside)]
