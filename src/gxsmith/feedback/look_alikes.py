"""The clusters that were kept apart although they look alike, for a person to judge."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from gxsmith.feedback.locators import subject_of
from gxsmith.feedback.matching.identifiers import identifiers
from gxsmith.feedback.matching.index import TermIndex
from gxsmith.feedback.matching.likeness import EntryTerms, entry_terms, may_share_a_cause
from gxsmith.feedback.triage import TriagedCluster

__all__ = ["LookAlikes", "look_alikes"]


class LookAlikes(Struct, frozen=True):
    """Two clusters by their numbers, from 1. Only those about one subject can be merged."""

    earlier: int
    later: int
    is_one_subject: bool


def look_alikes(clusters: Sequence[TriagedCluster]) -> list[LookAlikes]:
    """Each pair that clustering left in doubt, then each pair about two subjects that shares rare identifiers."""
    return [*_about_one_subject(clusters), *_about_two_subjects(clusters)]


def _about_one_subject(clusters: Sequence[TriagedCluster]) -> Iterator[LookAlikes]:
    numbers = {each.key: number for number, cluster in enumerate(clusters, 1) for each in cluster.observations}
    for number, cluster in enumerate(clusters, 1):
        for other in sorted({numbers[key] for key in cluster.similar_keys}):
            yield LookAlikes(min(other, number), max(other, number), is_one_subject=True)


def _about_two_subjects(clusters: Sequence[TriagedCluster]) -> Iterator[LookAlikes]:
    index: TermIndex[tuple[int, str, EntryTerms]] = TermIndex()
    for number, cluster in enumerate(clusters, 1):
        entry = cluster.observations[0].written
        if not identifiers(entry.what) and not identifiers(entry.expected):
            continue
        subject, request = subject_of(entry.locator), entry_terms(entry)
        for other, other_subject, other_request in index.near(request.identifiers):
            if other_subject != subject and may_share_a_cause(request, other_request):
                yield LookAlikes(other, number, is_one_subject=False)
        index.add((number, subject, request), request.identifiers)
