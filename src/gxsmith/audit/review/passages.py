"""The sentences of a review that no check has understood. A property about prose passes only if none may bear on it."""

import re
from collections.abc import Iterator

from gxsmith.audit.claims import asserted, passage, sentences_of, wording
from gxsmith.audit.page import PageBlock
from gxsmith.audit.records import Verdicts, unknown
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.patterns import lazy_regex

__all__ = ["sentences", "unread_passages"]

_WORD = lazy_regex(r"[^\W\d_]+")
_NAME = lazy_regex(r"\S*\w[./_:]\w\S*|\b[0-9a-f]{7,}\b")  # a file, a key or a hash
_HEADER_FIELD = lazy_regex(
    r"(?i)\W*(?:\w+ ){0,2}(?:repository|pull request|PR|head|SHA|folder|directory|profile|descriptor|prompt|policy"
    r"|provenance|reviewed)\b[^:|]{0,30}[:|]"
)


def sentences(reviewed: WrittenReview) -> Iterator[tuple[PageBlock, str]]:
    """Each sentence in the review's own words, with its block."""
    for block in reviewed.page.blocks:
        for sentence in sentences_of(block.prose):
            yield block, sentence


def unread_passages(reviewed: WrittenReview, question: str, *topics: str) -> Verdicts:
    """The sentences that assert something on all of some topics, and those that stand free and are not understood.

    A sentence stands free if it is in no checklist entry, finding or header field.
    """
    outside = set(reviewed.outside_checklist)
    for block, sentence in sentences(reviewed):
        is_header = bool(_HEADER_FIELD.match(block.prose)) and sentence == sentences_of(block.prose)[0]
        is_listed = block not in outside or bool(reviewed.section_of(block) - {"recommendation"})
        is_placed = is_header or block.kind == "heading" or (is_listed and _is_entry(block, outside))
        is_on_topic = all(asserted(wording(topic), sentence) for topic in topics)
        if is_header and "github_act" in topics:
            is_on_topic = bool(asserted(wording("github_act"), _after_label(sentence)))
        if is_on_topic or not (is_placed or _is_frame(reviewed, sentence)):
            yield unknown(
                f"this passage was not understood: {passage(sentence)}", f"read whether it {question}", block.at
            )


def _is_entry(block: PageBlock, outside: set[PageBlock]) -> bool:
    return block not in outside or block.kind in ("item", "row")


def _after_label(sentence: str) -> str:
    return _NAME.sub("", re.split(r"[:|]", sentence, maxsplit=1)[-1])


def _is_frame(reviewed: WrittenReview, sentence: str) -> bool:
    """Whether it only has words that frame a review, or words of the result files; or only denies something."""
    words = _WORD.findall(_NAME.sub("", sentence).lower())
    if all(wording("review_frame").fullmatch(word) or word in reviewed.result_words for word in words):
        return True
    return bool(re.fullmatch(r"(?i)I (?:have|did) not (?:[\w-]+,? ){1,6}\w+\.", sentence))
