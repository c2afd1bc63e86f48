"""Replace all that is not known to be public with a placeholder that names its kind."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from gxsmith.feedback.redaction.findings import OWN_PLACEHOLDER, Kind, Span, Withheld, joined, with_placeholders
from gxsmith.feedback.redaction.languages import foreign_words, without_accents
from gxsmith.feedback.redaction.lists import one_of
from gxsmith.feedback.redaction.places import Places, RunFolders, account_names, spaced_paths
from gxsmith.feedback.redaction.quotations import long_quotations
from gxsmith.feedback.redaction.sentences import withheld_from
from gxsmith.feedback.redaction.text import Chunk, chunks_of, runs_of, sentence_spans, squeezed, visible
from gxsmith.feedback.redaction.vocabulary import Standing, Vocabulary, is_english
from gxsmith.feedback.redaction.words import Sentence, Verdict, WordJudge
from gxsmith.patterns import lazy_regex

__all__ = ["Redactor"]

# The name of a public project, or a citation: "Genome in a Bottle", "Love et al. 2014", "doi:10.1186/s13059".
_PUBLIC_PHRASE = lazy_regex(
    rf"\b(?:{one_of('public phrases')}|(?:doi:|https://doi\.org/)10\.\d{{4,5}}/[\w./-]*\w"
    r"|[A-Z][a-z]+ et al\.?,? \(?(?:19|20)\d\d)\b"
)
_SMALL_NUMBER = lazy_regex(r"\d{1,3}")


class Redactor:
    """Screens text by the built-in words, and by what it is told of the run.

    ``terms`` are withheld in any case. ``public`` holds sites and words that the user says are public.
    """

    def __init__(
        self,
        *,
        terms: Iterable[str] = (),
        public: Sequence[str] = (),
        folders: Iterable[Path] = (),
        slugs: Iterable[str] = (),
    ) -> None:
        self._vocabulary = Vocabulary()
        self._vocabulary.declare(word for word in public if "." not in word)
        self._places = Places(site for site in public if "." in site)
        self._words = WordJudge(self._vocabulary, self._places)
        self._words.allow(spelling for name in public for spelling in (name, name.capitalize()))
        self._run_folders = RunFolders(folders, slugs)
        spellings = sorted(filter(None, map(_any_spelling, terms)), key=len, reverse=True)
        self._terms = re.compile("|".join(spellings), re.IGNORECASE) if spellings else None
        self._public_texts: list[str] = []
        self._squeezed = cache(squeezed)  # few ledgers have a long quotation to look up

    def read_public(self, text: str) -> None:
        """Count a text as public: its words may pass, and it may be quoted at any length."""
        self._vocabulary.read(text)
        self._words.forget()
        self._public_texts.append(text)

    def allow(self, names: Iterable[str]) -> None:
        """Let these exact names pass, such as paths on main and the hashes of its files."""
        self._words.allow(names)

    def learn(self, texts: Iterable[str]) -> None:
        """Note the public tools and repositories, and the private accounts, that the texts name in paths."""
        accounts = []
        for text in set(texts):
            if "/" in text or "\\" in text:
                accounts += account_names(text)
                for chunk in chunks_of(text, 0, len(text)):
                    if "/" in chunk.text:
                        self._vocabulary.declare(self._places.public_names(chunk.text))
        self._words.forbid(accounts)
        self._words.forget()

    def __call__(self, original: str) -> str:
        """The text as it may be shown to anyone."""
        return self.screen(original)[0]

    def withheld(self, original: str) -> list[Withheld]:
        """The pieces of a text that are not known to be public."""
        return self.screen(original)[1]

    def screen(
        self, original: str, *, released: Sequence[str] = (), quotations: bool = False, nearby: Collection[Kind] = ()
    ) -> tuple[str, list[Withheld]]:
        """The text as it may be shown, and what was withheld from it.

        The passages in ``released`` pass as they are. With ``quotations``, so do the words of long quotations.
        ``nearby`` holds the kinds that were withheld from a text for which this one is the evidence.
        """
        text = self._run_folders.shorten(visible(original))
        unsettled = _blanked(text, [OWN_PLACEHOLDER, *(self._passage(it) for it in released if it.strip())])
        quoted = joined(long_quotations(unsettled, self._is_public))
        sentences = [self._sentence(unsettled, start, end) for start, end in sentence_spans(unsettled)]
        if quotations:
            sentences = [replace(sentence, is_published=_overlaps(sentence, quoted)) for sentence in sentences]
            quoted = []
        spans = [*quoted, *withheld_from(sentences, nearby), *spaced_paths(unsettled), *self._listed_terms(text)]
        spans = joined(spans)
        return with_placeholders(text, spans), [Withheld(it.kind, text[it.start : it.end], it.sure) for it in spans]

    def without_terms(self, text: str) -> str:
        """A text that was screened before, without the listed terms."""
        text = visible(text)
        return with_placeholders(text, joined(self._listed_terms(text)))

    def for_log(self, original: str) -> str:
        """One of gxsmith's own messages, without the unknown words, codes and places that it quotes from a file."""
        text = self._run_folders.shorten(visible(original))
        sentence = self._sentence(_blanked(text, [OWN_PLACEHOLDER]), 0, len(text))
        pieces = [
            Span(chunk.start, chunk.end, verdict.withheld)
            for chunk, verdict in zip(sentence.chunks, sentence.verdicts, strict=True)
            if verdict.withheld and not _SMALL_NUMBER.fullmatch(chunk.text) and not _is_plain_word(chunk, verdict)
        ]
        return with_placeholders(text, joined([*pieces, *self._listed_terms(text)]))

    def _sentence(self, text: str, start: int, end: int) -> Sentence:
        chunks = chunks_of(text, start, end)
        verdicts = self._words.judge(chunks)
        foreign = foreign_words(chunks, verdicts)
        settled = foreign | dict.fromkeys(self._public_places(chunks, text, start, end), Verdict(Standing.SOFTWARE))
        start = end - len(text[start:end].lstrip())
        prose, position = [], start
        for index in sorted(settled):
            verdicts[index] = settled[index]
            prose += [text[position : chunks[index].start], _in_prose(chunks[index], settled[index])]
            position = chunks[index].end
        return Sentence(start, end, "".join([*prose, text[position:end]]), chunks, verdicts, is_foreign=bool(foreign))

    def _public_places(self, chunks: Sequence[Chunk], text: str, start: int, end: int) -> Iterator[int]:
        """The places of the chunks that are public names, or parts of one."""
        covered = {position for match in _PUBLIC_PHRASE.finditer(text, start, end) for position in range(*match.span())}
        for index, chunk in enumerate(chunks):
            in_phrase = covered and covered.issuperset(range(chunk.start, chunk.end))
            if in_phrase or self._words.is_allowed(chunk.text):
                yield index

    def _listed_terms(self, text: str) -> Iterator[Span]:
        if self._terms is None:
            return
        for match in self._terms.finditer(_blanked(text, [OWN_PLACEHOLDER])):
            yield Span(*match.span(), Kind.TERM, sure=True)

    def _passage(self, passage: str) -> re.Pattern[str]:
        """A pattern for a released passage, however it is wrapped."""
        words = self._run_folders.shorten(visible(passage)).split()
        return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)")

    def _is_public(self, quotation: str) -> bool:
        words = squeezed(quotation)
        return not words or any(words in self._squeezed(text) for text in self._public_texts)


def _in_prose(chunk: Chunk, verdict: Verdict) -> str:
    """What stands for a public name or a foreign word. An unknown word stays, as it may name a private topic."""
    return without_accents(chunk.text) if verdict.withheld else "_"


def _is_plain_word(chunk: Chunk, verdict: Verdict) -> bool:
    return verdict.withheld == Kind.WORD and is_english(chunk.text)


def _overlaps(sentence: Sentence, spans: Iterable[Span]) -> bool:
    return any(span.start < sentence.end and sentence.start < span.end for span in spans)


def _blanked(text: str, settled: Iterable[re.Pattern[str]]) -> str:
    """The text with spaces in place of what needs no judging, so that all else keeps its position."""
    for pattern in settled:
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return text


def _any_spelling(term: str) -> str:
    """A pattern for the term with any separators, so that "Blue Heron" also finds blue-heron and BlueHeron."""
    words = runs_of(visible(term))
    return r"(?:[\W_]|%20){0,3}".join(map(re.escape, words)) if len("".join(words)) > 1 else re.escape(term.strip())
