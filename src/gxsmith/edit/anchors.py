"""How a change-set names a part of a workflow, and how that part is found. Nothing here guesses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NoReturn

from msgspec import Struct, to_builtins

from gxsmith.document.values import as_list
from gxsmith.edit.blocked import Blocked, NoMatch, choices_for, listed
from gxsmith.errors import quoted, reads_alike, suggest
from gxsmith.workflow import Comment, Output, Source, Step, Workflow
from gxsmith.workflow.format2.terms import StepNames

__all__ = [
    "Anchor",
    "AnchorPath",
    "Blocked",
    "LabelCounts",
    "NoMatch",
    "PartName",
    "Port",
    "Selector",
    "Sources",
    "anchor_index",
    "anchor_of",
    "anchor_path",
    "find_comment",
    "find_input",
    "find_output",
    "find_port",
    "find_sources",
    "find_step",
    "find_workflow",
    "fits_selector",
    "forget_step",
    "index_step",
    "own_anchor",
    "spell",
]

_WITH_SLASH = "with a slash"
"""Marks the names in the index that could also be read as ``step/port``."""

LabelCounts = Mapping[tuple[Workflow, str | None], int]
"""How many steps of each workflow have each label."""


class Selector(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Names a part by other means than its label. All the given fields must fit. An output has step and port."""

    index: int | None = None
    uuid: str | None = None
    tool: str | None = None
    step: "str | Selector | None" = None
    port: str | None = None
    all: bool = False
    """In the anchor of a step: every step that fits, at any depth."""


Anchor = str | Selector | list[str | Selector]
"""A label or a selector. A list leads through subworkflow steps to the part that it ends with."""


