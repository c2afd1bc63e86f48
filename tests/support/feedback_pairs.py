"""Error rates of clustering and issue matching on a file of labelled wordings."""

from collections import Counter
from itertools import combinations, product

import yaml

from gxsmith.feedback.matching.likeness import compare_entries, compare_with_issue, entry_terms
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry


def judged_pairs(path):
    """Each pair under one subject as (task, whether it is one correction, verdict, the two names)."""
    for locator, corrections in yaml.safe_load(path.read_text()).items():
        entries, issues = [], []
        for label, (*wordings, issue) in enumerate(corrections):
            issues.append((label, *issue))
            for name, what, expected in wordings:
                entries.append(
                    (label, name, entry_terms(FeedbackEntry(id=name, what=what, expected=expected, locator=locator)))
                )
        for (label, name, one), (other_label, other_name, other) in combinations(entries, 2):
            yield "clustering", label == other_label, compare_entries(one, other).name, (name, other_name)
        for (label, name, one), (other_label, title, body) in product(entries, issues):
            yield "matching", label == other_label, compare_with_issue(one, title, body).name, (name, title)


def tally(path):
    """How often each (task, truth, verdict) occurs."""
    return Counter(pair[:3] for pair in judged_pairs(path))
