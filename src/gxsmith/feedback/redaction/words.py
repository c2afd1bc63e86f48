"""Judge each chunk of a sentence: is it a known word, a name from code, a count, a version, a hash or an address?"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from gxsmith.feedback.redaction.capitals import Capitals, is_capitalised, is_name_in_capitals
from gxsmith.feedback.redaction.findings import PLACES, Kind, Span
from gxsmith.feedback.redaction.lists import base_form, is_grammar, is_memorable, listed
from gxsmith.feedback.redaction.numbers import HASH, HTTP_STATUS, VERSION, Numbers
from gxsmith.feedback.redaction.places import Places
from gxsmith.feedback.redaction.text import Chunk, parts_of, runs_of
from gxsmith.feedback.redaction.vocabulary import Standing, Vocabulary
from gxsmith.patterns import lazy_regex

__all__ = ["Sentence", "Verdict", "WordJudge"]

_SIGNS = lazy_regex(r"[ -~\u2018\u2019\u201c\u201d\u2026\u2264\u2265\xd7\xb1]*")  # ASCII and some typography
_PROSE_WORD = lazy_regex(r"[A-Za-z][a-z'-]*")  # well-known
_REPOSITORY = lazy_regex(r"(?=.*-)[\w-]+/[\w-]+")  # core-lab/trim
_INITIALS = lazy_regex(r"[A-Z](?:\.-?[A-Z])+")  # J.S
_MEASURE = lazy_regex(  # 84KB, 2s, 9,000-line
    r"[~<>]?\d{1,4}(?:\.\d|,\d{3})?(?:-?(?:[kKMGT]i?[Bb]|m?s|min|h|bit|bp)|-(?:line|step|byte|minute|column|core))"
)
_SURE_VERSION = lazy_regex(r"v.*|.*[a-z].*|\d+\.\d+\.\d+")  # v1.2, 1.2+galaxy0, 1.2.3
_ATTACHED_VERSION = lazy_regex(rf"(?<=[A-Za-z\d])(?:@|[=><]=|/|:){VERSION.pattern}$")  # demo@1.2.0
_RELEASE = lazy_regex(r"(?<=GRC[hm]3\d)\.p?\d{1,3}$|(?<=release_\d\d)\.\d\d?$")  # GRCh38.105, release_25.0
_LINE_NUMBER = lazy_regex(r"(?<=\.[a-z]{2}):\d{1,4}(?:-\d{1,4})?$|(?<=\.[a-z]{3}):\d{1,4}$")  # main.nf:12
_STANDARD = lazy_regex(r"(?i)\b(?:sha-(?:1|256|512)|utf-(?:8|16)|iso-8601|2020-12|draft-0[4-7])\b")
# Accessions of public archives: SRR1234567, GSE12345, NC_045512.2
_ACCESSION = lazy_regex(
    r"(?:[SED]R[RXP]|GS[EM]|PRJ[NED][AB]|GC[AF]_|NC_|PXD|MTBLS|MSV|UP|EMPIAR-|S-BIAD|E-MTAB-|ENS[A-Z]{1,4})\d{3,11}(?:\.\d+)?"
    r"|[A-Z]{2}\d{6}\.\d"
)
_REGION = lazy_regex(r"chr\w{1,2}:\d[\d,]*-[\d,]+,?000")  # chr20:1-200000, whose round end shows that it is no finding
_FORMAT_VERSION = lazy_regex(r"(?<=VCF)v4\.\d$")  # VCFv4.2
_MATE_CLASS = lazy_regex(r"\[12\]|\{1,2\}")  # _R[12], _{1,2}
_WORDS_BEFORE_REPOSITORY = 4
_LONGEST_CHUNK = 300
_SHORTEST_JOINED_PHRASE = 3


class Verdict(Struct, frozen=True):
    """How well a chunk is known, and the kind under which it is withheld, if it is."""

    standing: Standing
    withheld: Kind | None = None
    is_stray: bool = False
    """Whether it is written as a word, and is on none of gxsmith's lists. It may be public and still name something."""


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
        released = (Kind.WORD, Kind.NAME, Kind.NUMBER) if self.is_published else ()
        return [
            Span(chunk.start, chunk.end, verdict.withheld, sure=verdict.withheld in PLACES)
            for chunk, verdict in zip(self.chunks, self.verdicts, strict=True)
            if verdict.withheld and verdict.withheld not in released
        ]

    def is_known(self) -> bool:
        """Whether every chunk is on gxsmith's own lists, or is a public name from code."""
        return not any(verdict.withheld or verdict.is_stray for verdict in self.verdicts)

    def is_about_software(self) -> bool:
        """Whether it has a term of software."""
        return any(verdict.standing == Standing.SOFTWARE for verdict in self.verdicts)


