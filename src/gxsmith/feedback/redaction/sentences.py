"""Decide whether a sentence may be shown at all: it must be about software, and about no person or secret."""

from collections.abc import Collection, Sequence

from gxsmith.feedback.redaction.findings import PLACES, Kind, Span
from gxsmith.feedback.redaction.mentions import leads_to_value
from gxsmith.feedback.redaction.passphrases import odd_phrases
from gxsmith.feedback.redaction.topics import TOPICS, gives_away, has_word_of, named_topic, told_topic
from gxsmith.feedback.redaction.vocabulary import Standing
from gxsmith.feedback.redaction.words import Sentence, Verdict
from gxsmith.patterns import lazy_regex

__all__ = ["withheld_from"]

_OTHER_ALPHABET = lazy_regex(r"[^\W\x00-\x7f]")  # ł, 患
_FORMULA = lazy_regex(r"\d ?[*^] ?[\w(]|[\w)] ?[*^] ?\d|\w \* \w.{0,80} [+/-] \w")  # 0.7*depth, a * b + c
_TABLE_ROW = lazy_regex(r"\S\t+\S.*\t|\S \| .+ \| \S|(?:[^\s,;]{1,40}[,;]){3}\S|\d, ?[MF]\b")  # a,b,c,d
_SIGN_OF_DATA = lazy_regex(r"[*^\t|,;]")  # each formula and each row has one
_HEADER_ROW = lazy_regex(r"(?<![\w,])(?=[a-z,]*[_\d])sample\w*(?:,[a-z]\w+)+(?![\w,])")  # sample,fastq_1,fastq_2
_DIGITS = lazy_regex(r"(?i)(?:\b(?:\d|zero|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]{0,2}){4}")  # 4 8 2 1
_VALUE = lazy_regex(r"""\d|["`:=\u201c]|\s'""")  # 12, "x", a: b
_PARTICULARS = lazy_regex(r"""(?:["(:\u201c]|\s')\ ?\w+(?:\ \w+){2}""")  # (a few words)
_GOES_ON = lazy_regex(r"(?:It|That|This) (?:is|was) (?!an? |not? )|The(?:y|ir)\b")  # "It is x"
_MOST_UNKNOWN_SHARE = 1 / 3
"""The largest share of a sentence's chunks that may be unknown or foreign to the field."""
_MOST_UNKNOWN = 4
"""How many unknown words, codes and numbers a sentence about software may have."""
_SHORTEST_STATEMENT = 6
"""A shorter sentence beside a secret could be the secret."""
_LONGEST_REMARK = 6
"""A sentence of this many plain words needs no term of software."""


def withheld_from(sentences: Sequence[Sentence], nearby: Collection[Kind] = ()) -> list[Span]:
    """What to withhold from the sentences of one text. ``nearby`` is what was withheld from those that it supports."""
    sentences = [sentence for sentence in sentences if sentence.chunks]
    named = [named_topic(sentence) for sentence in sentences]
    told = [topic and told_topic(sentence) for sentence, topic in zip(sentences, named, strict=True)]
    unrecognised = [_unrecognised(sentence) for sentence in sentences]
    # What is private often goes on in the next sentence, and a mark of confidence may cover all of them.
    spreading = next((topic for topic in TOPICS if topic in told or topic in nearby), None)
    # The lists cannot tell whether an unknown sentence in another language speaks of something private.
    if any(unrecognised) and any(sentence.is_foreign for sentence in sentences):
        spreading = spreading or Kind.SENTENCE
    is_report = any(it.is_about_software() and not kind for it, kind in zip(sentences, unrecognised, strict=True))
    spans = []
    for sentence, name, topic, kind in zip(sentences, named, told, unrecognised, strict=True):
        if topic:
            kind = topic
        elif Kind.CONFIDENTIAL in told or (spreading and not _is_plainly_technical(sentence)):
            kind = spreading
        elif Kind.CREDENTIAL in named and not name and _may_give_secret(sentence):
            kind = Kind.CREDENTIAL
        elif sentence.is_published:
            kind = None
        elif not kind and not sentence.is_about_software() and not _is_remark(sentence, in_report=is_report):
            kind = Kind.SENTENCE
        if kind:
            spans.append(Span(sentence.start, sentence.end, kind, sure=bool(topic) and gives_away(sentence, kind)))
        spans += [*odd_phrases(sentence), *sentence.pieces()]
    return spans


