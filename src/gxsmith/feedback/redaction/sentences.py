"""Decide whether a sentence may be shown at all: it must be about software, and about no person or secret."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from msgspec import Struct

from gxsmith.feedback.redaction.findings import Kind, Span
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
        | \b[Tt]he\ (?:key|pin)\ (?:is|was|to)\ (?!\w+(?:ed|ing|ly)\b|(?:an?|the|not?|never|still|also|absent|in)\b)""",
    re.VERBOSE,
)
_GIVEN_ACCOUNT = re.compile(r"(?i)\b(?:user|uid|account)=(?![$<])\w")  # user=kim
_OWN_WORK = re.compile(  # our new method
    r"(?i)\b(?:our|my) (?:[\w-]+ ){0,2}"
    r"(?:method|protocol|assay|formula|model|algorithm|result|finding|score|scoring|panel|product|study|trial)s?\b"
)
_OWN_MACHINE = re.compile(  # our summit cluster
    r"(?i)\b(?:our|my) (?!test|local|own|galaxy|compute|slurm)[\w-]+ (?:cluster|server|host|machine|node|queue)\b"
)
# Each private topic has a list of words in topics.yml, and a pattern for what no single word shows.
_TOPICS = {
    Kind.CREDENTIAL: _GIVEN_SECRET,
    Kind.CONFIDENTIAL: _OWN_WORK,
    Kind.PERSONAL: _GIVEN_ACCOUNT,
    Kind.HOST: _OWN_MACHINE,
}
# A secret that is spoken of with no room for its value: "an API key is needed", "the password parameter."
_NEEDED_SECRET = re.compile(
    r"""(?:(?:API|admin|user)\ key|password|credentials?|--\w+_key)
        (?=\ (?:is|are|was)\ (?:not\ )?(?:needed|required|missing)\b
          | \ (?:flag|option|parameter|field)(?:\.?$|\ type\b))
        | \b(?:needs?|requires?|without|for)\ an?\ (?:(?:API|admin|user)\ key|password)(?=\.?$)""",
    re.VERBOSE,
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

    def pieces(self) -> list[Span]:
        """The chunks that cannot be shown even if the sentence can."""
        return [
            Span(chunk.start, chunk.end, verdict.withheld, sure=verdict.withheld in _PLACES)
            for chunk, verdict in zip(self.chunks, self.verdicts, strict=True)
            if verdict.withheld and not (self.is_published and verdict.withheld in _PROSE)
        ]

    def count(self, standing: Standing) -> int:
        """How many chunks have this standing."""
        return sum(verdict.standing == standing for verdict in self.verdicts)


def withheld_from(sentences: Sequence[Sentence], nearby: Collection[Kind] = ()) -> list[Span]:
    """What to withhold from the sentences of one text. ``nearby`` is what was withheld from those that it supports."""
    topics = [_private_topic(sentence) for sentence in sentences]
    spreading = next((topic for topic in _TOPICS if topic in topics or topic in nearby), None)
    spans = []
    for sentence, topic in zip(sentences, topics, strict=True):
        if not sentence.chunks:
            continue
        pieces = sentence.pieces()
        if topic:
            spans.append(Span(sentence.start, sentence.end, topic, sure=_gives_away(sentence, topic)))
        elif Kind.CONFIDENTIAL in topics or (spreading and not _is_plainly_technical(sentence)):
            # What is private often goes on in the next sentence, and a mark of confidence may cover all of them.
            spans.append(Span(sentence.start, sentence.end, spreading or Kind.CONFIDENTIAL))
        elif not sentence.is_published and (kind := _unrecognised(sentence)):
            spans.append(Span(sentence.start, sentence.end, kind))
        spans += pieces
    return spans


@lru_cache(maxsize=65_536)
def _forms(chunk: str) -> tuple[tuple[str, str], ...]:
    return tuple((part.lower(), base_form(part)) for part in parts_of(chunk))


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


def _private_topic(sentence: Sentence) -> Kind | None:
    is_known = all(verdict.standing >= Standing.GENERAL for verdict in sentence.verdicts)
    phrases = _phrases(_NEEDED_SECRET.sub("_", sentence.prose) if is_known else sentence.prose)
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
    is_known = all(verdict.standing >= Standing.GENERAL for verdict in sentence.verdicts)
    has_value = re.search(r"""\d|["`:=\u201c]|\s'|^(?:It|That|This) (?:is|was)\b|^The(?:y|ir)\b""", sentence.prose)
    is_whole = sentence.count(Standing.SOFTWARE) > 0 and len(sentence.chunks) >= _SHORTEST_STATEMENT
    return is_known and not has_value and is_whole


def _unrecognised(sentence: Sentence) -> Kind | None:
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
        is_remark = len(verdicts) <= _LONGEST_REMARK and all(it.standing == Standing.GENERAL for it in verdicts)
        return None if is_remark else Kind.SENTENCE
    foreign = len(unknown) + sum(verdict.is_stray and not verdict.withheld for verdict in verdicts) / 2
    if len(unknown) > _MOST_UNKNOWN or foreign > max(_MOST_UNKNOWN_SHARE * len(verdicts), 1):
        return Kind.SENTENCE
    return Kind.SENTENCE if _has_stray_phrase(sentence) else None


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
