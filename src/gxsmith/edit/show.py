"""A workflow's inputs, steps and outputs, each named as a change-set would name it."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field, to_builtins
from msgspec.structs import asdict, astuple

from gxsmith.arguments import StrPath
from gxsmith.edit.anchors import LabelCounts, Port, anchor_of, own_anchor
from gxsmith.errors import GxsmithError, Location, quoted, suggest
from gxsmith.tools.pins import definition_of
from gxsmith.workflow import Source, Step, Workflow, load_workflow
from gxsmith.workflow.format2.terms import action_shorthand
from gxsmith.workflow.outline import fixed_values, settings
from gxsmith.workflow.state import is_runtime

if TYPE_CHECKING:
    from gxsmith.tools.definition import Definition
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["ListedAction", "ListedInput", "ListedOutput", "ListedStep", "WorkflowListing", "show_workflow"]


class ListedInput(Struct):
    """``input`` is the anchor, and ``settings`` holds the type, default and so on under their gxformat2 keys."""

    input: Any
    settings: dict[str, Any]


class ListedAction(Struct):
    """What Galaxy does to a step's output after the job, such as renaming it."""

    port: str
    action: str
    value: Any


class ListedStep(Struct):
    """``step`` is the anchor. ``defaults`` and ``choices`` are by parameter, and need the tool's definition."""

    step: Any
    tool: str | None = None
    version: str | None = None
    type: str | None = None
    when: str | None = None
    connections: dict[str, Any] = field(default_factory=dict, name="in")
    open_inputs: list[str] = field(default_factory=list, name="open inputs")
    ports: list[str] = []
    parameters: dict[str, Any] = {}
    actions: list[ListedAction] = []
    defaults: dict[str, Any] = {}
    choices: dict[str, list[str]] = {}


class ListedOutput(Struct):
    """The anchors of a workflow output and of the port that feeds it."""

    output: Any
    source: Any


class WorkflowListing(Struct):
    """A workflow's parts, with subworkflows flattened. Each anchor is a plain value, ready for a change-set."""

    inputs: list[ListedInput]
    steps: list[ListedStep]
    outputs: list[ListedOutput]

    def to_dict(self) -> dict[str, Any]:
        """What ``gxsmith show`` prints: plain values, without the empty ones."""
        sections = {
            "inputs": [{"input": each.input, **each.settings} for each in self.inputs],
            "steps": [_without_empty(_plain_step(step)) for step in self.steps],
            "outputs": [asdict(output) for output in self.outputs],
        }
        return _without_empty(sections)


def show_workflow(workflow: StrPath, step: str | None = None, toolbox: "Toolbox | None" = None) -> WorkflowListing:
    """List what a change-set can name. ``step`` keeps only the steps with that label, number or tool,
    and all that is inside them.

    With a tool's definition at hand, its step also lists every port, the parameters that are not set, and choices.
    """
    top = load_workflow(workflow)
    steps = list(top.all_steps())
    labels = Counter((each.workflow, each.label) for each in steps)
    if step is not None:
        steps = _steps_called(step, top, Location(str(workflow)))
    shown = set(steps)
    return WorkflowListing(
        inputs=[ListedInput(_anchor(each, labels), each.definition) for each in steps if each.is_input],
        steps=[_step(each, toolbox, labels) for each in steps if not each.is_input],
        outputs=[
            ListedOutput(to_builtins(anchor_of(output, view, labels)), _source(output.source, labels))
            for view in top.walk()
            for output in view.outputs
            if step is None or output.source.step in shown
        ],
    )


def _steps_called(name: str, workflow: Workflow, at: Location) -> list[Step]:
    names = {step: (step.label, str(step.index), step.tool and step.tool.name) for step in workflow.all_steps()}
    steps = [step for step in names if name in names[step]]
    if not steps:
        hint = suggest(name, (known for own in names.values() for known in own if known))
        raise GxsmithError(f"no step or input is called {quoted(name)}", at, hint or "leave STEP out to list them all")
    inside = [inner for step in steps if step.subworkflow for inner in step.subworkflow.all_steps()]
    return list(dict.fromkeys([*steps, *inside]))


def _plain_step(step: ListedStep) -> dict[str, Any]:
    """Parameter values stay as they were read, which ``to_builtins`` would not promise for a date."""
    values = dict(zip(step.__struct_encode_fields__, astuple(step), strict=True))
    return values | {"actions": [asdict(action) for action in step.actions]}


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _anchor(step: Step, labels: LabelCounts) -> Any:
    return to_builtins(anchor_of(step, step.workflow, labels))


def _source(source: Source, labels: LabelCounts) -> Any:
    if source.step is None:
        return source.written
    own = own_anchor(source.step, labels)
    return to_builtins(Port(input=own) if source.step.is_input else Port(step=own, port=source.port))


def _step(step: Step, toolbox: "Toolbox | None", labels: LabelCounts) -> ListedStep:
    listed = ListedStep(_anchor(step, labels), when=step.when, ports=step.known_ports() or list(step.ports))
    if step.tool:
        listed.tool, listed.version = step.tool.lineage or step.tool.name, step.tool.version
    else:
        listed.type = step.kind
    for name, connection in step.connections.items():
        if sources := [_source(source, labels) for source in connection.sources]:
            listed.connections[name] = sources[0] if len(sources) == 1 else sources
    for name, value in fixed_values(step).items():
        if is_runtime(value):
            listed.open_inputs.append(name)
        else:
            listed.parameters[name] = value
    for (kind, port), arguments in step.actions.items():
        action, value = action_shorthand(kind, arguments) or (kind, arguments)
        listed.actions.append(ListedAction(port, action, value))
    if definition := definition_of(step, toolbox):
        _add_from_definition(listed, step, definition)
    return listed


def _add_from_definition(listed: ListedStep, step: Step, definition: "Definition") -> None:
    from gxsmith.tools.check import port_names
    from gxsmith.tools.state import slots

    inputs = port_names(definition, step.state, step.connections)
    listed.open_inputs = [name for name in inputs if name not in step.connections]
    listed.ports = [output.name for output in definition.outputs]
    given = settings(step).keys() | step.connections.keys()
    for name, slot in slots(definition, step.state, step.connections).items():
        parameter = slot.parameter
        if name not in given and not parameter.is_data and not parameter.is_group:
            listed.defaults[name] = parameter.default
        if parameter.options:
            listed.choices[name] = list(parameter.options)
