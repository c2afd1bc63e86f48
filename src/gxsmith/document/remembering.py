"""Look at the disk once in a job that does not change it.

Each workflow's checks ask about its folder, its neighbours and its repository. Without this, a folder of many workflows
would be listed and read once for each of them.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

__all__ = ["once_per_job", "remembered", "unchanging_disk"]

P = ParamSpec("P")
T = TypeVar("T")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def unchanging_disk() -> Iterator[None]:
    """Keep answers while the block runs. It may not change a file or folder that it has asked about."""
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def remembered(question: Hashable, find_answer: Callable[[], T]) -> T:
    """The answer that was found before in this ``unchanging_disk``, or else a new one. Callers may not change it."""
    answers: dict[Hashable, T] | None = _answers.get()
    if answers is None:
        return find_answer()
    if question not in answers:
        answers[question] = find_answer()
    return answers[question]


def once_per_job(function: Callable[P, T]) -> Callable[P, T]:
    """Make the answers of a function ``remembered``. They must be small, and depend only on arguments and disk."""

    @wraps(function)
    def remembering(*arguments: P.args, **options: P.kwargs) -> T:
        return remembered((function, *arguments, *options.items()), partial(function, *arguments, **options))

    return remembering
