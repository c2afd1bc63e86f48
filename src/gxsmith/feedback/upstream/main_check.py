"""Compare a subject with current main: whether it changed, and whether what came in is the correction."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from gxsmith.errors import GxsmithError
from gxsmith.feedback.locators import identity, is_outside
from gxsmith.feedback.matching.clusters import Cluster
from gxsmith.feedback.matching.likeness import EntryTerms
from gxsmith.feedback.redaction import PLACEHOLDER, squeezed
from gxsmith.feedback.upstream.earlier import Earlier, History
from gxsmith.feedback.upstream.inspection import Passage, SubjectText, asks_for_removal, is_correction
from gxsmith.feedback.upstream.source import FoundrySource, SubjectFiles, has_hash, observed_hash
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = ["MainCheck", "Passage", "SubjectOnMain"]

State = Literal["unchanged", "changed", "moved", "gone", "present", "exempt", "unknown"]
_Inspection = tuple[bool, str, Passage | None]
"""Whether the correction came in, any doubt about that, and the passage concerned."""

# The share of a correction's terms from which a passage is a doubt.
_DOUBT_IN_NEW_TEXT = 0.4
_DOUBT_IN_A_FILE = 0.5
_DOUBT_IN_A_FOLDER = 0.75
_STILL_THERE = 0.5
_MAY_BE_THE_CORRECTION = "main has a passage that may be the correction"


class MainCheck(Struct, frozen=True):
    """A cluster's subject on main. ``present`` means that there is no hash to compare.

    ``passage`` is the correction if ``fixed``, and otherwise the ground for any ``doubt``.
    """

    state: State
    detail: str
    fixed: bool = False
    doubt: str = ""
    passage: Passage | None = None


class SubjectOnMain:
    """One subject's files, fetched once for all of its clusters. A package may go by several locators."""

    def __init__(self, source: FoundrySource | None, entries: Sequence[FeedbackEntry]) -> None:
        by_locator: dict[str, list[FeedbackEntry]] = {}
        for entry in entries:
            if not _exemption(entry):
                by_locator.setdefault(identity(entry.locator), []).append(entry)
        self._places = {locator: _LocatedSubject(source, own) for locator, own in by_locator.items()}

    def check(self, cluster: Cluster) -> MainCheck:
        """What became of a cluster's subject. Of several locators, the one that speaks most against a draft counts."""
        entries = [observation.entry for observation in cluster.observations]
        locators = dict.fromkeys(identity(entry.locator) for entry in entries if not _exemption(entry))
        if not locators:
            return MainCheck("exempt", _exemption(entries[0]))
        checks = [self._places[locator].check(entries, cluster.representatives) for locator in locators]
        return max(checks, key=lambda it: (it.fixed, bool(it.doubt), it.state == "unknown", it.state != "gone"))

    def passage_with(self, quote: str) -> Passage | None:
        """Where the subject holds some words."""
        words = squeezed(quote)
        for place in self._places.values():
            if words and words in place.words:
                nearest = place.text.nearest(quote)
                return Passage(nearest.path, nearest.line, quote)
        return None


def _exemption(entry: FeedbackEntry) -> str:
    """Why main cannot hold an entry's subject, or nothing if it can."""
    if entry.related:
        return "a related project is not checked against main"
    return "the subject belongs to another project than the Foundry" if is_outside(entry.locator) else ""


