"""Describe the changes to a workflow as a maintainer would in a changelog."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from gxsmith.diff import Change, compare
from gxsmith.diff.change import describe
from gxsmith.diff.moves import with_moves
from gxsmith.edit.context import Outcome
from gxsmith.update.notes import DefaultNote, PartNote, ReleaseNotes
from gxsmith.workflow import Output, Step, Workflow

__all__ = ["followed_defaults", "release_notes"]

_LONGEST_QUOTED_TEXT = 100
"""A change of an annotation or of metadata that takes more characters to tell is only named: "annotation changed"."""


def release_notes(versions: list[tuple[Workflow, Workflow]], names: list[str]) -> ReleaseNotes:
    """The notes for the old and new versions of a folder's changed workflows.

    In a folder of several, ``names`` are theirs. Each line then names its workflow, by its file if the name is shared.
    """
    notes = ReleaseNotes()
    for old, new in versions:
        is_own_name = new.name and names.count(new.name) <= 1
        prefix = f"{new.name if is_own_name else Path(new.document.name).name}:" if names else ""
        parts: dict[object, PartNote] = {}
        changes = compare(old, new).changes
        for change in with_moves(changes):
            if (change.kind, change.key) == ("metadata", "release") or _only_follows_labels(change, changes):
                continue
            key = change.part or change.views[1]
            if key not in parts:
                parts[key] = _note_for(change, prefix)
            # The tool's version says enough about a value that has only moved with it.
            if change.kind != "move":
                _add_change(parts[key], change)
            notes.breaks_callers |= change.views[1] is new and _breaks_callers(change)
        notes.parts += parts.values()
    return notes


def followed_defaults(outcomes: list[Outcome]) -> Iterator[DefaultNote]:
    """The changed defaults that updated steps follow. A comparison of the files need not show them."""
    for outcome in outcomes:
        tool = outcome.touched[0].tool if outcome.touched else None
        if outcome.migration and tool:
            followed = [change for change in outcome.migration.default_changed if not change.kept]
            yield from (DefaultNote.of(tool.name, change.path, change.old, change.new) for change in followed)


def _only_follows_labels(change: Change, changes: list[Change]) -> bool:
    """Whether a report has changed in nothing but the labels that its directives name."""
    if not (change.is_report and isinstance(change.old, str)):
        return False
    from gxsmith.diff.three_way.mentions import renames_in, report_following  # few updates change a report

    relabels = [one for one in changes if one.kind == "relabel" and isinstance(one.new, str)]
    labels = {one.before: one.new for one in relabels if isinstance(one.before, Step | Output)}
    return bool(report_following(change.old, renames_in(change.views[0], labels)) == change.new)


def _note_for(change: Change, prefix: str) -> PartNote:
    """An empty note for the part that a change concerns."""
    parent = change.views[1].parent
    note = PartNote(prefix, None, None, where=f" in {parent.full_title}" if parent else "")
    if not change.kind.startswith("add-"):
        note.old_subject = _capitalised(describe(replace(change, kind="remove-step", after=None))[0])
    if not change.kind.startswith("remove-"):
        subject, addition = describe(replace(change, kind="add-step"))
        note.subject, note.description = _capitalised(subject), addition.removeprefix("added")
    return note


def _add_change(note: PartNote, change: Change) -> None:
    if change.kind == "relabel" and isinstance(change.old, str) and isinstance(change.new, str):
        note.labels = change.old, change.new
    elif change.kind == "relabel" and isinstance(change.new, str):
        note.phrases.append("now has a label")
    elif not change.kind.startswith(("add-", "remove-")):
        phrase = describe(change)[1]
        is_long = change.kind in ("metadata", "annotate") and len(phrase) > _LONGEST_QUOTED_TEXT
        note.phrases.append(f"{change.key} changed" if is_long else phrase)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _breaks_callers(change: Change) -> bool:
    part = change.before
    is_interface = isinstance(part, Output) or (isinstance(part, Step) and part.is_input)
    is_labelled = isinstance(part, Output | Step) and bool(part.label)
    return is_interface and is_labelled and change.kind in ("relabel", "remove-input", "remove-output")
