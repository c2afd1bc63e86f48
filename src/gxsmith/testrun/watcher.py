"""How a caller follows a run."""

from collections.abc import Callable

from msgspec import Struct

__all__ = ["AT_ONCE", "Watcher"]

AT_ONCE = 8
"""How many tests are on a server at a time, unless the user says otherwise."""


def _ignore(*_: object) -> None:
    pass


class Watcher(Struct, frozen=True):
    """``notice`` gets sentences that are worth keeping, and ``progress`` gets (doing, done, total or 0).

    Both may be called from any thread. ``doing`` has a line for each test that is running.
    """

    notice: Callable[[str], None] = _ignore
    progress: Callable[[str, int, int], None] = _ignore
