"""What a changelog heading holds besides its version: a date in some spelling, and perhaps other words."""

import re
from datetime import date

from msgspec import Struct

from gxsmith.review.record import Fix
from gxsmith.workflow.changelog import Changelog, Entry

__all__ = ["Heading", "read_heading"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = (rf"\b{_DAY}[ .-]+{_MONTH}[ ,-]+(?P<year>\d{{4}})\b", rf"\b{_MONTH} +{_DAY},? +(?P<year>\d{{4}})\b")
_PLACEHOLDER = re.compile(r"\b(?:[ymdx]{2,4}|\d{4})(?:[-/.][ymdx]{2,4}){2}\b|\b(?:tb[ad]|unreleased)\b", re.IGNORECASE)


class Heading(Struct, frozen=True):
    """``day`` is the date in ISO form, if it can be read in only one way. ``remark`` is whatever else is said."""

    day: str | None
    remark: str
    fix: Fix | None
    """Safe when only the form changes, unsafe when today's date must be put in, and None when a person must decide."""


def read_heading(entry: Entry, changelog: Changelog) -> Heading:
    """Take a release's heading apart."""
    rest = entry.heading.partition(entry.version)[2] if entry.version else entry.heading
    written, days = _dates(rest, entry, changelog)
    remark = _PLACEHOLDER.sub("", rest.replace(written, "") if written else rest)
    remark = re.sub(r"\(\s*\)|\[\s*\]", "", remark).lstrip("]").strip(" \t#:,-\u2013\u2014")
    day = days.pop() if len(days) == 1 else None
    is_undated = not written and not re.search(r"\d", remark)
    fix: Fix | None = "safe" if day else "unsafe" if is_undated else None
    return Heading(day, remark, fix if re.fullmatch(r"[^\]\s]+", entry.version or "") else None)


def _dates(text: str, entry: Entry, changelog: Changelog) -> tuple[str, set[str]]:
    """The date as it is written, and the days that it can mean. Older entries may show whether days come first."""
    if entry.date:
        readings = _readings(entry.date)
        others = [_readings(other.date) for other in changelog.entries if other.date and not other.date[:4].isdigit()]
        orders = {order for other in others if len(other) == 1 for order in other} & readings.keys()
        return entry.date, {readings[order] for order in orders or readings}
    for pattern in _IN_WORDS:
        if match := re.search(pattern, text, re.IGNORECASE):
            day = _iso(int(match["year"]), _MONTHS.index(match["month"].lower()) + 1, int(match["day"]))
            return match[0], {day} if day else set()
    return "", set()


def _readings(written: str) -> dict[str, str]:
    first, second, third = map(int, re.findall(r"\d+", written))
    days = {"day first": _iso(third, second, first), "month first": _iso(third, first, second)}
    if written[:4].isdigit():
        days = {"year first": _iso(first, second, third)}
    return {order: day for order, day in days.items() if day}


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None
