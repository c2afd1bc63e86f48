"""Group the observations about one subject by the correction that they ask for."""

from collections.abc import Sequence

from msgspec import Struct

from gxsmith.feedback.decisions import Decision
from gxsmith.feedback.matching.index import TermIndex
from gxsmith.feedback.matching.likeness import EntryTerms, Likeness, compare_entries, conflicting, entry_terms
from gxsmith.feedback.matching.words import Terms
from gxsmith.feedback.screening import Observation

__all__ = ["Cluster", "clusters_of"]

_REPRESENTATIVES = 3


class Cluster(Struct):
    """Observations that ask for one correction. ``similar`` holds one of each cluster kept apart in doubt."""

    observations: list[Observation]
    requests: list[EntryTerms]
    similar: list[Observation] = []

    @property
    def representatives(self) -> list[EntryTerms]:
        """The first few requests, which stand for all."""
        return self.requests[:_REPRESENTATIVES]

    def decided(self, kind: str) -> list[Decision]:
        """The decisions of one kind about any of the observations."""
        return [decision for observation in self.observations for decision in observation.decided(kind)]


def clusters_of(observations: Sequence[Observation], common: Terms) -> list[Cluster]:
    """Cluster observations about one subject. An observation joins a cluster only if it fits its representatives.

    The entries are compared as they were written, since a withheld name may be just what two of them share.
    """
    clusters: list[Cluster] = []
    index: TermIndex[Cluster] = TermIndex()
    for group in _merged(observations):
        new = Cluster(group, [entry_terms(observation.written, common) for observation in group])
        if new.decided("split"):
            clusters.append(new)
            continue
        wanted = new.requests[0].fault | new.requests[0].correction
        near = [(cluster, _compare(cluster, new)) for cluster in index.near(wanted) if cluster.observations]
        same = [cluster for cluster, likeness in near if likeness is Likeness.SAME]
        home = same[0] if same else new
        if same:
            _absorb(home, new)
        else:
            clusters.append(new)
            index.add(new, wanted)
        for cluster, likeness in near:
            if cluster is home or likeness is Likeness.DIFFERENT:
                continue
            if likeness is Likeness.SAME and _can_join(home, cluster):  # the new one shows that they belong together
                _absorb(home, cluster)
            else:
                home.similar.append(cluster.observations[0])
    return _with_unique_similar([cluster for cluster in clusters if cluster.observations])


def _compare(cluster: Cluster, new: Cluster) -> Likeness:
    verdicts = [compare_entries(new.requests[0], other) for other in cluster.representatives]
    if Likeness.DIFFERENT in verdicts or not _same_ownership(cluster, new):
        return min(max(verdicts), Likeness.DOUBTFUL)
    return max(verdicts)


def _can_join(one: Cluster, other: Cluster) -> bool:
    pairs = [(ours, theirs) for ours in one.representatives for theirs in other.representatives]
    return all(compare_entries(*pair) > Likeness.DIFFERENT and not conflicting(*pair) for pair in pairs)


def _absorb(home: Cluster, other: Cluster) -> None:
    """Move all that a cluster holds into another, and leave it empty."""
    home.observations += other.observations
    home.requests += other.requests
    home.similar += other.similar
    other.observations = []


def _with_unique_similar(clusters: list[Cluster]) -> list[Cluster]:
    """List each pair of similar clusters once, and drop the pairs that were merged later."""
    numbers = {each.key: number for number, cluster in enumerate(clusters) for each in cluster.observations}
    asked = set()
    for number, cluster in enumerate(clusters):
        doubts, cluster.similar = cluster.similar, []
        for other in doubts:
            pair = frozenset((number, numbers[other.key]))
            if numbers[other.key] != number and pair not in asked:
                asked.add(pair)
                cluster.similar.append(other)
    return clusters


def _same_ownership(cluster: Cluster, new: Cluster) -> bool:
    """A related project's entry is checked and drafted otherwise than the Foundry's own."""
    return cluster.observations[0].entry.related == new.observations[0].entry.related


def _merged(observations: Sequence[Observation]) -> list[list[Observation]]:
    """The observations one by one, except those that a decision merges."""
    groups = {observation.key: [observation] for observation in observations}
    for observation in observations:
        for decision in observation.decided("merge"):
            ours, theirs = groups[observation.key], groups[next(key for key in decision.entries if key in groups)]
            if ours is not theirs:
                theirs += ours
                groups.update((member.key, theirs) for member in ours)
    return list({id(group): group for group in groups.values()}.values())
