"""The form in which a person or an agent answers the judgement items that are unverified."""

import json
from collections.abc import Iterator, Sequence

from gxsmith.render.terminal import shown
from gxsmith.review.record import AnswerForm, Review

__all__ = ["answers_form"]

_HEAD = """\
# Fill in "by", and a status and a reason for each item that you can judge. Then review again with --answers.
# A status is pass, needs attention or not applicable. With "severity: required", needs attention asks for a fix.
"""


def answers_form(reviews: Sequence[Review]) -> str:
    """YAML with the questions as comments, and the digests that tie the answers to these very files."""
    lines = [line for review in reviews if review.answer_form for line in _sheet(review, review.answer_form)]
    return _HEAD + "\n".join(["answers:", *lines] if lines else ["answers: []  # no judgement item is open"]) + "\n"


def _sheet(review: Review, form: AnswerForm) -> Iterator[str]:
    if not form.items:
        return
    yield from (f"  - workflow: {_scalar(form.workflow)}", "    by:", "    items:")
    for item in (item for item in review.items if item.item in form.items):
        yield f"      # {item.group}: {item.title}"
        yield from (f"      #   {_one_line(shown(evidence))}" for evidence in item.evidence)
        yield from (f"      - item: {item.item}", "        status:", "        reason:")
    yield "    sha256:"
    yield from (f"      {_scalar(name)}: {_scalar(digest)}" for name, digest in form.sha256.items())


def _scalar(text: str) -> str:
    return _one_line(json.dumps(text, ensure_ascii=False))


def _one_line(text: str) -> str:
    """YAML has more line breaks than Python's own, and refuses some characters."""
    return "".join(one if one.isprintable() else f"\\U{ord(one):08x}" for one in text)
