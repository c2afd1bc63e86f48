"""Compare the draft with the expected workflow, and attribute each difference to an edit."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from gxsmith.audit.expected import ExpectedWorkflow, Part
from gxsmith.audit.values import alike
from gxsmith.diff import Change, Comparison, compare
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Comment, Connection, Output, Source, Step, Workflow
from gxsmith.workflow.graph import feeders
from gxsmith.workflow.mentions import report_mentions
from gxsmith.workflow.state import ABSENT, is_runtime, lookup, route_of

__all__ = ["Differences", "is_moved_action", "is_selector", "report_follows", "tie_unlabelled"]

_UNLABELLED = "_unlabeled_"
_INPUT_IN_CONDITION = lazy_regex(r"inputs(?:\??\.\w+|\[[^\]]*\])+")  # inputs.when, inputs["a|b"]


def tie_unlabelled(*views: Workflow) -> None:
    """An unlabelled step's key is its identity, even when its tool and all its wires change."""
    keys = [Counter((step.key, len(step.path)) for step in view.all_steps()) for view in views]
    for step in (step for view in views for step in view.all_steps()):
        if step.key and step.key != step.label and not step.uuid and all(k[step.key, len(step.path)] for k in keys):
            step.uuid = f"key {step.key}" if step.key.startswith(_UNLABELLED) or not step.key.isdecimal() else None


