"""Read ledgers and redact every field, so that nothing after this step holds private text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from gxsmith.artifacts.feedback_ledger import Entry, FeedbackLedger, read_feedback_ledger
from gxsmith.document.digests import digest_of
from gxsmith.errors import GxsmithError, Mistakes, suggest
from gxsmith.feedback.decisions import Decision, Decisions
from gxsmith.feedback.locators import identity, subject_of
from gxsmith.feedback.redaction import Redactor

__all__ = ["Observation", "Screened", "redacted_errors", "screen"]

R = TypeVar("R", bound=Struct)


class Observation(Struct, frozen=True):
    """A redacted entry. ``key`` finds it in its ledger and stays local; ``fingerprint`` finds it on GitHub."""

    entry: Entry
    key: str
    fingerprint: str
    decisions: tuple[Decision, ...] = ()

    def decided(self, kind: str) -> list[Decision]:
        """The decisions of one kind about this entry."""
        return [decision for decision in self.decisions if decision.kind == kind]


class Screened(Struct, frozen=True):
    """The redacted ledgers, their entries with exact copies left out, and the redactor for any further text."""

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
            each.message = redact(each.message)
            each.args = (each.message, each.at, each.hint)
        error.message = errors[0].message
        raise


def screen(paths: Sequence[Path], decisions: Decisions, terms: Sequence[str], public: Sequence[str]) -> Screened:
    """Read and redact the ledgers, and attach each decision to its entries."""
    if not paths:
        raise GxsmithError("no ledger was given")
    ledgers = [read_feedback_ledger(path) for path in paths]
    redact = Redactor(
        terms=[*terms, *decisions.redact],
        public=[*public, *decisions.public],
        folders={folder for path in paths for folder in (path.absolute().parent, path.resolve().parent)},
        slugs={ledger.run_slug for ledger in ledgers},
    )
    records = [record for each in ledgers for record in (each, *each.phases, *each.entries)]
    redact.learn(value for record in records for value in astuple(record) if isinstance(value, str))
    screened = tuple(_redacted_ledger(ledger, redact) for ledger in ledgers)
    pairs: dict[str, tuple[Entry, Entry]] = {}
    for ledger, safe in zip(ledgers, screened, strict=True):
        for entry, shown in zip(ledger.entries, safe.entries, strict=True):
            key = entry.key
            if key not in pairs or entry.status == "open":
                pairs[key] = entry, shown
    decided = _decisions_by_key(decisions, pairs, redact)
    by_key = {key: Observation(it, key, _fingerprint(it), tuple(decided[key])) for key, (_, it) in pairs.items()}
    return Screened(screened, by_key, redact)


def _redacted(record: R, redact: Redactor) -> R:
    return replace(record, **{name: redact(value) for name, value in asdict(record).items() if isinstance(value, str)})


def _redacted_ledger(ledger: FeedbackLedger, redact: Redactor) -> FeedbackLedger:
    lists = ("phases", "entries", "irregularities")
    parts = {name: tuple(_redacted(record, redact) for record in getattr(ledger, name)) for name in lists}
    return replace(_redacted(ledger, redact), **parts)


def _fingerprint(entry: Entry) -> str:
    """Made from redacted text only, so that nobody can test a guess at a secret against it."""
    content = [entry.id, identity(entry.locator), entry.expected.split()]
    return digest_of(content, 12)


def _decisions_by_key(
    decisions: Decisions, pairs: dict[str, tuple[Entry, Entry]], redact: Redactor
) -> defaultdict[str, list[Decision]]:
    named = defaultdict(list)
    for key, (entry, _) in pairs.items():
        named[entry.id].append(key)
        named[key].append(key)
    decided, mistakes = defaultdict(list), []
    for decision in decisions.decisions:
        for name in decision.entries:
            if name not in named:
                hint = suggest(name, (shown.id for _, shown in pairs.values()))
                mistakes.append(GxsmithError(f'no entry has the id or key "{redact(name)}"', decision.at, hint))
        keys = [key for name in decision.entries for key in named.get(name, ())]
        if decision.kind == "merge" and len({subject_of(pairs[key][1].locator) for key in keys}) > 1:
            mistakes.append(GxsmithError("entries about different locators cannot be merged", decision.at))
        safe = replace(decision, entries=tuple(keys), text=redact(decision.text))
        for key in keys:
            decided[key].append(safe)
    if mistakes:
        raise Mistakes(mistakes)
    return decided
