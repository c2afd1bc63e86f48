"""Write ``foundry-run-review.md``."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from gxsmith.document.markdown import cell, code, escape, fence
from gxsmith.feedback.decisions import DECISIONS_FILE
from gxsmith.feedback.drafting.workarounds import workaround_of
from gxsmith.feedback.look_alikes import look_alikes
from gxsmith.feedback.matching.issues import Issue
from gxsmith.feedback.outbound import defused, without_other_trackers
from gxsmith.feedback.records import FeedbackReport, FeedbackRun
from gxsmith.feedback.screening import Observation
from gxsmith.feedback.triage import DISPOSITIONS, TriagedCluster
from gxsmith.feedback.withheld import withheld_section
from gxsmith.foundry.files.feedback_ledger import RunPhase

__all__ = ["review_text"]

_VERDICTS = {
    "clean": "The run finished, every phase checked for feedback, and none had any.",
    "complete": "The run finished, and every phase checked for feedback.",
    "complete but unreviewed": "The run finished, but the ledger says nothing about a phase that did not check.",
    "incomplete": "The ledger speaks only for the phases that finished and checked for feedback.",
}
_SETTLING = {
    "unsafe": "Reword the entry in the ledger so that it stands without private text, or release what is public by a "
    "decision, as the section Withheld shows.",
    "unchecked": "Run again when GitHub answers, or pass `--checkout DIR` and `--issues FILE`. "
    "No decision replaces a check.",
    "oversize": "Split the cluster by a decision, or triage fewer ledgers together.",
}


def review_text(report: FeedbackReport) -> str:
    """The whole review."""
    blocks = ["# Foundry run review", "## Coverage"]
    for number, run in enumerate(report.runs, 1):
        blocks += _coverage(number, run)
    blocks += ["## Ledger integrity", _integrity(report.runs), *withheld_section(report)]
    if report.clusters:
        blocks += ["## Checks", f"- Current main: {report.main_source}.\n- Existing issues: {report.issue_source}."]
        blocks += ["## Dispositions", _table(report.clusters), *_questions(report.clusters)]
        drafted = {draft.entries[0].key: draft.number for draft in report.drafts}
        for number, cluster in enumerate(report.clusters, 1):
            blocks += _cluster(number, cluster, drafted.get(cluster.observations[0].key))
    if report.untriaged:
        blocks += ["## Entries that are not open", "\n".join(map(_untriaged, report.untriaged))]
    return "\n\n".join([*blocks, "## Totals", _totals(report)]) + "\n"


def _shown(text: str) -> str:
    return code(defused(text)) if text else "not recorded"


def _phases(phases: Iterable[RunPhase]) -> str:
    return ", ".join(f"{escape(phase.number)} {_shown(phase.name)}".strip() for phase in phases)


def _coverage(number: int, run: FeedbackRun) -> list[str]:
    ledger, coverage = run.ledger, run.coverage
    checked = sum(phase.checked for phase in ledger.phases)
    facts = [
        f"- Pipeline: {_shown(ledger.pipeline)}",
        f"- Run status: {_shown(ledger.status)}",
        f"- Entries: {len(ledger.entries)}" + ("" if ledger.entries_known else " (the list is missing or damaged)"),
        f"- Phases: {len(ledger.phases)}, of which {checked} checked for feedback",
    ]
    done = [phase for phase in ledger.phases if phase.status == "done"]
    groups = {
        "Last phase done": done[-1:] if coverage.verdict == "incomplete" else (),
        "Failed": coverage.failed,
        "Running": coverage.running,
        "Pending": coverage.pending,
        "Unchecked for feedback": coverage.unchecked,
    }
    facts += [f"- {name}: {_phases(phases)}" for name, phases in groups.items() if phases]
    verdict = f"Coverage: **{coverage.verdict}**. {_VERDICTS[coverage.verdict]}"
    return [f"### Ledger {number}: run {_shown(ledger.run_slug)}", verdict, "\n".join(facts), *_roster(ledger.phases)]


def _roster(phases: Sequence[RunPhase]) -> list[str]:
    rows = ["| Phase | Skill or pattern | Status | Checked for feedback |", "|---|---|---|---|"]
    for phase in phases:
        texts = [cell(defused(text)) if text else "not recorded" for text in (phase.number, phase.name, phase.status)]
        rows.append(f"| {' | '.join(texts)} | {'yes' if phase.checked else 'no'} |")
    return ["\n".join(rows)] if phases else []


def _integrity(runs: Sequence[FeedbackRun]) -> str:
    lines = []
    for number, run in enumerate(runs, 1):
        grouped: dict[str, list[str]] = {}
        for each in run.ledger.irregularities:
            grouped.setdefault(each.message, []).append(f"{_shown(each.part)} (line {each.line})")
        prefix = f"Ledger {number}: " if len(runs) > 1 else ""
        lines += [f"- {prefix}{escape(defused(message))}: {', '.join(parts)}" for message, parts in grouped.items()]
    return "\n".join(["Nothing was filled in or corrected.\n", *lines]) if lines else "No irregularity was found."


def _table(clusters: Sequence[TriagedCluster]) -> str:
    rows = ["| Cluster | Disposition | Entries | Locator | Main | Issue search |", "|---|---|---|---|---|---|"]
    for number, cluster in enumerate(clusters, 1):
        ids = ", ".join(cell(defused(each.entry.id)) for each in cluster.observations)
        locator = cell(cluster.observations[0].entry.locator)
        cells = [str(number), cluster.disposition, ids, locator, cluster.main.state, cluster.duplicates.result]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)


def _questions(clusters: Sequence[TriagedCluster]) -> list[str]:
    blocks = []
    for pair in look_alikes(clusters):
        one, other = (clusters[number - 1].observations[0] for number in (pair.earlier, pair.later))
        both = f"Clusters {pair.earlier} and {pair.later} ({_shown(one.entry.id)}, {_shown(other.entry.id)})"
        if not pair.is_one_subject:
            blocks.append(f"{both} are about two subjects, but share rare identifiers. Does one report serve for both?")
            continue
        blocks.append(f"{both} look alike. Do they ask for one correction? If so, add this to `{DECISIONS_FILE}`:")
        blocks.append(fence(f'  - {{entries: ["{one.key}", "{other.key}"], decision: merge}}', "yaml"))
    return ["## Questions", *blocks] if blocks else []


def _cluster(number: int, cluster: TriagedCluster, draft: int | None) -> Iterator[str]:
    main = cluster.main
    yield f"### Cluster {number}: {cluster.disposition}"
    facts = [f"- Reason: {escape(cluster.reason)}" + (f"; see draft {draft}" if draft else "")]
    facts += [_entry_facts(each) for each in cluster.observations]
    facts.append(f"- Main: {main.state} ({escape(main.detail)})")
    label = "Similar, but no match" if cluster.duplicates.result == "none" else "Found"
    facts += [
        f"- {label}: {_issue(issue)}" for issue in ([cluster.issue] if cluster.issue else cluster.duplicates.issues)
    ]
    if cluster.similar:
        facts.append(
            f"- Kept apart, in doubt, from {', '.join(map(_shown, cluster.similar))}; a merge decision joins them"
        )
    if draft and main.state == "exempt" and not workaround_of(cluster.observations):
        facts.append("- No workaround was found in the entries; a meanwhile decision gives the draft your advice")
    yield "\n".join(facts)
    if cluster.held:
        yield from map(_entry_text, cluster.observations)
    if main.passage:
        yield f"{code(f'{main.passage.path}:{main.passage.line}')} on main reads:"
        yield fence(defused(main.passage.text))
    if cluster.held:
        yield from _settling(cluster)


def _entry_facts(observation: Observation) -> str:
    entry = observation.entry
    hashes = f"observed hash {_shown(entry.subject_hash)}, Mold hash {_shown(entry.mold_hash)}"
    return f"- Entry {_shown(entry.id)} (key {observation.key}): {code(entry.locator or 'no locator')}, {hashes}"


def _entry_text(observation: Observation) -> str:
    entry = observation.entry
    text = f"what: {entry.what}\nexpected: {entry.expected}\nevidence: {entry.evidence}"
    return fence(defused(without_other_trackers(text) if entry.related else text))


def _issue(issue: Issue) -> str:
    state = ", ".join(filter(None, [issue.state or "state not given", issue.reason.replace("_", " ")]))
    return f"issue {issue.number} ({escape(state)}), {_shown(issue.title)}, {code(issue.url)}"


def _settling(cluster: TriagedCluster) -> list[str]:
    if cluster.held != "doubtful":
        return [f"To settle it: {_SETTLING[cluster.held]}"]
    choices = ["file"]
    if cluster.duplicates.result == "doubtful":
        choices += [f"duplicate, issue: {issue.number}" for issue in cluster.duplicates.issues]
    if cluster.main.doubt:
        choices.append("fixed")
    key = cluster.observations[0].key
    lines = [f'  - {{entries: ["{key}"], decision: {choice}}}' for choice in choices]
    intro = f"To settle it, put one of these under `decisions:` in `{DECISIONS_FILE}` beside the ledger, and run again:"
    return [intro, fence("\n".join(lines), "yaml")]


def _untriaged(observation: Observation) -> str:
    entry = observation.entry
    return f"- {_shown(entry.id)}: status {_shown(entry.status)}" + (f", {code(entry.issue)}" if entry.issue else "")


def _totals(report: FeedbackReport) -> str:
    counts = Counter(cluster.disposition for cluster in report.clusters)
    lines = [f"- Open entries: {sum(len(cluster.observations) for cluster in report.clusters)}"]
    lines += [f"- {name}: {counts[name]}" for name in DISPOSITIONS if counts[name]]
    return "\n".join([*lines, "\nThis report posted nothing and left the ledger as it was."])