class Differences:
    """``unmet`` holds what an edit asks for and the draft lacks. ``extra`` holds what no edit asks for."""

    def __init__(self, expected: ExpectedWorkflow, draft: Workflow, resolved: set[Step]) -> None:
        self.expected = expected
        self._resolved = resolved
        self._comparison = _compared(expected, draft)
        self.drafted = {wanted: step for step, wanted in self._comparison.pairs.items()}
        """The draft's step for each wanted one."""
        self.unmet: list[tuple[int, Change]] = []
        self.extra: list[Change] = []
        self.orphaned: list[tuple[int, Change]] = []
        """Connections from a removed step, which the change-set leaves open and the draft has settled."""
        self.doubtful: list[Change] = []
        """The actions that a step with a new tool gains or loses. Its ports are open, so that may be necessary."""
        for change in self._comparison.changes:
            if not self._follows(change):
                self._file(change)

    def fed_by(self, *links: Connection | None) -> Counter[tuple[Any, str]]:
        """What feeds some connections, in the wanted workflow's steps. An open tool's ports have no names yet."""
        return Counter(self._end(source) for link in links if link for source in link.sources)

    def _end(self, source: Source) -> tuple[Any, str]:
        step = self._comparison.pairs.get(source.step, source.step) if source.step else None
        is_renamed = "TODO" in source.port or source.step in self._resolved
        is_open = step in self.expected.tools and (step in self.expected.added or is_renamed)
        return step, "" if is_open else source.port

    def _file(self, change: Change) -> None:
        link = change.before.connections.get(change.key) if isinstance(change.before, Step) else None
        gone = [s.step for s in link.sources if s.step in self.expected.removed] if link else []
        if gone and gone[0] and change.kind == "rewire":
            self.orphaned.append((self.expected.removed[gone[0]], change))
        elif change.kind == "action" and change.before in self.expected.tools:
            self.doubtful.append(change)
        elif number := self._owner(change):
            self.unmet.append((number, change))
        else:
            self.extra.append(change)

    def _owner(self, change: Change) -> int | None:
        if change.before is None and change.after is not None:
            twins = (number for part, number in self.expected.removed.items() if _is_twin(part, change.after))
            return next(twins, None)
        part = change.before or change.views[0]
        fields = self.expected.owners.get(part, {})
        if change.kind.startswith("remove-"):
            return self.expected.added.get(part) or fields.get(("relabel", "label"))
        for (kind, key), number in ((field, number) for field, number in reversed(fields.items()) if len(field) == 2):
            is_inside = change.key == key or (change.key and re.match(rf"{re.escape(key)}(?:_\d+)?\|", change.key))
            if is_inside and (kind == change.kind or (kind, change.kind) == ("rewire", "parameter")):
                return number
        is_invented = change.old is ABSENT and change.kind in ("rewire", "action", "parameter")
        return None if is_invented else fields.get(())

    def _follows(self, change: Change) -> bool:
        """Whether a difference is only spelling, or a necessary consequence of an edit."""
        wanted, drafted = change.before, change.after
        if change.kind == "metadata":
            return change.key == "report" and self._report_follows(change)
        if isinstance(output := change.part, Output) and not output.label and not (wanted and drafted):
            others = change.views[wanted is not None].outputs
            return any(not each.label and self._are_same([output.source], [each.source]) for each in others)
        if isinstance(wanted, Output) and isinstance(drafted, Output):
            is_same = change.kind == "output-source" and self._are_same([wanted.source], [drafted.source])
            return is_same or (change.kind == "annotate" and wanted in self.expected.added and change.old is ABSENT)
        if isinstance(wanted, Step) and isinstance(drafted, Step):
            return self._step_follows(change, wanted, drafted)
        return False

    def _step_follows(self, change: Change, wanted: Step, drafted: Step) -> bool:
        expected, kind, key = self.expected, change.kind, change.key
        fields = expected.owners.get(wanted, {})
        is_described = kind in ("annotate", "relabel") and change.old is ABSENT and wanted in expected.added
        if is_described or (("optional", key) in fields and change.new is ABSENT):
            return True
        if wanted in expected.tools and kind in ("tool", "parameter", "rewire"):
            return True  # judged as a whole, by its tier
        if wanted in expected.tools and kind == "when":
            return _is_same_condition(wanted, drafted)
        if wanted in expected.tools and is_moved_action(change, self._comparison.changes):
            return True
        if kind == "rewire":
            links = wanted.connections.get(key), drafted.connections.get(key)
            is_same = all(links) and self._are_same(*(link.sources for link in links if link))
            return is_same or (
                wanted.is_pick and (kind, key) not in fields and self._fallback_follows(wanted, links[1])
            )
        if kind == "input-definition" and key == "default" and ("inferred",) in fields:
            return alike(change.old, change.new) or all(each in (ABSENT, None, "") for each in (change.old, change.new))
        if kind == "input-definition":
            is_inferred = ("inferred",) in fields and (kind, key) not in fields
            is_of_old_type = (kind, "type") in fields and (kind, key) not in fields and change.new is ABSENT
            return is_inferred or is_of_old_type or ((kind, key) in fields and alike(change.old, change.new))
        if kind == "parameter":
            return _parameter_follows(change, wanted, fields)
        inside = [part for part in (*expected.renamed, *expected.removed, *expected.added) if _is_in(part, wanted)]
        if kind == "action":
            return bool(inside) or self._rename_follows(change)
        return kind == "when" and bool(inside) and bool(wanted.when and drafted.when)

    def _are_same(self, wanted: list[Source], drafted: list[Source]) -> bool:
        ends = [[*map(self._end, sources)] for sources in (wanted, drafted)]
        return len(wanted) == len(drafted) and all(
            one[0] is other[0] and (one[1] == other[1] or "" in (one[1], other[1]))
            for one, other in zip(*ends, strict=True)
        )

    def _fallback_follows(self, pick: Step, drafted: Connection | None) -> bool:
        """Whether a bypass passes on a source that an edit has given to the step which may be skipped."""
        sources = [
            source
            for step in feeders(pick)
            for name, link in step.connections.items()
            if step.when and ("rewire", name) in self.expected.owners.get(step, {})
            for source in link.sources
        ]
        return drafted is not None and any(self._are_same([source], drafted.sources) for source in sources)

    def _rename_follows(self, change: Change) -> bool:
        text = str(change.old)
        for part, label in self.expected.renamed.items():
            text = text.replace(f"${{{label}}}", f"${{{part.label}}}")
        return text == str(change.new)

    def _report_follows(self, change: Change) -> bool:
        gone = {part.label for part in self.expected.removed if isinstance(part, Step | Output)}
        names = {label: part.label for part, label in self.expected.renamed.items()}
        return report_follows(change, names, gone)


