"""The one check engine, for ``validate``, ``review`` and ``fix``.

A check is a decorated function in any module of ``validation/rules`` or ``review/rules``. Its docstring is its manual.

    @check("source-unknown", ERROR)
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
``target`` names the file to check, and ``options`` lists further command-line arguments. The changes under ``base``
are committed first, and the example is reviewed against them. Without ``Passes``, the clean submission
is the passing example.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.validation.finding import Finding

__all__ = ["CHECKS", "Check", "Manual", "Registry"]

F = TypeVar("F", bound=Callable[..., Iterable[Any]])

_EXAMPLE_HEADING = r"(?m)^(Fails|Passes):\n"


class Manual(Struct, frozen=True):
    """The parts of a check's docstring. The examples are YAML text."""

    title: str
    reason: str
    fails: str
    passes: str


class Check(Struct, frozen=True):
    """A registered check. It ``takes`` one type of subject, and ``command`` is the first command that runs it."""

    id: str
    severity: str
    function: Callable[[Any], Iterable[Any]]
    takes: type
    command: str

    @property
    def manual(self) -> Manual:
        """What the docstring says."""
        from inspect import cleandoc
        from textwrap import dedent

        prose, *rest = re.split(_EXAMPLE_HEADING, cleandoc(self.function.__doc__ or ""))
        title, _, reason = prose.partition("\n\n")
        examples = {name: dedent(text).strip() for name, text in zip(rest[::2], rest[1::2], strict=True)}
        return Manual(" ".join(title.split()), reason.strip(), examples.get("Fails", ""), examples.get("Passes", ""))

    def run(self, subject: object) -> Iterator[Any]:
        """What the check yields, with its id and severity filled in on each finding."""
        for result in self.function(subject):
            if isinstance(result, Finding):
                yield replace(result, check=result.check or self.id, severity=result.severity or self.severity)
            else:
                yield result


class Registry:
    """Every check, by its id."""

    def __init__(self) -> None:
        self._checks: dict[str, Check] = {}
        self._packages: set[str] = set()

    def __iter__(self) -> Iterator[Check]:
        """The checks in a fixed order: by module name, and within a module from top to bottom."""
        return iter(sorted(self._checks.values(), key=lambda check: check.function.__module__))

    def __getitem__(self, check_id: str) -> Check:
        return self._checks[check_id]

    def get(self, check_id: str) -> Check | None:
        """The check with this id, if there is one."""
        return self._checks.get(check_id)

    def register(self, check_id: str, severity: str, *, takes: type, command: str) -> Callable[[F], F]:
        """A decorator that adds a check."""

        def add(function: F) -> F:
            if check_id in self._checks:
                raise ValueError(f"two checks have the id {check_id}")
            self._checks[check_id] = Check(check_id, severity, function, takes, command)
            return function

        return add

    def discover(self, package: str) -> None:
        """Import each module of a package, and so register its checks."""
        if package not in self._packages:
            self._packages.add(package)
            [folder] = import_module(package).__path__
            for name in sorted(os.listdir(folder)):  # noqa: PTH208 (pkgutil and globbing cost start-up time)
                if name.endswith(".py") and name[0].isalpha():
                    import_module(f"{package}.{name.removesuffix('.py')}")

    def taking(self, subject_type: type) -> list[Check]:
        """The checks of one type of subject."""
        return [check for check in self if check.takes is subject_type]

    def run(self, subject: object) -> list[Finding]:
        """The findings of every check that takes such a subject."""
        return [finding for check in self.taking(type(subject)) for finding in check.run(subject)]


CHECKS = Registry()
