"""How an edit says that it cannot be made, and what would let it through."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from gxsmith import phrases
from gxsmith.errors import suggest
from gxsmith.workflow import Step

if TYPE_CHECKING:
    from gxsmith.tools.values import StateProblem

__all__ = ["Blocked", "NoMatch", "choices_for", "listed", "offering"]

_MOST_CHOICES = 25


class Blocked(Exception):
    """Raised when an edit cannot be made whole.

    ``proposal`` holds fields that a person could add to the edit, after checking them.
    """

    def __init__(self, reason: str, missing: str | None = None, proposal: dict[str, Any] | None = None) -> None:
        self.proposal = proposal or {}
        super().__init__(reason, missing)
        self.reason = reason
        self._missing = missing
        self.parameter = ""
        """The one that a tool objected to."""

    @property
    def missing(self) -> str | None:
        """What would let the edit through."""
        return self._missing

    @classmethod
    def by(cls, step: Step, problem: "StateProblem") -> "Blocked":
        """Build the exception for something that a step's tool does not accept, naming the valid choices."""
        hint = offering(problem.choices, problem.hint) if problem.choices else problem.hint
        blocked = cls(f"{step.title}: {problem.message}", hint)
        blocked.parameter = problem.path
        return blocked


class NoMatch(Blocked):
    """An anchor fits nothing in the workflow. The hint is worked out only if somebody asks for it."""

    def __init__(self, reason: str, find_hint: Callable[[], str]) -> None:
        super().__init__(reason)
        self._find_hint = find_hint

    @property
    def missing(self) -> str:
        return self._find_hint()


def listed(names: Iterable[str]) -> str:
    """Join names for a message. It shows many, since the user must pick one."""
    return phrases.listed(names, _MOST_CHOICES) or "none"


def choices_for(name: str, known: list[str]) -> str:
    """A hint for a name that is not among the known ones."""
    return offering(known, suggest(name, known))


def offering(choices: Iterable[str], hint: str | None = None) -> str:
    """A hint that ends with the choices."""
    if not hint:
        return f"the choices are {listed(choices)}"
    opening = f"{hint} The" if hint.endswith("?") else f"{hint}; the"
    return f"{opening} choices are {listed(choices)}"
