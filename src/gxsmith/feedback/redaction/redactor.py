"""Replace everything private in a text with a placeholder that names its kind."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from gxsmith.feedback.redaction.credentials import CREDENTIAL, credential_rules
from gxsmith.feedback.redaction.people import PARTICIPANT, PEOPLE_RULES
from gxsmith.feedback.redaction.places import HOST, PATH, Places, account_names
from gxsmith.feedback.redaction.rules import Found

__all__ = ["PLACEHOLDER", "Redactor", "placeholder", "visible"]

PLACEHOLDER = re.compile(r"\[redacted: ([a-zA-Z -]{1,30})\]")
_WORD = re.compile(r"[^\W_]+")
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    r"\U000e0000-\U000e007f]"
)
_LONGEST_KNOWN = 12
_TOKEN_REST = re.compile(r"[A-Za-z0-9]*")


def placeholder(kind: str) -> str:
    """What stands in for something that was removed."""
    return f"[redacted: {kind}]"


def visible(text: str) -> str:
    """The text without colour codes, control characters and characters of no width, which could hide a secret."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", re.sub("\r\n?|[\u2028\u2029]", "\n", text)))


class Redactor:
    """Redacts by pattern, by the user's terms, and by what it has seen to be private in other texts."""

    def __init__(
        self,
        *,
        terms: Iterable[str] = (),
        public: Iterable[str] = (),
        folders: Iterable[Path] = (),
        slugs: Iterable[str] = (),
    ) -> None:
        folders = list(folders)
        self._places = Places(public, folders, slugs)
        spellings = sorted(filter(None, map(_any_spelling, terms)), key=len, reverse=True)
        self._terms = re.compile("|".join(spellings) or "(?!)", re.IGNORECASE)
        self._scanned: dict[str, tuple[str, list[Found]]] = {}
        self._known: dict[tuple[str, ...], str] = {}
        self._first_words: set[str] = set()

    def learn(self, texts: Iterable[str]) -> None:
        """Note each key, account, host and participant in the texts, to remove it where no pattern would tell."""
        for original in texts:
            if original in self._scanned:
                continue
            text, spans = self._scan(original)
            for found in spans:
                value = text[found.start : found.end]
                if found.kind == PATH:
                    for name in account_names(value):
                        self._know(name, "account name")
                elif found.kind in (CREDENTIAL, PARTICIPANT, HOST) and len(value) > 4 and not _is_common(value):
                    self._know(value, found.kind)
            if text != original:  # the path to a run folder is gone from the text by now
                for name in account_names(original):
                    self._know(name, "account name")

    def __call__(self, original: str) -> str:
        """The text as it may be shown to anyone."""
        text, spans = self._scan(original)
        kept = [Found(*match.span(), match[1]) for match in PLACEHOLDER.finditer(text) if match[1] in _KINDS]
        pieces, end = [], 0
        for found in sorted([*kept, *spans, *self._find_known(text)], key=lambda span: (span.start, -span.end)):
            if found.start >= end:
                pieces += [text[end : found.start], placeholder(found.kind)]
            end = max(end, found.end)
        return "".join([*pieces, text[end:]])

    def _scan(self, original: str) -> tuple[str, list[Found]]:
        if original not in self._scanned:
            text = self._places.shorten_run_folders(visible(original))
            self._scanned[original] = text, [_trimmed(text, found) for found in self._find(text)]
        return self._scanned[original]

    def _find(self, text: str) -> Iterator[Found]:
        if not text:
            return
        lowered = text.lower()
        for rule in (*credential_rules(), *PEOPLE_RULES):
            yield from rule.find(text, lowered)
        yield from self._places.find(text, lowered)
        yield from (Found(*match.span(), "listed term") for match in self._terms.finditer(text))

    def _know(self, value: str, kind: str) -> None:
        words = tuple(word.lower() for word in _WORD.findall(value))
        if len("".join(words)) > 3 and len(words) <= _LONGEST_KNOWN:
            self._known.setdefault(words, kind)
            self._first_words.add(words[0])

    def _find_known(self, text: str) -> Iterator[Found]:
        if self._first_words.isdisjoint(_WORD.findall(text.lower())):
            return
        matches = list(_WORD.finditer(text))
        words = [match[0].lower() for match in matches]
        for first, word in enumerate(words):
            if word in self._first_words:
                for last in range(first, min(first + _LONGEST_KNOWN, len(words))):
                    if kind := self._known.get(tuple(words[first : last + 1])):
                        yield Found(matches[first].start(), matches[last].end(), kind)


_KINDS = {
    *(CREDENTIAL, PARTICIPANT, HOST, PATH, "private URL", "query", "e-mail address", "personal detail"),
    *("account name", "listed term", "quotation"),
}


def _any_spelling(term: str) -> str:
    """A pattern for the term with any separators, so that "Blue Heron" also finds blue-heron and BlueHeron."""
    words = _WORD.findall(visible(term))
    return r"(?:[\W_]|%20){0,3}".join(map(re.escape, words)) if len("".join(words)) > 1 else re.escape(term.strip())


def _is_common(value: str) -> bool:
    """Whether a value is so ordinary that removing it everywhere would remove much else."""
    return bool(re.fullmatch(r"\W*[a-z_ ]+\W*", value))


def _trimmed(text: str, found: Found) -> Found:
    """The span without spaces at its ends, and to the end of the token for a pattern that stops short."""
    value = text[found.start : found.end]
    start, end = found.end - len(value.lstrip()), found.start + len(value.rstrip())
    if found.kind == CREDENTIAL and value[-1].isalnum() and (rest := _TOKEN_REST.match(text, end)):
        end = rest.end()
    return Found(start, max(start, end), found.kind)
