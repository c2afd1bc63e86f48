"""The part of a review that ``fix`` needs: the findings that are required, or that carry a fix."""

from gxsmith.review.assess import Assessment
from gxsmith.review.policy import POLICY
from gxsmith.validation import Check, Finding

__all__ = ["ADVICE_CHECKS", "FixAssessment"]

ADVICE_CHECKS = frozenset(
    (
        *("annotation-opening", "changelog-interface", "label-typo", "orcid-missing", "plural-modifier"),
        *("readme-embedded", "readme-links", "readme-relatives", "readme-stale", "step-unused", "test-coverage"),
        *("test-data-host", "tutorial-needed"),
    )
)
"""Checks whose findings are all optional and have no fix. A check that is not listed here only costs time."""


class FixAssessment(Assessment):
    """An assessment without advice and without the evidence for the checklist's items. It gives no review."""

    def _run(self, check: Check) -> None:
        if check.id in ADVICE_CHECKS and check.id not in self.submission.settings.weights:
            return
        for result in check.run(self.submission):
            if isinstance(result, Finding):
                severity = self._weight(check, result)
                if severity == "required" or result.fix or result.suggested_edit:
                    self._add_finding(result, POLICY.checks[check.id], severity)
