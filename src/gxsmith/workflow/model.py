"""The format-neutral view. Checks read it, and edits change it; neither asks which format the file has.

Steps refer to each other as objects, not by label or number, so a rename or a removal cannot leave a stale
reference. Every part that was read from a file has a ``place``; a part that an edit made has none.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any, Literal, TypeVar

from msgspec import Struct, field

from gxsmith.document import Document, Place, Route
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow.tool_ids import ToolId

__all__ = [
    "COMMENT_STYLE",
    "INPUT_KINDS",
    "INPUT_NOUNS",
    "METADATA",
    "NATIVE_INPUT_NAMES",
    "ORDER_ONLY",
    "ActionKey",
    "Comment",
    "Connection",
    "Fault",
    "Output",
    "Source",
    "Step",
    "Tool",
    "Workflow",
]

NATIVE_INPUT_NAMES = {"data": "Input dataset", "collection": "Input dataset collection", "parameter": "Input parameter"}
INPUT_NOUNS = {"data": "a dataset", "collection": "a collection", "parameter": "a value"}
"""What messages say that each kind of input takes."""
COMMENT_STYLE = ("position", "size", "color", "text_size", "bold", "italic", "thickness", "line")
INPUT_KINDS = frozenset(NATIVE_INPUT_NAMES)
ORDER_ONLY = ("__NO_INPUT_OUTPUT_NAME__", "$step")
"""What a .ga file and gxformat2 call a connection that carries nothing, and only makes a step wait for another."""
METADATA = (
    "name",
    "annotation",
    "license",
    "release",
    "creator",
    "tags",
    "readme",
    "help",
    "doi",
    "logo_url",
    "report",
)

P = TypeVar("P")

ActionKey = tuple[str, str]
"""A post-job action's Galaxy type, such as ``RenameDatasetAction``, and its port. The port is empty for all."""


class Fault(Struct, frozen=True):
    """Something that has the wrong shape. The view leaves it out, and the file keeps its bytes."""

    message: str
    place: Place

    @classmethod
    def caused_by(cls, error: GxsmithError, message: str, place: Place) -> "Fault":
        """A fault at a reference to another file, followed by what is wrong in that file."""
        cause = f"{error.at}: {error.message}" if error.at and error.at.line else error.message
        return cls(f"{message}: {cause}", place)


class _Part(Struct, eq=False, kw_only=True):
    place: Place | None = None
    fields: Mapping[str, Route] = {}
    """Where this format keeps a field whose key is not the field's own name."""

    def at(self, name: str | None = None, *route: Any) -> Place:
        """The place of a field of the view (``label``, ``annotation``, ``state`` ...), or of a value inside it."""
        if self.place is None:
            raise ValueError("this part was made by an edit, and is in no file yet")
        return self.place if name is None else self.place.join(*self.fields.get(name, (name,)), *route)

    @property
    def location(self) -> Location:
        """The file and first line."""
        return self.at().location


class Tool(Struct, frozen=True):
    """Which tool a step runs. ``repository`` has Galaxy's keys: name, owner, changeset_revision, tool_shed."""

    id: str | None
    version: str | None = None
    repository: dict[str, Any] | None = None
    embedded: dict[str, Any] | None = None
    """The definition of a user-defined tool, which travels in the workflow."""

    @property
    def lineage(self) -> str:
        """The id without the version that ends a Tool Shed id."""
        return ToolId.parse(self.id or "").unversioned

    @property
    def name(self) -> str:
        """The tool's own short id, such as ``fastqc``."""
        return ToolId.parse(self.id or "").tool.rpartition("/")[2] or str((self.embedded or {}).get("id") or "")


class Source(_Part, eq=False):
    """A port of a step or input. ``step`` is None when ``written`` names nothing in the workflow."""

    step: "Step | None"
    port: str = "output"
    written: Any = None
    """The reference as the file has it: a text in gxformat2, a step id in a .ga file."""

    @property
    def title(self) -> str:
        """How messages name it."""
        if self.step is None:
            return quoted(self.written)
        return self.step.title if self.step.is_input else f"{self.step.title}, port {quoted(self.port)}"


class Connection(_Part, eq=False):
    """What feeds one parameter of a step. ``name`` is flat, as in ``queries_0|input2``."""

    name: str
    sources: list[Source] = []
    default: Any = None
    inner: "Step | None" = None
    """On a subworkflow step, the inner input that this feeds."""


class Output(_Part, eq=False):
    """A workflow output."""

    label: str | None
    source: Source
    annotation: str = ""
    uuid: str | None = None
    key: str | None = None
    """Its id in gxformat2, which can differ from the label."""
    numbered_name: str | None = None
    """What the file calls it without a label, where the view's steps have other numbers than the file's."""

    @property
    def name(self) -> str:
        """The port that it is on a subworkflow step. Without a label, Galaxy goes by the step's number."""
        step = self.source.step
        return self.label or self.numbered_name or f"{step.index if step else '?'}:{self.source.port}"

    @property
    def title(self) -> str:
        """How messages name it."""
        return f"the output {quoted(self.label)}" if self.label else "an output with no label"


