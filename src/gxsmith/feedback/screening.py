"""Read ledgers and screen every field, so that a draft or a search is made only of what is public."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from gxsmith.document.digests import digest_of
from gxsmith.errors import GxsmithError, Mistakes, suggest
from gxsmith.feedback.decisions import Decision, Decisions
from gxsmith.feedback.locators import identity, subject_of
from gxsmith.feedback.public_text import read_main
from gxsmith.feedback.redaction import Kind, Redactor, Withheld
from gxsmith.feedback.upstream.source import FoundrySource
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry, FeedbackLedger
from gxsmith.foundry.files.feedback_reader import read_feedback_ledger
from gxsmith.patterns import lazy_regex

__all__ = ["Observation", "Screened", "redacted_errors", "screen"]

R = TypeVar("R", bound=Struct)

# A sha256 or a commit, whole or cut short. A Galaxy key has 32 digits.
_HASH = lazy_regex(r"(?:sha256:)?(?![0-9a-fA-F]{32}\b)[0-9a-fA-F]{6,64}[.…]*")
_REVISION = lazy_regex(r"\d{1,3}")
_FORMS = {"subject_hash": _HASH, "mold_hash": _HASH, "foundry_head": _HASH, "mold_revision": _REVISION}
_NUMBERED_ID = lazy_regex(r"(?!.*(?:sample|subject|case|node|host))(?P<stem>[a-zA-Z-]+?)-?\d{1,3}")  # gap-017
_SLUG = lazy_regex(r"(?:[A-Za-z0-9]{1,16}[._ -]){0,12}[A-Za-z0-9]{1,16}")  # pond-survey-2


class Observation(Struct, frozen=True):
    """A screened entry. ``key`` finds it in its ledger and stays local; ``fingerprint`` finds it on GitHub."""

    entry: FeedbackEntry
    key: str
    fingerprint: str
    decisions: tuple[Decision, ...] = ()
    written: FeedbackEntry = FeedbackEntry()
    """The entry as the ledger has it. It serves comparisons on this machine, and none of it may be sent."""
    withheld: tuple[tuple[str, Withheld], ...] = ()
    """Each piece that was withheld, with the name of its field."""

    def decided(self, kind: str) -> list[Decision]:
        """The decisions of one kind about this entry."""
        return [decision for decision in self.decisions if decision.kind == kind]


class Screened(Struct, frozen=True):
    """The screened ledgers, their entries with exact copies left out, and the redactor for any further text."""

    ledgers: tuple[FeedbackLedger, ...]
    by_key: dict[str, Observation]
    redact: Redactor


@contextmanager
def redacted_errors(terms: Iterable[str]) -> Iterator[None]:
    """A message about a faulty file may quote it, and messages end up in logs."""
    try:
        yield
    except GxsmithError as error:
        redact = Redactor(terms=terms)
        errors = error.errors if isinstance(error, Mistakes) else [error]
        for each in errors:
            each.message = redact.for_log(each.message)
            each.args = (each.message, each.at, each.hint)
        error.message = errors[0].message
        raise


def screen(
    paths: Sequence[Path],
    decisions: Decisions,
    terms: Sequence[str],
    public: Sequence[str],
    main: FoundrySource | None = None,
) -> Screened:
    """Read and screen the ledgers, and attach each decision to its entries. What is on ``main`` counts as public."""
    if not paths:
        raise GxsmithError("no ledger was given")
    ledgers = [read_feedback_ledger(path) for path in paths]
    redact = Redactor(
        terms=[*terms, *decisions.redact],
        public=[*public, *decisions.public],
        folders={folder for path in paths for folder in (path.absolute().parent, path.resolve().parent)},
        slugs={ledger.run_slug for ledger in ledgers},
    )
    entries: dict[str, FeedbackEntry] = {}
    for entry in (entry for ledger in ledgers for entry in ledger.entries):
        if (key := entry.key) not in entries or entry.status == "open":
            entries[key] = entry
    decided = _decisions_by_key(decisions, entries)
    if main and (opened := [entry for entry in entries.values() if entry.status == "open"]):
        read_main(redact, main, opened)
    redact.learn(text for entry in entries.values() for text in astuple(entry))
    redact.allow(digest for entry in entries.values() for digest in _hashes(entry))
    screen_text = cache(redact.screen)  # entries have the same kinds, Molds and paths
    by_key = {key: _observation(entry, key, decided[key], redact, screen_text) for key, entry in entries.items()}
    return Screened(tuple(_screened_ledger(ledger, by_key, redact) for ledger in ledgers), by_key, redact)


def _hashes(entry: FeedbackEntry) -> list[str]:
    """The hashes of the Foundry's files and commits that an entry records."""
    return [text for text in (entry.subject_hash, entry.mold_hash, entry.foundry_head) if _HASH.fullmatch(text)]


