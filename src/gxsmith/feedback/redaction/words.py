"""Judge each chunk of a sentence: is it a known word, a name from code, a count, a version, a hash or an address?"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from gxsmith.feedback.redaction.findings import Kind
from gxsmith.feedback.redaction.places import Places
from gxsmith.feedback.redaction.text import Chunk, parts_of
from gxsmith.feedback.redaction.vocabulary import Standing, Vocabulary, base_form, is_english, listed

__all__ = ["Verdict", "WordJudge", "is_capitalised"]

_RUN = re.compile(r"[^\W_]+")
_SIGNS = re.compile(r"[ -~\u2018\u2019\u201c\u201d\u2026\u2264\u2265\xd7\xb1]*")  # ASCII and some typography
_CAPITALISED = re.compile(r"([A-Z][a-z]+)(?:['\u2019]s|-[A-Z][a-z]+)?")  # Lee, Lee's, Lee-Park
_REPOSITORY = re.compile(r"(?=.*-)[\w-]+/[\w-]+")  # core-lab/trim
_INITIALS = re.compile(r"[A-Z](?:\.-?[A-Z])+")  # J.S
_COUNT = re.compile(r"[~<>=#+-]{0,2}(?:\d{1,3}(?:(?:-|/|\.\.)\d{1,3})?(?:st|nd|rd|th|\+)?)")  # 12, ~12, 37-38, 2nd
_HTTP_STATUS = re.compile(r"40[0134]|429|50[0234]")
_LARGE_COUNT = re.compile(r"[~<>]?(?:\d{4,6}|\d{1,3}(?:,\d{3})+|\d{1,3}\.\d)")  # 4096, 12,000, 1.5
_MEASURE = re.compile(r"[~<>]?\d{1,4}(?:\.\d)?-?(?:[kKMGT]i?[Bb]|m?s|min|h|bit|bp)")  # 84KB, 2s
_VERSION = re.compile(r"v?\d{1,2}(?:\.(?:\d{1,2}|x)){1,3}(?:\+galaxy\d+|[-.]?(?:rc|dev|post)\d*)?")  # 2.2.9+galaxy1
_SURE_VERSION = re.compile(r"v.*|.*[a-z].*|\d+\.\d+\.\d+")  # v1.2, 1.2+galaxy0, 1.2.3
_ATTACHED_VERSION = re.compile(rf"(?<=[A-Za-z\d])(?:@|[=><]=|/|:){_VERSION.pattern}$")  # demo@1.2.0
_LINE_NUMBER = re.compile(r"(?<=\.[a-z]{2}):\d{1,4}(?:-\d{1,4})?$|(?<=\.[a-z]{3}):\d{1,4}$")  # main.nf:12
_HASH = re.compile(r"(?:(?P<named>md5|sha1|sha256)[:$])?(?=.*\d)(?=.*[a-f])[0-9a-f]{6,64}")  # aa0150e
_STANDARD = re.compile(r"(?i)\b(?:sha-(?:1|256|512)|utf-(?:8|16)|iso-8601|2020-12|draft-0[4-7])\b")
# Accessions of public archives: SRR1234567, GSE12345, NC_045512.2
_ACCESSION = re.compile(r"(?:[SED]R[RXP]|GS[EM]|PRJ[NED][AB]|GC[AF]_|NC_)\d{4,9}(?:\.\d+)?|[A-Z]{2}\d{6}\.\d")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")  # 0b7e1f52-91aa-4c0d-8d11-5e6f7a8b9c0d
_ISSUE_NUMBER = re.compile(r"#\d{1,5}")  # #1423
_FORMAT_VERSION = re.compile(r"(?<=VCF)v4\.\d$")  # VCFv4.2
_MATE_CLASS = re.compile(r"\[12\]|\{1,2\}")  # _R[12], _{1,2}
_REACH = 2
"""How many chunks away the word may stand that explains a number or a hash."""
_COUNT_REACH = 4
_FAR_REACH = 6
_COMMIT_LENGTHS = (7, 12, 40)
_LONGEST_CHUNK = 300


class Verdict(Struct, frozen=True):
    """How well a chunk is known, and the kind under which it is withheld, if it is."""

    standing: Standing
    withheld: Kind | None = None
    is_stray: bool = False
    """Whether it has an English word from outside the field. Such a word may be public and still name something."""


_PLAIN = Verdict(Standing.GENERAL)
_TECHNICAL = Verdict(Standing.SOFTWARE)


def _unknown(kind: Kind) -> Verdict:
    return Verdict(Standing.UNKNOWN, kind)


def is_capitalised(chunk: Chunk) -> bool:
    """Whether a chunk is written as a person's name is."""
    return bool(_CAPITALISED.fullmatch(chunk.text))


