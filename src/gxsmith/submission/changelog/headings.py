"""What a changelog heading holds: a version, a date in some spelling, and perhaps other words."""

import re
from datetime import date

from msgspec import Struct

from gxsmith.submission.changelog.parser import Changelog, ChangelogEntry

__all__ = ["Heading", "is_bare_unreleased", "is_release_day", "read_heading", "version_order"]

_MOST_DIGITS = 9
_NUMBER = rf"\d{{1,{_MOST_DIGITS}}}"
_NUMBERS_AND_SUFFIX = rf"v?((?:{_NUMBER}\.?)*)(.*)"  # the "1.2" and the "beta1" of v1.2beta1
_PADDED_PARTS = 6
"""Zeros fill a version up to so many numbers, so that 1.2 equals 1.2.0."""
_RELEASE_YEARS = range(2000, 2100)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "(?P<month>january|february|march|april|june|july|august|september|sept|october|november|december|"
    rf"{'|'.join(_MONTHS)})\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = (
    rf"\b{_DAY}[ .-]+{_MONTH}[ ,-]+(?P<year>\d{{4}})\b",  # 1 March 2026
    rf"\b{_MONTH} +{_DAY},? +(?P<year>\d{{4}})\b",  # March 1st, 2026
)
_PLAIN_VERSION = r"[\w.+-]+"  # 1.2.0-rc1, but not "1.2 beta"
_PLACEHOLDER = r"\b(?:[ymdx]{2,4}|\d{4})(?:[-/.][ymdx]{2,4}){2}\b|\b(?:tb[ad]|unreleased)\b"  # yyyy-mm-dd, TBD
_BEFORE_DATE = r"\]?[\s#:,(\[/\u2013\u2014-]*+(?:released(?: on)?:? )?"  # "] - ", " (released on "
_AFTER_DATE = r"[)\]]?\.?[\s#]*+|[)\]]?(?:\s++[\u2013\u2014-]|:)\s++(?P<title>[^\W\d_]\D*+)"  # ")", " - Pond survey"
_ASIDE = r"[)\]]?,?\s++(?P<title>[(\[]?[^\W\d_]\D*+)"  # " [YANKED]", which may qualify the version
_UNEVEN_DATE = r"\d{4}\D(?:\d\d\D\d|\d\D0\d)"  # 2026-03-1, where a digit may be lost


class Heading(Struct, frozen=True):
    """``day`` is the date in ISO form, if it can be read in only one way. ``remark`` is whatever else is said."""

    day: str | None
    remark: str
    is_inferred: bool
    """Whether writing it in the standard form takes a guess, such as a missing date or the order of day and month."""


def version_order(version: str) -> tuple[list[int], bool, str]:
    """The key that sorts versions by their numbers. With a suffix such as beta1, one comes before the plain version."""
    match = re.match(_NUMBERS_AND_SUFFIX, version, re.DOTALL)
    numbers, suffix = match.groups() if match else ("", "")
    parts = [int(part) for part in re.findall(_NUMBER, numbers)]
    parts += [0] * (_PADDED_PARTS - len(parts))
    return parts, not suffix, re.sub(r"\d+", lambda digits: digits[0].zfill(_MOST_DIGITS), suffix)


def is_release_day(written: str | None) -> bool:
    """Whether an ISO date is a real day on which a workflow can have been released."""
    try:
        return date.fromisoformat(written or "").year in _RELEASE_YEARS
    except ValueError:
        return False


def is_bare_unreleased(entry: ChangelogEntry) -> bool:
    """Whether an "Unreleased" section says nothing, in its heading or below it."""
    return not entry.body and re.findall(r"\w+", entry.heading.casefold()) == ["unreleased"]


def read_heading(entry: ChangelogEntry, changelog: Changelog) -> Heading | None:
    """Take a release's heading apart. None if a part is not recognised, or the date could be either of two days."""
    if not entry.version or not re.fullmatch(_PLAIN_VERSION, entry.version):
        return None
    rest = entry.heading.partition(entry.version)[2]
    written, days = _find_date(rest, entry)
    before, _, after = rest.partition(written) if written else (rest, "", "")
    ending = re.fullmatch(_AFTER_DATE, after)
    aside = None if ending else re.fullmatch(_ASIDE, after)
    tail = ending or aside
    if tail is None or not re.fullmatch(_BEFORE_DATE, before, re.IGNORECASE):
        return None
    remark = (tail["title"] or "").rstrip(" \t#")
    if days is None:
        return Heading(None, remark, is_inferred=True)
    if len(set(days.values())) == 1:
        return Heading(days.popitem()[1], remark, is_inferred=bool(aside or re.fullmatch(_UNEVEN_DATE, written)))
    orders = _orders_in(changelog) & days.keys()
    return Heading(days[orders.pop()], remark, is_inferred=True) if len(orders) == 1 else None


def _find_date(text: str, entry: ChangelogEntry) -> tuple[str, dict[str, str] | None]:
    """The date as it is written, and the day that it means in each order of its parts. None if there is no date."""
    if entry.date:
        return entry.date, _readings(entry.date)
    for pattern in _IN_WORDS:
        if match := re.search(pattern, text, re.IGNORECASE | re.ASCII):
            day = _iso(int(match["year"]), _MONTHS.index(match["month"][:3].lower()) + 1, int(match["day"]))
            return match[0], {"in words": day} if day else {}
    placeholder = re.search(_PLACEHOLDER, text, re.IGNORECASE)
    return placeholder[0] if placeholder else "", None


def _orders_in(changelog: Changelog) -> set[str]:
    """The orders that the changelog's unambiguous dates have."""
    every = (_readings(entry.date) for entry in changelog.entries if entry.date)
    return {order for readings in every if len(readings) == 1 for order in readings}


def _readings(written: str) -> dict[str, str]:
    """The real days that a date in digits can mean, by the order of its parts. Mixed separators allow none."""
    if len(set(re.findall(r"\D", written))) > 1:
        return {}
    first, second, third = map(int, re.findall(r"\d+", written))
    days = {"day first": _iso(third, second, first), "month first": _iso(third, first, second)}
    if written[:4].isdigit():
        days = {"year first": _iso(first, second, third)}
    return {order: day for order, day in days.items() if day}


def _iso(year: int, month: int, day: int) -> str | None:
    written = f"{year:04}-{month:02}-{day:02}"
    return written if is_release_day(written) else None
