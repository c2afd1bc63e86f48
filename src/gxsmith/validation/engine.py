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
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.validation.finding import Finding

__all__ = ["CHECKS", "Check", "Manual", "Registry", "modules_of"]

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
    def title(self) -> str:
        """The docstring's first paragraph, which says what holds when the check passes."""
        return " ".join((self.function.__doc__ or "").partition("\n\n")[0].split())

    @property
    def manual(self) -> Manual:
        """What the docstring says."""
        from inspect import cleandoc
        from textwrap import dedent

        prose, *rest = re.split(_EXAMPLE_HEADING, cleandoc(self.function.__doc__ or ""))
        reason = prose.partition("\n\n")[2]
        examples = {name: dedent(text).strip() for name, text in zip(rest[::2], rest[1::2], strict=True)}
        return Manual(self.title, reason.strip(), examples.get("Fails", ""), examples.get("Passes", ""))

    def completed(self, finding: Finding) -> Finding:
        """A finding of this check, with the id and severity filled in."""
        return replace(finding, check=finding.check or self.id, severity=finding.severity or self.severity)

    def run(self, subject: object) -> Iterator[Any]:
        """What the check yields, with each finding completed."""
        for result in self.function(subject):
            yield self.completed(result) if isinstance(result, Finding) else result


class Registry:
    """Every check, by its id."""

    def __init__(self) -> None:
        self._checks: dict[str, Check] = {}
        self._by_module: dict[str, list[Check]] = {}
        self._imported: set[str] = set()
        self._deferred: dict[type, str] = {}

    def __iter__(self) -> Iterator[Check]:
        """The checks in a fixed order: by module name, and within a module from top to bottom."""
        self._discover_deferred()
        return self._registered()

    def __getitem__(self, check_id: str) -> Check:
        return self.get(check_id) or self._checks[check_id]

    def get(self, check_id: str) -> Check | None:
        """The check with this id, if there is one."""
        if check_id not in self._checks:
            self._discover_deferred()
        return self._checks.get(check_id)

    def register(self, check_id: str, severity: str, *, takes: type, command: str) -> Callable[[F], F]:
        """A decorator that adds a check."""

        def add(function: F) -> F:
            if check_id in self._checks:
                raise ValueError(f"two checks have the id {check_id}")
            self._checks[check_id] = check = Check(check_id, severity, function, takes, command)
            self._by_module.setdefault(function.__module__, []).append(check)
            return function

        return add

    def discover(self, package: str) -> None:
        """Import each module of a package, and so register its checks."""
        for name in modules_of(package):
            self.in_module(f"{package}.{name}")

    def defer(self, package: str, subject_type: type) -> None:
        """Discover a package only when someone asks for all checks, all that take this type, or an unknown id."""
        self._deferred[subject_type] = package

    def in_module(self, module: str) -> list[Check]:
        """The checks of one module, which is imported if need be."""
        if module not in self._imported:
            import_module(module)
            self._imported.add(module)
        return self._by_module.get(module, [])

    def taking(self, subject_type: type) -> list[Check]:
        """The checks of one type of subject."""
        if subject_type in self._deferred:
            self.discover(self._deferred[subject_type])
        return [check for check in self._registered() if check.takes is subject_type]

    def run(self, subject: object, checks: Iterable[Check] | None = None) -> list[Finding]:
        """The findings of some checks, by default of all that take such a subject."""
        chosen = self.taking(type(subject)) if checks is None else checks
        return [check.completed(finding) for check in chosen for finding in check.function(subject)]

    def _registered(self) -> Iterator[Check]:
        return (check for module in sorted(self._by_module) for check in self._by_module[module])

    def _discover_deferred(self) -> None:
        for package in self._deferred.values():
            self.discover(package)


@cache
def modules_of(package: str) -> list[str]:
    """The names of a package's modules, in order. None of them is imported."""
    [folder] = import_module(package).__path__
    files = sorted(os.listdir(folder))  # noqa: PTH208 (pkgutil and globbing cost start-up time)
    return [name.removesuffix(".py") for name in files if name.endswith(".py") and name[0].isalpha()]


CHECKS = Registry()
