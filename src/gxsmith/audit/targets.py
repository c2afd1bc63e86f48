"""The parameter, port or connection that a YAML edit means."""

import re
from typing import Any

from gxsmith.audit.values import keys_of
from gxsmith.document.values import as_list
from gxsmith.edit import anchors
from gxsmith.edit.blocked import Blocked
from gxsmith.workflow import Connection, Source, Step, Workflow

__all__ = ["Undetermined", "connection_before", "flat_name", "lacks_port", "port_of"]


class Undetermined(Blocked):
    """The workflow alone does not tell what an edit means. A tool definition or another file could."""


def flat_name(step: Step, written: str) -> str:
    """The key that an edit means, which it may write with dots or by its last parts alone."""
    keys = keys_of(step)
    ending = re.sub(r"\[(\d+)\]", r"_\1", written).replace(".", "|")
    fitting = [key for key in keys if f"|{key}".endswith(f"|{ending}")]
    if written in keys or not fitting:
        return written
    if ending in keys:
        return ending
    return fitting[0] if len(fitting) == 1 else written


def port_of(step: Step, port: str | None) -> Source:
    """The port of that name, or else the step's only one."""
    try:
        return anchors.find_port(step, port)
    except Blocked as blocked:
        raise blocked if port else Undetermined(blocked.reason) from None


def lacks_port(view: Workflow, source: Any) -> bool:
    """Whether a source names a step that exists, and no port of it."""
    name = source.get("step") if isinstance(source, dict) and not source.get("port") else source
    return any(name in (step.label, step.key) for step in view.steps if not step.is_input and name)


def connection_before(consumer: Step, edit: Any) -> Connection:
    """The connection that an insert-step edit puts its step on."""
    links = [link for link in consumer.connections.values() if link.sources]
    if edit.port is not None:
        links = [link for link in links if link.name == flat_name(consumer, edit.port)]
    if edit.after is not None:
        feeder = anchors.find_step(consumer.workflow, as_list(edit.after)[-1])
        links = [link for link in links if any(source.step is feeder for source in link.sources)]
    if not links:
        raise Blocked(f"{consumer.title} has no connection that the edit could mean")
    if len(links) > 1:
        raise Undetermined(f"{consumer.title} has several connections that the edit could mean")
    return links[0]
