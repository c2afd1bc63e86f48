"""One entry while it is read: its mentions, those that have found a part in an edit, and what is known so far."""

from collections.abc import Iterable
from typing import Any

from gxsmith.foundry.markdown.structure.blocks import CITED
from gxsmith.foundry.markdown.structure.written_entry import WrittenEntry
from gxsmith.foundry.markdown.text.mentions import Clause, Mention, read_clauses
from gxsmith.foundry.markdown.text.names import WorkflowNames
from gxsmith.foundry.markdown.words import HOLE, ends_with, has_list, is_one_of, says, starts_with
from gxsmith.phrases import listed
from gxsmith.workflow import Step

__all__ = ["GAP", "EntryReading", "Fields", "Question", "ticked"]

GAP = "???"
"""Stands in the question file for what an entry does not settle."""

_FOLLOW_UP_KINDS = ("rewire", "remove-step", "remove-input", "remove-output", "change-parameter")

Fields = dict[str, Any]
"""An edit, as a YAML change-set spells it."""


class Question(Exception):
    """An entry cannot be read without this answer. ``gap`` is the field of the edit that the answer goes in."""

    def __init__(self, text: str, gap: str = "") -> None:
        super().__init__(text)
        self.text, self.gap = text, gap


def ticked(texts: Iterable[str]) -> str:
    """A list of names in backticks, for the text of a question."""
    return listed(dict.fromkeys(texts), 8)


def _is_denied(mention: Mention) -> bool:
    return mention.follows("gone") or starts_with(mention.before, "denials")


def _is_introduced(text: str, cited: str) -> bool:
    before = text.partition(cited)[0].rstrip()
    return before.endswith(":") and not ends_with(before, "quotes_speech")


