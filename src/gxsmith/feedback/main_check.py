"""Compare a subject with current main: whether it changed, and whether what came in is the correction."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from gxsmith.artifacts.feedback_ledger import Entry
from gxsmith.errors import GxsmithError
from gxsmith.feedback.clusters import Cluster
from gxsmith.feedback.likeness import Index, Request, contradicts, held_by, sentences
from gxsmith.feedback.locators import identity
from gxsmith.feedback.redaction import PLACEHOLDER, squeezed
from gxsmith.feedback.source import Source, Subject, has_hash, observed_hash
from gxsmith.feedback.words import Terms, coverage, is_name, mass, terms

__all__ = ["MainCheck", "Passage", "SubjectOnMain"]

State = Literal["unchanged", "changed", "moved", "gone", "present", "exempt", "unknown"]

_UNDONE = re.compile(
    r"(?i)\b(?:todo|tbd|fixme|not yet|planned|future|known (?:gap|issue|limit)|open question|wishlist|undecided"
    r"|(?:does not|doesn't|do not|don't) (?:yet )?(?:say|cover|state|list|document|explain|describe))|\?\s*$"
)
_REMOVAL = re.compile(r"(?i)(?:remove|delete|drop|stop)\b")
_INSTRUCTION = re.compile(r"^(?:state|say|document|note|explain|warn|mention|clarify|specify|add)\b(?: that)? ")


class Passage(Struct, frozen=True):
    """Some sentences of a file on main."""

    path: str
    line: int
    text: str


class MainCheck(Struct, frozen=True):
    """A cluster's subject on main. ``present`` means that there is no hash to compare.

    ``passage`` is the correction if ``fixed``, and otherwise the ground for any ``doubt``.
    """

    state: State
    detail: str
    fixed: bool = False
    doubt: str = ""
    passage: Passage | None = None


class _Sentence(Struct, frozen=True):
    passage: Passage
    terms: Terms


class SubjectOnMain:
    """One locator's files, fetched once for all of its clusters."""

    def __init__(self, source: Source | None, entries: Sequence[Entry]) -> None:
        self._source = source
        self._subject = Subject("gone")
        self._earlier: dict[tuple[str, str], bytes | None] = {}
        self._failure = "" if source else "no source was given, and the run was offline"
        own = [entry for entry in entries if not entry.related]
        if own and (not own[0].locator or PLACEHOLDER.search(identity(own[0].locator))):
            self._failure = "there is no locator to look up"
        elif own and source:
            try:
                self._subject = source.find(own[0], set(filter(None, map(observed_hash, own))))
            except GxsmithError as error:
                self._failure = error.message

    @cached_property
    def public_text(self) -> str:
        """The words of the subject's files, which may be quoted at any length."""
        return " ".join(squeezed(data.decode(errors="replace")) for data in self._subject.files.values())

    def check(self, cluster: Cluster) -> MainCheck:
        """What became of a cluster's subject."""
        entries = [observation.entry for observation in cluster.observations]
        subject = self._subject
        if entries[0].related:
            return MainCheck("exempt", "a related project is not checked against main")
        if self._failure:
            return MainCheck("unknown", self._failure)
        if subject.place == "gone":
            doubt = f"the subject may have moved to {' or '.join(subject.candidates)}" if subject.candidates else ""
            return MainCheck("gone", "nothing is at this locator on main", doubt=doubt)
        hashes = set() if subject.place == "folder" else set(filter(None, map(observed_hash, entries)))
        same = any(has_hash(data, hashes) for data in subject.files.values())
        state: State = "unchanged" if same else "changed" if hashes else "present"
        detail = {"unchanged": "it has the observed hash", "changed": "its hash is not the observed one"}.get(
            state, f"there is no hash to compare; files read: {len(subject.files)}"
        )
        if subject.place == "moved":
            state, detail = "moved", f"it is now {next(iter(subject.files))}, and {detail}"
        if same:
            return MainCheck(state, detail)
        try:
            return MainCheck(state, detail, *self._inspect(cluster, bool(hashes), self._observed_text(entries)))
        except GxsmithError as error:
            return MainCheck("unknown", error.message)

    def passage_with(self, quote: str) -> Passage | None:
        """Where the subject holds some words."""
        words = squeezed(quote)
        if not words or words not in self.public_text:
            return None
        nearest = max(self._sentences, key=lambda sentence: len(terms(quote) & sentence.terms)).passage
        return Passage(nearest.path, nearest.line, quote)

    def _observed_text(self, entries: Sequence[Entry]) -> str | None:
        """The words that the run saw, if history has a file with the observed hash. A commit alone proves nothing."""
        for entry in entries[:3]:
            if self._source and observed_hash(entry) and re.fullmatch("[0-9a-f]{7,40}", entry.foundry_head):
                path = identity(entry.locator)
                wanted = path if "." in path.rpartition("/")[2] else f"{path}/index.md", entry.foundry_head
                if wanted not in self._earlier:
                    self._earlier[wanted] = self._source.read_at(*wanted)
                if (data := self._earlier[wanted]) is not None and has_hash(data, [observed_hash(entry)]):
                    return squeezed(data.decode(errors="replace"))
        return None

    def _inspect(self, cluster: Cluster, changed: bool, before: str | None) -> tuple[bool, str, Passage | None]:
        """Whether the correction came in, any doubt about that, and the passage concerned."""
        share, passage, request = max(
            ((*self._best_passage(request, before), request) for request in cluster.spokesmen), key=lambda it: it[0]
        )
        if changed and passage and _is_correction(request, passage.text, share, before is not None):
            return True, "", passage
        if _REMOVAL.match(request.expected):
            left = self._best_passage(request, None)[0] >= 0.5
            return False, "" if left or not changed else "what should be removed may be gone from main", None
        if share >= (0.45 if before is not None else 0.6 if changed else 0.75):
            return False, "main has a passage that may be the correction", passage
        return False, "", None

    def _best_passage(self, request: Request, before: str | None) -> tuple[float, Passage | None]:
        """The shortest run of sentences, none of them in the earlier text, that holds most of the correction."""
        wanted = request.correction - request.subject or request.correction
        best: tuple[float, int, list[_Sentence]] = (0, 0, [])
        longest = 2 if mass(wanted) < 8 else 3
        for middle in self._index.near(wanted):
            for length in range(1, longest + 1):
                for start in range(max(middle - length + 1, 0), middle + 1):
                    run = self._sentences[start : start + length]
                    if before is not None:
                        run = [each for each in run if squeezed(each.passage.text) not in before]
                    share = coverage(wanted, frozenset().union(*(each.terms for each in run)))
                    if (share, -length) > best[:2] and len({each.passage.path for each in run}) == 1:
                        best = share, -length, run
        if not best[2]:
            return 0, None
        first = best[2][0].passage
        return best[0], Passage(first.path, first.line, "\n".join(each.passage.text for each in best[2]))

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        found = []
        for path, data in self._subject.files.items():
            text, position, line = data.decode(errors="replace").replace("\r\n", "\n"), 0, 1
            for sentence in sentences(text):
                start = text.index(sentence, position)
                line, position = line + text.count("\n", position, start), start
                if len(sentence) < 1500:  # data or minified code holds every word somewhere
                    found.append(_Sentence(Passage(path, line, sentence), terms(sentence)))
        return found

    @cached_property
    def _index(self) -> Index[int]:
        index: Index[int] = Index()
        for position, sentence in enumerate(self._sentences):
            index.add(position, sentence.terms)
        return index


def _is_correction(request: Request, text: str, share: float, known_new: bool) -> bool:
    """Where the earlier text is not known, the words may always have been there, so more is asked of them."""
    present = terms(text)
    if _UNDONE.search(text) or contradicts(request.expected, text) or mass(request.correction) < 1.9:
        return False
    if _INSTRUCTION.sub("", squeezed(request.expected)) in squeezed(text):
        return True
    if _REMOVAL.match(request.expected) or any(is_name(term) for term in request.correction - present):
        return False
    return share >= 0.8 if known_new else share >= 0.85 and held_by(request, present | request.subject) >= 0.8