class Comment(_Part, eq=False):
    """A note or frame on the editor's canvas."""

    kind: str
    text: str = ""
    """The note, or the frame's title."""
    label: str | None = None
    steps: list[Source] = []
    """The steps in a frame."""
    children: "list[Comment]" = []
    style: dict[str, Any] = {}
    """Position, size, colour and the like, under gxformat2's keys."""


class Step(_Part, eq=False):
    """An input or a step. ``index`` is its id in a .ga file, and its position, inputs first, in gxformat2."""

    workflow: "Workflow"
    index: int
    kind: str
    """One of ``INPUT_KINDS``, or ``tool``, ``subworkflow``, ``pause`` or ``pick_value``."""
    label: str | None = None
    annotation: str = ""
    uuid: str | None = None
    key: str | None = None
    """Its id in gxformat2, which can differ from the label."""
    name: str | None = None
    """The display name of its tool, where the file records one."""
    position: tuple[float, float] | None = None
    definition: dict[str, Any] = {}
    """For an input: ``type`` (data, collection, text, integer, float, boolean ...) and those of its settings
    that are set, under Galaxy's own keys: optional, default, format, collection_type, multiple, validators ..."""
    tool: Tool | None = None
    state: dict[str, Any] = {}
    """The parameters, decoded. ``gxsmith.workflow.state`` reads and changes them."""
    connections: dict[str, Connection] = {}
    when: str | None = None
    actions: dict[ActionKey, dict[str, Any]] = {}
    ports: dict[str, str | None] = {}
    """The outputs that the file declares, each with its datatype if that is recorded."""
    lists_all_ports: bool = False
    """Whether ``ports`` is complete. gxformat2's ``out:`` need not be."""
    tool_ports: dict[str, str | None] | None = None
    """Every port of the tool, where another file tells them and this one does not."""
    subworkflow: "Workflow | None" = None
    reference: str | None = None
    """The file, URL or id of a subworkflow that is not written inline."""
    plan: dict[str, Any] = {}
    """A draft's ``_plan_*`` keys."""
    removed_items: list[Route] = []
    """The items that edits took out of the repeats in ``state``, in turn. They tell a writer whose lines go."""

    def __repr__(self) -> str:
        return f"<{self.title}>"

    @property
    def is_input(self) -> bool:
        """Whether this is one of the workflow's inputs."""
        return self.kind in INPUT_KINDS

    @property
    def is_pick(self) -> bool:
        """Whether this is a pick_value step, or runs the tool of that name."""
        return self.kind == "pick_value" or (self.tool is not None and self.tool.name == "pick_value")

    @property
    def is_required(self) -> bool:
        """Whether this is an input that needs a value. 0, false and the empty text are defaults."""
        return self.is_input and not self.definition.get("optional") and "default" not in self.definition

    @property
    def has_old_style_label(self) -> bool:
        """Whether the file gives this input no label, and Galaxy takes one from the ``name`` in its state."""
        return self.fields.get("label") == ("tool_state", "name")

    @property
    def keeps_whole_state(self) -> bool:
        """Whether the file holds every parameter, as Galaxy writes them, rather than those that a person chose."""
        return self.workflow.format == "ga" or self.fields.get("state") == ("tool_state",)

    @property
    def title(self) -> str:
        """How messages name it: ``step "Trim"``, or ``step 3 (Cut1)`` when it has no label."""
        noun = "input" if self.is_input else "step"
        if self.label:
            return f"{noun} {quoted(self.label)}"
        runs = self.tool or self.subworkflow
        what = runs.name if runs else None
        return f"{noun} {self.index} ({what or self.kind})"

    @property
    def short_name(self) -> str:
        """How the Foundry's files name it: by label, or else by id or number."""
        return self.label or self.key or str(self.index)

    @property
    def path(self) -> "tuple[Step, ...]":
        """The subworkflow steps that lead here, outermost first, and then this step."""
        return (*self.workflow.parent.path, self) if self.workflow.parent else (self,)

    @property
    def full_title(self) -> str:
        """The title, followed by the subworkflows that it is in."""
        return " in ".join(step.title for step in reversed(self.path))

    @property
    def connection_name(self) -> str:
        """What the connection that feeds this input is called on a subworkflow step."""
        return self.label or self.key or f"{self.index}:{NATIVE_INPUT_NAMES.get(self.kind)}"

    def sources(self) -> Iterator[Source]:
        """Everything that feeds this step."""
        for connection in self.connections.values():
            yield from connection.sources

    def find_inner_inputs(self) -> None:
        """Tie each connection of a subworkflow step to the inner input of its name, unless it has one."""
        if self.subworkflow:
            for connection in self.connections.values():
                connection.inner = connection.inner or self.subworkflow.input_named(connection.name)

    def known_ports(self) -> list[str] | None:
        """Every port that can be connected, or None when only a tool definition could tell."""
        if self.is_input or self.kind in ("pause", "pick_value"):
            return ["output"]
        if self.subworkflow:
            return [output.name for output in self.subworkflow.outputs]
        ports = self.ports if self.lists_all_ports else self.tool_ports
        return None if ports is None else list(ports)

    def has_port(self, port: str) -> bool | None:
        """Whether a port exists, or None when only a tool definition could tell."""
        if self.subworkflow:
            return self.subworkflow.output_named(port) is not None
        ports = self.known_ports()
        if ports is None:
            return True if port in self.ports else None
        return port in ports