def _compared(expected: ExpectedWorkflow, draft: Workflow) -> Comparison:
    """A new or replaced tool has nothing to be recognised by but its label. Without one, order decides."""
    comparison = compare(expected.workflow, draft)
    lost = [c for c in comparison.changes if c.kind == "remove-step" and c.before in expected.tools]
    spare = [c for c in comparison.changes if c.kind == "add-step" and isinstance(c.after, Step)]
    spare = [c for c in spare if not any(_is_twin(part, c.after) for part in expected.removed)]
    is_tied = False
    for change in lost:
        wanted = change.before
        assert isinstance(wanted, Step)
        for other in [c for c in spare if c.views == change.views and not wanted.label][:1]:
            assert isinstance(other.after, Step)
            spare.remove(other)
            wanted.uuid = other.after.uuid = f"new {id(wanted)}"
            is_tied = True
    return compare(expected.workflow, draft) if is_tied else comparison


def _parameter_follows(change: Change, wanted: Step, fields: dict[tuple[str, ...], int]) -> bool:
    if ("parameter", change.key) in fields:
        return alike(change.old, change.new)
    if ("rewire", change.key) in fields or ("optional", change.key) in fields:
        return is_runtime(change.new) or change.new is None
    if ABSENT not in (change.old, change.new):
        return False
    # Another choice in a conditional brings its own parameters, and takes those of the earlier choice away.
    for name in (field[1] for field in fields if field[:1] == ("parameter",) and "|" in field[1]):
        section = lookup(wanted.state, route_of(wanted.state, name)[:-1])
        is_choice = isinstance(section, dict) and "__current_case__" in section
        if is_choice and change.key.startswith(name.rpartition("|")[0] + "|"):
            return is_selector(section, name.rpartition("|")[2])
    return False


def _is_same_condition(wanted: Step, drafted: Step) -> bool:
    """Whether two conditions differ only in spacing and in the names of the inputs that they read."""
    one, other = (_INPUT_IN_CONDITION.sub("inputs", "".join((step.when or "").split())) for step in (wanted, drafted))
    return one == other


def is_moved_action(change: Change, changes: Sequence[Change]) -> bool:
    """Whether an action that one port of a step loses is gained by another, or the reverse."""
    if change.kind != "action" or ABSENT not in (change.old, change.new):
        return False
    action = change.key.partition(":")[0]
    return any(
        (other.kind, other.after, other.old, other.new) == ("action", change.after, change.new, change.old)
        and other.key.partition(":")[0] == action
        for other in changes
    )


def is_selector(section: dict[str, Any], name: str) -> bool:
    """Galaxy writes a conditional's test parameter first. In a sorted state, it is at least no number."""
    keys = [key for key in section if not key.startswith("__")]
    return name == keys[0] or (keys == sorted(keys) and not re.fullmatch(r"[-\d.e]*", str(section.get(name))))


def _is_in(part: Part, step: Step) -> bool:
    inner = part.source.step if isinstance(part, Output) else part
    return isinstance(inner, Step) and inner.workflow.parent is step


def _is_twin(removed: Part, present: Part | None) -> bool:
    if isinstance(removed, Comment) and isinstance(present, Comment):
        return removed.text == present.text
    if isinstance(removed, Step) and isinstance(present, Step):
        names = [(step.label or step.uuid or step.key or (step.tool, step.state)) for step in (removed, present)]
        return names[0] == names[1] and len(removed.path) == len(present.path)
    if isinstance(removed, Output) and isinstance(present, Output):
        facts = [
            (out.label or out.source.port, out.source.step and len(out.source.step.path)) for out in (removed, present)
        ]
        return facts[0] == facts[1]
    return False


def report_follows(change: Change, names: dict[str | None, str | None], gone: set[str | None]) -> bool:
    """Whether a report differs only in that its directives follow the new labels and go with the removed parts."""
    old, new = ("" if text is ABSENT else str(text) for text in (change.old, change.new))
    return _report_words(old, names, gone) in (_report_words(new, names, gone), _report_words(new, {}, gone))


def _report_words(report: str, names: dict[str | None, str | None], gone: set[str | None]) -> list[str]:
    """The words of a report, with its labels renamed and the directives of removed parts left out."""
    found = list(report_mentions(report))
    dropped = {mention.directive for mention in found if names.get(mention.label, mention.label) in gone}
    spans = [(*span, "") for span in dropped]
    spans += [(m.start, m.end, f" {names.get(m.label, m.label)} ") for m in found if m.directive not in dropped]
    for start, end, text in sorted(spans, reverse=True):
        report = report[:start] + text + report[end:]
    return report.split()
