"""What each kind of YAML edit should do to a workflow, worked out without the edit engine."""

from typing import Any

from msgspec import UNSET, to_builtins

from gxsmith.audit.expected import ExpectedWorkflow
from gxsmith.audit.targets import Undetermined, connection_before, flat_name, lacks_port, port_of
from gxsmith.audit.values import alike
from gxsmith.document.values import as_list
from gxsmith.edit import anchors
from gxsmith.edit.anchors import find_input, find_output, find_sources, find_step, find_workflow
from gxsmith.edit.blocked import Blocked
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Connection, Output, Source, Step, Tool, Workflow
from gxsmith.workflow.format2.terms import ACTIONS, INPUT_TYPES, action_arguments
from gxsmith.workflow.mentions import when_inputs
from gxsmith.workflow.outline import settings
from gxsmith.workflow.shapes import input_definition
from gxsmith.workflow.state import ABSENT, decode_state, lookup, parameters, route_of, store

__all__ = ["ExpectedFromEdits"]


class ExpectedFromEdits(ExpectedWorkflow):
    """Has a method for each kind of edit, named after the kind.

    ``inputs_to_remove`` has the change-set's remove-input edits. A parameter that such an input feeds may get a value.
    """

    def __init__(self, workflow: Workflow, inputs_to_remove: list[Any]) -> None:
        super().__init__(workflow)
        self._inputs_to_remove = inputs_to_remove

    def change_parameter(self, edit: Any) -> None:
        step, value = self._step(edit), ABSENT if edit.unset else edit.value
        if step.is_input:
            self._define(step, {"default": None if edit.unset else value})
            return
        name = flat_name(step, edit.parameter)
        link = step.connections.get(name)
        if link and link.sources and not edit.unset:
            leaving = {str(as_list(each.input)[-1]) for each in self._inputs_to_remove}
            if not all(s.step and (s.step in self.removed or s.step.short_name in leaving) for s in link.sources):
                raise Blocked(f"{quoted(name)} of {step.title} is connected")
            link.sources = []
            self._own(step, "rewire", name)
        if step.subworkflow or (link and link.default is not None):
            self._link(step, name).default = None if edit.unset else value
        elif value is not ABSENT or lookup(step.state, route_of(step.state, name)) is not ABSENT:
            step.state = store(step.state, route_of(step.state, name), value)
        if step in self.tools:
            self.tool_values[step][name] = value
        self._own(step, "parameter", name)

    def set_input(self, edit: Any) -> None:
        self._define(self._step(edit), edit.given)

    def add_input(self, edit: Any) -> None:
        step = self._new(find_workflow(self.workflow, edit.within), "data", edit)
        step.definition = {"type": "collection" if edit.collection_type else "data"}
        self._define(step, edit.given)

    def extract_input(self, edit: Any) -> None:
        inner = self._step(edit)
        name = flat_name(inner, edit.parameter)
        given = edit.given if "default" in edit.given else {"default": self._present_value(inner, name)} | edit.given
        for step in reversed(inner.path):
            self._connect(step, name, [Source(self._extracted(step.workflow, edit, given))])
            name = edit.label

    def remove_step(self, edit: Any) -> None:
        step = self._step(edit)
        self.remove(step.workflow, step)

    remove_input = remove_step

    def add_step(self, edit: Any) -> None:
        self._add_step(find_workflow(self.workflow, edit.within), edit)

    add_subworkflow = add_step

    def insert_step(self, edit: Any) -> None:
        consumer = find_step(self.workflow, edit.before)
        link = connection_before(consumer, edit)
        step = self._add_step(consumer.workflow, edit)
        feeder = None if edit.after is None else find_step(consumer.workflow, as_list(edit.after)[-1])
        passing = [source for source in link.sources if feeder in (None, source.step)]
        self._connect(step, edit.in_port or "input", passing)
        result = Source(step, edit.out_port or "TODO")
        others = [source for source in link.sources if source not in passing[1:]]
        self._connect(consumer, link.name, [result if source is passing[0] else source for source in others])

    def replace_tool(self, edit: Any) -> None:
        step = self._step(edit)
        if step.tool is None and step not in self.tools:
            raise Blocked(f"{step.title} runs no tool")
        for source in step.workflow.sources():
            source.port = edit.outputs.get(source.port, source.port) if source.step is step else source.port
        self._open(step, edit)

    def rewire(self, edit: Any) -> None:
        if edit.output is None:
            step = self._step(edit)
            self._connect(step, flat_name(step, edit.port), self._sources(step.workflow, edit.source))
            return
        view, output = find_output(self.workflow, edit.output)
        sources = find_sources(view, edit.source)
        if len(sources) != 1:
            raise Blocked("an output shows exactly one port")
        self._show(output, sources[0])

    def set_when(self, edit: Any) -> None:
        step = self._step(edit)
        if sources := find_sources(step.workflow, edit.source):
            self._connect(step, "when", sources)
        for name in set(when_inputs(step.when or "")) - set(when_inputs(edit.when or "")):
            self._own(step, "optional", name)
        step.when = edit.when or None
        self._own(step, "when", "when")
        if edit.bypass:
            raise Undetermined("the audit does not follow a bypass")

    def expose_output(self, edit: Any) -> None:
        step = self._step(edit)
        view, port = step.workflow, edit.port or (next(iter(step.ports)) if len(step.ports) == 1 else None)
        source = port_of(step, port)
        same = (o for o in view.outputs if not o.label and (o.source.step, o.source.port) == (step, source.port))
        namesake = next((output for output in view.outputs if edit.label and output.label == edit.label), None)
        if namesake and namesake.source.step not in (step, *self.removed):
            raise Blocked(f"another output is labelled {quoted(edit.label)}")
        output = namesake or next(same, None) or Output(None, source)
        if output not in view.outputs:
            view.outputs.append(output)
        if not namesake:
            self.added[output] = self.number
            self._relabel(view, output, edit.label or None)
        output.annotation = edit.annotation or output.annotation
        self._own(output)
        self._show(output, source)

    add_output = expose_output

    def remove_output(self, edit: Any) -> None:
        self._drop_output(*find_output(self.workflow, edit.output))

    def set_action(self, edit: Any) -> None:
        step, is_short = self._step(edit), edit.action in ACTIONS
        port = edit.port or (port_of(step, None).port if is_short else "")
        key = ACTIONS[edit.action][0] if is_short else edit.action, port
        if edit.value is None or edit.value is False:
            step.actions.pop(key, None)
        elif is_short:
            step.actions[key] = action_arguments(edit.action, edit.value)
        else:
            step.actions[key] = edit.value if isinstance(edit.value, dict) else {}
        self._own(step, "action", ":".join(key))

    def relabel(self, edit: Any) -> None:
        view, part, _ = edit.part(self.workflow)
        rivals = view.steps if isinstance(part, Step) else view.outputs
        if edit.to and any(other.label == edit.to and other is not part for other in rivals):
            raise Blocked(f"the label {quoted(edit.to)} is taken")
        self.rename(view, part, edit.to or None)

    def annotate(self, edit: Any) -> None:
        if all(getattr(edit, name) is None for name in edit.one_of):
            self._set(self.workflow, "annotation", edit.to)
            return
        part = edit.part(self.workflow)[1]
        part.annotation = edit.to or ""
        self._own(part, "annotate", "annotation")

    def set_metadata(self, edit: Any) -> None:
        value = str(edit.value) if type(edit.value) in (int, float) else edit.value
        value = value.get("markdown", value) if edit.field == "report" and isinstance(value, dict) else value
        self._set(find_workflow(self.workflow, edit.within), edit.field, value)

    def add_comment(self, edit: Any) -> None:
        comment = Comment("frame" if edit.steps else edit.type, edit.text or "")
        find_workflow(self.workflow, edit.within).comments.append(comment)
        self.added[comment] = self._own(comment)

    def set_comment(self, edit: Any) -> None:
        comment = anchors.find_comment(self.workflow, edit.comment)[1]
        comment.text = comment.text if edit.text is None else edit.text
        self._own(comment)

    def remove_comment(self, edit: Any) -> None:
        view, comment = anchors.find_comment(self.workflow, edit.comment)
        view.comments.remove(comment)
        self.removed[comment] = self.number

    def _sources(self, view: Workflow, written: Any) -> list[Source]:
        try:
            return find_sources(view, written)
        except Blocked as blocked:
            if any(lacks_port(view, source) for source in as_list(to_builtins(written))):
                raise Undetermined(blocked.reason) from None
            self.sourceless.add(self.number)
            raise

    def _step(self, edit: Any) -> Step:
        if getattr(edit, "input", None) is not None:
            return find_input(self.workflow, edit.input)
        return find_step(self.workflow, edit.step)

    def _new(self, view: Workflow, kind: str, edit: Any) -> Step:
        if edit.label and any(other.label == edit.label for other in view.steps):
            raise Blocked(f"the label {quoted(edit.label)} is taken")
        known = (step for step in (*view.steps, *self.removed) if isinstance(step, Step) and step.workflow is view)
        index = max((step.index for step in known), default=-1) + 1
        step = Step(view, index, kind, edit.label, edit.annotation, getattr(edit, "uuid", None))
        view.steps.append(step)
        self.added[step] = self._own(step)
        return step

    def _add_step(self, view: Workflow, edit: Any) -> Step:
        wiring = {name: self._sources(view, sources) for name, sources in edit.connections.items()}
        step = self._new(view, getattr(edit, "type", "subworkflow"), edit)
        step.when = edit.when or ("$(inputs.when)" if "when" in wiring else None)
        for name, sources in wiring.items():
            self._connect(step, name, sources)
        self._open(step, edit)
        return step

    def _present_value(self, step: Step, name: str) -> Any:
        """The fixed value of a parameter, after the edits so far."""
        defaults = {link.name: link.default for link in step.connections.values() if link.default is not None}
        values = settings(step) | defaults | self.tool_values.get(step, {})
        if values.get(name, ABSENT) is ABSENT:
            raise Undetermined(f"{step.title} has no fixed value for {quoted(name)}")
        return None if isinstance(values[name], dict) else values[name]

    def _extracted(self, view: Workflow, edit: Any, given: dict[str, Any]) -> Step:
        """The input that an extract-input edit adds, or shares with an earlier edit of the same label and default."""
        for step in view.inputs:
            is_shared = step in self.added and step.label == edit.label
            if is_shared and alike(step.definition.get("default"), given["default"]):
                return step
        step = self._new(view, "parameter", edit)
        step.definition = {"type": "text"}
        self._define(step, given)
        self._own(step, "inferred")
        return step

    def _open(self, step: Step, edit: Any) -> None:
        pin = getattr(edit, "pin", None)
        pinned = decode_state(pin.state) if pin else None
        given = (*parameters(pinned or {}), *parameters(getattr(edit, "state", {})))
        earlier = self.tool_values.get(step, {}) if pinned is None else {}
        self.tool_values[step] = earlier | {flat_name(step, name): value for name, _, value in given}
        step.tool = step.tool or (Tool("TODO") if step.kind == "tool" else None)
        step.lists_all_ports, step.tool_ports, step.plan = False, None, step.plan or {"_plan_state": "open"}
        self.tools[step] = self.number

    def _define(self, step: Step, given: dict[str, Any]) -> None:
        kind = INPUT_TYPES[given["type"]] if given.get("type", UNSET) is not UNSET else step.definition["type"]
        step.definition = input_definition(kind, step.definition | given)
        step.kind = kind if kind in ("data", "collection") else "parameter"
        for key in given:
            self._own(step, "input-definition", key)

    def _link(self, step: Step, name: str) -> Connection:
        inner = step.subworkflow.input_named(name) if step.subworkflow and name not in step.connections else None
        name = next((key for key, link in step.connections.items() if inner and link.inner is inner), name)
        return step.connections.setdefault(name, Connection(name, inner=inner))

    def _connect(self, step: Step, name: str, sources: list[Source]) -> None:
        if step.is_input or any(source.step is step for source in sources):
            raise Blocked(f"{step.title} cannot take that connection")
        link = self._link(step, name)
        link.sources = sources
        for known_as in (name, link.name):
            self._own(step, "rewire", known_as)

    def _show(self, output: Output, source: Source) -> None:
        output.source = source
        self._own(output, "output-source", "")
        if source.step:
            self._own(source.step, "optional", f"HideDatasetAction:{source.port}")

    def _set(self, view: Workflow, field: str, value: Any) -> None:
        view.metadata = {key: item for key, item in (view.metadata | {field: value}).items() if item}
        self._own(view, "metadata", field)