_PLAIN = Verdict(Standing.GENERAL)
_TECHNICAL = Verdict(Standing.SOFTWARE)


def _unknown(kind: Kind) -> Verdict:
    return Verdict(Standing.UNKNOWN, kind)


class WordJudge:
    """Judges chunks by the vocabulary, the public places, and the chunks beside them."""

    def __init__(self, vocabulary: Vocabulary, places: Places) -> None:
        self._vocabulary = vocabulary
        self._places = places
        self._public_chunks = set(listed("eponyms") | listed("adapters"))
        self._accounts: set[str] = set()
        self._verdicts: dict[str, Verdict] = {}
        self._capitals = Capitals(vocabulary, self._standing)
        self._numbers = Numbers(vocabulary, places, lambda text: self._alone(text).standing)

    def allow(self, chunks: Iterable[str]) -> None:
        """Let these exact chunks pass: paths on main, and the hashes of public files."""
        self._public_chunks.update(chunks)

    def is_allowed(self, text: str) -> bool:
        """Whether this exact chunk is known to be public."""
        return text in self._public_chunks

    def forbid(self, accounts: Iterable[str]) -> None:
        """Withhold these accounts' names even where they are words, unless they are terms of software."""
        names = {name.lower() for name in accounts} - {"user", "home", "work", "shared", "public"}
        terms = set(filter(self._vocabulary.is_software_term, names)) - listed("names")
        self._accounts |= names - terms

    def forget(self) -> None:
        """Drop the remembered verdicts, after the vocabulary has changed."""
        self._verdicts.clear()

    def judge(self, chunks: Sequence[Chunk]) -> list[Verdict]:
        """The verdict on each chunk of a sentence."""
        verdicts = [self._alone(chunk.text) for chunk in chunks]
        for index, chunk in enumerate(chunks):
            if self.is_allowed(chunk.text):
                verdicts[index] = _TECHNICAL
            elif verdicts[index].withheld in (Kind.NUMBER, Kind.CODE) and self._numbers.is_explained(chunks, index):
                verdicts[index] = _PLAIN
            elif index and chunk.text in listed("units of measure") and chunks[index - 1].text[-1].isdigit():
                verdicts[index] = _TECHNICAL
            elif is_capitalised(chunk) and self._capitals.may_be_name(chunks, index):
                verdicts[index] = Verdict(verdicts[index].standing, Kind.NAME, is_stray=True)
            elif index and is_name_in_capitals(chunks[index - 1], chunk):
                verdicts[index - 1] = verdicts[index] = _unknown(Kind.NAME)
            elif not verdicts[index].withheld and self._names_something(chunks, index):
                verdicts[index] = Verdict(Standing.UNKNOWN, Kind.WORD, is_stray=True)
        return verdicts

    def _alone(self, text: str) -> Verdict:
        if text not in self._verdicts:
            self._verdicts[text] = self._judge_alone(text)
        return self._verdicts[text]

    def _judge_alone(self, text: str) -> Verdict:
        if len(text) > _LONGEST_CHUNK or not _SIGNS.fullmatch(text):
            return _unknown(Kind.WORD)
        if _INITIALS.fullmatch(text):
            return _unknown(Kind.NAME)
        if "-" in text and self._vocabulary.is_proper(text.replace("-", "")):
            return _TECHNICAL  # DIA-NN
        if text.isalpha():
            return self._by_words(text)
        if (rest := self._places.private_rest(text)) is not None:
            is_plain = not self._by_words(re.sub(r"\d+", "", rest)).withheld
            return _TECHNICAL if is_plain else _unknown(Kind.URL)
        if kind := self._places.kind_of(text):
            return _unknown(kind)
        if _MEASURE.fullmatch(text) or _ACCESSION.fullmatch(text) or _REGION.fullmatch(text):
            return _PLAIN
        if text in listed("conventional numbers"):
            return _PLAIN
        if VERSION.fullmatch(text) and _SURE_VERSION.fullmatch(text):
            return _PLAIN
        name, mark, number = text.partition("#")
        if mark and number.isdigit() and self._places.public_names(name):
            return _TECHNICAL  # galaxyproject/galaxy#1423
        if not re.search("[A-Za-z]", text):
            return _unknown(Kind.NUMBER) if re.search(r"\d", text) and not _STANDARD.fullmatch(text) else _PLAIN
        name, at, revision = text.rpartition("@")
        if at and HASH.fullmatch(revision) and self._places.public_names(name):
            text = name
        text = _FORMAT_VERSION.sub("", _MATE_CLASS.sub("", _RELEASE.sub("", text)))
        return self._by_words(_STANDARD.sub("iso", _LINE_NUMBER.sub("", _ATTACHED_VERSION.sub("", text))))

    def _by_words(self, text: str) -> Verdict:
        """A word or a name from code passes if each of its parts does."""
        parts = [part for run in runs_of(text) for part in self._parts(run)]
        words = [part for part in parts if not part.isdigit()]
        standings = [self._standing(word) for word in words]
        weakest = min(standings, default=Standing.GENERAL)
        if len(words) < len(parts) and (weakest < Standing.PUBLIC or not _are_plain_numbers(parts)):
            return _unknown(Kind.CODE)
        if weakest < Standing.PUBLIC:
            return Verdict(Standing.UNKNOWN, Kind.WORD, is_stray=bool(_PROSE_WORD.fullmatch(text)))
        if _is_scrambled(text, parts) or _is_joined_phrase(text, words, standings):
            return _unknown(Kind.CODE)
        if len(words) > 1 and self._holds_name(text, words):
            return _unknown(Kind.NAME)
        is_code = len(words) > 1 and bool(re.search(r"_|^--|[a-z][A-Z]", text))
        is_stray = weakest == Standing.PUBLIC and bool(_PROSE_WORD.fullmatch(text))
        return _TECHNICAL if is_code else Verdict(max(standings, default=Standing.GENERAL), is_stray=is_stray)

    def _parts(self, run: str) -> list[str]:
        is_one_word = run.isalpha() and (run.islower() or run.isupper() or run.istitle())
        if is_one_word or self._vocabulary.is_proper(run):
            return [run]
        is_public_name = len(run) > 4 and self._vocabulary.standing(run) >= Standing.PUBLIC
        return [run] if is_public_name else parts_of(run)

    def _standing(self, word: str) -> Standing:
        return Standing.UNKNOWN if word.lower() in self._accounts else self._vocabulary.standing(word)

    def _holds_name(self, text: str, words: list[str]) -> bool:
        """Whether a name from code is that of a person or a private thing: Mark_Field.bam, internal-tools/trim."""
        if not {"private", "internal", "our"}.isdisjoint(words) and re.search("[/-]", text):
            return True
        names = [word for word in words if word.lower() in listed("names")]
        capitalised = [run for run in runs_of(text)[1:] if run.istitle() and run.isalpha() and len(run) > 1]
        if any(self._standing(run) < Standing.GENERAL for run in capitalised):
            return True
        if names and re.fullmatch(r"[a-z]\.[a-z]+", text):
            return True
        return len(set(names)) > 1 and (bool(capitalised) or len(names) == len(words))

    def _names_something(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a known word stands where the name of a machine, a person or a private repository would."""
        text = chunks[index].text
        previous = chunks[index - 1].text.lower() if index else ""
        is_repository = "/" in text and _REPOSITORY.fullmatch(text) and not text.startswith("test-data/")
        if is_repository and not self._places.public_names(text):
            near = chunks[max(index - _WORDS_BEFORE_REPOSITORY, 0) : index + 2]
            return any(base_form(chunk.text) in listed("repositories") for chunk in near)
        if previous in ("named", "called") and text in listed("names"):
            return self._standing(text) < Standing.SOFTWARE
        return previous in listed("naming") and self._alone(text).is_stray


def _is_joined_phrase(text: str, words: Sequence[str], standings: Sequence[Standing]) -> bool:
    """Whether everyday words are joined as those of a passphrase are: green-river-walk, but not out-of-date."""
    if len(words) < _SHORTEST_JOINED_PHRASE or "/" in text:
        return False
    is_everyday = Standing.SOFTWARE not in standings and not text.startswith("-")
    return is_everyday and all(is_memorable(word) and not is_grammar(word) for word in map(str.lower, words))


def _are_plain_numbers(parts: list[str]) -> bool:
    """Whether each number in a name is an index, as in inputs_0 and step-12, and not a code or a machine's number."""
    for previous, part in zip(["", *parts], parts, strict=False):
        if not part.isdigit():
            continue
        if previous.lower() in listed("machines") or previous.isdigit():
            return False
        if HTTP_STATUS.fullmatch(part) and len(previous) > 2 and previous.islower():
            continue
        if previous.lower() == "test" and len(part) > 2:  # a common password
            return False
        if len(part) > (4 if base_form(previous) in listed("numbered") else 1):
            return False
    return True


def _is_scrambled(text: str, parts: list[str]) -> bool:
    """Whether a chunk is made of scraps so short that they are words only by chance, as in xKa7Bq."""
    scraps = [part for part in parts if len(part) <= 2]
    is_joined = len(parts) > len(runs_of(text)) + 1
    return is_joined and len(scraps) * 2 > len(parts)
