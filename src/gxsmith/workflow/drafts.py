"""The draft contract: the ``TODO`` sentinels and ``_plan_*`` keys that mark a step as unfinished."""

from collections.abc import Iterator

from gxsmith.patterns import lazy_regex
from gxsmith.workflow.model import Step

__all__ = ["PLAN_KEYS", "is_drafty", "is_open", "is_sentinel", "open_fields"]

PLAN_KEYS = ("_plan_state", "_plan_context", "_plan_in", "_plan_out")
_SENTINEL = lazy_regex(r"TODO(_[a-zA-Z0-9_]+)?")
"""``TODO`` or ``TODO_reads``."""


def is_sentinel(value: object) -> bool:
    """Whether a value is ``TODO`` or ``TODO_<hint>``."""
    return isinstance(value, str) and value.startswith("TODO") and _SENTINEL.fullmatch(value) is not None


def open_fields(step: Step) -> Iterator[tuple[tuple[str, ...], str]]:
    """The places of a step that may hold a sentinel, as arguments for ``Step.at``, each with its text."""
    if step.tool:
        yield ("tool_id",), step.tool.id or ""
        yield ("tool_version",), step.tool.version or ""
    yield from ((("connections", name), name) for name in step.connections)
    yield from ((("ports", name), name) for name in step.ports)


def is_open(step: Step) -> bool:
    """Whether a step's tool or one of its ports is still a sentinel."""
    tool = (step.tool.id or "", step.tool.version or "") if step.tool else ()
    texts = (*tool, *step.connections, *step.ports)
    return "TODO" in "".join(texts) and any(map(is_sentinel, texts))


def is_drafty(step: Step) -> bool:
    """Whether a step has work left: a sentinel or a plan."""
    return bool(step.plan) or is_open(step)
