"""What an audit finds. A check yields evidence, and the worst of it is the property's verdict."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from gxsmith.errors import Location

__all__ = ["JOBS", "Audit", "AuditEvidence", "Properties", "Property", "Verdicts", "broken", "holds", "unknown"]

JOBS = ("review", "apply", "plan", "feedback")

Verdict = Literal["fail", "unverified", "pass"]
_WORST_FIRST: tuple[Verdict, ...] = ("fail", "unverified", "pass")

S = TypeVar("S")
T = TypeVar("T")


class AuditEvidence(Struct, frozen=True):
    """One thing that was seen, and what it means for the property."""

    verdict: Verdict
    message: str
    at: Location


Verdicts = Iterator[AuditEvidence]
"""What a check of one property yields: each thing that it saw, with a verdict."""


class Property(Struct, frozen=True):
    """The verdict on one property, with its evidence. ``name`` is its title in the Foundry's specification."""

    name: str
    verdict: Verdict
    evidence: list[AuditEvidence]


class Audit(Struct, frozen=True):
    """The verdicts on one run. ``notes`` say how a producer was observed, and what that cannot show."""

    job: str
    properties: list[Property]
    notes: list[str] = []

    @property
    def failed(self) -> list[Property]:
        """The properties that do not hold."""
        return [each for each in self.properties if each.verdict == "fail"]


def holds(message: str, at: Location) -> AuditEvidence:
    """What was checked. It is shown only when nothing speaks against the property."""
    return AuditEvidence("pass", message, at)


def broken(message: str, at: Location) -> AuditEvidence:
    """A violation."""
    return AuditEvidence("fail", message, at)


def unknown(message: str, settled_by: str, at: Location) -> AuditEvidence:
    """Something that the files cannot settle."""
    return AuditEvidence("unverified", f"{message}; to settle it, {settled_by}", at)


class Properties(Generic[S]):
    """The checks of one job, under the titles and in the order of the specification."""

    def __init__(self, checks: dict[str, Callable[[S], Verdicts]]) -> None:
        self.checks = checks

    def judge(self, subject: S) -> list[Property]:
        """Run every check."""
        return [_property(name, check(subject)) for name, check in self.checks.items()]

    def checked_by(self, *checks: Callable[[T], Verdicts]) -> "Properties[T]":
        """The same titles, each with another check."""
        return Properties(dict(zip(self.checks, checks, strict=True)))

    def without_output(self, problem: str, at: Location, *failing: Callable[[S], Verdicts]) -> list[Property]:
        """The verdicts when the producer's file is missing or unreadable, which in itself breaks some properties."""
        open_question = unknown(problem, "supply that file", at)
        found = {
            name: broken(problem, at) if check in failing else open_question for name, check in self.checks.items()
        }
        return [_property(name, [evidence]) for name, evidence in found.items()]


def _property(name: str, findings: Iterable[AuditEvidence]) -> Property:
    evidence = list(dict.fromkeys(findings))
    found: list[Verdict] = [each.verdict for each in evidence] or ["unverified"]
    verdict = min(found, key=_WORST_FIRST.index)
    return Property(name, verdict, [each for each in evidence if each.verdict == verdict])
