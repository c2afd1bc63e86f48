"""All the reviews of a pull request as one comment, within GitHub's limit."""

from collections import Counter
from collections.abc import Sequence

from gxsmith.document.markdown import code
from gxsmith.render.review.markdown import COMMENT_SIZE, fits, review_markdown
from gxsmith.review.record import Review

__all__ = ["reviews_comment"]

_LEAST_SHARE = 13_000
"""The bytes that one review needs, with its whole checklist and short lists."""
_WORST_FIRST = ("request changes", "needs discussion", "approve")
_LONGEST_NAME = 200


def reviews_comment(reviews: Sequence[Review]) -> str:
    """The worst reviews come first. Those that there is no room for are only named, or else counted."""
    if len(reviews) == 1:
        return review_markdown(reviews[0])
    ordered = sorted(reviews, key=lambda review: _WORST_FIRST.index(review.recommendation))
    totals = Counter(review.recommendation for review in ordered)
    counts = ", ".join(f"{count} {words}" for words, count in totals.items())
    lines = [f"**Reviews of {len(ordered)} workflows:** {counts}.\n"]
    for number, review in enumerate(ordered):
        if not fits("\n".join(lines), _LEAST_SHARE):
            lines.append(f"- and {len(ordered) - number} more")
            break
        lines.append(f"- {code(review.descriptor[-_LONGEST_NAME:])}: {review.recommendation}")
    text = "\n".join(lines) + "\n"
    for number, review in enumerate(ordered):
        room = COMMENT_SIZE - len(text.encode(errors="backslashreplace"))
        page = review_markdown(review, min(room - 1, max(room // (len(ordered) - number), _LEAST_SHARE)))
        if not fits(f"{text}\n{page}"):
            return (
                f"{text}\nThere is no room for {len(ordered) - number} of the reviews. `--format markdown` has all.\n"
            )
        text += f"\n{page}"
    return text