class Workflow(_Part, eq=False):
    """A workflow or subworkflow."""

    format: Literal["ga", "gxformat2"]
    metadata: dict[str, Any] = {}
    """Those of ``METADATA`` that are set. ``report`` is the Markdown, and ``release`` is text as it is spelt."""
    uuid: str | None = None
    steps: list[Step] = []
    """Inputs and steps, in the file's order."""
    outputs: list[Output] = []
    comments: list[Comment] = []
    parent: Step | None = None
    is_draft: bool = False
    faults: list[Fault] = field(default_factory=list)
    anchors: dict[Any, Step] = {}
    """The edit engine's index of the steps. It may be incomplete or out of date, so a hit has to be checked."""
    input_positions: dict[str | None, int] = {}
    output_positions: dict[str | None, int] = {}
    """Where each name was last found. An edit may have moved it since."""

    def __repr__(self) -> str:
        return f"<workflow {quoted(self.name)}>"

    @property
    def document(self) -> Document:
        """The document that it is written in."""
        return self.at().document

    @property
    def name(self) -> str:
        """The name, or the empty text."""
        return str(self.metadata.get("name", ""))

    @property
    def inputs(self) -> list[Step]:
        """The steps that are inputs."""
        return [step for step in self.steps if step.kind in INPUT_KINDS]

    def walk(self) -> "Iterator[Workflow]":
        """This workflow, then its subworkflows to any depth."""
        yield self
        for step in self.steps:
            if step.subworkflow:
                yield from step.subworkflow.walk()

    def labelled_parts(self) -> list[Step | Output]:
        """All that can have a label at this level: inputs, steps and outputs."""
        return [*self.steps, *self.outputs]

    def all_steps(self) -> Iterator[Step]:
        """The inputs and steps of this workflow and of its subworkflows."""
        return chain.from_iterable(workflow.steps for workflow in self.walk())

    def sources(self) -> Iterator[Source]:
        """The source of every connection and output at this level."""
        for step in self.steps:
            for connection in step.connections.values():
                yield from connection.sources
        for output in self.outputs:
            yield output.source

    def output_named(self, port: str) -> Output | None:
        """The output that a parent's reference to a port means."""
        if found := _named(self.outputs, port, lambda output: output.name, self.output_positions):
            return found
        return next(
            (output for output in self.outputs if port == output.key or _by_converted_number(output, port)), None
        )

    def input_named(self, name: str) -> Step | None:
        """The input that a parent's connection of this name feeds."""
        if found := _named(self.steps, name, _input_label, self.input_positions):
            return found
        inputs = self.inputs
        number = name.partition(":")[0]
        for matches in (
            lambda step: step.key == name,
            lambda step: step.key == f"_unlabeled_input_{number}",
            lambda step: str(step.index) == number,
        ):
            if found := next(filter(matches, inputs), None):
                return found
        return None


def _named(parts: list[P], name: str, name_of: Callable[[P], str | None], positions: dict[str | None, int]) -> P | None:
    """The first part of a name. ``positions`` spares the search, and is made anew where it proves out of date."""
    at = positions.get(name, len(parts))
    if at >= len(parts) or name_of(parts[at]) != name:
        positions.clear()
        for position, part in enumerate(parts):
            positions.setdefault(name_of(part), position)
    return parts[positions[name]] if name in positions else None


def _input_label(step: Step) -> str | None:
    return step.label if step.is_input else None


def _by_converted_number(output: Output, port: str) -> bool:
    """A converted file keeps ``3:out_file1`` in its connections, while that step may now stand elsewhere."""
    number, _, name = port.partition(":")
    step = output.source.step
    unnamed = step is not None and step.key in (f"_unlabeled_step_{number}", f"_unlabeled_input_{number}")
    return unnamed and not output.label and output.source.port == name
