"""Make the choices for one workflow, as edits, and record what came of each."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from gxsmith.document.workspace import Workspace
from gxsmith.edit.anchors import LabelCounts, anchor_of
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.context import Outcome
from gxsmith.edit.engine.run import Edited, edit_workflow
from gxsmith.edit.kinds.tools import Pin, ReplaceTool
from gxsmith.edit.tool_steps.repositories import REVISION_UNKNOWN
from gxsmith.tools.migrate import Migration
from gxsmith.tools.pins import revision_of
from gxsmith.tools.toolbox import Toolbox
from gxsmith.update.run import add_edits
from gxsmith.upgrade.choices import Choice, ParameterChange, WorkflowUpgrade, check_revision
from gxsmith.workflow.revision import Revision
from gxsmith.workflow.state import ABSENT, is_runtime, lookup, route_of

__all__ = ["make_moves"]


def make_moves(upgrade: WorkflowUpgrade, revision: Revision, patch: Workspace, toolbox: Toolbox) -> None:
    """Add the moves and repins that can be made to a patch. Each choice gets its final status."""
    active = [choice for choice in upgrade.choices if choice.is_edit]
    if not active:
        return
    labels = Counter((step.workflow, step.label) for step in revision.before.all_steps())
    edited = _edit(revision, active, labels, toolbox)
    by_hand = []
    held_back = []
    for choice, outcome in zip(active, edited.outcomes, strict=True):
        if outcome.status == "blocked" and choice.status == "upgraded":
            by_hand += _hold_back(choice, outcome, labels, toolbox)
            held_back.append(choice)
    if any(choice.revision for choice in held_back):  # it stays at its version, and needs today's revision of that
        revision.restart()
        active = [choice for choice in active if choice.is_edit]
        edited = _edit(revision, active, labels, toolbox)
    for choice, outcome in zip(active, edited.outcomes, strict=True):
        _record(choice, outcome, toolbox)
    tests = add_edits(patch, _as_one_edit_for_each_tool(edited, active), upgrade.path, toolbox)
    patch.keep_parsed([edited.written.document])  # the release is set in it next
    upgrade.notes, upgrade.needs = list(tests.notes), list(tests.needs)
    upgrade.by_hand = ChangeSet.of(by_hand) if by_hand else None


def _as_one_edit_for_each_tool(edited: Edited, choices: list[Choice]) -> Edited:
    """The tests are asked what a tool's move reaches, and not what each of its steps does."""
    merged: dict[tuple[object, ...], Outcome] = {}
    for choice, outcome in zip(choices, edited.outcomes, strict=True):
        key = choice.tool, choice.status, outcome.status
        if key not in merged:
            merged[key] = replace(outcome, touched=[], reaches=[])
        merged[key].touched += outcome.touched
        merged[key].reaches += outcome.reaches
    return replace(edited, outcomes=list(merged.values()))


def _edit(revision: Revision, choices: list[Choice], labels: LabelCounts, toolbox: Toolbox) -> Edited:
    edits = [_edit_for(choice, labels) for choice in choices]
    return edit_workflow(revision, ChangeSet.of(edits, name=revision.document.name), toolbox)


def _edit_for(choice: Choice, labels: LabelCounts) -> ReplaceTool:
    step, tool = anchor_of(choice.step, choice.step.workflow, labels), choice.step.tool
    if choice.status == "upgraded":
        return ReplaceTool(step=step, version=choice.version)
    assert tool is not None
    repository = {**(tool.repository or {}), "changeset_revision": choice.revision}
    return ReplaceTool(step=step, pin=Pin(id=tool.id, version=tool.version, repository=repository))


def _hold_back(choice: Choice, outcome: Outcome, labels: LabelCounts, toolbox: Toolbox) -> list[ReplaceTool]:
    """Leave a step at its version. Returns the edit for a person to finish, unless the new version is unknown."""
    edit = replace(_edit_for(choice, labels), intent=outcome.reason, **outcome.proposal)
    is_known = toolbox.definition(choice.tool.unversioned, choice.version).value is not None
    choice.status = "by hand" if is_known else "could not check"
    choice.notes.append(outcome.reason)
    check_revision(choice, toolbox)
    return [edit] if is_known else []


def _record(choice: Choice, outcome: Outcome, toolbox: Toolbox) -> None:
    if outcome.status == "blocked":
        if choice.revision or choice.status == "upgraded":
            choice.status, choice.revision = "by hand", None
            choice.notes.append(outcome.reason)
        return
    if choice.status != "upgraded":
        return
    [step, *_] = outcome.touched
    revision = revision_of(step.tool)
    choice.revision = revision or None
    choice.notes += [note for note in outcome.notes[1:] if note != REVISION_UNKNOWN]  # the first names the version
    if revision == "":
        choice.needs.append(
            "its changeset_revision is empty, so Planemo cannot install it; "
            "upgrade again with a Tool Shed that has this version as the source"
        )
    old, new = (toolbox.definition(choice.tool.unversioned, version) for version in (choice.current, choice.version))
    if old.value is None:
        choice.notes.append(f"changed defaults are unknown without the definition of {choice.current}: {old.reason}")
    for version, found in ((choice.current, old), (choice.version, new)):
        if found.value and found.reason:
            choice.notes.append(f"for {version}, {found.reason}")
    if outcome.migration:
        choice.parameters = list(_parameter_changes(outcome.migration))


def _parameter_changes(migration: Migration) -> Iterator[ParameterChange]:
    for path in migration.new:
        value = lookup(migration.state, route_of(migration.state, path))
        yield ParameterChange("new", path, new=None if value is ABSENT or is_runtime(value) else value)
    for path, targets in migration.destinations.items():
        yield from (ParameterChange("moved", path, to) for to in targets)
    for change in migration.default_changed:
        yield ParameterChange("default", change.path, old=change.old, new=change.new, kept=change.kept)
    yield from (ParameterChange("gone", path) for path in migration.gone)
