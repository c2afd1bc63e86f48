"""A submission's ``README.md``. ``parser`` and ``mentions`` find what it says, and ``editor`` changes it."""

from gxsmith.submission.readme.parser import README, Readme, is_same_text

__all__ = ["README", "Readme", "is_same_text"]
