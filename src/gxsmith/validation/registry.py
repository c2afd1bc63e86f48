"""Checks as decorated functions, for validation and for review. A check's docstring is its documentation.

    @CHECKS.check("source-unknown", "error")
    def source_unknown(subject: Subject) -> Iterator[Finding]:
        '''One line that says what holds when the check passes.

        The reason.

        Fails:
            workflow > steps > Drop the header > in > input: Nowhere
        Passes:
            workflow > steps > Drop the header > in > input: Sighting table
        '''

An example is a YAML mapping of changes to a clean submission: ``examples/top-species-lab`` when it names ``workflow``,
and ``examples/top-species`` otherwise. A key is a file, followed by a route into it. The file is ``workflow``
(gxformat2), ``ga``, ``tests``, or a path such as ``README.md`` or ``../.github/CODEOWNERS``. Text with no route is the
whole file, and ``<removed>`` takes an entry or a file away. The key ``folder`` renames the submission's folder,
``target`` names the file to check, and ``options`` lists further command-line arguments. Without ``Passes``, the clean
submission is the passing example.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.errors import Location
from gxsmith.workflow.model import Step

__all__ = ["Check", "Diagnostic", "Finding", "Manual", "Registry"]

S = TypeVar("S")
F = TypeVar("F", bound=Callable[..., Iterable[Any]])


class Finding(Struct, frozen=True):
    """What a check yields. ``at`` is a ``Location`` only where there is no document to point into."""

    message: str
    at: Place | Location
    step: Step | None = None
    hint: str | None = None
    severity: str | None = None
    """Where it differs from the check's own."""


class Diagnostic(Struct, frozen=True):
    """A finding with its check's id and severity."""

    check: str
    severity: str
    message: str
    place: Place | Location
    step: Step | None = None
    hint: str | None = None

    @property
    def location(self) -> Location:
        """The file and line, worked out now."""
        return self.place.location if isinstance(self.place, Place) else self.place


class Manual(Struct, frozen=True):
    """The parts of a check's docstring. The examples are YAML text."""

    title: str
    reason: str
    fails: str
    passes: str


class Check(Struct, Generic[S], frozen=True):
    """A registered check. ``facts`` holds whatever else its decorator was given, such as a checklist item."""

    id: str
    severity: str
    function: Callable[[S], Iterable[Any]]
    facts: dict[str, Any] = {}

    @property
    def manual(self) -> Manual:
        """What the docstring says."""
        from inspect import cleandoc
        from textwrap import dedent

        prose, *rest = re.split(r"^(Fails|Passes):\n", cleandoc(self.function.__doc__ or ""), flags=re.MULTILINE)
        title, _, reason = prose.partition("\n\n")
        examples = {name: dedent(text).strip() for name, text in zip(rest[::2], rest[1::2], strict=True)}
        return Manual(" ".join(title.split()), reason.strip(), examples.get("Fails", ""), examples.get("Passes", ""))

    def run(self, subject: S) -> Iterator[Diagnostic]:
        """Its findings, with its id."""
        for found in self.function(subject):
            yield Diagnostic(self.id, found.severity or self.severity, found.message, found.at, found.step, found.hint)


class Registry(Generic[S]):
    """The checks of one command, which all take the same kind of subject."""

    def __init__(self, command: str) -> None:
        self.command = command
        self.checks: dict[str, Check[S]] = {}

    def __iter__(self) -> Iterator[Check[S]]:
        return iter(self.checks.values())

    def check(self, check_id: str, severity: str, **facts: Any) -> Callable[[F], F]:
        """Register the decorated function."""

        def register(function: F) -> F:
            if check_id in self.checks:
                raise ValueError(f"two checks have the id {check_id}")
            self.checks[check_id] = Check(check_id, severity, function, facts)
            return function

        return register

    def run(self, subject: S) -> list[Diagnostic]:
        """The findings of every check."""
        return [diagnostic for check in self for diagnostic in check.run(subject)]
