"""Work out the changes that an export brings to a file: those made since the version that it came from."""

import shlex
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gxsmith.diff.change import Change
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison, Objection
from gxsmith.diff.export.base import ExportBase, likely_bases
from gxsmith.diff.export.guards import is_lowering, is_raising, losses, require_same_workflow
from gxsmith.diff.export.round_trip import compare_export
from gxsmith.diff.three_way import Conflict, compare_three_way
from gxsmith.phrases import counted
from gxsmith.workflow import Workflow
from gxsmith.workflow.state import ABSENT

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["conflict_objection", "incoming_changes"]

_MOST_KEPT_SHOWN = 12
_MOST_DOUBTS_SHOWN = 4
_MOST_BASES_SHOWN = 4


def incoming_changes(
    ours: Workflow, export: Workflow, base: Workflow | None = None, toolbox: "Toolbox | None" = None
) -> Comparison:
    """From our version to the one that also has the export's changes. Without a ``base``, git's history is asked.

    Nothing may be done with a result that has ``objections``.
    """
    if base is not None:
        if base is not ours:
            require_same_workflow(compare(base, ours), is_base_given=True)
        to_export = compare_export(base, export, toolbox)
        require_same_workflow(to_export, is_base_given=True)
        return _merged(ours, ExportBase(base.document.name, to_export), toolbox)
    bases = likely_bases(ours, export, toolbox)
    if not bases:
        bases = [ExportBase(ours.document.name, compare_export(ours, export, toolbox), is_untracked=True)]
    require_same_workflow(bases[0].to_export, is_base_given=False)
    signs = _signs_of_older_base(bases[0])
    doubts = [_loss_objection(signs, bases[0])] if signs else []
    results = [_merged(ours, candidate, toolbox) for candidate in bases]
    result = results[0]
    if bases[0].is_untracked:
        result.notes += _overwrite_notes(result.changes)
    if any(_effect(other) != _effect(result) for other in results[1:]):
        doubts.append(_ambiguity_objection(bases))
        doubts += next((other.objections for other in results if other.objections), [])
    result.objections = list(dict.fromkeys([*doubts, *result.objections]))
    return result


def _merged(ours: Workflow, base: ExportBase, toolbox: "Toolbox | None") -> Comparison:
    """The comparison from our version to its merge with the export, for one base."""
    to_export = base.to_export
    if to_export.old is ours:
        return replace(to_export, to_export=to_export)
    our_side = compare(to_export.old, ours, toolbox)
    exported = {change.sentence for change in to_export.canvas_changes}
    kept_on_canvas = [change for change in our_side.canvas_changes if change.sentence not in exported]
    kept_on_canvas = [change for change in kept_on_canvas if change.before or change.kind != "enter-frame"]
    three_way = compare_three_way(our_side, to_export, toolbox)
    result = three_way.incoming
    result.is_export, result.to_export = True, to_export
    result.notes = [*to_export.notes, *_kept_notes([*three_way.kept, *kept_on_canvas], base, ours)]
    result.objections = [conflict_objection(conflict, base.ref) for conflict in three_way.conflicts]
    return result


def _effect(result: Comparison) -> tuple[list[str], bool]:
    """What a result would do, for telling whether two bases lead to the same."""
    canvas_changes = result.to_export.canvas_changes if result.to_export else []
    return sorted(change.sentence for change in (*result.changes, *canvas_changes)), bool(result.objections)


def _signs_of_older_base(base: ExportBase) -> list[Change]:
    """The changes that may only show that the export is older than any version at hand."""
    if base.is_cut_off:  # the commits that are not at hand may have made any value that the export lacks
        lost = set(losses(base.to_export))
        return [change for change in base.to_export.changes if change in lost or _is_overwriting(change)]
    if base.is_untracked:
        return list(losses(base.to_export))
    lowerings = [change for change in base.to_export.changes if is_lowering(change)]
    return [change for change in lowerings if base.is_oldest or change.kind == "metadata"]


def _is_overwriting(change: Change) -> bool:
    return change.old is not ABSENT and not is_raising(change)


def _kept_notes(kept: list[Change], base: ExportBase, ours: Workflow) -> list[str]:
    if not kept:
        return []
    notes = [f"the export lacks {counted(len(kept), 'change')} made since {base.ref}, which the file keeps:"]
    notes += [f"  {change.sentence}" for change in kept[:_MOST_KEPT_SHOWN]]
    if len(kept) > _MOST_KEPT_SHOWN:
        notes.append(f"  and {len(kept) - _MOST_KEPT_SHOWN} more")
    return [*notes, f"to take the export as it is, give --base {ours.document.name}"]


def _overwrite_notes(changes: list[Change]) -> list[str]:
    replaced = [f"  {change.sentence}" for change in changes if change.old is not ABSENT]
    return ["the export's base is not known, so its values replace the file's:", *replaced] if replaced else []


def conflict_objection(conflict: Conflict, base: str) -> Objection:
    """A conflict between the file and the export, as a reason to refuse."""
    reason = f"it clashes with what the file did since {base}: {conflict.ours}"
    return Objection("conflict", conflict.theirs, reason, "make the two agree, in Galaxy or in the file, and try again")


def _loss_objection(changes: list[Change], base: ExportBase) -> Objection:
    shown = "; ".join(change.sentence for change in changes[:_MOST_DOUBTS_SHOWN])
    if len(changes) > _MOST_DOUBTS_SHOWN:
        shown += f"; and {len(changes) - _MOST_DOUBTS_SHOWN} more"
    reason = f"the export may be older than the file, and would then undo newer work: {shown}"
    hint = (
        f"if the file has not changed since you imported it into Galaxy, add --base {shlex.quote(base.ref)}; "
        "otherwise give --base the file or git ref that you imported"
    )
    if base.is_cut_off:
        hint += "; in a shallow clone, `git fetch --unshallow` lets gxsmith find it"
    return Objection("loss", "the export's base is not known", reason, hint)


def _ambiguity_objection(bases: list[ExportBase]) -> Objection:
    choices = " or ".join(f"--base {base.ref} ({base.description})" for base in bases[:_MOST_BASES_SHOWN])
    hint = f"name the one that you imported into Galaxy, as a newer one lets the export overwrite newer work: {choices}"
    reason = "the export fits more than one version in the file's history, and the result depends on which it was"
    return Objection("base", "the export's base is unclear", reason, hint)
