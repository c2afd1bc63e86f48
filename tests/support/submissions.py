"""Submissions to review, made by changing a copy of a clean example."""

import json

import yaml

from gxsmith.review import review_submissions
from support.check_examples import build_example

__all__ = ["checks_of", "passing_result", "review_of", "statuses", "submission"]


def submission(root, changes=None):
    """The folder of a changed example. ``changes`` has the form of a check's example."""
    return build_example(yaml.safe_dump(changes or {}, sort_keys=False), root)[0].parent


def review_of(path, **options):
    (review,) = review_submissions([path], **options)
    return review


def statuses(review):
    return {item.item: item.status for item in review.items}


def checks_of(review, severity=None):
    return [finding.check for finding in review.findings if severity in (None, finding.severity)]


def passing_result(folder, **fields):
    path = folder / "result.json"
    path.write_text(json.dumps({"status": "pass", **fields}))
    return path
