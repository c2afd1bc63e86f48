"""A submission's ``CHANGELOG.md``. ``parser`` finds its entries, ``headings`` reads dates, and ``editor`` writes."""

from gxsmith.submission.changelog.parser import CHANGELOG, Changelog, ChangelogEntry, changelog_in, parse_changelog

__all__ = ["CHANGELOG", "Changelog", "ChangelogEntry", "changelog_in", "parse_changelog"]
