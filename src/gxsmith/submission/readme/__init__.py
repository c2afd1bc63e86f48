"""A submission's ``README.md``. ``parser`` finds what it says, and ``editor`` writes sections and renames labels."""

from gxsmith.submission.readme.parser import README, Readme

__all__ = ["README", "Readme"]
