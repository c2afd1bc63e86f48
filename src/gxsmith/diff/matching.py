"""Decide which step of a new workflow is which step of the old one: by uuid, by label, then by tool and neighbours."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from gxsmith.workflow import Comment, Output, Step, Workflow
from gxsmith.workflow.graph import consumers, feeders, levels
from gxsmith.workflow.outline import settings
from gxsmith.workflow.state import meaning

__all__ = ["match_by_keys", "match_steps"]

_Part = TypeVar("_Part", Step, Output, Comment)
_MOST_ROUNDS = 12
"""Each match can lead to more, so the stages repeat, but at most this often."""
_MOST_PAIRS = 40_000
"""Beyond this many candidate pairs for one tool, only steps with a matched neighbour in common are compared."""
_MOST_PER_NEIGHBOUR = 10
"""How many old steps are then tried for each such neighbour."""
_MOST_TWINS = 50
"""How many old steps with the same tool and sources are scored against one new step."""
_LEAST_LIKENESS_ALONE = 0.5
"""The share of settings that two steps with no neighbour in common must agree on, if no other step runs that tool."""
_LEAST_LIKENESS_AMONG_RIVALS = 0.9
"""The same, if other unmatched steps run that tool."""
_NEIGHBOUR_WEIGHT = 2
"""How much more shared neighbours and outputs count than shared settings."""
_SAME_INDEX_BONUS = 0.01
"""Enough to break a tie, and no more."""


def _pair_by_origin(
    olds: Iterable[_Part], news: Iterable[_Part], origins: Mapping[Any, Any] | None
) -> dict[_Part, _Part]:
    """The old part for each new one that comes from the same part of a third version."""
    if not origins:
        return {}
    by_origin = {origins[old]: old for old in olds if old in origins}
    return {new: by_origin[origins[new]] for new in news if origins.get(new) in by_origin}


def _without_origin(parts: Iterable[_Part], origins: Mapping[Any, Any] | None) -> list[_Part]:
    """The parts that a third version does not have."""
    return [part for part in parts if not origins or part not in origins]


def match_by_keys(
    olds: list[_Part], news: list[_Part], keys: list[Callable[[_Part], Hashable]], origins: Mapping[Any, Any] | None
) -> tuple[dict[_Part, _Part], list[_Part], list[_Part]]:
    """Pair outputs or comments by origin, and then by each key in turn. A key of None matches nothing.

    Returns the old part for each new one, and the old and the new parts that are left over.
    """
    pairs = _pair_by_origin(olds, news, origins)
    for key_of in keys:
        taken = set(pairs.values())
        waiting: dict[Hashable, list[_Part]] = {}
        for old in _without_origin(olds, origins):
            if old not in taken and (key := key_of(old)) is not None:
                waiting.setdefault(key, []).append(old)
        for new in _without_origin(news, origins):
            if new not in pairs and (candidates := waiting.get(key_of(new))):
                pairs[new] = candidates.pop(0)
    taken = set(pairs.values())
    return pairs, [old for old in olds if old not in taken], [new for new in news if new not in pairs]


def match_steps(old: Workflow, new: Workflow, origins: Mapping[Any, Any] | None = None) -> dict[Step, Step]:
    """Map each step of ``new`` to its counterpart in ``old``, where it has one.

    With ``origins``, both descend from a third version. Steps that both have added match only if they are alike.
    """
    matcher = _Matcher(old, new, origins)
    matcher.by_key(lambda step: step.uuid and (_role(step), step.uuid))
    if origins is None:
        matcher.by_moved_label()
    matcher.by_key(lambda step: step.label and (_role(step), step.label))
    if origins is not None:
        matcher.leave_out_labelled()
        matcher.by_sameness()
        return matcher.pairs
    for _ in range(_MOST_ROUNDS):
        if not matcher.by_strongest_evidence():
            return matcher.pairs
    matcher.by_likeness(_LEAST_LIKENESS_ALONE, _LEAST_LIKENESS_AMONG_RIVALS)
    return matcher.pairs


def _role(step: Step) -> str:
    return "input" if step.is_input else step.kind


def _family(step: Step) -> tuple[str, str]:
    """A step's kind, with its tool or type of input."""
    return step.kind, step.tool.lineage if step.tool else str(step.definition.get("type"))


