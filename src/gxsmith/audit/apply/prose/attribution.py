"""Attribute each difference of a draft to the entry that asks for it."""

from enum import IntEnum
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from gxsmith.audit.apply.consequences import cause_of, switch_of
from gxsmith.audit.apply.differences import tie_unlabelled
from gxsmith.audit.apply.later_work import decided_entries, is_as_decided, resolved_steps
from gxsmith.audit.apply.ledger import LedgerEntry, read_ledger
from gxsmith.audit.apply.prose.support import support
from gxsmith.audit.claims import mentions
from gxsmith.audit.prose.entries import ProseEntry, read_entries
from gxsmith.audit.prose.names import PartNames
from gxsmith.audit.prose.values import Support, confirmed, plausible
from gxsmith.audit.run import RunFolder
from gxsmith.diff import Change, compare
from gxsmith.errors import Location
from gxsmith.workflow import Step, Workflow, load_workflow
from gxsmith.workflow.graph import feeders
from gxsmith.workflow.state import ABSENT

__all__ = ["Attribution", "Claim", "Rank"]


class Rank(IntEnum):
    """Of the claims on one difference, the first in this order decides."""

    CONFIRMED = 0
    PLAUSIBLE = 1
    CONTRADICTED = 2
    REMARK = 3
    """A passage that is no entry may ask for it."""
    EXCLUDED = 4


class Claim(Struct, frozen=True):
    """What one entry says about one difference."""

    entry: ProseEntry
    change: Change
    support: Support

    @property
    def rank(self) -> Rank:
        """How much it weighs."""
        if self.entry.standing == "excluded":
            return Rank.EXCLUDED
        if self.support.level == "plausible":
            return Rank.PLAUSIBLE if self.entry.number else Rank.REMARK
        return Rank.CONFIRMED if self.support.level == "confirmed" else Rank.CONTRADICTED

    @property
    def allows(self) -> bool:
        """Whether the entry asks for the difference, or may."""
        return self.support.level != "contradicted" and self.entry.standing != "excluded"


