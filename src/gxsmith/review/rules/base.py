"""What a review check is. Besides findings, it yields notes that say what it examined or could not decide."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.errors import Location
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Status
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.engine import CHECKS
from gxsmith.validation.finding import Finding

__all__ = ["LONGEST_QUOTE", "Note", "Results", "check", "lacking", "passed", "skipped", "unknown"]

F = TypeVar("F", bound=Callable[..., Iterable[Any]])


LONGEST_QUOTE = 160
"""How many characters of a README, changelog or annotation a message repeats."""

_FILES = {
    "workflow": "the workflow",
    "tests": "the test file",
    "readme": "README.md",
    "changelog": "CHANGELOG.md",
    "dockstore": ".dockstore.yml",
}


class Note(Struct, frozen=True):
    """Evidence for the check's first item, or for ``items``."""

    status: Status
    text: str
    at: Place | Location | None = None
    items: Sequence[int] = ()


Results = Iterator[Finding | Note]


def check(check_id: str) -> Callable[[F], F]:
    """Register a check. The policy gives its severity and its items."""
    return CHECKS.register(check_id, POLICY.checks[check_id].severity, takes=ReviewSubject, command="review")


def passed(text: str, at: Place | Location | None = None, items: Sequence[int] = ()) -> Note:
    """What was examined. The item passes unless there is a finding, or something else about it is unknown."""
    return Note("pass", text, at, items)


def unknown(text: str, at: Place | Location | None = None, items: Sequence[int] = ()) -> Note:
    """What the evidence cannot answer."""
    return Note("unverified", text, at, items)


def skipped(text: str, at: Place | Location | None = None) -> Note:
    """Why the item does not apply."""
    return Note("not applicable", text, at)


def lacking(submission: ReviewSubject, role: str, items: Sequence[int] = ()) -> Note:
    """The note of a check whose file is not at hand. ``role`` is a part of the submission, such as ``readme``."""
    if error := submission.unreadable.get(role):
        return unknown(f"{_FILES[role]} cannot be read", error.at, items)
    return unknown(f"{_FILES[role]} {'was not supplied' if submission.is_run else 'is missing'}", None, items)
