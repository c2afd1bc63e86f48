"""Prose outside an entry that bears on it, and prose that asks for an edit which no entry has."""

import re
from collections.abc import Iterator

from gxsmith.foundry.markdown.structure.blocks import CITED
from gxsmith.foundry.markdown.structure.entries import Outline, OutsideProse
from gxsmith.foundry.markdown.structure.written_entry import WrittenEntry
from gxsmith.foundry.markdown.text.mentions import REFERENCE, Clause, read_clauses
from gxsmith.foundry.markdown.text.names import WorkflowNames
from gxsmith.foundry.markdown.words import HOLE, is_one_of, says, starts_with
from gxsmith.patterns import lazy_regex

__all__ = ["prose_of", "remarks_on_entries", "stray_requests"]

_SENTENCE_END = lazy_regex(r"(?<=[.!?;])\s")
_RANGE = lazy_regex(r"(\d+)(?:(?: to |[-\u2013])#?(\d+))?")
_OF_THIS_FILE = lazy_regex(r"\b(?:in|of|by|for|from) this change-?set", re.IGNORECASE)
_DEFINITE = lazy_regex(r"\b(?:the|an?|its|our|their)\b")  # a sentence has one, and the heading "remove-step" has none
_LONGEST_ORDER = 1000
"""An order stands within so many characters of a sentence's start."""
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "last")
_BY_POSITION = lazy_regex(rf"\b({'|'.join(_ORDINALS)}) (?:edit|entry|change|item)\b", re.IGNORECASE)


def prose_of(text: str) -> str:
    """A text without its emphasis, and without what it cites."""
    return CITED.sub(HOLE, text).replace("*", "").replace("\u2019", "'")


def _is_set_aside(passage: OutsideProse) -> bool:
    return any(says(prose_of(heading), "not_requested") for heading in passage.headings)


def remarks_on_entries(outline: Outline) -> Iterator[tuple[WrittenEntry, int, str]]:
    """Each entry that a sentence elsewhere may take back, put off or correct, with that sentence and its line."""
    index = _EntryIndex(outline)
    if outline.entries:
        for passage in outline.passages:
            for sentence in _SENTENCE_END.split(passage.text):
                for entry in _entries_in_doubt(index, passage, sentence):
                    yield entry, passage.line, sentence.strip()
    for entry in outline.entries:
        for sentence in _SENTENCE_END.split(f"{entry.title}. {entry.intent} {entry.status}"):
            prose = prose_of(sentence)
            others = index.numbered(prose) if says(prose, "overrides") else []
            yield from ((other, entry.line, sentence.strip()) for other in others if other is not entry)


class _EntryIndex:
    """The entries by the author's numbers, and by the first name that their anchors cite."""

    def __init__(self, outline: Outline) -> None:
        self.entries = outline.entries
        self.by_number: dict[int, list[WrittenEntry]] = {}
        self.by_name: dict[str, list[WrittenEntry]] = {}
        for entry in outline.entries:
            self.by_number.setdefault(entry.own_number or entry.number, []).append(entry)
            for cited in CITED.findall(entry.anchor)[:1]:
                self.by_name.setdefault(cited[1:-1], []).append(entry)

    def numbered(self, prose: str) -> list[WrittenEntry]:
        """The entries that a text refers to, as "edits 2 to 4" or "the last entry"."""
        numbers: list[int] = []
        for reference in REFERENCE.finditer(prose):
            for first, last in _RANGE.findall(reference["numbers"]):
                numbers += range(int(first), int(last or first) + 1)
        for word in _BY_POSITION.findall(prose):
            numbers.append(max(self.by_number) if word.lower() == "last" else _ORDINALS.index(word.lower()) + 1)
        return [entry for number in numbers for entry in self.by_number.get(number, ())]

    def named(self, sentence: str) -> list[WrittenEntry]:
        """The entries about a part that a sentence cites, if they also have all else that it cites."""
        names = [cited[1:-1] for cited in CITED.findall(sentence)]
        found = [entry for name in names for entry in self.by_name.get(name, ())]
        return [entry for entry in found if all(name in entry.text for name in names)]


def _entries_in_doubt(index: _EntryIndex, passage: OutsideProse, sentence: str) -> list[WrittenEntry]:
    prose = _OF_THIS_FILE.sub("", prose_of(sentence))
    is_taken_back = bool(says(prose, "withdrawn", "called_off"))
    if passage.about is not None:
        return index.by_number.get(passage.about, []) if is_taken_back or says(prose, "unsettled") else []
    is_about_all = says(prose, "all_entries") or starts_with(prose, "field_status")
    if is_taken_back and is_about_all and not _is_set_aside(passage):
        return index.entries
    is_correction = bool(says(" ".join(passage.headings), "corrections")) or starts_with(passage.text, "corrections")
    is_afterword = passage.line > index.entries[0].line
    is_doubt = is_taken_back or is_correction or bool(says(prose, "unsettled"))
    if numbered := index.numbered(prose):
        is_doubt = is_doubt or bool(says(prose, "corrects", "overrides"))
        return numbered if is_doubt or (is_afterword and not _only_explains(prose, passage)) else []
    named = index.named(sentence)
    if is_doubt and not _is_set_aside(passage):
        return named
    may_keep = is_afterword and not says(prose, "takes_out", "gone")
    return [entry for entry in named if may_keep and any(kind.startswith("remove-") for kind in entry.kinds)]


def _only_explains(prose: str, passage: OutsideProse) -> bool:
    """After the entries, a sentence about one of them is harmless only if it tells their order, effect or approval."""
    if _is_set_aside(passage) and REFERENCE.match(prose.strip()):
        return bool(says(prose, "explains_entries")) and not says(prose, "negations")
    return bool(says(prose, "explains_entries", "approved")) or (
        _is_set_aside(passage) and not says(prose, "negations")
    )


def stray_requests(outline: Outline, names: WorkflowNames) -> Iterator[OutsideProse]:
    """Prose outside every entry that gives an order about something which no entry has."""
    covered = " ".join(entry.text for entry in outline.entries)
    for passage in outline.passages:
        if passage.about is not None or _is_set_aside(passage) or says(" ".join(passage.headings), "overview"):
            continue
        sentences = _SENTENCE_END.split(passage.text) if len(passage.text) > _LONGEST_ORDER else [passage.text]
        asking = [text[:_LONGEST_ORDER] for text in sentences if says(text, "orders", "asks_too", "polite_orders")]
        clauses = [clause for text in asking for clause in read_clauses("intent", text, names, lambda _: False)]
        is_afterword = bool(outline.entries) and passage.line > outline.entries[0].line
        if any(_asks_for_more(clause, names, covered, is_afterword) for clause in clauses):
            yield passage


def _asks_for_more(clause: Clause, names: WorkflowNames, covered: str, is_afterword: bool) -> bool:
    if clause.keeps or clause.is_reason or says(clause.sentence, "negations", "not_requested"):
        return False
    if not (is_one_of(clause.order, "orders") or says(clause.text, "asks_too", "polite_orders")):
        return False
    if is_afterword and (says(clause.text, "in_addition") or says(clause.sentence, "asks_too")):
        return True
    if is_afterword and not clause.mentions and says(clause.text, "workflow_parts") and _DEFINITE.search(clause.text):
        return not says(clause.sentence, "other_work") and not REFERENCE.search(clause.text)
    named = [m for m in clause.mentions if m.text in names or (m.style == "code" and m.follows("new"))]
    return any(mention.text not in covered or says(clause.text, "in_addition") for mention in named)
