"""Describe the changes to a workflow as a maintainer would in a changelog."""

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.diff import Change, compare
from gxsmith.diff.change import describe
from gxsmith.document.markdown import code, escape
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Step, Workflow

__all__ = ["NO_CHANGE", "PartNote", "ReleaseNotes", "release_notes"]

NO_CHANGE = "No change to what the workflow does."
"""The line for a release that has no other."""
_MOST_CHANGES_IN_A_LINE = 6
_LONGEST_QUOTED_TEXT = 100
"""A change of an annotation or of metadata that takes more characters to tell is only named: "annotation changed"."""
_QUOTED = lazy_regex(
    r'(?<=[ \[])"(.*?)"(?=[:;,] |[)\]]*(?:[;,] |\.$)|\] | \(|'
    r" (?:to|changed|set|removed|now|instead|disconnected|is|in|and) )"
)
"""A label, key or value in a sentence: each of the three in ``Step "A": "cond" set to "c1=="x"".``"""


class PartNote(Struct):
    """What happened to one step, input, output or comment, or to the workflow's own fields. No text is Markdown yet."""

    prefix: str
    """The workflow's name and a colon, in a folder that has several."""
    old_subject: str | None
    """What it was called, as in ``Step "Trim"``. None for a new part."""
    subject: str | None
    """What it is called now. None for a part that was removed."""
    description: str = ""
    """What follows the subject in the line that adds it."""
    labels: tuple[str, str] | None = None
    """The old and the new label, if it was renamed."""
    where: str = ""
    """For a part of a subworkflow: `` in step "Assembly"``."""
    phrases: list[str] = []

    def renaming(self, old: str, new: str) -> str:
        """The Markdown line that tells of a new label."""
        noun = (self.subject or self.old_subject or "").partition(" ")[0].lower()
        return (
            f"{self._markdown_prefix}Renamed the {noun} {code(old)} to {code(new)}{_escaped_with_spaces(self.where)}."
        )

    def line(self, text: str) -> str:
        """A sentence as a Markdown line."""
        return self._markdown_prefix + _as_markdown(f"{text}.")

    def changes(self) -> str:
        """The Markdown line with the other changes."""
        shown = self.phrases[:_MOST_CHANGES_IN_A_LINE]
        if len(self.phrases) > len(shown):
            shown.append(f"{len(self.phrases) - len(shown)} more changes")
        return self.line(f"{self.subject}: {'; '.join(shown)}")

    @property
    def _markdown_prefix(self) -> str:
        return f"{escape(self.prefix)} " if self.prefix else ""


class ReleaseNotes(Struct):
    """What a release changes."""

    parts: list[PartNote] = []
    breaks_callers: bool = False
    """Whether an input or output of the workflow was removed or renamed."""

    def sections(self) -> dict[str, list[str]]:
        """Markdown lines under Added, Changed and Removed. A section with no line is left out."""
        added, renamed, changed, removed = [], [], [], []
        for part in self.parts:
            if part.subject is None:
                removed.append(part.line(str(part.old_subject)))
            elif part.old_subject is None:
                added.append(part.line(part.subject + part.description))
            if part.labels:
                renamed.append(part.renaming(*part.labels))
            if part.phrases:
                changed.append(part.changes())
        sections = {"Added": added, "Changed": renamed + changed, "Removed": removed}
        return {section: lines for section, lines in sections.items() if lines} or {"Changed": [NO_CHANGE]}


def release_notes(versions: list[tuple[Workflow, Workflow]], *, names_workflows: bool) -> ReleaseNotes:
    """The notes for the old and new versions of a folder's changed workflows. Each line can name its workflow."""
    notes = ReleaseNotes()
    for old, new in versions:
        prefix = f"{new.name or new.document.name}:" if names_workflows else ""
        parts: dict[object, PartNote] = {}
        for change in compare(old, new).changes:
            if (change.kind, change.key) == ("metadata", "release"):
                continue
            key = change.part or change.views[1]
            if key not in parts:
                parts[key] = _note_for(change, prefix)
            _add_change(parts[key], change)
            notes.breaks_callers |= change.views[1] is new and _breaks_callers(change)
        notes.parts += parts.values()
    return notes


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


def _as_markdown(sentence: str) -> str:
    """A quoted text that would need escaping becomes a code span, so that it can be copied as it is."""
    pieces = []
    end = 0
    for match in _QUOTED.finditer(sentence):
        if escape(match[0]) != match[0]:
            pieces += [_escaped_with_spaces(sentence[end : match.start()]), code(match[1])]
            end = match.end()
    return "".join([*pieces, _escaped_with_spaces(sentence[end:])])


def _escaped_with_spaces(text: str) -> str:
    """``escape`` would strip the spaces at both ends."""
    return text.replace(text.strip(), escape(text), 1)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _breaks_callers(change: Change) -> bool:
    part = change.before
    is_interface = isinstance(part, Output) or (isinstance(part, Step) and part.is_input)
    is_labelled = isinstance(part, Output | Step) and bool(part.label)
    return is_interface and is_labelled and change.kind in ("relabel", "remove-input", "remove-output")
