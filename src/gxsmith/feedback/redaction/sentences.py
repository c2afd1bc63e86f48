"""Decide whether a sentence may be shown at all: it must be about software, and about no person or secret."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from msgspec import Struct

from gxsmith.feedback.redaction.findings import Kind, Span
from gxsmith.feedback.redaction.languages import without_accents
from gxsmith.feedback.redaction.mentions import leads_to_value, without_mentions
from gxsmith.feedback.redaction.text import Chunk, parts_of
from gxsmith.feedback.redaction.vocabulary import Standing, base_form, is_name, listed, unlisted_words
from gxsmith.feedback.redaction.words import Verdict, is_capitalised

__all__ = ["Sentence", "withheld_from"]

_LONGEST_PHRASE = 3
_PLACES = (Kind.URL, Kind.HOST, Kind.PATH, Kind.EMAIL)
_PROSE = (Kind.WORD, Kind.NAME, Kind.NUMBER)
_MEDICAL_ENDING = re.compile(r"[a-z]{3}(?:itis|a?emia|oma|osis|pathy|ectomy|plasia|trophy|phrenia)$")  # nephritis
_OTHER_ALPHABET = re.compile(r"[^\W\x00-\x7f]")  # ł, 患
# A value that is given to a key or a token: key=x, "token": "x", -u admin:x, the key is "x".
_GIVEN_SECRET = re.compile(
    r"""(?:(?i:token|\bpass|_pass|\bauth)|[A-Z]_KEY|[?&]key)["']?(?:=|:\ ?["'])["']?(?![$<]|null)\w
        | (?<!\S)(?:-u|--user)[\ =]\S+:\S | \bPIN\b | \b(?:admin|root|guest)(?::|\ ?/\ ?)\w
        | \b[Tt]he\ (?:key|pin)\ (?:is|was|to)\ (?!\w+(?:ed|ing|ly)\b|(?:an?|the|not?|never|still|also|absent|in)\b
            |(?:taken|chosen|written|given|kept|left|lost|set|read|made|found|built)\ (?:from|by|in|at|on|out)\b)""",
    re.VERBOSE,
)
_GIVEN_PERSON = re.compile(  # user=kim, a BRCA1 deletion
    r"(?i:\b(?:user|uid|account)=(?![$<])\w)|\b[A-Z]{2,}\d[A-Z\d]* (?:deletion|duplication|mutation|variant)\b"
)
_OWN_WORK = re.compile(  # our new method
    r"(?i)\b(?:our|my) (?:[\w-]+ ){0,2}"
    r"(?:method|protocol|assay|formula|model|algorithm|result|finding|score|scoring|panel|product|study|trial)s?\b"
    r"|конфиденц|секрет|тайн|закрыт|опублик|патент|внутренн"  # Russian stems: confidential, secret, unpublished
)
_OWN_MACHINE = re.compile(  # our summit cluster
    r"(?i)\b(?:our|my) (?!test|local|own|galaxy|compute|slurm)[\w-]+ (?:cluster|server|host|machine|node|queue)\b"
)
# Each private topic has a list of words in topics.yml, and a pattern for what no single word shows.
_TOPICS = {
    Kind.CREDENTIAL: _GIVEN_SECRET,
    Kind.CONFIDENTIAL: _OWN_WORK,
    Kind.PERSONAL: _GIVEN_PERSON,
    Kind.HOST: _OWN_MACHINE,
}
# "who" that asks, or that is said of anybody: "a user who follows the Mold", "it does not say who".
_ANYBODY = re.compile(
    r"(?i)\b(?:(?:users?|readers?|maintainers?|agents?|authors?|anyone|about|say|know) who|^people who)\b"
)
_FORMULA = re.compile(r"\d ?[*^] ?[\w(]|[\w)] ?[*^] ?\d|\w \* \w.{0,80} [+/-] \w")  # 0.7*depth, a * b + c
_TABLE_ROW = re.compile(r"\S\t+\S.*\t|\S \| .+ \| \S|(?:[^\s,;]{1,40}[,;]){3}\S|\d, ?[MF]\b")  # a,b,c,d
_DIGITS = re.compile(r"(?i)(?:\b(?:\d|zero|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]{0,2}){4}")  # 4 8 2 1
_QUOTATION_MARKS = frozenset("\"'\u201c\u201d\u2018\u2019")
_MOST_UNKNOWN_SHARE = 0.25
"""The largest share of a sentence's chunks that may be unknown or foreign to the field."""
_MOST_UNKNOWN = 2
"""How many unknown words, codes and numbers a sentence about software may have."""
_SHORTEST_STATEMENT = 6
"""A shorter sentence beside a secret could be the secret."""
_LONGEST_REMARK = 6
"""A sentence of this many plain words needs no term of software."""


