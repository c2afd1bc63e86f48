"""Find runs of words that do not read as prose. Even if each word is known, such a run may be a secret or a title."""

from collections.abc import Iterator

from msgspec import Struct

from gxsmith.feedback.redaction.findings import Kind, Span
from gxsmith.feedback.redaction.lists import is_grammar, is_memorable, listed
from gxsmith.feedback.redaction.topics import has_word_of
from gxsmith.feedback.redaction.vocabulary import Standing
from gxsmith.feedback.redaction.words import Sentence
from gxsmith.patterns import lazy_regex

__all__ = ["odd_phrases"]

_PLAIN_WORD = lazy_regex(r"[a-z]{2,}")
_QUOTATION_MARKS = frozenset("\"'\u201c\u201d\u2018\u2019")
_MOST_BARE_WORDS = 2
"""How many everyday words may stand in a run that no article introduces. An article allows one more.

A word that reports often use counts half.
"""
_SHORTEST_PHRASE = 3


class _Run(Struct):
    """The places of some words with no grammar between them: no function word, inflection or punctuation mark."""

    places: list[int]
    has_article: bool


def odd_phrases(sentence: Sentence) -> Iterator[Span]:
    """Each run of words that may be a passphrase, a title or a diagnosis."""
    if sentence.is_foreign or sentence.is_published:
        return
    is_about_access = has_word_of(sentence, "access")
    for run in _runs(sentence):
        if len(run.places) > 1 and _is_odd(run, sentence, is_about_access):
            if is_about_access:
                yield Span(sentence.start, sentence.end, Kind.CREDENTIAL)
            yield Span(sentence.chunks[run.places[0]].start, sentence.chunks[run.places[-1]].end, Kind.PHRASE)
    if not sentence.is_known():
        yield from _odd_quotations(sentence)


def _is_odd(run: _Run, sentence: Sentence, is_about_access: bool) -> bool:
    judged = [(sentence.chunks[place].text, sentence.verdicts[place]) for place in run.places]
    everyday = [word for word, verdict in judged if verdict.standing < Standing.SOFTWARE and is_memorable(word)]
    of_reports = sum(word in listed("reporting") for word in everyday)
    if len(everyday) - of_reports / 2 > _MOST_BARE_WORDS + run.has_article:
        return True
    if run.has_article or not everyday:
        return False
    has_unknown = any(verdict.withheld for _, verdict in judged)
    return is_about_access or (has_unknown and len(judged) >= _SHORTEST_PHRASE)


def _runs(sentence: Sentence) -> Iterator[_Run]:
    run = _Run([], has_article=False)
    for place, (chunk, verdict) in enumerate(zip(sentence.chunks, sentence.verdicts, strict=True)):
        word = chunk.text.lower() if chunk.opens_line else chunk.text
        is_bare = bool(_PLAIN_WORD.fullmatch(word)) and (verdict.is_stray or not is_grammar(word))
        if is_bare:
            run.places.append(place)
        if chunk.after or not is_bare:
            yield run
            # After "to" or "must", the first word is a verb, and counts as little as an article does.
            run = _Run([], not chunk.after and (word in listed("determiners") or word in listed("before a verb")))
    yield run


def _odd_quotations(sentence: Sentence) -> Iterator[Span]:
    """Each quotation of several words that has an unknown one, since the others may belong to it."""
    start, has_unknown = None, False
    for chunk, verdict in zip(sentence.chunks, sentence.verdicts, strict=True):
        if start is None and not _QUOTATION_MARKS.isdisjoint(chunk.before):
            start, has_unknown = chunk.start, False
        has_unknown = has_unknown or (verdict.is_stray and bool(verdict.withheld))
        if start is not None and (not _QUOTATION_MARKS.isdisjoint(chunk.after) or chunk is sentence.chunks[-1]):
            if has_unknown and start < chunk.start:
                yield Span(start, chunk.end, Kind.PHRASE)
            start = None
