"""Galaxy's rules for collection types, such as ``list:paired``: which suits which, and what is left to map over."""

from collections.abc import Iterable

__all__ = ["accepts", "are_compatible", "depth", "split_for"]

_EITHER = "paired_or_unpaired"


def depth(collection_type: str) -> int:
    """How many levels it has. The empty text, which stands for a single dataset, has none."""
    return collection_type.count(":") + 1 if collection_type else 0


def accepts(wanted: str, given: str) -> bool:
    """Whether an input of one type takes a collection of another whole.

    A sample sheet will do for a list. Where an element may be paired or not, a pair or a lone dataset will do.
    """
    if wanted.startswith("sample_sheet") and not given.startswith("sample_sheet"):
        return False
    wanted, given = _as_list(wanted), _as_list(given)
    if wanted == given:
        return True
    outer, _, innermost = wanted.rpartition(":")
    return innermost == _EITHER and given in (outer, f"{outer}:paired".lstrip(":"))


def are_compatible(one: str, other: str) -> bool:
    """Whether a step can run over two collections side by side."""
    return depth(one) == depth(other) and (accepts(one, other) or accepts(other, one))


def split_for(given: str, wanted: Iterable[str]) -> tuple[str, str] | None:
    """The outer levels to map over, and the inner ones that each job takes. None if no wanted type lies within.

    A job takes as much as it can: ``list:list:paired``, for ``paired`` or ``list:paired``, gives ``list`` and
    ``list:paired``.
    """
    ranks = given.split(":")
    for collection_type in sorted(wanted, key=depth, reverse=True):
        for start in range(1, len(ranks) + 1):
            inner = ":".join(ranks[start:])
            if accepts(collection_type, inner):
                return ":".join(ranks[:start]), inner
    return None


def _as_list(collection_type: str) -> str:
    return collection_type.replace("sample_sheet", "list", 1)