class EntryReading:
    """One entry while it is read: its clauses, and which of their names and values the edit has used so far.

    ``later`` holds the entries after this one, which may take care of a name that this one only mentions.
    """

    def __init__(
        self, entry: WrittenEntry, names: WorkflowNames, later: list[WrittenEntry], writes_out_defaults: bool
    ) -> None:
        self.entry, self.names, self.later = entry, names, later
        self.kind = entry.kinds[0] if entry.kinds else ""
        self.writes_out_defaults = writes_out_defaults
        """Whether the file says that its purpose is to write keys which the steps lack."""
        self.title = self._clauses("title", entry.title)
        self.anchor = self._split_paths(self._clauses("anchor", entry.anchor))
        self.intent = self._clauses("intent", entry.intent)
        self.acceptance = self._clauses("acceptance", entry.acceptance)
        self.prose_anchor: list[Clause] = []
        """The clause of the intent that stands in for an anchor."""
        if not self.kind.startswith("add-") and not self._names_a_part(self.anchor):
            self._borrow_anchor()
        self.known: Fields = {}
        """The fields that are settled, for the question file."""
        self.steps: list[Step] = []
        """The steps that the entry is about."""
        self.used: list[Mention] = []
        self.decisive: list[Mention] = []
        """The mentions that gave the edit its new value, name or source."""
        self.facts: set[str] = set()
        """Names and values that only describe the workflow as it is, or a consequence of the edit."""
        self.earlier_values: dict[int, Any] = {}
        """The value that each earlier entry set, by the author's number. The one just before is also under 0."""
        self.earlier_inputs: dict[int, str] = {}
        """The label of the input that each earlier entry added, by the author's number."""
        self.is_confirmed = False
        """Whether the acceptance note repeats what was read."""

    @property
    def request(self) -> list[Clause]:
        """The clauses that say what to do."""
        return [*self.anchor, *self.intent]

    @property
    def mentions(self) -> list[Mention]:
        """The names and values of the request."""
        return [mention for clause in self.request for mention in clause.mentions]

    @property
    def free(self) -> list[Mention]:
        """The mentions that no field of the edit has used yet."""
        taken = {mention.text for mention in self.used}
        return [mention for mention in self.mentions if mention.text not in taken]

    @property
    def witnesses(self) -> list[Mention]:
        """The names and values that the acceptance note expects to find."""
        found = [mention for clause in self.acceptance for mention in clause.mentions]
        return [mention for mention in found if not mention.is_rejected and not _is_denied(mention)]

    def says(self, *lists: str) -> str:
        """A phrase of these lists in the request, outside its reasons."""
        return next(filter(None, (says(clause.text, *lists) for clause in self.request if not clause.is_reason)), "")

    def use(self, *mentions: Mention) -> None:
        """Record that these have a part in the edit."""
        self.used += mentions

    def decide(self, mention: Mention) -> str:
        """Record the mention that the edit turns on, and return its text."""
        self.use(mention)
        self.decisive.append(mention)
        self.is_confirmed = self.is_confirmed or self.is_witnessed(mention)
        return mention.text

    def is_witnessed(self, mention: Mention) -> bool:
        """Whether the acceptance note has the same name or value."""
        return any(other.text == mention.text and other is not mention for other in self.witnesses)

    def choose(self, candidates: list[Mention], cue: str, what: str, gap: str) -> Mention:
        """The one candidate that is meant. Among several, the wording or the acceptance note must single it out."""
        refused = {mention.text for mention in candidates if mention.follows("rejected")}
        candidates = [mention for mention in candidates if mention.text not in refused and not mention.is_rejected]
        cued = [mention for mention in candidates if mention.follows(cue) and not mention.clause.is_reason]
        witnessed = [mention for mention in candidates if self.is_witnessed(mention)]
        both = [mention for mention in cued if mention in witnessed]
        stated = [mention for mention in cued if not mention.clause.is_speech]
        for group in (both, witnessed, stated, cued, candidates):
            if len({mention.text for mention in group}) == 1:
                return group[0]
        if not candidates:
            raise Question(f"what is {what}? The entry gives none that is certain", gap)
        raise Question(f"which of {ticked(mention.text for mention in candidates)} is {what}?", gap)

    def is_taken_up(self, mention: Mention, kinds: Iterable[str] = _FOLLOW_UP_KINDS) -> bool:
        """Whether a later entry rewires or removes the part, which this entry then only announces."""
        if not self.kind.startswith(("add-", "remove-", "rewire")):
            return False
        name = self.names.split(mention.text)[0]
        return any(name in other.anchor and not set(kinds).isdisjoint(other.kinds) for other in self.later)

    def is_own_verb(self, verb: str) -> bool:
        """Whether a verb says what an entry of this kind does anyway."""
        return has_list(f"verbs_{self.kind}") and is_one_of(verb, f"verbs_{self.kind}")

    def _clauses(self, field: str, text: str) -> list[Clause]:
        witnessed = {cited[1:-1] for cited in CITED.findall(self.entry.acceptance)}
        if self.kind == "annotate":  # a quotation after a colon is then the text itself
            witnessed |= {cited[1:-1] for cited in CITED.findall(text)[-1:] if _is_introduced(text, cited)}
        return read_clauses(field, text, self.names, witnessed.__contains__)

    def _names_a_part(self, clauses: list[Clause]) -> bool:
        """Whether the clauses name what the entry is about, even something that the workflow lacks."""
        for mention in (mention for clause in clauses for mention in clause.mentions):
            is_known = self.names.split(mention.text)[0] in self.names
            is_declared = mention.is_cited and mention.noun in ("step", "input", "output", "frame")
            if (is_known or is_declared) and not mention.follows("elsewhere"):
                return True
        return False

    def _borrow_anchor(self) -> None:
        """An anchor that names no part leaves that to the heading or, in plain prose, to the intent."""
        if self._names_a_part(self.title):
            self.anchor = [*self._split_paths(self._clauses("anchor", self.entry.title)), *self.anchor]
            return
        if self.entry.has_anchor_field or any(
            mention.is_cited for clause in self.anchor for mention in clause.mentions
        ):
            return
        naming = [clause for clause in self.intent if not clause.is_speech and self._names_a_part([clause])]
        if naming and not naming[0].is_reason:
            self.title, self.anchor, self.prose_anchor = self.anchor, [], self._split_paths(naming[:1])

    def _split_paths(self, clauses: list[Clause]) -> list[Clause]:
        """``Outer > Inner/port`` in an anchor counts as three mentions."""
        for clause in clauses:
            pieces = [[m.text] if m.follows("labels_it") else self.names.split(m.text) for m in clause.mentions]
            holes = iter(" / ".join(HOLE * len(parts)) for parts in pieces)
            clause.text = "".join(next(holes) if letter == HOLE else letter for letter in clause.text)
            places = (place for place, letter in enumerate(clause.text) if letter == HOLE)
            whole, clause.mentions = clause.mentions, []
            for mention, parts in zip(whole, pieces, strict=True):
                for part, place in zip(parts, places, strict=False):
                    before, after = clause.text[:place], clause.text[place + 1 :]
                    clause.mentions.append(Mention(part, mention.style, clause, before, after, mention.is_aside))
        return clauses
