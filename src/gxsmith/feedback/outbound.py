"""What every text for GitHub has: the attribution, a fingerprint, and nothing that notifies or links."""

from collections.abc import Iterable
from functools import lru_cache

from gxsmith.patterns import lazy_regex

__all__ = [
    "BODY_LIMIT",
    "TITLE_LIMIT",
    "USER",
    "defused",
    "fingerprints_in",
    "framed",
    "unframed",
    "without_other_trackers",
]

BODY_LIMIT = 65_000
TITLE_LIMIT = 256
USER = "<user>"

_ATTRIBUTION = lazy_regex(r"\A\s*Posted by an AI assistant on .{0,100} behalf\.")
_MARKER = lazy_regex(r"(?m)^<!-- gxsmith-feedback: ([0-9a-f ]+) -->")
_ISSUE_LINK = lazy_regex(
    r"(?i)(?:https?://)?(?:www\.|redirect\.)?github\.com/([\w.-]+/[\w.-]+)/(issue|pull|discussion)s?/(\d+)[\w/#?=-]*"
)
_TRIGGER = lazy_regex(
    r"""(?ix) (?=[@\#g&</]) (?: @(?=\w) | \#(?=\d) | (?:\bgh|(?-i:GH))-(?=\d)   # @name, #12, GH-12
        | &(?=\#x|commat|num;) | <!(?=--) | /(?:issues|pull)/(?=\d) )"""
)
_TRACKER_LINK = lazy_regex(r"(?i)\S{0,200}/issues(?:/new\S*|/?(?![\w/]))")
_END_OF_ADVICE = lazy_regex(r"((?<=[.;!?])\s+|,? and (?=meanwhile|until|in the meantime))")
_REDIRECTION = lazy_regex(
    r"(?i)\b(?:file|report|open|raise|submit)(?:e?d|ing)?\b(?: [^\s.;]+){0,5}? "
    r"(?:upstream(?! (?:step|output|input|tool|data|phase))|[^\s.;]*\s?tracker|\[tracker link left out\])"
    r"|\b(?:file|open|raise|submit) (?:an? |this |the )(?:issue|bug|ticket)(?: report)? (?:against|at|on|in|with)\b"
)


def defused(text: str) -> str:
    """The text with each mention, issue reference and hidden comment broken by a space of no width."""
    if "hub.com/" in text.casefold():
        text = _ISSUE_LINK.sub(r"\1 \2 \3", text)
    return _TRIGGER.sub("\\g<0>\u200b", text)


@lru_cache(maxsize=64)  # a draft's title and body ask about the same texts
def without_other_trackers(text: str) -> str:
    """The text without its advice to report the fault somewhere else."""
    parts = _END_OF_ADVICE.split(text)
    parts = [_TRACKER_LINK.sub("[tracker link left out]", part) if "/issues" in part else part for part in parts]
    return "".join("[advice to report elsewhere left out]" if _REDIRECTION.search(part) else part for part in parts)


def framed(body: str, user: str, fingerprints: Iterable[str]) -> str:
    """A whole post: the attribution, the defused body, and the marker by which a later run knows it."""
    marker = f"<!-- gxsmith-feedback: {' '.join(dict.fromkeys(fingerprints))} -->"
    return f"Posted by an AI assistant on {user}'s behalf.\n\n{defused(body)}\n\n{marker}"


def unframed(post: str) -> str:
    """A post's body alone, whether or not an edit has left its attribution and marker in place."""
    return _MARKER.sub("", _ATTRIBUTION.sub("", post)).strip()


def fingerprints_in(post: str) -> set[str]:
    """The fingerprints of the entries that an issue or a comment reported, even if someone has added to it since."""
    if "gxsmith-feedback" not in post:
        return set()
    return {word for line in _MARKER.findall(post) for word in line.split()}
