"""What a picture shows: the steps of one or two versions of a workflow as one graph, with changes and findings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from gxsmith.diff import Change, Comparison
from gxsmith.diff.moves import with_moves
from gxsmith.phrases import counted
from gxsmith.workflow import Output, Step, Workflow

if TYPE_CHECKING:
    from gxsmith.review.record import Part, ReviewFinding

__all__ = ["SIGNS", "Level", "Picture", "PictureEdge", "PictureNode", "Status"]

Status = Literal["same", "added", "removed", "changed"]
SIGNS: dict[Status, str] = {"added": "+", "removed": "\N{MINUS SIGN}", "changed": "~"}


class PictureNode(Struct, eq=False):
    """A step or input. ``step`` is as it is now, or as it last was. Its outputs' changes and findings are its own."""

    number: int
    step: Step
    old: Step | None
    new: Step | None
    inner: "Level | None" = None
    outputs: list[Output] = []
    feeds: "list[tuple[str, PictureNode, str]]" = []
    """For each connection that leaves ``step``: its port, the node that takes it, and the parameter there."""
    changes: list[Change] = []
    findings: "list[ReviewFinding]" = []
    older_findings: "list[ReviewFinding]" = []
    """Those that do not count against a change. They leave the step unmarked."""
    changes_inside: int = 0
    findings_inside: "list[ReviewFinding]" = []

    @property
    def status(self) -> Status:
        """A subworkflow has changed when anything in it has."""
        if self.old is None or self.new is None:
            return "added" if self.new else "removed"
        return "changed" if self.changes or self.changes_inside else "same"

    @property
    def is_marked(self) -> bool:
        """Whether there is a change or a finding to look at."""
        return self.status != "same" or bool(self.findings or self.findings_inside)

    @property
    def name(self) -> str:
        """The label, or else the number that messages use and what it runs. A removed step's number is old."""
        step = self.step
        what = step.subworkflow.name if step.subworkflow else step.name or (step.tool and step.tool.name)
        number = step.index if self.new else f"old {step.index}"
        return step.label or f"{number}: {what or step.kind}"

    @property
    def size(self) -> str:
        """How many steps its subworkflow has, inputs included, and how many it had if that differs."""
        counts = [len(side.subworkflow.steps) for side in (self.new, self.old) if side and side.subworkflow]
        if not counts:
            return ""
        size = counted(counts[0], "step")
        return size if counts[0] == counts[-1] else f"{size}, was {counts[-1]}"

    @property
    def caption(self) -> str:
        """What kind of thing it is."""
        step = self.step
        if step.is_input:
            kind = f"{step.definition.get('type', '')} input"
            return f"optional {kind}" if step.definition.get("optional") else kind
        return f"{step.tool.name} {step.tool.version or ''}".strip() if step.tool else step.kind.replace("_", " ")


class PictureEdge(Struct, frozen=True):
    """All the connections from one node to another."""

    source: PictureNode
    target: PictureNode
    status: Status


class Level(Struct, eq=False):
    """A workflow or subworkflow. ``owner`` is the step that runs it."""

    owner: PictureNode | None
    nodes: list[PictureNode] = []
    edges: list[PictureEdge] = []

    def neighbourhood(self, centres: set[PictureNode]) -> "Level":
        """These nodes, and those that feed them or are fed by them."""
        ends = ((edge.source, edge.target) for edge in self.edges)
        return self.only(centres.union(*(pair for pair in ends if not centres.isdisjoint(pair))))

    def only(self, nodes: set[PictureNode]) -> "Level":
        """Those of these nodes that are on this level, with the edges between them."""
        edges = [edge for edge in self.edges if edge.source in nodes and edge.target in nodes]
        return Level(self.owner, [node for node in self.nodes if node in nodes], edges)


