"""How a caller follows a run."""

from collections.abc import Callable

from msgspec import Struct

__all__ = ["Watcher"]


def _ignore(*_: object) -> None:
    pass


class Watcher(Struct, frozen=True):
    """``notice`` gets sentences that are worth keeping, and ``progress`` gets (doing, done, total or 0)."""

    notice: Callable[[str], None] = _ignore
    progress: Callable[[str, int, int], None] = _ignore
