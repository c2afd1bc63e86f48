"""Reviews as GitHub Actions workflow commands, which become annotations on the changed lines."""

from collections.abc import Sequence

from gxsmith.render.review.places import placed_findings, sentence, standing
from gxsmith.render.terminal import shown
from gxsmith.review.record import Review, ReviewFinding

__all__ = ["reviews_github"]

_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def reviews_github(reviews: Sequence[Review]) -> str:
    """An error for each required fix, a warning for each optional one, and a notice for each workflow and question.

    GitHub shows only ten annotations of a kind, so older findings get none.
    """
    notices = [_command("notice", standing(review), title="gxsmith review") for review in reviews]
    questions = dict.fromkeys(question.text for review in reviews for question in review.questions)
    notices += [_command("notice", question, title="For the reviewer") for question in questions]
    findings = [finding for finding in placed_findings(reviews) if finding.counts]
    return "".join([*map(_annotation, findings), *notices])


def _annotation(finding: ReviewFinding) -> str:
    title = f"{finding.check} (item {finding.item})" if finding.item else finding.check
    level = "error" if finding.severity == "required" else "warning"
    return _command(level, sentence(finding), file=finding.file, line=finding.line, title=title)


def _command(name: str, message: str, **properties: object) -> str:
    """Always one line, so that no text of a submission can start a command of its own."""
    given = ",".join(f"{key}={shown(str(value).translate(_PROPERTY))}" for key, value in properties.items() if value)
    return f"::{name} {given}::{shown(message.translate(_MESSAGE))}\n"
