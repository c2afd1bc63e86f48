"""The suggested edit for a fixed genome or database: one input for each value, wherever that value stands."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec import UNSET, UnsetType

from gxsmith.errors import quoted
from gxsmith.review.heuristics.literals import Fixed
from gxsmith.review.heuristics.plain_words import unique
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.fix import WorkflowChange
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import is_selector, meaning, route_of

__all__ = ["FeedFromInput", "ReferenceInputs", "can_be_connected"]

_NOUNS = {"genome": "Reference genome"}
_CHOSEN_FROM_A_LIST = ("genome", "database", "lineage")
_MOST_TOOLS_IN_A_LABEL = 2


class ReferenceInputs:
    """Groups a workflow's fixed references by value, and names an input for each group when it is asked to."""

    def __init__(self, submission: ReviewSubject, references: Iterable[Fixed]) -> None:
        self.submission = submission
        self._references = list(references)
        self._labels: dict[str, str] = {}

    @cached_property
    def _groups(self) -> dict[str, list[Fixed]]:
        groups: dict[str, list[Fixed]] = {}
        for fixed in filter(can_be_connected, self._references):
            groups.setdefault(_value_of(fixed), []).append(fixed)
        return groups

    def label_for(self, fixed: Fixed) -> str:
        """The label of the input for this value. It is free at every level that the input has to pass."""
        value = _value_of(fixed)
        if value not in self._labels:
            workflow = self.submission.workflow
            assert workflow is not None
            inner_labels = {step.label for step in workflow.all_steps()}
            wanted = unique(self._describe(self._groups[value]), inner_labels)
            self._labels[value] = self.submission.free_labels.claim(wanted, workflow, is_output=False, claimant=value)
        return self._labels[value]

    def is_drop_down(self, fixed: Fixed) -> bool:
        """Whether the input should offer its tools' choices. Where they have none, Galaxy shows a text field."""
        return any(member.kind in _CHOSEN_FROM_A_LIST for member in self._groups[_value_of(fixed)])

    def _describe(self, group: list[Fixed]) -> str:
        """As in "Database for Kraken2". The only genome of a workflow is just "Reference genome"."""
        assert self.submission.workflow is not None
        kind = group[0].kind
        noun = _NOUNS.get(kind, kind.capitalize())
        is_only_one = sum(other[0].kind == kind for other in self._groups.values()) == 1
        if is_only_one and len(group) > 1:
            return noun
        speller = self.submission.speller
        names = [speller.for_step(group[0].step)] if len(group) == 1 else [speller.for_tool(one.step) for one in group]
        names = list(dict.fromkeys(names))
        if len(names) > _MOST_TOOLS_IN_A_LABEL:
            names = [names[0], "other tools"]
        return f"{noun} for {' and '.join(names)}"


class FeedFromInput(WorkflowChange, frozen=True):
    """Make a fixed value the default of a new input, which equal values share."""

    inputs: ReferenceInputs
    fixed: Fixed

    def edit(self) -> Any:
        """The ``extract-input`` edit."""
        from gxsmith.edit.anchors import anchor_of
        from gxsmith.edit.kinds.inputs import ExtractInput

        fixed = self.fixed
        return ExtractInput(
            step=anchor_of(fixed.step, fixed.step.workflow),
            parameter=fixed.parameter,
            label=self.inputs.label_for(fixed),
            restrictOnConnections=self._offers_choices(),
            intent=f"A suggestion, to keep or delete. {quoted(fixed.value)} becomes the default of a new input.",
        )

    def _offers_choices(self) -> bool | UnsetType:
        """The tool's definition tells whether the parameter has choices. Without one, the kind of value does."""
        from gxsmith.tools.state import find_parameter

        step, toolbox = self.fixed.step, self.inputs.submission.toolbox
        tool_id = step.tool.id if step.tool else None
        definition = toolbox.definition(tool_id, step.tool.version).value if toolbox and step.tool and tool_id else None
        slot = find_parameter(definition, step.state, self.fixed.parameter, step.connections) if definition else None
        has_choices = slot.parameter.type in ("select", "genomebuild") if slot else self.inputs.is_drop_down(self.fixed)
        return True if has_choices else UNSET


def can_be_connected(fixed: Fixed) -> bool:
    """Galaxy connects no input to the selector of a conditional, nor to the text of a rename action."""
    step = fixed.step
    return fixed.parameter in settings(step) and not is_selector(step.state, route_of(step.state, fixed.parameter))


def _value_of(fixed: Fixed) -> str:
    """The parameter's whole value, of which a finding may show one item."""
    return repr(meaning(settings(fixed.step)[fixed.parameter]))
