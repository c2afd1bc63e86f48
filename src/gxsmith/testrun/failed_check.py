"""One check of a test that an output does not pass."""

from msgspec import Struct

from gxsmith.document import Route

__all__ = ["INVALID", "MISSING", "NOT_KEPT", "WRONG", "FailedCheck"]

WRONG = "assertion-failure"
MISSING = "missing-output"
INVALID = "invalid-test-definition"
NOT_KEPT = "not-kept"
"""The check may well hold, but the content that it needs is not on this disk."""


class FailedCheck(Struct, frozen=True):
    """Where the check is written, what it expects, and what the output has."""

    route: Route
    """The keys that lead to the check from the output's label, such as ``("asserts", "has_text")``."""
    message: str
    modality: str = WRONG
    expected: str | None = None
    found: str | None = None
    excerpt: list[str] = []
    """The first lines of the dataset, or the start of a diff."""
    element: tuple[str, ...] = ()
    """The identifiers that lead to the element that was checked. Empty for the output itself."""
