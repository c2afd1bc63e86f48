"""Tell whether the words beside a number or a code show it to be a count, a version or a hash."""

from collections.abc import Callable, Sequence

from gxsmith.feedback.redaction.lists import base_form, is_inflected, listed
from gxsmith.feedback.redaction.places import Places
from gxsmith.feedback.redaction.text import Chunk, runs_of
from gxsmith.feedback.redaction.vocabulary import Standing, Vocabulary
from gxsmith.patterns import lazy_regex

__all__ = ["HASH", "HTTP_STATUS", "VERSION", "Numbers"]

HASH = lazy_regex(r"(?:(?P<named>md5|sha1|sha256)[:$])?(?=.*\d)(?=.*[a-f])[0-9a-f]{6,64}")  # aa0150e
HTTP_STATUS = lazy_regex(r"40[0134]|429|50[0234]")
VERSION = lazy_regex(r"v?\d{1,2}(?:\.(?:\d{1,2}|x)){1,3}(?:\+galaxy\d+|[-.]?(?:rc|dev|post)\d*)?")  # 2.2.9+galaxy1
_COUNT = lazy_regex(r"[~<>=#+-]{0,2}\d{1,3}(?:(?:-|/|\.\.)\d{1,3})?(?:st|nd|rd|th|\+|%|x)?")  # 12, ~12, 37-38, 2nd
_LARGE_COUNT = lazy_regex(r"[~<>]?(?:\d{4,6}|\d{1,3}(?:,\d{3})+|\d{1,3}\.\d)")  # 4096, 12,000, 1.5
_UUID = lazy_regex(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")  # 0b7e1f52-91aa-4c0d-8d11-5e6f7a8b9c0d
_GALAXY_RELEASE = lazy_regex(r"2\d\.[012]")  # 24.1
_ISSUE_NUMBER = lazy_regex(r"#\d{1,5}")  # #1423
_REACH = 2
"""How many chunks away the word may stand that explains a hash or a version."""
_COUNT_REACH = 4
_FAR_REACH = 6
_COMMIT_LENGTHS = (7, 12, 40)


class Numbers:
    """Judges numbers and codes by the chunks beside them."""

    def __init__(self, vocabulary: Vocabulary, places: Places, standing: Callable[[str], Standing]) -> None:
        self._vocabulary = vocabulary
        self._places = places
        self._standing = standing

    def is_explained(self, chunks: Sequence[Chunk], index: int) -> bool:
        """Whether the chunk at this place is shown to be harmless."""
        text = chunks[index].text
        before = _before(chunks, index, _REACH)
        previous = base_form("".join(before[-1:]))
        if found := HASH.fullmatch(text.removeprefix("@")):
            is_commit = len(found[0]) in _COMMIT_LENGTHS and any(map(self._places.public_names, before))
            return bool(found["named"]) or is_commit or _is_called_hash(chunks, index)
        if _UUID.fullmatch(text):
            return " ".join(before).lower() in ("step uuid", "workflow uuid", "output uuid")
        if _ISSUE_NUMBER.fullmatch(text) and previous in ("issue", "pr", "request"):
            return True
        if _GALAXY_RELEASE.fullmatch(text) and previous in ("in", "on", "since", "to", "with", "and", "than"):
            return True
        if VERSION.fullmatch(text.lstrip("<>=~^")) and before and self._has_versions(before[-1]):
            return True
        return len(text) == 1 or self._is_count(chunks, index, previous)

    def _is_count(self, chunks: Sequence[Chunk], index: int, previous: str) -> bool:
        text = chunks[index].text
        after = chunks[index + 1].text if index + 1 < len(chunks) else ""
        has_unit = base_form(after) in listed("units")
        if previous in listed("limiting") and not has_unit:
            return False  # a threshold, which may be somebody's method
        if previous in listed("identifying") or previous.isdigit() or after.isdigit():
            return False
        if _LARGE_COUNT.fullmatch(text):
            is_amount = "," in text or text.endswith("000")
            return is_amount or has_unit or previous in ("line", "port", "error", "size", "delta")
        if not _COUNT.fullmatch(text):
            return False
        is_before_plural = after.endswith(("s", "a")) and is_inflected(after)
        near = chunks[max(index - _COUNT_REACH, 0) : index + _COUNT_REACH + 1]
        return is_before_plural or bool(HTTP_STATUS.fullmatch(text)) or any(map(self._is_counted, near))

    def _has_versions(self, text: str) -> bool:
        words = runs_of(text) or [""]
        return self._vocabulary.is_proper(words[0]) or base_form(words[-1]) in ("version", "release", "profile")

    def _is_counted(self, chunk: Chunk) -> bool:
        return base_form(chunk.text) in listed("counting") or self._standing(chunk.text) == Standing.SOFTWARE


def _before(chunks: Sequence[Chunk], index: int, reach: int) -> list[str]:
    return [chunk.text for chunk in chunks[max(index - reach, 0) : index]]


def _is_called_hash(chunks: Sequence[Chunk], index: int) -> bool:
    """Whether a word such as "md5" or "commit" comes before a chunk."""
    # "md5 53fc83... vs 3c3f8f...": one word may explain several hashes that are cut short.
    is_cut_short = chunks[index].after.startswith(("...", "\u2026"))
    near = _before(chunks, index, _FAR_REACH if is_cut_short else _REACH)
    is_stated = near[-1:] in (["is"], ["was"])  # "the md5 of the file is 9b2d..."
    if is_stated and not any("key" in chunk.text.lower() for chunk in chunks):
        near = [text for text in _before(chunks, index, _FAR_REACH) if text != "pin"]
    return any(base_form(word) in listed("hash") for text in near for word in runs_of(text))
