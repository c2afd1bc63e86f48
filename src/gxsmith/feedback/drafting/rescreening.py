"""Screen a draft again before it is posted.

``report`` knows more than ``post`` does, since it reads main. So it notes a digest of each sentence that it wrote, and
``post`` screens only the others: what was edited, and all of a file that has no such notes. An edited sentence may
keep the words that were found on main, which the note lists too.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from gxsmith.document.digests import digest_of
from gxsmith.feedback.redaction import sentence_spans, unlisted_words, visible
from gxsmith.feedback.screening import Screened
from gxsmith.patterns import lazy_regex

__all__ = ["DraftScreen", "screening_note"]

_NOTE = lazy_regex(r"(?m)^<!-- screened: (?P<digests>[0-9a-f ]*); public words: (?P<words>[0-9a-z ]*) -->")
_DIGEST_LENGTH = 10
_FENCE = lazy_regex(r"\s*(?:`{3,}|~{3,})(?:text|markdown|yaml|json)?\s*")  # ```text
_BLOCK_START = lazy_regex(r"\n(?=\s*\n|[-*] |#+ )")  # before a blank line, a list item or a heading


def screening_note(*texts: str) -> str:
    """A comment for the drafts file that vouches for the sentences of a draft's screened texts."""
    digests = {_digest(piece) for text in texts for piece in _pieces(visible(text))}
    words = unlisted_words(" ".join(texts))
    return f"<!-- screened: {' '.join(sorted(digests))}; public words: {' '.join(sorted(words))} -->"


class DraftScreen:
    """Screens the texts of one drafts file."""

    def __init__(self, screened: Screened, drafts_text: str) -> None:
        self._redact = screened.redact
        notes = list(_NOTE.finditer(drafts_text))
        self._digests = {digest for note in notes for digest in note["digests"].split()}
        self._redact.read_public(" ".join(note["words"] for note in notes))
        decisions = (decision for each in screened.by_key.values() for decision in each.decided("release"))
        self._released = list({decision.text for decision in decisions})

    def __call__(self, text: str) -> str:
        """The text as it may be sent."""
        screened = []
        for is_settled, pieces in groupby(_pieces(visible(text)), key=self._is_settled):
            stretch = "".join(pieces)
            if is_settled:
                screened.append(self._redact.without_terms(stretch))
            else:
                screened.append("\n".join(map(self._screened, _BLOCK_START.split(stretch))))
        return "".join(screened)

    def _is_settled(self, piece: str) -> bool:
        return bool(_FENCE.fullmatch(piece)) or (bool(piece.strip()) and _digest(piece) in self._digests)

    def _screened(self, block: str) -> str:
        return self._redact.screen(block, released=self._released)[0]


def _pieces(text: str) -> Iterator[str]:
    """The text cut at each line's end and each sentence's start. Joined, the pieces give it back."""
    for line in text.splitlines(keepends=True):
        starts = [start for start, _ in sentence_spans(line)] or [0]
        for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
            yield line[start:end]


@lru_cache(maxsize=256)  # every draft has the same headings
def _digest(piece: str) -> str:
    return digest_of(piece.split(), _DIGEST_LENGTH)
