"""Read a submission's ``.gxsmith.yml``."""

import os
from collections.abc import Mapping
from pathlib import Path

from gxsmith.review.policy import POLICY
from gxsmith.review.subject import ReviewSubject
from gxsmith.review.waivers import SETTINGS, load_waivers
from gxsmith.validation import CHECKS
from gxsmith.validation.subject import Subject

__all__ = ["add_waivers"]


def add_waivers(submission: ReviewSubject, copies: Mapping[str, Path]) -> None:
    """``copies`` says where a file of the submission is kept under another name."""
    path = copies.get(SETTINGS) or submission.find(SETTINGS)
    if path and os.path.lexists(path):
        waivable = [check for check, rule in POLICY.checks.items() if not rule.fixed]
        waivable += [check.id for check in CHECKS.taking(Subject)]
        submission.waivers = submission.read("waivers", path, lambda path: load_waivers(path, waivable)) or []