class _LocatedSubject:
    """What one locator leads to."""

    def __init__(self, source: FoundrySource | None, entries: Sequence[FeedbackEntry]) -> None:
        self._locator = identity(entries[0].locator)
        self._history = History(source) if source else None
        self._subject, self._failure = SubjectFiles("gone"), ""
        if source is None:
            self._failure = "no source was given, and the run was offline"
        elif not self._locator or PLACEHOLDER.search(self._locator):
            self._failure = "there is no locator to look up"
        else:
            try:
                self._subject = source.find(entries[0], set(filter(None, map(observed_hash, entries))))
            except GxsmithError as error:
                self._failure = error.message
        self.text = SubjectText(self._subject.files)
        self._texts = {path: SubjectText({path: data}) for path, data in self._subject.files.items()}

    @cached_property
    def words(self) -> str:
        return " ".join(squeezed(data.decode(errors="replace")) for data in self._subject.files.values())

    def check(self, entries: Sequence[FeedbackEntry], requests: Sequence[EntryTerms]) -> MainCheck:
        subject = self._subject
        if self._failure:
            return MainCheck("unknown", self._failure)
        if subject.place == "outside":
            return MainCheck("exempt", "the Foundry has no package of this name, so it is taken to be another's")
        if subject.place == "gone":
            doubt = f"the subject may have moved to {' or '.join(subject.candidates)}" if subject.candidates else ""
            return MainCheck("gone", "nothing is at this locator on main", doubt=doubt)
        own = [entry for entry in entries if identity(entry.locator) == self._locator]
        hashes = set() if subject.place == "folder" else set(filter(None, map(observed_hash, own)))
        is_same = any(has_hash(data, hashes) for data in subject.files.values())
        state, detail = self._state(is_same, bool(hashes))
        if is_same:
            return MainCheck(state, detail)
        try:
            if subject.place == "folder":
                findings = [self._inspect_folder(request, own) for request in requests]
            else:
                findings = [self._inspect_file(request, own, bool(hashes)) for request in requests]
        except GxsmithError as error:
            return MainCheck("unknown", error.message)
        return MainCheck(state, detail, *max(findings, key=lambda finding: (finding[0], bool(finding[1]))))

    def _state(self, is_same: bool, has_hashes: bool) -> tuple[State, str]:
        state: State
        if is_same:
            state, detail = "unchanged", "it has the observed hash"
        elif has_hashes:
            state, detail = "changed", "its hash is not the observed one"
        else:
            state, detail = "present", f"there is no hash to compare; files read: {len(self._subject.files)}"
        if self._subject.place == "moved":
            return "moved", f"it is now {next(iter(self._subject.files))}, and {detail}"
        return state, detail

    def _before(self, path: str, entries: Sequence[FeedbackEntry]) -> Earlier | None:
        then = path
        if self._subject.place == "moved":
            then = self._locator if "." in self._locator.rpartition("/")[2] else f"{self._locator}/index.md"
        return self._history.before(then, self._subject.files[path], entries) if self._history else None

    def _inspect_file(self, request: EntryTerms, entries: Sequence[FeedbackEntry], has_changed: bool) -> _Inspection:
        """Without the earlier text, any passage may be new, so an entry's identifiers anywhere in it are a doubt."""
        earlier = self._before(next(iter(self._subject.files)), entries)
        before = earlier.text if earlier else ""
        share, passage = self.text.best_passage(request, before)
        known_new = earlier is not None and earlier.is_observed
        if has_changed and passage and is_correction(request, passage.text, share, known_new):
            if self.text.is_disowned(passage):
                return False, "main has the correction's words, beside text that may be against them", passage
            return True, "", passage
        if asks_for_removal(request):
            if has_changed and self.text.best_passage(request)[0] < _STILL_THERE:
                return False, "what should be removed may be gone from main", None
            return False, "", None
        if gained := self.text.gained_identifiers(request, before):
            when = "has gained" if known_new else "may have gained"
            return False, f"main {when} a passage with the entry's identifiers, which may be the correction", gained
        if share >= (_DOUBT_IN_NEW_TEXT if earlier else _DOUBT_IN_A_FILE):
            return False, _MAY_BE_THE_CORRECTION, passage
        return False, "", None

    def _inspect_folder(self, request: EntryTerms, entries: Sequence[FeedbackEntry]) -> _Inspection:
        """Code holds the names of what it does wrong, so its identifiers count only if history shows them to be new."""
        for path, text in self._texts.items():
            earlier = self._before(path, entries) if text.gained_identifiers(request, "") else None
            if earlier and (gained := text.gained_identifiers(request, earlier.text)):
                return False, "since the run's commit, main has gained a passage with the entry's identifiers", gained
        share, passage = self.text.best_passage(request)
        if share >= _DOUBT_IN_A_FOLDER and not asks_for_removal(request):
            return False, _MAY_BE_THE_CORRECTION, passage
        return False, "", None