class Sentence(Struct, frozen=True):
    """A sentence's place in its text, its chunks and the verdict on each. ``prose`` is its text, less public paths."""

    start: int
    end: int
    prose: str
    chunks: Sequence[Chunk]
    verdicts: Sequence[Verdict]
    is_published: bool = False
    """Whether it is in a quotation that a decision publishes, and so may be about anything, in any words."""
    is_foreign: bool = False
    """Whether it was recognised in a language other than English."""

    def pieces(self) -> list[Span]:
        """The chunks that cannot be shown even if the sentence can."""
        return [
            Span(chunk.start, chunk.end, verdict.withheld, sure=verdict.withheld in _PLACES)
            for chunk, verdict in zip(self.chunks, self.verdicts, strict=True)
            if verdict.withheld and not (self.is_published and verdict.withheld in _PROSE)
        ]

    def is_known(self) -> bool:
        """Whether every chunk is on gxsmith's own lists."""
        return all(verdict.standing >= Standing.GENERAL for verdict in self.verdicts)

    def count(self, standing: Standing) -> int:
        """How many chunks have this standing."""
        return sum(verdict.standing == standing for verdict in self.verdicts)


def withheld_from(sentences: Sequence[Sentence], nearby: Collection[Kind] = ()) -> list[Span]:
    """What to withhold from the sentences of one text. ``nearby`` is what was withheld from those that it supports."""
    sentences = [sentence for sentence in sentences if sentence.chunks]
    named = [_private_topic(sentence, sentence.prose) for sentence in sentences]
    topics = [topic and _told_topic(sentence) for sentence, topic in zip(sentences, named, strict=True)]
    spreading = next((topic for topic in _TOPICS if topic in named or topic in nearby), None)
    # The lists cannot tell whether an unknown sentence in another language speaks of something private.
    if any(sentence.is_foreign for sentence in sentences) and any(map(_unrecognised, sentences)):
        spreading = spreading or Kind.SENTENCE
    is_report = any(sentence.count(Standing.SOFTWARE) and not _unrecognised(sentence) for sentence in sentences)
    spans = []
    for sentence, name, topic in zip(sentences, named, topics, strict=True):
        if topic:
            spans.append(Span(sentence.start, sentence.end, topic, sure=_gives_away(sentence, topic)))
        elif Kind.CONFIDENTIAL in topics or (spreading and not name and not _is_plainly_technical(sentence)):
            # What is private often goes on in the next sentence, and a mark of confidence may cover all of them.
            spans.append(Span(sentence.start, sentence.end, spreading or Kind.CONFIDENTIAL))
        elif not sentence.is_published and (kind := _unrecognised(sentence, in_report=is_report)):
            spans.append(Span(sentence.start, sentence.end, kind))
        spans += sentence.pieces()
    return spans


@lru_cache(maxsize=65_536)
def _forms(chunk: str) -> tuple[tuple[str, str], ...]:
    return tuple((part.lower(), base_form(part)) for part in parts_of(without_accents(chunk)))


def _phrases(prose: str) -> set[str]:
    """The words of a sentence, as written and in their base forms, and its runs of words joined by ``_``."""
    forms = [form for chunk in prose.split() for form in _forms(chunk)]
    phrases = {word for form in forms for word in form}
    for index, form in enumerate(forms):
        if not _phrase_starts().isdisjoint(form):
            for words in zip(*forms[index : index + _LONGEST_PHRASE], strict=True):
                phrases.update("_".join(words[:length]) for length in range(2, _LONGEST_PHRASE + 1))
    return phrases


@cache
def _phrase_starts() -> frozenset[str]:
    phrases = [phrase for topic in (*_TOPICS, "sensitive") for phrase in listed(topic)]
    return frozenset(phrase.partition("_")[0] for phrase in phrases if "_" in phrase)


def _told_topic(sentence: Sentence) -> Kind | None:
    """The private topic of a sentence, unless it only names a field or a need, as in "the password field"."""
    may_only_name = sentence.is_known() and all(
        verdict.standing == Standing.SOFTWARE or _is_word_of_reports(chunk.text)
        for chunk, verdict in zip(sentence.chunks, sentence.verdicts, strict=True)
    )
    return _private_topic(sentence, without_mentions(sentence.prose) if may_only_name else sentence.prose)


def _is_word_of_reports(chunk: str) -> bool:
    """Whether a chunk is one of the few everyday words that may stand beside the name of a private topic."""
    lists = [listed(name) for name in ("reporting", "determiners", "function words", "mentioned", "beside a mention")]
    return all(any(word in words for word in form for words in lists) for form in _forms(chunk))


def _private_topic(sentence: Sentence, prose: str) -> Kind | None:
    phrases = _phrases(_ANYBODY.sub("_", prose) if sentence.is_known() else prose)
    for topic, pattern in _TOPICS.items():
        if not phrases.isdisjoint(listed(topic)) or pattern.search(sentence.prose):
            return topic
    if _names_somebody(sentence) or any(_MEDICAL_ENDING.search(word) for word in phrases):
        return Kind.PERSONAL
    return None


