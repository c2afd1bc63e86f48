"""Findings with one cause become one finding. The policy says which checks can report the same fault."""

from collections.abc import Iterable
from functools import cache

from gxsmith.patterns import lazy_regex
from gxsmith.review.policy import POLICY
from gxsmith.review.record import ReviewFinding
from gxsmith.validation import CHECKS

__all__ = ["Causes", "requirement_of"]

_QUOTED_NAME = lazy_regex(r'"/?([^"]*)"')
"""``"Reads"``, or ``"/main-tests.yml"`` without its slash."""


class Causes:
    """The required findings of one review, as causes of its other findings."""

    def __init__(self, findings: Iterable[ReviewFinding]) -> None:
        required = [finding for finding in findings if finding.severity == "required"]
        self._by_place = {(finding.check, finding.location): finding for finding in required}
        self._by_effect: dict[str, list[tuple[set[str], ReviewFinding]]] = {}
        for finding in required:
            rule = POLICY.checks.get(finding.check)
            if rule and rule.explains:
                names = set(_QUOTED_NAME.findall(f"{finding.message} {finding.hint or ''}"))
                for check in rule.explains:
                    self._by_effect.setdefault(check, []).append((names, finding))

    def explain(self, finding: ReviewFinding) -> bool:
        """Whether another finding stands for this one. An older finding never stands for one that counts."""
        rule = POLICY.checks.get(finding.check)
        followed = rule.follows if rule else []
        causes = [self._by_place.get((check, finding.location)) for check in followed]
        if finding.check in self._by_effect and (quotes := set(_QUOTED_NAME.findall(finding.message))):
            causes += [cause for names, cause in self._by_effect[finding.check] if quotes <= names]
        return any(cause and (cause.counts or not finding.counts) for cause in causes)


@cache
def requirement_of(check_id: str) -> str:
    """What a check asks for. An id with no check comes from someone else's validation result."""
    check = CHECKS.get(check_id)
    return check.title.rstrip(".").replace("`", '"') if check else check_id
