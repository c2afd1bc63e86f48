"""Item 25: the changelog tells users of the labels that they can no longer use."""

import re
from typing import TYPE_CHECKING

from gxsmith.patterns import lazy_regex
from gxsmith.phrases import counted, listed
from gxsmith.review.heuristics.wording import content_words, phrase_of
from gxsmith.review.rules.base import Results, check, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.review.words import words
from gxsmith.validation.finding import Finding

if TYPE_CHECKING:
    from gxsmith.review.heuristics.change_size import Renamed

__all__: list[str] = []

_SHARE_THAT_MAY_MEAN_IT = 0.5
"""A line with this share of a label's words may be about it."""
_MOST_LISTED = 5
_REMOVAL = lazy_regex(r"\b(?:remov|delet|drop|replac|no longer)", re.IGNORECASE)  # "Removed the BUSCO step"


@check("changelog-interface")
def changelog_interface(submission: ReviewSubject) -> Results:
    """The new changelog entry names each input and output that was removed or renamed.

    Scripts and parent workflows go by these labels. The old or the new label will do. An entry that speaks of labels,
    inputs or outputs in general, or has part of a label, leaves the item unverified. It needs `--base`.

    Fails:
        base: {}
        workflow > outputs > Sighting count: <removed>
        CHANGELOG.md: "## [0.2] - 2026-12-02\\n\\nRuns faster.\\n\\n## [0.1] - 2026-12-01\\n\\nFirst release."
    """
    changelog, base, change = submission.changelog, submission.base, submission.change
    if changelog is None or base is None or base.changelog is None or change is None:
        return
    old_versions = {entry.version for entry in base.changelog.entries if not entry.is_unreleased}
    new_entries = [entry for entry in changelog.entries if entry.version not in old_versions]
    if not new_entries:  # changelog-entry reports that
        return
    lines = [line for entry in new_entries for line in entry.body.split("\n") if not line.lstrip().startswith("#")]
    at, phrases = changelog.locate(new_entries[0]), list(map(phrase_of, lines))
    unnamed = [one for one in change.renamed if not _is_named(one, phrases)]
    left_out = [one for one in unnamed if not _may_be_meant(one, lines)]
    if left_out:
        told = "; ".join(map(str, left_out[:_MOST_LISTED]))
        if len(left_out) > _MOST_LISTED:
            told += f"; and {counted(len(left_out) - _MOST_LISTED, 'more label')}"
        hint = "say so in the entry, as scripts and parent workflows name these labels"
        yield Finding(f"the changelog does not say that {told}", at, hint=hint, facts={"labels": _olds(left_out)})
    elif unnamed:
        yield unknown(
            f"the entry does not name {listed(_olds(unnamed))}, which changed; it may say so in other words", at
        )


def _olds(renamed: "list[Renamed]") -> list[str]:
    return [one.old for one in renamed]


def _labels(renamed: "Renamed") -> list[str]:
    return [label for label in (renamed.old, renamed.new) if label]


def _is_named(renamed: "Renamed", phrases: list[str]) -> bool:
    wanted = [phrase for phrase in map(phrase_of, _labels(renamed)) if phrase.strip()]
    return any(label in phrase for label in wanted for phrase in phrases)


def _may_be_meant(renamed: "Renamed", lines: list[str]) -> bool:
    """Whether a line speaks of such labels in general, or has enough words of this one."""
    general_stems = words(f"changelog_stems_for_{renamed.kind}s")
    if any(stem in line.lower() for stem in general_stems for line in lines):
        return True
    label_words = [found for found in map(content_words, _labels(renamed)) if found]
    for line in lines:
        share = max((len(own & content_words(line)) / len(own) for own in label_words), default=0)
        tells_of_removal = renamed.new is None and _REMOVAL.search(line)
        if share >= _SHARE_THAT_MAY_MEAN_IT or (share and tells_of_removal):
            return True
    return False
