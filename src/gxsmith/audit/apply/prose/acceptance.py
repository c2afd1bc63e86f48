"""Hold an entry's acceptance note against the draft, where it speaks of what a draft can show."""

from gxsmith.audit.apply.prose.attribution import Attribution
from gxsmith.audit.claims import passage
from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.names import keys_in
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import values_in
from gxsmith.audit.records import Verdicts, broken, unknown
from gxsmith.audit.values import keys_of
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow.state import ABSENT, is_connected, lookup, route_of

__all__ = ["acceptance_faults"]

_NUMBER_WORDS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# "The workflow has four inputs"
_COUNT = lazy_regex(
    rf"(?i)\b(?:workflow|form) (?:now )?(?:has|offers|lists) "
    rf"(\d+|{'|'.join(_NUMBER_WORDS)}) (?:workflow )?(input|output)s\b"
)
# "`mapq` reads `20`", as it is masked
_READS = lazy_regex(
    r"(?i)^\W*(?:the )?(?:key )?\S+ (?:still |now )?(?:reads|is|equals|=) (?:still )?(?=[`\"]|-?\d|true|false)\S+$"
)
# "`Top rows` no longer contains `wren`" does not say that the output is gone
_OF_CONTENT = lazy_regex(
    r"(?i)^\W*(?:the )?(?:output )?[`\"][^`\"]*[`\"] no longer (?:contains|has|includes|lists|shows)\b"
)


def acceptance_faults(attribution: Attribution, entry: ProseEntry) -> Verdicts:
    """A note describes the workflow after its own entry. So a later entry, or a slip in counting, can outdate it."""
    for clause in entry.acceptance.clauses:
        message = f"the acceptance note of {entry.title} does not hold: {passage(clause.source)}"
        if fault := _wrong_value(attribution, entry, clause):
            if _is_anchored_again(attribution, entry):
                yield unknown(f"{message}; {fault}", "read whether a later entry outdates it", entry.at)
            else:
                yield broken(f"{message}; {fault}", entry.at)
        elif fault := _wrong_count(attribution, clause) or _wrong_presence(attribution, clause):
            yield unknown(f"{message}; {fault}", "read the entry", entry.at)


def _is_anchored_again(attribution: Attribution, entry: ProseEntry) -> bool:
    later = attribution.entries[attribution.entries.index(entry) + 1 :]
    keys = {key for _, step in attribution.anchored_steps(entry) for key in keys_in(entry.acceptance, keys_of(step))}
    return any(keys_in(other.asking, keys) for other in later)


def _wrong_value(attribution: Attribution, entry: ProseEntry, clause: Text) -> str:
    steps = [step for _, step in attribution.anchored_steps(entry) if step.tool and not step.plan]
    if len(steps) != 1 or not _READS.match(clause.masked.strip()):
        return ""
    step, value = steps[0], list(values_in(clause))[-1:]
    keys = keys_in(Text(clause.plain.split()[0] if clause.plain[0] in '`"' else clause.plain), keys_of(step))
    if len(keys) != 1 or not value or value[0].has_unit:
        return ""
    (key,) = keys
    present = lookup(step.state, route_of(step.state, key))
    if present is ABSENT or is_connected(present) or value[0].equals(present) or value[0].resembles(present):
        return ""
    return f"the draft has {quoted(present)}"


def _wrong_count(attribution: Attribution, clause: Text) -> str:
    match = _COUNT.search(clause.masked)
    if match is None:
        return ""
    said = int(match[1]) if match[1].isdecimal() else _NUMBER_WORDS.index(match[1].lower())
    draft = attribution.draft
    counts = (
        {len(draft.inputs)} if match[2] == "input" else {len(draft.outputs), sum(bool(o.label) for o in draft.outputs)}
    )
    return "" if said in counts else f"the draft has {min(counts)}"


def _wrong_presence(attribution: Attribution, clause: Text) -> str:
    if _OF_CONTENT.search(clause.masked):
        return ""
    present = attribution.names_in_draft
    renamed = {change.old for change in attribution.comparison.changes if change.kind == "relabel"}
    for name in attribution.names.found_in(clause):
        if clause.says("gone") and not clause.says("keeping") and name in present:
            return f"the draft still has {quoted(name)}"
        if clause.says("keeping") and not clause.says("negation") and name not in present and name not in renamed:
            return f"the draft has no {quoted(name)}"
    return ""
