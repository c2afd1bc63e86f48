"""Put tool versions in Galaxy's order, and choose the one to move to."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from packaging.version import Version

__all__ = ["Newest", "newest_version", "numbers_in", "sort_versions"]

_MOST_CACHED = 4096
_MOST_DIGITS = 18
"""Of one number in a version. Python refuses to convert a very long one."""


class Newest(Struct, frozen=True):
    """The version to be at, which may be the current one, and the versions that could not be compared with it."""

    version: str | None
    unorderable: tuple[str, ...] = ()


def numbers_in(version: object) -> list[int]:
    """For a rough order of releases and versions: ``2.10+galaxy1`` gives 2, 10 and 1."""
    return [int(number[:_MOST_DIGITS]) for number in re.findall(r"\d+", str(version or ""))]


def sort_versions(versions: Iterable[str]) -> list[str]:
    """Oldest first. As in Galaxy, versions that do not follow PEP 440 come before all others; they keep their order."""
    keys = {version: _key(version) for version in versions}
    ordered = {version: key for version, key in keys.items() if key is not None}
    return [version for version in keys if version not in ordered] + sorted(ordered, key=ordered.__getitem__)


def newest_version(available: Iterable[str], current: str | None = None) -> Newest:
    """The newest version, and never one below ``current``. Without ``current``, None means that there is no telling.

    A version such as ``5.1d+galaxy1`` can be compared only with those that differ in the ``+galaxy`` number alone.
    """
    return _newest(tuple(dict.fromkeys([current, *available] if current else available)), current)


@lru_cache(maxsize=_MOST_CACHED)  # every step of a tool asks the same
def _newest(versions: tuple[str, ...], current: str | None) -> Newest:
    keys = {version: _key(version) for version in versions}
    if versions and (keys[current] is None if current else not any(keys.values())):
        base = versions[0].partition("+galaxy")[0]
        keys = {v: _key("0" + v.removeprefix(base)) if v.partition("+galaxy")[0] == base else None for v in versions}
        if not current and not all(keys.values()) and len(versions) > 1:
            return Newest(None, versions)
    ordered = {version: key for version, key in keys.items() if key is not None}
    if not ordered or (current and current not in ordered):
        return Newest(versions[0] if versions else None, versions[1:])
    return Newest(max(ordered, key=ordered.__getitem__), tuple(v for v in versions if v not in ordered))


@lru_cache(maxsize=_MOST_CACHED)
def _key(version: str) -> "Version | None":
    from packaging.version import InvalidVersion, Version

    base, _, build = version.partition("+galaxy")
    try:
        # As a segment of its own, the wrapper's number is compared as a number.
        return Version(f"{base}+galaxy.{build.lstrip('.')}" if build else version)
    except InvalidVersion:
        return None