def _is_plainly_technical(sentence: Sentence) -> bool:
    """Whether a sentence is safe even beside a private one: all known, with terms of software and no values."""
    is_whole = sentence.is_about_software() and len(sentence.chunks) >= _SHORTEST_STATEMENT
    return is_whole and not _VALUE.search(sentence.prose) and not _may_give_secret(sentence)


def _may_give_secret(sentence: Sentence) -> bool:
    """Whether a sentence could hold the value of a secret that another sentence has named."""
    has_verb = any(chunk.text.endswith("ed") or chunk.text in ("is", "was") for chunk in sentence.chunks)
    is_fragment = len(sentence.chunks) < _SHORTEST_STATEMENT and not has_verb
    is_led_to = leads_to_value(sentence.prose) or bool(_GOES_ON.match(sentence.prose))
    return is_fragment or is_led_to or not sentence.is_known() or any(odd_phrases(sentence))


def _words(sentence: Sentence) -> list[Verdict]:
    """The verdicts on all but a sentence's addresses and paths, which say nothing about what it is about."""
    return [verdict for verdict in sentence.verdicts if verdict.withheld not in PLACES]


def _unrecognised(sentence: Sentence) -> Kind | None:
    """Why a sentence is not recognised as prose of known words, or None if it is."""
    if len(sentence.verdicts) == 1:
        return None  # a name, judged as a chunk
    prose = _HEADER_ROW.sub("_", sentence.prose) if "," in sentence.prose and sentence.is_known() else sentence.prose
    if _DIGITS.search(prose) or (_SIGN_OF_DATA.search(prose) and (_FORMULA.search(prose) or _TABLE_ROW.search(prose))):
        return Kind.DATA
    if _OTHER_ALPHABET.search(prose):
        return Kind.SENTENCE
    if not sentence.is_known() and _has_too_much_unknown(sentence):
        return Kind.SENTENCE
    return Kind.SENTENCE if sentence.is_foreign and has_word_of(sentence, "affairs") else None


def _has_too_much_unknown(sentence: Sentence) -> bool:
    verdicts = _words(sentence)
    unknown = sum(bool(verdict.withheld) for verdict in verdicts)
    strays = sum(verdict.is_stray and not verdict.withheld for verdict in verdicts)
    if any(verdict.withheld not in (None, Kind.NUMBER) for verdict in verdicts) and has_word_of(sentence, "sensitive"):
        return True
    # An unknown name may be that of a tool. It may as well be that of whoever owns what the sentence tells.
    judged = zip(sentence.chunks, sentence.verdicts, strict=True)
    names = [chunk.text for chunk, verdict in judged if verdict.withheld == Kind.NAME and not verdict.standing]
    if names and (_tells_particulars(sentence) or any(name.endswith(("'s", "\u2019s")) for name in names)):
        return True
    return unknown > _MOST_UNKNOWN or unknown + strays / 2 > max(_MOST_UNKNOWN_SHARE * len(verdicts), 1)


def _tells_particulars(sentence: Sentence) -> bool:
    return bool(_PARTICULARS.search(sentence.prose)) or has_word_of(sentence, "affairs")


def _is_remark(sentence: Sentence, *, in_report: bool) -> bool:
    """Whether a sentence with no term of software is of everyday words, and is short or goes on with a report."""
    verdicts = _words(sentence)
    if len(sentence.verdicts) == 1:
        return True
    if any(verdict.standing != Standing.GENERAL and verdict.withheld != Kind.NUMBER for verdict in verdicts):
        return False
    if leads_to_value(sentence.prose):
        return False
    if len(verdicts) <= _LONGEST_REMARK and sentence.is_known():
        return True
    is_about_affairs = has_word_of(sentence, "affairs") or has_word_of(sentence, "sensitive")
    return in_report and not is_about_affairs and has_word_of(sentence, "reporting")