class Attribution:
    """Matches the differences between a workflow and its draft with the entries of a Markdown change-set.

    ``deciding`` has the claim that decides each difference, or None. Necessary consequences are left out.
    """

    def __init__(self, run: RunFolder, source: Path, changeset: Path, draft: Workflow) -> None:
        self.input, self.draft, self.at = load_workflow(source), draft, Location(str(changeset))
        tie_unlabelled(self.input, draft)
        self.comparison = compare(self.input, draft)
        self.names = PartNames(self.input, draft)
        self.names.add_former_names(self.comparison.pairs, draft)
        self.passages = read_entries(changeset)
        self.entries = [each for each in self.passages if each.number and each.standing != "excluded"]
        self._ledger = read_ledger(run)
        self.resolved = resolved_steps(run, source, draft)
        self._decided = decided_entries(run)
        self.claims = [claim for change in self.comparison.changes for claim in self._claims_on(change)]
        self._best: dict[Change, Claim] = {}
        for each in sorted(self.claims, key=lambda each: each.rank):
            self._best.setdefault(each.change, each)
        self.deciding: dict[Change, Claim | None] = {}
        for change in self.comparison.changes:
            claim = self._best.get(change)
            is_contested = claim is not None and claim.rank is Rank.CONTRADICTED and change.new is not ABSENT
            if (claim and claim.rank is Rank.CONFIRMED) or is_contested or cause_of(change, self.comparison) is None:
                self.deciding[change] = claim if claim and claim.allows else self._indirect(change) or claim

    def allowed_by(self, entry: ProseEntry) -> list[Claim]:
        """The differences that an entry asks for, or may. One that another entry surely asks for is that one's."""
        own = []
        for claim in self.claims:
            best = self._best.get(claim.change)
            if (
                claim.entry is entry
                and claim.allows
                and (claim.rank is Rank.CONFIRMED or (best and best.rank is not Rank.CONFIRMED))
            ):
                own.append(claim)
        return own

    def anchored_steps(self, entry: ProseEntry) -> list[tuple[Step, Step]]:
        """The steps that an entry's anchor names, each as it was and as it is."""
        found = self.names.found_in(entry.anchor)
        return list(dict.fromkeys(pair for name in found for pair in self._steps_by_name.get(name, ())))

    @cached_property
    def _steps_by_name(self) -> dict[str, list[tuple[Step, Step]]]:
        pairs: dict[str, list[tuple[Step, Step]]] = {}
        for new, old in self.comparison.pairs.items():
            for name in self.names.of(old) | self.names.of(new):
                pairs.setdefault(name, []).append((old, new))
        return pairs

    @cached_property
    def names_in_draft(self) -> set[str]:
        """The names of the draft's parts."""
        return PartNames(self.draft).known

    def ledger_entry(self, entry: ProseEntry) -> LedgerEntry | None:
        """The ledger's entry about an edit: by its number, or else by the most names that they share."""
        words = {*entry.request.quotations, *self.names.found_in(entry.anchor)}
        scored = []
        for each in self._ledger:
            shared = sum(mentions(each.text, word) for word in words)
            is_earlier = "apply" not in str(each.fields.get("raised_by", "apply")) and not each.is_open
            is_numbered = entry.number in each.numbers
            if (
                is_numbered or (shared and (not each.numbers or (shared > 1 and entry.kind in each.text)))
            ) and not is_earlier:
                scored.append(((is_numbered, each.is_open, shared), each))
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _claims_on(self, change: Change) -> list[Claim]:
        claims = []
        for entry in self.passages:
            is_heading = entry.root.kind == "heading" and len(entry.blocks) == 1 and not entry.number
            found = None if is_heading else support(entry, change, self.names, self.resolved)
            if found is None:
                continue
            is_decided = any(is_as_decided(item, change) for item in self._decided.get(entry.number, ()))
            if found.level == "plausible" and is_decided and entry.standing == "in force":
                found = confirmed()
            if found.level == "contradicted" and entry.standing == "in doubt":
                found = plausible("it is not sure to be in force")
            if found.level == "contradicted" and entry.number in self._decided:
                found = plausible(f"{found.reason}; the question file says that a person decided")
            if entry.number or self.names.found_in(entry.asking) or change.kind == "metadata":
                claims.append(Claim(entry, change, found))
        return claims

    def _indirect(self, change: Change) -> Claim | None:
        """A difference that another one may bring about, though it need not."""
        for other in self.comparison.changes:
            claim = self._best.get(other)
            if claim and claim.allows and (reason := _may_follow(change, other, self)):
                return Claim(claim.entry, change, plausible(reason))
        return None


def _may_follow(change: Change, other: Change, attribution: Attribution) -> str:
    before, after, comparison = change.before, change.after, attribution.comparison
    comes_or_goes = change.kind in ("parameter", "rewire") and ABSENT in (change.old, change.new)
    if comes_or_goes and switch_of(change, comparison.changes) is other:
        return "another choice in a conditional brings other keys"
    if other.kind == "tool" and isinstance(other.before, Step) and isinstance(other.after, Step):
        is_other_tool = other.before.tool and other.after.tool and other.before.tool.lineage != other.after.tool.lineage
        is_setting = change.kind in ("parameter", "rewire", "action") and after is other.after
        if is_setting and (is_other_tool or ABSENT in (change.old, change.new)):
            return "a new tool may need other settings"
        if change.kind in ("rewire", "output-source") and all(
            other.after.title in str(v) for v in (change.old, change.new)
        ):
            return "a new tool may have other ports"
    removed = other.before if other.after is None else None
    if change.kind in ("rewire", "output-source") and isinstance(removed, Step) and removed.title in str(change.old):
        stand_ins = [*feeders(removed), *(each.after for each in comparison.changes if each.before is None)]
        titles = [step.title for step in stand_ins if isinstance(step, Step)]
        if change.new is ABSENT or any(title in str(change.new) for title in titles):
            return "its source was removed"
    is_inner = isinstance(before, Step) and other.views[0].parent is before
    if (
        is_inner
        and change.kind in ("rewire", "when", "action")
        and other.kind.endswith(("-input", "-output", "relabel"))
    ):
        return "the subworkflow's ports have changed"
    return ""
