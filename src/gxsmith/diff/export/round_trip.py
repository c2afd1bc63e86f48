"""Compare a workflow with Galaxy's export of it, leaving out what the trip through Galaxy did by itself."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison
from gxsmith.workflow import Output, Step, Workflow
from gxsmith.workflow.state import ABSENT

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["compare_export"]

_IMPORTED = re.compile(r"\A(?:imported: |Copy of )+|(?: \(imported from [^()]*\))+\Z")
"""What Galaxy adds to a name: ``imported: ``, ``Copy of `` or `` (imported from URL)``."""
_NAME_FOR_NONE = "Workflow"
_NOT_ALWAYS_EXPORTED = ("release", "readme", "help", "doi", "logo_url")
_NOT_IN_SUBWORKFLOWS = ("annotation", "tags")


def compare_export(old: Workflow, export: Workflow, toolbox: "Toolbox | None" = None) -> Comparison:
    """The changes that a person made in Galaxy. ``export`` gets back from ``old`` whatever Galaxy did not keep."""
    notes = list(_restore_fields(old, export))
    comparison = compare(old, export, toolbox)
    unrestored = _restorable(export)
    for new, was in comparison.pairs.items():
        if was.subworkflow and new.subworkflow:
            notes += _restore_fields(was.subworkflow, new.subworkflow)
        notes += _restore_tool(was, new)
    for change in comparison.changes:
        if change.kind == "annotate" and isinstance(change.after, Output) and change.new is ABSENT:
            change.after.annotation = change.old  # Galaxy has no place for it
    if _restorable(export) != unrestored:
        comparison = compare(old, export, toolbox)
    comparison.is_export = True
    comparison.notes = list(dict.fromkeys([*notes, *_uncertain_changes(comparison, toolbox)]))
    return comparison


def _restorable(export: Workflow) -> list[object]:
    """The present values of all that may be copied back, as far as a comparison sees it."""
    values: list[object] = [(step.tool, step.actions) for step in export.all_steps()]
    for view in export.walk():
        values += [dict(view.metadata), *(output.annotation for output in view.outputs)]
    return values


def _restore_fields(old: Workflow, new: Workflow) -> Iterator[str]:
    """Copy back the fields that Galaxy dropped, and yield notes. A field emptied in the editor stays empty."""
    written = new.document.get(new.at().route)
    lost = [name for name in _NOT_ALWAYS_EXPORTED if name not in written]
    if new.parent:
        lost += _NOT_IN_SUBWORKFLOWS
    for name in lost:
        if name in old.metadata and name not in new.metadata:
            new.metadata[name] = old.metadata[name]
    if not old.name and new.name == _NAME_FOR_NONE:
        del new.metadata["name"]
    if new.name != old.name and (name := _IMPORTED.sub("", new.name)) and name != new.name:
        new.metadata["name"] = name
        yield "what Galaxy added to the name on import was left out"


def _restore_tool(old: Step, new: Step) -> Iterator[str]:
    """Copy back a step's revision and ports, which depend on the exporting server, and yield notes."""
    if old.tool is None or new.tool is None or old.tool.embedded != new.tool.embedded:
        return
    is_unpinned = not old.tool.version and old.tool.id in (new.tool.id, new.tool.lineage)
    if old.tool.version and not new.tool.version and old.tool.id == new.tool.id:
        new.tool, new.actions = old.tool, old.actions | new.actions
        yield "that Galaxy lacks some tools, and saved their steps without version and actions; the file keeps its own"
    if is_unpinned or (old.tool.id, old.tool.version) == (new.tool.id, new.tool.version):
        if old.tool.repository and new.tool.repository and old.tool.repository != new.tool.repository:
            yield "where that Galaxy has another revision of the same tool version, the file keeps its own"
        new.tool = old.tool
        if not new.ports:
            new.name, new.ports, new.lists_all_ports = old.name, old.ports, old.lists_all_ports


def _uncertain_changes(comparison: Comparison, toolbox: "Toolbox | None") -> Iterator[str]:
    """Say which changes may be Galaxy's work, where the two files cannot tell."""
    for change in comparison.changes:
        old, new = change.before, change.after
        if not (isinstance(old, Step) and isinstance(new, Step) and old.tool and new.tool):
            continue
        if change.kind == "tool" and old.tool.lineage == new.tool.lineage:
            yield "check the tool versions: a Galaxy that lacks a step's version exports the one that it has"
        is_spelt_out = change.kind == "parameter" and change.old is ABSENT and not old.keeps_whole_state
        if is_spelt_out and not (toolbox and toolbox.definition(new.tool.id or "", new.tool.version).value):
            yield "some new values may be only defaults; give --galaxy-url, and those are left out"
