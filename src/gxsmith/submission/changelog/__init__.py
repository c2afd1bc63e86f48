"""A submission's ``CHANGELOG.md``. ``parser`` finds its entries, ``headings`` reads dates, and ``editor`` writes."""

from gxsmith.submission.changelog.parser import CHANGELOG, Changelog, ChangelogEntry, parse_changelog

__all__ = ["CHANGELOG", "Changelog", "ChangelogEntry", "parse_changelog"]