class Picture:
    """``levels`` starts with the outermost workflow. ``nodes`` leads from the steps of both versions."""

    def __init__(self, subject: Workflow | Comparison) -> None:
        self.levels: list[Level] = []
        self.nodes: dict[Step, PictureNode] = {}
        if isinstance(subject, Workflow):
            subject = Comparison(subject, subject, {step: step for step in subject.all_steps()})
        self.loose_changes = 0
        """How many changes concern no step."""
        self.loose_findings: list[ReviewFinding] = []
        self._pairs = subject.pairs
        self._level(subject.old, subject.new, None)
        self._addresses = {
            tuple((outer.index, outer.label) for outer in step.path): self.nodes[step]
            for step in subject.new.all_steps()
        }
        for change in with_moves(subject.changes):
            for node in (nodes := self.nodes_of(change)):
                node.changes.append(change)
            self.loose_changes += not nodes
            for node in self._around(change.views[1]):
                node.changes_inside += 1
        for level in self.levels:
            level.edges = [edge for node in level.nodes for edge in self._edges_into(node)]
        for step, node in self.nodes.items():
            self._record_feeds(step, node)

    def nodes_of(self, change: Change) -> list[PictureNode]:
        """Where a change shows, the present place first. An output that moved shows on two steps."""
        steps = (part.source.step if isinstance(part, Output) else part for part in (change.after, change.before))
        return list(dict.fromkeys(self.nodes[step] for step in steps if isinstance(step, Step) and step in self.nodes))

    def node_at(self, part: "Part | None") -> PictureNode | None:
        """The node that a finding's subject is, or is an output of."""
        return self._addresses.get(tuple(zip(part.path, part.labels, strict=True))) if part else None

    def pin(self, finding: "ReviewFinding") -> None:
        """Put a finding on its step, if it has one."""
        node = self.node_at(finding.subject)
        if not finding.counts:
            if node:
                node.older_findings.append(finding)
        elif node:
            node.findings.append(finding)
            for outer in self._around(node.step.workflow):
                outer.findings_inside.append(finding)
        else:
            self.loose_findings.append(finding)

    def _record_feeds(self, step: Step, node: PictureNode) -> None:
        for link in step.connections.values():
            for source in link.sources:
                feeder = self.nodes.get(source.step) if source.step else None
                if feeder and feeder.step is source.step:
                    feeder.feeds.append((source.port, node, link.name))

    def _around(self, workflow: Workflow) -> list[PictureNode]:
        return [self.nodes[step] for step in workflow.parent.path] if workflow.parent else []

    def _level(self, old: Workflow | None, new: Workflow | None, owner: PictureNode | None) -> Level:
        level = Level(owner)
        self.levels.append(level)
        if new:
            level.nodes += [self._node(step, self._pairs.get(step), step) for step in new.steps]
        if old:
            level.nodes += [self._node(step, step, None) for step in old.steps if step not in self.nodes]
        for view in filter(None, dict.fromkeys((old, new))):
            for output in view.outputs:
                node = self.nodes.get(output.source.step) if output.source.step else None
                if node and node.step is output.source.step and (output.label or not node.step.is_input):
                    node.outputs.append(output)
        return level

    def _node(self, step: Step, old: Step | None, new: Step | None) -> PictureNode:
        node = PictureNode(len(self.nodes), step, old, new)
        self.nodes |= dict.fromkeys(filter(None, (old, new)), node)
        was, now = (side.subworkflow if side else None for side in (old, new))
        if was or now:
            node.inner = self._level(was, now, node)
        return node

    def _edges_into(self, node: PictureNode) -> Iterator[PictureEdge]:
        was, now = self._feeders(node.old), self._feeders(node.new)
        rewired = {change.key for change in node.changes if change.kind == "rewire"}
        for source in {**was, **now}:
            if source not in was or source not in now:
                yield PictureEdge(source, node, "added" if source in now else "removed")
            else:
                is_changed = any(name in rewired for name, _ in was[source] ^ now[source])
                yield PictureEdge(source, node, "changed" if is_changed else "same")

    def _feeders(self, step: Step | None) -> dict[PictureNode, set[tuple[str, str]]]:
        feeds: dict[PictureNode, set[tuple[str, str]]] = {}
        if step is None:
            return feeds
        for link in step.connections.values():
            for source in link.sources:
                if source.step in self.nodes:
                    feeds.setdefault(self.nodes[source.step], set()).add((link.name, source.port))
        return feeds