def _observation(
    written: FeedbackEntry,
    key: str,
    decisions: Sequence[Decision],
    redact: Redactor,
    screen_text: Callable[..., tuple[str, list[Withheld]]],
) -> Observation:
    releases = [decision for decision in decisions if decision.kind == "release"]
    quotations = any(decision.kind == "publish-quotations" for decision in decisions)
    texts = {}
    withheld: list[tuple[str, Withheld]] = []
    for name, text in asdict(written).items():
        released = [text if decision.field == name else decision.text for decision in releases]
        if name == "id" and (numbered := _NUMBERED_ID.fullmatch(text)) and not screen_text(numbered["stem"])[1]:
            released.append(text)
        if name in _FORMS and _FORMS[name].fullmatch(text):
            texts[name] = redact.without_terms(text)
        elif text:
            of_what = frozenset(piece.kind for field, piece in withheld if field == "what") - {Kind.HOST}
            nearby = of_what if name == "evidence" else ()
            texts[name], pieces = screen_text(text, released=tuple(released), quotations=quotations, nearby=nearby)
            withheld += [(name, piece) for piece in pieces]
    shown = []
    for decision in decisions:
        if decision.kind == "meanwhile":
            advice, pieces = redact.screen(decision.text, released=[release.text for release in releases])
            withheld += [("advice", piece) for piece in pieces]
            decision = replace(decision, text=advice)
        shown.append(decision)
    entry = FeedbackEntry(**texts)
    return Observation(entry, key, _fingerprint(entry), tuple(shown), written, tuple(withheld))


def _screened_ledger(ledger: FeedbackLedger, by_key: dict[str, Observation], redact: Redactor) -> FeedbackLedger:
    return replace(
        _for_review(ledger, redact),
        entries=tuple(by_key[entry.key].entry for entry in ledger.entries),
        phases=tuple(_for_review(phase, redact) for phase in ledger.phases),
        irregularities=tuple(_for_review(each, redact) for each in ledger.irregularities),
    )


def _for_review(record: R, redact: Redactor) -> R:
    """What describes the run is never sent, so a plain name stays. Other text is made fit for a log."""
    texts = {name: text for name, text in asdict(record).items() if isinstance(text, str)}
    for name, text in texts.items():
        texts[name] = redact.without_terms(text) if _SLUG.fullmatch(text) else redact.for_log(text)
    return replace(record, **texts)


def _fingerprint(entry: FeedbackEntry) -> str:
    """Made from screened text only, so that nobody can test a guess at a secret against it."""
    content = [entry.id, identity(entry.locator), entry.expected.split()]
    return digest_of(content, 12)


def _decisions_by_key(decisions: Decisions, entries: dict[str, FeedbackEntry]) -> defaultdict[str, list[Decision]]:
    named = defaultdict(list)
    for key, entry in entries.items():
        named[entry.id].append(key)
        named[key].append(key)
    decided, mistakes = defaultdict(list), []
    for decision in decisions.decisions:
        for name in decision.entries:
            if name not in named:
                hint = suggest(name, (entry.id for entry in entries.values()))
                mistakes.append(GxsmithError(f'no entry has the id or key "{name}"', decision.at, hint))
        keys = [key for name in decision.entries for key in named.get(name, ())]
        if decision.kind == "merge" and len({subject_of(entries[key].locator) for key in keys}) > 1:
            mistakes.append(GxsmithError("entries about different locators cannot be merged", decision.at))
        for key in keys:
            decided[key].append(replace(decision, entries=tuple(keys)))
    if mistakes:
        raise Mistakes(mistakes)
    return decided