def _names_somebody(sentence: Sentence) -> bool:
    """Whether a sentence has a known name, or an unknown one of two words."""
    judged = list(zip(sentence.chunks, sentence.verdicts, strict=True))
    words = [parts_of(chunk.text)[0] for chunk, verdict in judged if verdict.withheld == Kind.NAME]
    if any(word.lower() in listed("names") or (is_name(word) and unlisted_words(word)) for word in words):
        return True
    for (first, _), (second, verdict) in pairwise(judged):
        if all(it.text.isupper() and it.text.lower() in listed("names") for it in (first, second)):
            return True
        is_pair = verdict.withheld == Kind.NAME and is_capitalised(first) and not first.after
        if is_pair and unlisted_words(second.text) and (unlisted_words(first.text) or not first.opens_line):
            return True
    return False


def _gives_away(sentence: Sentence, topic: Kind) -> bool:
    """Whether a sentence on a private topic has a code, or for a person a name, and so more than the topic alone."""
    telling = (Kind.CODE, Kind.NAME) if topic == Kind.PERSONAL else (Kind.CODE,)
    is_stated = not _phrases(sentence.prose).isdisjoint(listed(topic)) or topic == Kind.CREDENTIAL
    return is_stated and any(verdict.withheld in telling for verdict in sentence.verdicts)


def _is_plainly_technical(sentence: Sentence) -> bool:
    """Whether a sentence is safe even beside a private one: all known, with terms of software and no values."""
    has_value = re.search(r"""\d|["`:=\u201c]|\s'|^(?:It|That|This) (?:is|was)\b|^The(?:y|ir)\b""", sentence.prose)
    is_whole = sentence.count(Standing.SOFTWARE) > 0 and len(sentence.chunks) >= _SHORTEST_STATEMENT
    return sentence.is_known() and is_whole and not has_value and not leads_to_value(sentence.prose)


def _unrecognised(sentence: Sentence, *, in_report: bool = False) -> Kind | None:
    """Why a sentence is not recognised as one about software, or None if it is."""
    verdicts = [verdict for verdict in sentence.verdicts if verdict.withheld not in _PLACES]
    unknown = [verdict for verdict in verdicts if verdict.withheld]
    if len(sentence.verdicts) == 1:
        return None  # a name, judged as a chunk
    if any(pattern.search(sentence.prose) for pattern in (_FORMULA, _TABLE_ROW, _DIGITS)):
        return Kind.DATA
    if _OTHER_ALPHABET.search(sentence.prose):
        return Kind.SENTENCE
    if (unknown or any(verdict.is_stray for verdict in verdicts)) and not _phrases(sentence.prose).isdisjoint(
        listed("sensitive")
    ):
        return Kind.SENTENCE
    if not sentence.count(Standing.SOFTWARE):
        return None if _is_remark(sentence, verdicts, in_report=in_report) else Kind.SENTENCE
    foreign = len(unknown) + sum(verdict.is_stray and not verdict.withheld for verdict in verdicts) / 2
    if len(unknown) > _MOST_UNKNOWN or foreign > max(_MOST_UNKNOWN_SHARE * len(verdicts), 1):
        return Kind.SENTENCE
    return Kind.SENTENCE if _has_stray_phrase(sentence) else None


def _is_remark(sentence: Sentence, verdicts: Sequence[Verdict], *, in_report: bool) -> bool:
    """Whether a sentence with no term of software is all everyday words, and is short or goes on with a report."""
    if any(verdict.standing != Standing.GENERAL for verdict in verdicts) or leads_to_value(sentence.prose):
        return False
    if len(verdicts) <= _LONGEST_REMARK:
        return True
    phrases = _phrases(sentence.prose)
    is_about_affairs = not phrases.isdisjoint(listed("affairs") | listed("sensitive"))
    return in_report and not is_about_affairs and not phrases.isdisjoint(listed("reporting"))


def _has_stray_phrase(sentence: Sentence) -> bool:
    """Whether words from outside the field are part of a phrase, which may be a passphrase, a title or a diagnosis."""
    is_quoted = False
    for chunk, verdict in zip(sentence.chunks, sentence.verdicts, strict=True):
        opens, closes = (not _QUOTATION_MARKS.isdisjoint(marks) for marks in (chunk.before, chunk.after))
        is_stray = verdict.is_stray or verdict.withheld == Kind.NAME
        if is_stray and (is_quoted or (opens and not closes)):
            return True
        is_quoted = (is_quoted or opens) and not closes
    return any(
        (first.is_stray or second.is_stray) and max(first.standing, second.standing) < Standing.GENERAL
        for first, second in pairwise(sentence.verdicts)
    )
