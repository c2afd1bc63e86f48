"""Tell whether a word's capital shows it to be a name."""

from collections.abc import Callable, Sequence

from gxsmith.feedback.redaction.lists import is_grammar, is_inflected, is_memorable, listed
from gxsmith.feedback.redaction.text import Chunk, parts_of
from gxsmith.feedback.redaction.vocabulary import Standing, Vocabulary, is_english, is_name, may_be_surname
from gxsmith.patterns import lazy_regex

__all__ = ["Capitals", "is_capitalised", "is_name_in_capitals"]

_CAPITALISED = lazy_regex(r"([A-Z][a-z]+)(?:['\u2019]s|-[A-Z][a-z]+)?")  # Lee, Lee's, Lee-Park
_ERROR_STATUS = lazy_regex(r"[45]\d\d")  # 404
_REACH = 2
"""How many chunks away the other words of a title may stand."""
_LONGEST_TITLE = 4


def is_capitalised(chunk: Chunk) -> bool:
    """Whether a chunk is written as a person's name is."""
    return chunk.text[0].isupper() and bool(_CAPITALISED.fullmatch(chunk.text))


def is_name_in_capitals(first: Chunk, second: Chunk) -> bool:
    """Whether two chunks are a name such as MARK FIELD."""
    return second.text.isupper() and all(it.text.isupper() and may_be_surname(it.text) for it in (first, second))


class Capitals:
    """Judges capitalised words by how well they are known, and by the chunks beside them."""

    def __init__(self, vocabulary: Vocabulary, standing: Callable[[str], Standing]) -> None:
        self._is_proper = vocabulary.is_proper
        self._standing = standing

    def may_be_name(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a word has a capital that neither its place in the sentence nor its meaning explains."""
        text = chunks[index].text
        word = parts_of(text)[0]
        standing = self._standing(word)
        if "-" in text and self._is_proper(text.replace("-", "")):
            return False  # Swiss-Prot
        if may_be_surname(word):
            return self._is_used_as_surname(chunks, index)
        if self._is_proper(word) or standing == Standing.SOFTWARE or word == "Shed":
            return False
        if _opens(chunks, index) and standing == Standing.PUBLIC:
            return self._is_used_as_surname(chunks, index) and is_name(word)
        if _opens(chunks, index):
            # "Fractionated" describes something, but "Acme" may name it.
            return not standing and not (_is_inflected_or_abstract(word) and is_english(word))
        if standing == Standing.PUBLIC:
            return is_english(word) or is_name(word)  # any other is the name of a tool
        return not (standing and (self._is_in_title(chunks, index) or self._is_label(chunks, index)))

    def _is_used_as_surname(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a word such as "Mark" stands where a person would, and not a verb or a tool."""
        chunk = chunks[index]
        following = chunks[index + 1] if index + 1 < len(chunks) and not chunk.after else None
        if _is_before_head(chunks, index):
            return False
        if not _opens(chunks, index):
            return True
        if following and is_capitalised(following) and not self._is_proper(following.text):
            return True
        if index == 0 and self._is_proper(chunk.text):
            return False  # "Salmon reported"
        return "'" in chunk.text or (_is_after_subject(following.text) if following else index > 0)

    def _is_label(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a known word stands alone, and would make a poor name: "rated High", "the default is Maximal"."""
        word = chunks[index].text.lower()
        neighbours = [*chunks[max(index - 1, 1) : index], *chunks[index + 1 : index + 2]]
        if chunks[index - 1].text.lower() in listed("naming"):
            return False
        if any(is_capitalised(chunk) and not self._is_proper(chunk.text) for chunk in neighbours):
            return False
        is_listed = any(word in listed(name) for name in ("ratings", "reporting", "parts of a study"))
        return is_listed or _is_inflected_or_abstract(word)

    def _is_in_title(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether a word stands in a phrase such as "Apply Rules", "the Methods section" or "404 Not Found"."""
        before = chunks[max(index - _REACH - 1, 0) : index]
        if _is_before_head(chunks, index) or any(_ERROR_STATUS.fullmatch(chunk.text) for chunk in before):
            return True
        near = [chunk.text for chunk in chunks[max(index - _REACH, 1) : index + _REACH + 1] if is_capitalised(chunk)]
        if any(word.lower() in listed("naming") for word in near):
            return False
        terms = [word for word in near if not self._is_proper(word) and self._standing(word) == Standing.SOFTWARE]
        return any(term.lower() not in listed("names") for term in terms)


def _opens(chunks: Sequence[Chunk], index: int) -> bool:
    """Whether a chunk is the first of a line, a quotation or what follows a colon."""
    chunk = chunks[index]
    return chunk.opens_line or bool(chunk.before.strip("(")) or chunks[index - 1].after.endswith((":", "]"))


def _is_inflected_or_abstract(word: str) -> bool:
    return is_grammar(word.lower()) or word.endswith(("ed", "ing")) or not is_memorable(word.lower())


def _is_after_subject(word: str) -> bool:
    """Whether a word is one that follows a person's name, such as a verb in the past tense."""
    is_past = is_inflected(word) and not word.endswith(("s", "ing"))
    return is_past or word in ("and", "has", "was", "read", "put", "set")


def _is_before_head(chunks: Sequence[Chunk], index: int) -> bool:
    """Whether a word is in the title of a part of some software: "the Pick Value tool", "the Methods section"."""
    before = [chunk.text.lower() for chunk in chunks[max(index - _REACH, 0) : index]]
    head = next((chunk.text for chunk in chunks[index : index + _LONGEST_TITLE] if not is_capitalised(chunk)), "")
    return "the" in before and head in listed("titled things")
