"""Describe the changes to a workflow as a maintainer would in a changelog."""

from msgspec import Struct

from gxsmith.diff import Change, compare
from gxsmith.diff.change import describe
from gxsmith.document.markdown import code, escape
from gxsmith.workflow import Output, Step, Workflow

__all__ = ["ReleaseNotes", "release_notes"]

_MOST_CHANGES_IN_A_LINE = 6
_LONGEST_QUOTED_TEXT = 100
"""A change of an annotation or of metadata that takes more characters to tell is only named: "annotation changed"."""


class ReleaseNotes(Struct):
    """Markdown lines under Added, Changed and Removed."""

    sections: dict[str, list[str]]
    breaks_callers: bool
    """Whether an input or output of the workflow was removed or renamed."""


def release_notes(versions: list[tuple[Workflow, Workflow]], *, names_workflows: bool) -> ReleaseNotes:
    """The notes for the old and new versions of a folder's changed workflows. Each line can name its workflow."""
    notes = ReleaseNotes({"Added": [], "Changed": [], "Removed": []}, breaks_callers=False)
    for old, new in versions:
        changes = [
            change for change in compare(old, new).changes if (change.kind, change.key) != ("metadata", "release")
        ]
        prefix = f"{escape(new.name or new.document.name)}: " if names_workflows else ""
        for section, lines in _sections(changes).items():
            notes.sections[section] += [prefix + line for line in lines]
        notes.breaks_callers |= any(change.views[1] is new and _breaks_callers(change) for change in changes)
    notes.sections = {section: lines for section, lines in notes.sections.items() if lines}
    notes.sections = notes.sections or {"Changed": ["No change to what the workflow does."]}
    return notes


def _sections(changes: list[Change]) -> dict[str, list[str]]:
    added, renamed, removed = [], [], []
    phrases: dict[str, list[str]] = {}
    for change in changes:
        subject, phrase = describe(change)
        if change.kind.startswith("add-"):
            added.append(_sentence(subject + phrase.removeprefix("added")))
        elif change.kind.startswith("remove-"):
            removed.append(_sentence(subject))
        elif change.kind == "relabel" and isinstance(change.old, str) and isinstance(change.new, str):
            parent = change.views[1].parent
            where = escape(f" in {parent.full_title}") if parent else ""
            renamed.append(f"Renamed the {subject.partition(' ')[0]} {code(change.old)} to {code(change.new)}{where}.")
        else:
            is_long = change.kind in ("metadata", "annotate") and len(phrase) > _LONGEST_QUOTED_TEXT
            phrases.setdefault(subject, []).append(f"{change.key} changed" if is_long else phrase)
    changed = [_line(subject, said) for subject, said in phrases.items()]
    return {"Added": added, "Changed": renamed + changed, "Removed": removed}


def _line(subject: str, phrases: list[str]) -> str:
    shown = phrases[:_MOST_CHANGES_IN_A_LINE]
    if len(phrases) > len(shown):
        shown.append(f"{len(phrases) - len(shown)} more changes")
    return _sentence(f"{subject}: {'; '.join(shown)}")


def _sentence(text: str) -> str:
    return escape(f"{text[0].upper()}{text[1:]}.")


def _breaks_callers(change: Change) -> bool:
    part = change.before
    is_interface = isinstance(part, Output) or (isinstance(part, Step) and part.is_input)
    is_labelled = isinstance(part, Output | Step) and bool(part.label)
    return is_interface and is_labelled and change.kind in ("relabel", "remove-input", "remove-output")