def _sources(step: Step) -> frozenset[Any]:
    """What feeds a step, by label."""
    links = step.connections.values()
    return frozenset((link.name, one.port, one.step and one.step.label) for link in links for one in link.sources)


def _is_unchanged(old: Step, new: Step) -> bool:
    """A quick test of two steps of one label. An input is known by its label alone, as its callers know it."""
    if old.is_input and new.is_input:
        return True
    return _family(old) == _family(new) and old.state == new.state and _sources(old) == _sources(new)


def _groups(steps: Iterable[Step], key: Callable[[Step], Any]) -> dict[Hashable, list[Step]]:
    groups: dict[Hashable, list[Step]] = {}
    for step in steps:
        if name := key(step):
            groups.setdefault(name, []).append(step)
    return groups


def _overlap(one: frozenset[Any], other: frozenset[Any]) -> float:
    """The Jaccard similarity of two sets, from 0 to 1."""
    return len(one & other) / len(one | other) if one or other else 0


class _Matcher:
    """Holds the pairs found so far, and the steps that are still unmatched."""

    def __init__(self, old: Workflow, new: Workflow, origins: Mapping[Any, Any] | None) -> None:
        self._views = old, new
        self.pairs: dict[Step, Step] = _pair_by_origin(old.steps, new.steps, origins)
        self._olds = dict.fromkeys(_without_origin(old.steps, origins))
        self._news = dict.fromkeys(_without_origin(new.steps, origins))
        self._content = cache(self._find_content)
        self._consumers = cache(consumers)
        self._outputs = cache(self._find_outputs)

    @property
    def has_unmatched(self) -> bool:
        return bool(self._olds and self._news)

    def by_key(self, key: Callable[[Step], Any]) -> None:
        """Match the steps that are alone in having some key on each side."""
        olds = _groups(self._olds, key)
        for name, news in _groups(self._news, key).items():
            if len(news) == 1 and len(olds.get(name, ())) == 1:
                self._pair(olds[name][0], news[0])

    def by_moved_label(self) -> None:
        """Match each step that has taken over another's label with the step that it was, as after a swap of labels.

        That step has the same tool and settings, and fits better in its sources and users than the label's old holder.
        """
        holders = {step.label: step for step in self._olds if step.label}
        changed = [new for new in self._news if new.label in holders and not _is_unchanged(holders[new.label], new)]
        if not changed:
            return
        intact = {holders.get(new.label or "") for new in self._news.keys() - changed}
        olds = _groups((old for old in self._olds if old not in intact), lambda old: (_family(old), self._content(old)))
        for new in changed:
            twins = [old for old in olds.get((_family(new), self._content(new)), [])[:_MOST_TWINS] if old in self._olds]
            fits = {old: self._fit(old, new) for old in twins}
            if fits and max(fits.values()) > max(self._fit(holders[str(new.label)], new), 1):
                self._pair(max(fits, key=fits.__getitem__), new)

    def _fit(self, old: Step, new: Step) -> float:
        """From 0 to 3: one point each for the same tool and settings, the same sources, and the same users."""
        is_same = (_family(old), self._content(old)) == (_family(new), self._content(new))
        return is_same + _overlap(_sources(old), _sources(new)) + _overlap(self._uses(old), self._uses(new))

    def leave_out_labelled(self) -> None:
        """Leave the steps whose label has no match without a counterpart."""
        self._olds = dict.fromkeys(step for step in self._olds if not step.label)
        self._news = dict.fromkeys(step for step in self._news if not step.label)

    def by_strongest_evidence(self) -> bool:
        """Make one round of matches, and say whether there were any. Settings alone count only if nothing else does."""
        count = len(self.pairs)
        for stage in (self.by_sameness, self.by_sources, self.by_likeness):
            if self.has_unmatched:
                stage()
        for among_rivals in (math.inf, _LEAST_LIKENESS_AMONG_RIVALS):
            if self.has_unmatched and len(self.pairs) == count:
                self.by_likeness(_LEAST_LIKENESS_ALONE, among_rivals)
        return len(self.pairs) > count

    def by_sameness(self) -> None:
        """Match steps with the same tool, sources and settings, upstream first. Among twins, their uses decide."""
        self._downstream(lambda step: (self._wiring(step), self._content(step)))

    def by_sources(self) -> None:
        """Match steps with the same tool and sources, whatever their settings."""
        self._downstream(lambda step: step.connections and self._wiring(step))

    def _downstream(self, key: Callable[[Step], Any]) -> None:
        """Match steps with equal keys, upstream first, so that each match helps those that it feeds."""
        olds = _groups(self._olds, key)
        depth = levels(self._views[1])
        for new in sorted(self._news, key=lambda step: depth.get(step, len(depth))):
            if twins := olds.get(key(new) or None):
                uses, content = self._uses(new), self._content(new)
                scores = {
                    twin: (
                        _overlap(self._uses(twin), uses) + _overlap(self._content(twin), content),
                        twin.index == new.index,
                    )
                    for twin in twins[:_MOST_TWINS]
                }
                old = max(scores, key=scores.__getitem__)
                twins.remove(old)
                self._pair(old, new)

    def by_likeness(self, alone: float = math.inf, among_rivals: float = math.inf) -> None:
        """Match steps of one tool that share neighbours, outputs or enough of their settings, the most alike first."""
        scored = []
        olds = _groups(self._olds, _family)
        for family, news in _groups(self._news, _family).items():
            rivals = olds.get(family, [])
            is_only_pair = len(rivals) == len(news) == 1
            least_likeness = alone if is_only_pair else among_rivals
            near = {step: self._neighbours(step) for step in (*rivals, *news)}
            for old, new in self._candidates(rivals, news, near):
                shared = _overlap(near[old], near[new]) + _overlap(self._labels(old), self._labels(new))
                alike = _overlap(self._content(old), self._content(new))
                if shared or alike >= least_likeness:
                    bonus = _SAME_INDEX_BONUS if old.index == new.index else 0
                    scored.append((_NEIGHBOUR_WEIGHT * shared + alike + bonus, old, new))
        for _, old, new in sorted(scored, key=lambda item: -item[0]):
            if old in self._olds and new in self._news:
                self._pair(old, new)

    def _candidates(
        self, olds: list[Step], news: list[Step], near: dict[Step, frozenset[Any]]
    ) -> Iterable[tuple[Step, Step]]:
        if len(olds) * len(news) <= _MOST_PAIRS:
            return ((old, new) for new in news for old in olds)
        beside: dict[Any, list[Step]] = {}
        for old in olds:
            for neighbour in near[old]:
                beside.setdefault(neighbour, []).append(old)
        pairs = [
            (old, new)
            for new in news
            for neighbour in near[new]
            for old in beside.get(neighbour, [])[:_MOST_PER_NEIGHBOUR]
        ]
        return [*pairs, *zip(olds, news, strict=False)]

    def _pair(self, old: Step, new: Step) -> None:
        self.pairs[new] = old
        del self._olds[old], self._news[new]

    def _wiring(self, step: Step) -> Hashable:
        wiring = frozenset(
            (name, source.port, source.step and self.pairs.get(source.step, source.step))
            for name, link in step.connections.items()
            for source in link.sources
        )
        return _family(step), wiring

    def _neighbours(self, step: Step) -> frozenset[Any]:
        """The matched steps before and after a step, as steps of the old workflow."""
        sides = enumerate((feeders(step), (other for other, _ in self._consumers(step.workflow)[step])))
        around = ((side, other) for side, others in sides for other in others)
        return frozenset(
            (side, self.pairs.get(o, o)) for side, o in around if o not in self._olds and o not in self._news
        )

    def _uses(self, step: Step) -> frozenset[Any]:
        """The output labels and the consumers of a step."""
        fed = self._consumers(step.workflow)[step]
        return self._labels(step) | {
            (link.name, other.label, _family(other), self._content(other)) for other, link in fed
        }

    def _labels(self, step: Step) -> frozenset[Any]:
        return frozenset(self._outputs(step.workflow).get(step, ()))

    @staticmethod
    def _find_outputs(workflow: Workflow) -> dict[Step | None, list[str]]:
        labels: dict[Step | None, list[str]] = {}
        for output in workflow.outputs:
            if output.label:
                labels.setdefault(output.source.step, []).append(output.label)
        return labels

    @staticmethod
    def _find_content(step: Step) -> frozenset[Any]:
        facts = {name: repr(meaning(value)) for name, value in (settings(step) | step.definition).items()}
        inner = step.subworkflow
        inside = [inner.name, *((other.label, _family(other)) for other in inner.steps)] if inner else []
        return frozenset([*facts.items(), *inside, ("annotation", step.annotation)])