class WordJudge:
    """Judges chunks by the vocabulary, the public places, and the chunks beside them."""

    def __init__(self, vocabulary: Vocabulary, places: Places) -> None:
        self._vocabulary = vocabulary
        self._places = places
        self._public_chunks = set(listed("eponyms") | listed("adapters"))
        self._accounts: set[str] = set()
        self._verdicts: dict[str, Verdict] = {}

    def allow(self, chunks: Iterable[str]) -> None:
        """Let these exact chunks pass: paths on main, and the hashes of public files."""
        self._public_chunks.update(chunks)

    def is_allowed(self, text: str) -> bool:
        """Whether this exact chunk is known to be public."""
        return text in self._public_chunks

    def forbid(self, accounts: Iterable[str]) -> None:
        """Withhold these accounts' names even where they are words, unless they are terms of software."""
        names = {name.lower() for name in accounts} - {"user", "home", "work", "shared", "public"}
        ambiguous = listed("names")
        self._accounts.update(
            name for name in names if name in ambiguous or self._vocabulary.standing(name) < Standing.SOFTWARE
        )

    def forget(self) -> None:
        """Drop the remembered verdicts, after the vocabulary has changed."""
        self._verdicts.clear()

    def judge(self, chunks: Sequence[Chunk]) -> list[Verdict]:
        """The verdict on each chunk of a sentence."""
        verdicts = [self._alone(chunk.text) for chunk in chunks]
        for index, chunk in enumerate(chunks):
            if self.is_allowed(chunk.text):
                verdicts[index] = _TECHNICAL
            elif verdicts[index].withheld in (Kind.NUMBER, Kind.CODE) and self._is_explained(chunks, index):
                verdicts[index] = _PLAIN
            elif is_capitalised(chunk) and self._may_be_name(chunks, index):
                verdicts[index] = _unknown(Kind.NAME)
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
        if text.isalpha():
            return self._by_words(text)
        if (rest := self._places.private_rest(text)) is not None:
            is_plain = not self._by_words(re.sub(r"\d+", "", rest)).withheld
            return _TECHNICAL if is_plain else _unknown(Kind.URL)
        if kind := self._places.kind_of(text):
            return _unknown(kind)
        if _MEASURE.fullmatch(text) or _ACCESSION.fullmatch(text) or text in listed("conventional numbers"):
            return _PLAIN
        if _VERSION.fullmatch(text) and _SURE_VERSION.fullmatch(text):
            return _PLAIN
        if not re.search("[A-Za-z]", text):
            return _unknown(Kind.NUMBER) if re.search(r"\d", text) and not _STANDARD.fullmatch(text) else _PLAIN
        name, at, revision = text.rpartition("@")
        if at and _HASH.fullmatch(revision) and self._places.public_names(name):
            text = name
        text = _FORMAT_VERSION.sub("", _MATE_CLASS.sub("", text))
        return self._by_words(_STANDARD.sub("iso", _LINE_NUMBER.sub("", _ATTACHED_VERSION.sub("", text))))

    def _by_words(self, text: str) -> Verdict:
        """A word or a name from code passes if each of its parts does."""
        parts = [part for run in _RUN.findall(text) for part in self._parts(run)]
        words = [part for part in parts if not part.isdigit()]
        standings = [self._standing(word) for word in words]
        weakest = min(standings, default=Standing.GENERAL)
        if len(words) < len(parts) and (weakest < Standing.PUBLIC or not _are_plain_numbers(parts)):
            return _unknown(Kind.CODE)
        if weakest < Standing.PUBLIC:
            return Verdict(weakest if len(parts) == 1 else Standing.UNKNOWN, Kind.WORD, weakest == Standing.ENGLISH)
        if _is_scrambled(text, parts):
            return _unknown(Kind.CODE)
        if len(words) > 1 and self._holds_name(text, words):
            return _unknown(Kind.NAME)
        is_code = len(words) > 1 and weakest >= Standing.GENERAL and bool(re.search(r"_|^--|[a-z][A-Z]", text))
        is_stray = any(it == Standing.PUBLIC and is_english(word) for word, it in zip(words, standings, strict=True))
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
        capitalised = [run for run in _RUN.findall(text)[1:] if run.istitle() and run.isalpha() and len(run) > 1]
        if any(self._standing(run) < Standing.GENERAL for run in capitalised):
            return True
        if names and re.fullmatch(r"[a-z]\.[a-z]+", text):
            return True
        return len(set(names)) > 1 and (bool(capitalised) or len(names) == len(words))

    def _may_be_name(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a word has a capital that neither its place in the sentence nor its meaning explains."""
        chunk = chunks[index]
        word = parts_of(chunk.text)[0]
        standing = self._standing(word)
        following = chunks[index + 1] if index + 1 < len(chunks) and not chunk.after else None
        opens = chunk.opens_line or bool(chunk.before.strip("(")) or chunks[index - 1].after.endswith((":", "]"))
        if word.lower() in listed("names") and word != "Mold":
            heads_name = following and is_capitalised(following) and not self._vocabulary.is_proper(following.text)
            is_subject = following and re.fullmatch(r"\w+ed|said|was|has|had|ran|told|sent|and", following.text)
            stands_alone = index > 0 and not following
            return not opens or bool(stands_alone or heads_name or is_subject or "'" in chunk.text)
        if self._vocabulary.is_proper(word) or standing == Standing.SOFTWARE or word == "Shed":
            return False
        if opens:
            return standing < Standing.PUBLIC
        return not (standing == Standing.GENERAL and self._is_in_title(chunks, index))

    def _names_something(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a known word stands where the name of a machine, a person or a private repository would."""
        text = chunks[index].text
        previous = chunks[index - 1].text.lower() if index else ""
        if _REPOSITORY.fullmatch(text) and not self._places.public_names(text) and not text.startswith("test-data/"):
            near = chunks[max(index - _COUNT_REACH, 0) : index + _REACH]
            return any(base_form(chunk.text) in listed("repositories") for chunk in near)
        if previous in ("named", "called") and text in listed("names"):
            return self._standing(text) < Standing.SOFTWARE
        return previous in listed("naming") and self._alone(text).is_stray

    def _is_in_title(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a word stands in a phrase such as "Apply Rules" or "404 Not Found"."""
        near = [chunk for chunk in chunks[max(index - _REACH, 1) : index + _REACH + 1] if is_capitalised(chunk)]
        is_status = any(re.fullmatch(r"[45]\d\d", chunk.text) for chunk in chunks[max(index - 3, 0) : index])
        if any(chunk.text.lower() in listed("naming") for chunk in near):
            return is_status
        words = [chunk.text for chunk in near if not self._vocabulary.is_proper(chunk.text)]
        terms = [word for word in words if self._standing(word) == Standing.SOFTWARE]
        return is_status or any(term.lower() not in listed("names") for term in terms)

    def _is_explained(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether the words beside a number or a code show it to be a count, a version or a hash."""
        text = chunks[index].text
        before = [chunk.text for chunk in chunks[max(index - _REACH, 0) : index]]
        after = [chunk.text for chunk in chunks[index + 1 : index + 2]]
        if found := _HASH.fullmatch(text.removeprefix("@")):
            # "md5 53fc83... vs 3c3f8f...": one word may explain several hashes that are cut short.
            is_cut_short = chunks[index].after.startswith(("...", "\u2026"))
            near = [chunk.text for chunk in chunks[max(index - _FAR_REACH, 0) : index]] if is_cut_short else before
            is_stated = before[-1:] in (["is"], ["was"])  # "the md5 of the file is 9b2d..."
            if is_stated and not any("key" in chunk.text.lower() for chunk in chunks):
                near = [chunk.text for chunk in chunks[max(index - _FAR_REACH, 0) : index] if chunk.text != "pin"]
            is_named = any(base_form(word) in listed("hash") for it in near for word in _RUN.findall(it))
            is_commit = len(found[0]) in _COMMIT_LENGTHS and any(map(self._places.public_names, before))
            return bool(found["named"]) or is_named or is_commit
        if _UUID.fullmatch(text):
            return " ".join(before).lower() in ("step uuid", "workflow uuid", "output uuid")
        previous, following = base_form("".join(before[-1:])), base_form("".join(after))
        if _VERSION.fullmatch(text.lstrip("<>=~^")) and before and self._has_versions(before[-1]):
            return True
        if len(text) == 1 or (_ISSUE_NUMBER.fullmatch(text) and previous in ("issue", "pr", "request")):
            return True
        if previous in listed("identifying") or previous.isdigit() or following.isdigit():
            return False
        if _LARGE_COUNT.fullmatch(text):
            is_amount = "," in text or text.endswith("000")
            return is_amount or previous in ("line", "port", "error", "size", "delta") or following in listed("units")
        near = [chunk.text for chunk in chunks[max(index - _COUNT_REACH, 0) : index + _COUNT_REACH + 1]]
        is_count = _COUNT.fullmatch(text) and any(map(self._is_counted, near))
        return bool(is_count or _HTTP_STATUS.fullmatch(text))

    def _has_versions(self, text: str) -> bool:
        words = _RUN.findall(text) or [""]
        return self._vocabulary.is_proper(words[0]) or base_form(words[-1]) in ("version", "release", "profile")

    def _is_counted(self, text: str) -> bool:
        return base_form(text) in listed("counting") or self._alone(text).standing == Standing.SOFTWARE


def _are_plain_numbers(parts: list[str]) -> bool:
    """Whether each number in a name is an index, as in inputs_0 and step-12, and not a code or a machine's number."""
    for previous, part in zip(["", *parts], parts, strict=False):
        if not part.isdigit():
            continue
        if previous.lower() in listed("machines") or previous.isdigit():
            return False
        if _HTTP_STATUS.fullmatch(part) and len(previous) > 2 and previous.islower():
            continue
        if len(part) > (4 if base_form(previous) in listed("numbered") else 1):
            return False
    return True


def _is_scrambled(text: str, parts: list[str]) -> bool:
    """Whether a chunk is made of scraps so short that they are words only by chance, as in xKa7Bq."""
    scraps = [part for part in parts if len(part) <= 2]
    is_joined = len(parts) > len(_RUN.findall(text)) + 1
    return is_joined and len(scraps) * 2 > len(parts)
