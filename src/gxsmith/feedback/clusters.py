"""Group the observations about one subject by the correction that they ask for."""

from collections.abc import Sequence

from msgspec import Struct

from gxsmith.feedback.decisions import Decision
from gxsmith.feedback.likeness import Index, Likeness, Request, compare_entries, request_of
from gxsmith.feedback.screening import Observation
from gxsmith.feedback.words import Terms

__all__ = ["Cluster", "clusters_of"]

_COMPARED = 3


class Cluster(Struct):
    """Observations that ask for one correction. ``similar`` holds the ids of those kept apart in doubt."""

    observations: list[Observation]
    requests: list[Request]
    similar: list[str] = []

    @property
    def spokesmen(self) -> list[Request]:
        """The first few requests, which stand for all."""
        return self.requests[:_COMPARED]

    def decided(self, kind: str) -> list[Decision]:
        """The decisions of one kind about any of the observations."""
        return [decision for observation in self.observations for decision in observation.decided(kind)]


def clusters_of(observations: Sequence[Observation], common: Terms) -> list[Cluster]:
    """Cluster observations with one locator. An observation joins a cluster only if it fits all who speak for it."""
    clusters: list[Cluster] = []
    index: Index[Cluster] = Index()
    for group in _merged(observations):
        new = Cluster(group, [request_of(observation.entry, common) for observation in group])
        if new.decided("split"):
            clusters.append(new)
            continue
        request = new.requests[0]
        for cluster in index.near(request.fault | request.correction):
            verdicts = [compare_entries(request, other) for other in cluster.spokesmen]
            if Likeness.SAME in verdicts and Likeness.DIFFERENT not in verdicts and _agrees(cluster, new):
                cluster.observations += new.observations
                cluster.requests += new.requests
                break
            if max(verdicts) > Likeness.DIFFERENT:
                new.similar.append(cluster.observations[0].entry.id)
        else:
            clusters.append(new)
            index.add(new, request.fault | request.correction)
    return clusters


def _agrees(cluster: Cluster, new: Cluster) -> bool:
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