class Port(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What feeds a connection: an input, or a port of a step."""

    step: Anchor | None = None
    input: Anchor | None = None
    port: str | None = None


Sources = str | Port | list[str | Port] | None
"""Text is a reference as gxformat2 writes it: an input's label, or ``step/port``."""


AnchorPath = tuple[str | Selector, ...]
"""An anchor in its long form: the subworkflow steps on the way, and then the part itself."""


class PartName(Struct, frozen=True):
    """The full name of a step or output. Inputs count as steps, since the two share one set of labels."""

    noun: Literal["step", "output"]
    path: AnchorPath


def anchor_path(anchor: Anchor | None) -> AnchorPath:
    """Turn any form of anchor into its long form."""
    return () if anchor is None else tuple(as_list(anchor))


def spell(anchor: Any) -> str:
    """Quote an anchor for a message."""
    return quoted(to_builtins(anchor))


def anchor_of(part: Step | Output, workflow: Workflow, labels: LabelCounts | None = None) -> Anchor:
    """The anchor that names a step, input or output of ``workflow`` from the top."""
    own: str | Selector
    if isinstance(part, Step):
        own = own_anchor(part, labels)
    else:
        step = part.source.step
        own = part.label or Selector(step=own_anchor(step, labels) if step else None, port=part.source.port)
    return [*(own_anchor(step, labels) for step in workflow.parent.path), own] if workflow.parent else own


def own_anchor(step: Step, labels: LabelCounts | None = None) -> str | Selector:
    """A step's label if that is unique in its workflow, or else its index. Pass ``labels`` when naming many."""
    count = labels[step.workflow, step.label] if labels else sum(one.label == step.label for one in step.workflow.steps)
    return step.label if step.label and count == 1 else Selector(index=step.index)


def find_workflow(root: Workflow, anchor: Anchor | None) -> Workflow:
    """The subworkflow of the step that an anchor names, or the root for None."""
    workflow = root
    for part in anchor_path(anchor):
        step = _step(workflow, part, "step")
        if step.subworkflow is None:
            held = f"its subworkflow is at {quoted(step.reference)}" if step.reference else "it is not a subworkflow"
            raise Blocked(f"cannot go inside {step.title}: {held}")
        if step.reference and sum(view.place == step.subworkflow.place for view in root.walk()) > 1:
            reason = f"{step.title} shares the subworkflow {quoted(step.reference)} with another step"
            raise Blocked(reason, "edit that subworkflow's own file, or give this step a copy")
        workflow = step.subworkflow
    return workflow


def find_step(root: Workflow, anchor: Anchor, noun: str = "step") -> Step:
    """The step or input that an anchor names."""
    workflow, last = _descend(root, anchor)
    return _step(workflow, last, noun)


def find_input(root: Workflow, anchor: Anchor) -> Step:
    """The input that an anchor names."""
    step = find_step(root, anchor, "input")
    if not step.is_input:
        raise Blocked(f"{step.title} is not an input", "name it under `step`")
    return step


def find_output(root: Workflow, anchor: Anchor) -> tuple[Workflow, Output]:
    """The output that an anchor names, and the workflow that it belongs to."""
    workflow, last = _descend(root, anchor)
    outputs = workflow.outputs
    if isinstance(last, str):
        found = [output for output in outputs if output.label == last] or [o for o in outputs if o.key == last]
        found = found or [output for output in outputs if reads_alike(output.label, last)]
    else:
        step = None if last.step is None else _step(workflow, last.step, "step")
        found = [
            output
            for index, output in enumerate(outputs)
            if _fits((last.index, index), (last.uuid, output.uuid), (last.port, output.source.port))
            and step in (None, output.source.step)
            and last.tool is None
        ]
    if len(found) != 1:
        _refuse("output", last, [output.source.title for output in found], [output.label for output in outputs])
    return workflow, found[0]


def find_comment(root: Workflow, anchor: Anchor) -> tuple[Workflow, Comment]:
    """The comment that a label, a title, a whole text or a position names, and its workflow."""
    workflow, last = _descend(root, anchor)
    comments = workflow.comments
    if isinstance(last, str):
        found = [comment for comment in comments if comment.label == last] or [c for c in comments if c.text == last]
    else:
        found = [comment for index, comment in enumerate(comments) if index == last.index]
    if len(found) != 1:
        titles = [f"comment {comments.index(comment)}" for comment in found]
        _refuse("comment", last, titles, [comment.label or comment.text for comment in comments])
    return workflow, found[0]


def find_sources(workflow: Workflow, sources: Sources) -> list[Source]:
    """The ports that a source, or a list of them, names within one workflow."""
    if sources is None:
        return []
    return [_source(workflow, item) for item in as_list(sources)]


def find_port(step: Step, port: str | None) -> Source:
    """A port of a step. Without a name, it is the step's only one."""
    known = step.known_ports()
    if port is None:
        if known is None and step.plan:
            return Source(step, "TODO_output")
        choices = list(step.ports) if known is None else known
        if known is None or (len(known) != 1 and "output" not in known):
            hint = f"add `port`; known: {listed(choices)}"
            raise Blocked(f"the edit does not say which port of {step.title}", hint)
        port = known[0] if len(known) == 1 else "output"
    if step.has_port(port) is False and not step.tool:  # for a tool, ``check_port`` also asks its definition
        raise Blocked(f"{step.title} has no port {quoted(port)}", choices_for(port, known or []))
    return Source(step, port)


def _source(workflow: Workflow, item: str | Port) -> Source:
    if isinstance(item, str):
        step, port = _resolve(workflow, item)
        step = step or _step(workflow, item.rpartition("/")[0] or item, "input or step")
        return find_port(step, None if item in (step.label, step.key) else port)
    anchor = item.step if item.input is None else item.input
    if anchor is None or (item.step is not None and item.input is not None):
        raise Blocked("a source needs either `step` or `input`")
    root = workflow.parent.path[0].workflow if workflow.parent else workflow
    start = root if isinstance(anchor, list) and len(anchor) > 1 else workflow
    step = find_step(start, anchor) if item.input is None else find_input(start, anchor)
    if step.workflow is not workflow:
        reason = f"{step.full_title} is at another level, and a connection cannot cross a subworkflow's border"
        raise Blocked(reason, "lead it through an input or output of the subworkflow")
    return find_port(step, item.port)


def _resolve(workflow: Workflow, reference: str) -> tuple[Step | None, str]:
    """The step and port that ``label`` or ``label/port`` means. The index answers for the plain cases."""
    index = anchor_index(workflow)
    label, _, port = reference.partition("/")
    step = index.get(label)
    is_plain = "/" not in port and not reference.endswith("/") and (_WITH_SLASH, reference) not in index
    if step and step.label == label and is_plain:
        return step, port or "output"
    return StepNames(workflow.steps).resolve(reference)


def _descend(root: Workflow, anchor: Anchor) -> tuple[Workflow, str | Selector]:
    """Follow an anchor through its subworkflow steps. Returns the innermost workflow and the last part."""
    if not isinstance(anchor, list):
        return root, anchor
    if not anchor:
        raise Blocked("the anchor is an empty list")
    return find_workflow(root, anchor[:-1]), anchor[-1]


def anchor_index(workflow: Workflow) -> dict[Any, Step]:
    """Steps by number, by uuid and by a label of their own, so that thousands of edits do not each search them all."""
    if not workflow.anchors:
        labels = Counter(step.label for step in workflow.steps)
        workflow.anchors = {step.label: step for step in workflow.steps if step.label and labels[step.label] == 1}
        uuids = Counter(step.uuid for step in workflow.steps)
        workflow.anchors |= {Selector(uuid=s.uuid): s for s in workflow.steps if s.uuid and uuids[s.uuid] == 1}
        workflow.anchors |= {Selector(index=step.index): step for step in workflow.steps if not workflow.faults}
        for step in workflow.steps:
            workflow.anchors |= {(_WITH_SLASH, name): step for name in (step.label, step.key) if name and "/" in name}
    return workflow.anchors


def index_step(step: Step) -> None:
    """Enter a step that is new or has a new label, which no other step has."""
    if step.workflow.anchors and step.label:
        step.workflow.anchors[step.label] = step
        if "/" in step.label:
            step.workflow.anchors[_WITH_SLASH, step.label] = step
    elif step.workflow.anchors and step.place is None:
        step.workflow.anchors[Selector(uuid=step.uuid)] = step


def forget_step(step: Step) -> None:
    """Take a step out of its workflow, and out of the index."""
    step.workflow.steps.remove(step)
    for anchor in (step.label, *_selectors(step)):
        step.workflow.anchors.pop(anchor, None)


def _selectors(step: Step) -> tuple[Selector, Selector]:
    return Selector(index=step.index), Selector(uuid=step.uuid)


def _step(workflow: Workflow, anchor: str | Selector, noun: str) -> Step:
    """Find exactly one step by label, id or selector, or raise ``Blocked``."""
    known = anchor_index(workflow).get(anchor)
    if known is not None and (anchor == known.label or anchor in _selectors(known)):
        return known
    steps = workflow.steps
    if isinstance(anchor, str):
        found = [step for step in steps if step.label == anchor]
        found = found or [step for step in steps if step.key == anchor and not anchor.isdecimal()]
        found = found or [step for step in steps if reads_alike(step.label, anchor)]
    else:
        found = [step for step in steps if fits_selector(step, anchor)]
    if len(found) != 1:
        titles = [f"{step.index} ({quoted(step.label) if step.label else 'no label'})" for step in found]
        _refuse(noun, anchor, titles, [step.label for step in steps if noun != "input" or step.is_input])
    return found[0]


def fits_selector(step: Step, selector: Selector) -> bool:
    """Whether a step has all that a selector gives."""
    is_for_step = selector.step is None and selector.port is None
    runs_tool = selector.tool is None or _runs(step, selector.tool)
    return is_for_step and runs_tool and selector.index in (None, step.index) and selector.uuid in (None, step.uuid)


def _runs(step: Step, tool: str) -> bool:
    return step.tool is not None and tool in (step.tool.id, step.tool.lineage, step.tool.name)


def _fits(*pairs: tuple[object, object]) -> bool:
    return all(wanted is None or wanted == actual for wanted, actual in pairs)


def _refuse(noun: str, anchor: str | Selector, matches: list[str], labels: Sequence[str | None]) -> NoReturn:
    """Raise ``Blocked`` for an anchor that matches nothing, or several parts."""
    if matches:
        reason = f"{spell(anchor)} matches {len(matches)} {noun}s: {', '.join(matches[:-1])} and {matches[-1]}"
        raise Blocked(reason, "name one of them, for example with {index: N}")
    if isinstance(anchor, Selector):
        raise NoMatch(f"no {noun} matches {spell(anchor)}", lambda: "`gxsmith show` lists the anchors")
    known = [label for label in labels if label]
    hint = f"for the {noun} with that number, write {{index: {anchor}}}" if anchor.isdecimal() else None
    reason = f"no {noun} is labelled {quoted(anchor)}"
    raise NoMatch(reason, lambda: hint or suggest(anchor, known) or f"the labels are {listed(known)}")
