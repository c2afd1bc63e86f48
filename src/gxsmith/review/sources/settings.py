"""Give a submission its folder's waivers."""

import os
from collections.abc import Mapping
from pathlib import Path

from gxsmith.document import load
from gxsmith.review.sources.repository import checked_settings
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.settings import SETTINGS

__all__ = ["add_waivers"]


def add_waivers(submission: ReviewSubject, copies: Mapping[str, Path]) -> None:
    """Read the folder's own waivers. ``copies`` says where a file of the submission is kept under another name."""
    path = copies.get(SETTINGS) or submission.find(SETTINGS)
    repository, folder = submission.repository, submission.folder
    if path is None or (repository and repository.root == submission.real_folder):  # then it is the repository's
        return
    if os.path.lexists(path):
        own = submission.read("waivers", path, lambda at: checked_settings(load(at), folder, is_repository=False))
        submission.waivers = own.waivers if own else []
