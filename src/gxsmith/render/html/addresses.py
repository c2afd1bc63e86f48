"""What a link calls each step, so that it still finds the step after the workflow is edited and the page rebuilt.

An address has one segment for each enclosing subworkflow step and one for the step: ``Polish@4f1c2a9b/Sort+reads``.
A segment is a name and, after ``@``, a digest of the step's UUID if it has one. Either is enough to find the step.
No segment holds a step's number, which changes whenever Galaxy saves the workflow.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote_plus

from gxsmith.diff import noise
from gxsmith.render.picture import Picture, PictureNode
from gxsmith.workflow import Step, Workflow

__all__ = ["Addresses", "review_ids"]

_DIGEST_LENGTH = 8


class Addresses:
    """The addresses of a picture's steps. ``scope`` sets apart several reviews on one page."""

    def __init__(self, picture: Picture, scope: str) -> None:
        self.scope = scope
        self._segments: dict[Step, str] = {}
        for workflow in {step.workflow for step in picture.nodes}:
            self._segments |= _segments(workflow)
        self._paths: dict[PictureNode, str] = {}
        for level in picture.levels:
            outer = f"{self._paths[level.owner]}/" if level.owner else ""
            present = {self._segments[node.new] for node in level.nodes if node.new}
            for node in level.nodes:
                segment = self._segments[node.step]
                if node.new is None and segment in present:
                    segment = f"old:{segment}"
                self._paths[node] = outer + segment

    def link(self, node: PictureNode) -> str:
        """The fragment that opens the page at a step."""
        return f"#{self.scope}step={self._paths[node]}"

    def segments(self, node: PictureNode) -> list[str]:
        """The step's own segment, and then the one that it had in the earlier version, if that differs."""
        segments = [self._paths[node].rpartition("/")[2]]
        if node.old and node.new and self._segments[node.old] != segments[0]:
            segments.append(self._segments[node.old])
        return segments


def review_ids(descriptors: Sequence[str]) -> list[str]:
    """An id for each review on one page: its folder's and file's names, or its whole path where those are shared."""
    short = ["/".join(Path(descriptor).absolute().parts[-2:]) for descriptor in descriptors]
    uses = Counter(short)
    names = [name if uses[name] == 1 else descriptor for name, descriptor in zip(short, descriptors, strict=True)]
    return _numbered([_quoted(name).replace("%2F", "/") for name in names])


def _segments(workflow: Workflow) -> dict[Step, str]:
    """The segment of each step of one workflow or subworkflow."""
    uuids = Counter(step.uuid for step in workflow.steps)
    segments = {}
    for step, name in zip(workflow.steps, _names(workflow.steps), strict=True):
        has_own_uuid = step.uuid and uuids[step.uuid] == 1
        segments[step] = f"{name}@{_digest(step.uuid)}" if has_own_uuid else name
    return segments


def _names(steps: Sequence[Step]) -> list[str]:
    """A step goes by its label. Without one, it goes by what it runs and as little else as tells it from the others."""
    consumers: dict[Step | None, list[str]] = {}
    for step in steps:
        for source in step.sources():
            consumers.setdefault(source.step, []).append(_plain_name(step))
    traits: list[Callable[[Step], object]] = [
        lambda step: sorted(noise.parameters(step).items()),
        lambda step: sorted(consumers.get(step, [])),
    ]
    names = {step: _quoted(step.label) if step.label else _unlabelled_name(step) for step in steps}
    for trait in traits:
        uses = Counter(names.values())
        for step, name in names.items():
            if uses[name] > 1:
                names[step] = f"{name}:{_digest(trait(step))}"
    return _numbered(list(names.values()))


def _unlabelled_name(step: Step) -> str:
    feeders = sorted((_plain_name(source.step), source.port) for source in step.sources() if source.step)
    return f"{_quoted(_plain_name(step))}:{_digest(feeders)}"


def _plain_name(step: Step) -> str:
    return step.label or (step.tool.name if step.tool else step.kind)


def _numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    seen = Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name}:{seen[name]}")
    return numbered


def _quoted(text: str) -> str:
    return quote_plus(text, errors="backslashreplace")


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:_DIGEST_LENGTH]
