"""The starting workflow: gxformat2 in one file, in which every port that is used is declared."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from gxsmith.document import dump_yaml, parse
from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import SummaryWarning
from gxsmith.summary.conversion import converted
from gxsmith.summary.keys import Keys
from gxsmith.workflow import Workflow, read_workflow
from gxsmith.workflow.model import ORDER_ONLY
from gxsmith.workflow.outline import outline

__all__ = ["Starting", "starting_workflow"]

_NOT_KEPT = (
    "gxformat2 has no place for the uuids of inputs and outputs, tool names, the datatypes of ports, "
    "or range validators that have no bounds"
)


class Starting(Struct, frozen=True):
    """The text of ``starting-galaxy-workflow.gxwf.yml``, and what it does not hold."""

    text: str
    warnings: list[SummaryWarning]


def starting_workflow(workflow: Workflow) -> Starting:
    """gxformat2 keeps its bytes, apart from the ports that are added. A ``.ga`` file is converted.

    The conversion has the inputs and then the steps, each in Galaxy's order. It is read back and compared: lost
    details are warnings, and other wiring is an error.
    """
    fault = next((fault for level in workflow.walk() for fault in level.faults), None)
    if workflow.format != "ga" and fault:
        message = f"the starting workflow is a plain copy, because {fault.place.location} is malformed: {fault.message}"
        return Starting(workflow.document.text, [SummaryWarning("ports-not-declared", message, None)])
    if workflow.format != "ga":
        return _with_ports(workflow)
    if fault:
        raise GxsmithError(f"the workflow cannot be converted: {fault.message}", fault.place.location)
    text = dump_yaml(converted(workflow))
    result = read_workflow(parse(text, names.STARTING_WORKFLOW))
    losses = _losses(workflow, outline(workflow), outline(result), "")
    return Starting(text, [SummaryWarning("conversion-bookkeeping", _NOT_KEPT, None), *losses])


def _with_ports(workflow: Workflow) -> Starting:
    from gxsmith.workflow.revision import Revision

    revision = Revision(workflow.document, Path(workflow.document.name).parent)
    for level in revision.after.walk():
        for source in level.sources():
            if source.step and not source.step.is_input and source.port not in ORDER_ONLY:
                source.step.ports.setdefault(source.port, None)
    imports = dict.fromkeys(step.reference for step in workflow.all_steps() if step.subworkflow and step.reference)
    warnings = [
        SummaryWarning("import-inlined", f"the subworkflow {quoted(name)} is written into the starting workflow", None)
        for name in imports
        if name and not name.startswith("#")
    ]
    return Starting(revision.write(inline_imports=True).text, warnings)


def _losses(workflow: Workflow, old: dict[str, Any], new: dict[str, Any], path: str) -> Iterator[SummaryWarning]:
    """Each difference between the outlines of a workflow and of its conversion."""
    keys = Keys(workflow)
    if _wiring(old) != _wiring(new):
        hint = 'a label may be ambiguous there, as "a/b" is beside a step "a"'
        raise GxsmithError("in gxformat2, this workflow would be wired in another way", workflow.location, hint)
    yield from _changed(old["metadata"], new["metadata"], path)
    yield from _changed({"comments": old["comments"]}, {"comments": new["comments"]}, path)
    for step, before, after in zip(keys.ordered, old["steps"], new["steps"], strict=True):
        at = f"{path}{'inputs' if step.is_input else 'steps'}.{keys.step(step)}."
        if step.label and keys.step(step) != step.label:
            yield from _changed({"label": step.label}, {}, at)
        for part in ("definition", "settings", "actions"):
            yield from _changed(before[part], after[part], at)
        if step.subworkflow:
            yield from _losses(step.subworkflow, before["subworkflow"], after["subworkflow"], f"{at}run.")


def _wiring(outlined: dict[str, Any]) -> list[Any]:
    """The ends of each connection that resolves, and the step of each output."""
    steps = [
        {name: [end for end in link[0] if end[0] is not None] for name, link in links if name not in ORDER_ONLY}
        for step in outlined["steps"]
        for links in [step["connections"].items()]
    ]
    return [steps, sorted((label, end[0]) for label, end in outlined["outputs"])]


def _changed(old: dict[Any, Any], new: dict[Any, Any], path: str) -> Iterator[SummaryWarning]:
    for key, value in old.items():
        if new.get(key) != value:
            name = " ".join(key).strip() if isinstance(key, tuple) else key
            message = f"the conversion does not keep {quoted(name)} as it was: {quoted(value)}"
            yield SummaryWarning("conversion-loss", message, f"{path}{name}")
