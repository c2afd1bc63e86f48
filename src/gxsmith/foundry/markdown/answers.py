"""Read a completed question file, and hold it against its Markdown: every entry is covered, and nothing is invented."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document import Document, Place
from gxsmith.document.files import read_text
from gxsmith.edit.changeset.fields import read_edit
from gxsmith.edit.changeset.model import ChangeSet, ChangeSetEntry, written_fields
from gxsmith.edit.changeset.rehearsal import Rehearsal
from gxsmith.edit.kinds import Edit
from gxsmith.errors import GxsmithError, Location, Mistakes
from gxsmith.foundry.markdown.answer_checks import left_out, unsupported
from gxsmith.foundry.markdown.reader import Reader, digest
from gxsmith.foundry.markdown.structure.entries import find_entries
from gxsmith.foundry.markdown.structure.written_entry import WrittenEntry
from gxsmith.foundry.markdown.text.reading import GAP, Fields, ticked
from gxsmith.foundry.markdown.waiting import WAITS_FOR
from gxsmith.phrases import listed

__all__ = ["read_answers"]

_OWN_KEYS = ("entry", "text", "question", "skip", "decided_by", WAITS_FOR)
_FILL_IN = "fill in this item and delete its `question`, or replace its fields by `skip: REASON`"
_SAY_WHO_CHOSE = "correct the item or, if that is what you mean, add `decided_by: YOUR NAME` to it"
_ADD_WHAT_LACKS = "add it to the item or as another item; to leave it out, add `decided_by: YOUR NAME` to the item"


class _Answer(Struct, frozen=True):
    """One item of the file: an edit, a reason to skip the entry, or a question that is still open."""

    entry: int
    at: Location
    edit: Edit | None = None
    skip: str = ""
    question: str = ""
    decided_by: str = ""
    known: dict[str, Any] = {}


def read_answers(document: Document, markdown: Path, *, is_partial: bool = False) -> ChangeSet:
    """The change-set that the answers make. With ``is_partial``, an entry with no answer is read from the Markdown."""
    text = read_text(markdown)
    if document.written(("digest",)) not in (None, digest(text)):
        hint = "run apply on the Markdown again, and carry the answers over"
        raise GxsmithError(
            f"{markdown} has changed since these questions were asked", document.locate(("digest",)), hint
        )
    outline = find_entries(text, str(markdown))
    answers = _answers(document)
    by_entry: dict[int, list[_Answer]] = {}
    for answer in answers:
        by_entry.setdefault(answer.entry, []).append(answer)

    def read(rehearsal: Rehearsal | None) -> ChangeSet:
        reader = Reader(outline, str(markdown), rehearsal)
        strays = [answer for answer in answers if not 1 <= answer.entry <= len(reader.written)]
        if strays and rehearsal:
            raise GxsmithError(f"{markdown} has no entry {strays[0].entry}", strays[0].at)
        entries = []
        for written in reader.written:
            own = by_entry.get(written.number, [])
            found = reader.read(written) if is_partial and not own else _answered(reader, written, own)
            entries += reader.rehearse(found)
        entries = reader.without_clashes(entries, by_entry)
        return ChangeSet(entries, outline.title, document.name, reader.skipped, digest(text))

    return replace(read(None), _reread=read)


def _answers(document: Document) -> list[_Answer]:
    answers, mistakes = [], list[GxsmithError]()
    for index, raw in enumerate(document.data["edits"] or ()):
        place = Place(document, ("edits", index))
        if not isinstance(raw, dict) or type(raw.get("entry")) is not int:
            mistakes.append(GxsmithError(f"item {index + 1} needs the number of its `entry`", place.location))
            continue
        fields = {key: value for key, value in raw.items() if key not in _OWN_KEYS}
        answer = _Answer(raw["entry"], place.location, decided_by=str(raw.get("decided_by") or ""), known=fields)
        gaps = [key for key, value in fields.items() if value == GAP]
        if "skip" in raw:
            if not isinstance(raw["skip"], str) or not raw["skip"].strip():
                mistakes.append(GxsmithError("`skip` needs the reason, as text", place.location))
            answers.append(replace(answer, skip=str(raw["skip"])))
        elif raw.get("question") or gaps:
            question = raw.get("question") or f"`{gaps[0]}` is still {GAP}: what is it?"
            answers.append(replace(answer, question=str(question)))
        else:
            answers.append(replace(answer, edit=read_edit(fields, place, f"entry {answer.entry}", mistakes)))
    if mistakes:
        raise Mistakes(mistakes)
    return answers


def _answered(reader: Reader, written: WrittenEntry, answers: list[_Answer]) -> list[ChangeSetEntry]:
    """An entry's edits, all or none."""
    if not answers:
        entry = reader.ask(written, "no item answers this entry: what are its edits, or why is it skipped?", {})
        return [replace(entry, next_move=f"add an item with `entry: {written.number}` to the answers")]

    def still_open(answer: _Answer, question: str, next_move: str) -> list[ChangeSetEntry]:
        return [replace(reader.ask(written, question, answer.known), at=answer.at, next_move=next_move)]

    first = answers[0]
    if asked := next((answer for answer in answers if answer.question), None):
        return still_open(asked, asked.question, _FILL_IN)
    if any(answer.skip for answer in answers):
        if len(answers) > 1:
            return still_open(first, "it is both skipped and answered: which holds?", "delete one of its items")
        reader.skip(written, first.skip)
        return []
    entries = []
    own_reading = reader.understood(written)
    for answer in answers:
        assert answer.edit is not None
        edit = reader.with_notes(answer.edit, written)
        foreign = [] if answer.decided_by else unsupported(edit, reader.reading_of(written), own_reading)
        if foreign and reader.rehearsal:
            return still_open(answer, f"the entry does not give {listed(foreign)}: who chose that?", _SAY_WHO_CHOSE)
        if answer.decided_by:
            edit = replace(edit, intent=f"{edit.intent or ''} (Decided by {answer.decided_by}.)".strip())
        entries.append(ChangeSetEntry(edit.kind, answer.at, edit, written.text, number=written.number))
    is_decided = any(answer.decided_by for answer in answers)
    edits = [entry.edit for entry in entries if entry.edit]
    if reader.rehearsal and not is_decided and (loss := _loss(reader, written, edits, own_reading)):
        return still_open(first, f"{loss}: what is to happen with that?", _ADD_WHAT_LACKS)
    return entries


def _loss(reader: Reader, written: WrittenEntry, edits: list[Edit], own_reading: list[Fields]) -> str:
    """What an entry asks for and its answer lacks, or the empty text."""
    if lost := left_out(edits, reader.reading_of(written), reader.unplaced(written)):
        return f"the entry gives {ticked(mention.text for mention in lost)}, which the answer does not use"
    if len(edits) < len(own_reading) and all(written_fields(edit) in own_reading for edit in edits):
        return f"the entry asks for {len(own_reading)} edits, and the answer has {len(edits)}"
    if [written_fields(edit) for edit in edits] == own_reading and reader.asks_for_more(written):
        return "the entry has a further request or setting, which no item carries out"
    return ""
