"""The Foundry's own records of a run: open intent, work given up, the comparison, and how much the tests check."""

import os
from collections.abc import Iterator
from pathlib import Path

from gxsmith.document.files import read_plain
from gxsmith.document.paths import inside
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files.names import COMPARISON_NOTES, REQUIREMENTS_LEDGER
from gxsmith.phrases import counted, listed
from gxsmith.review.record import Evidence
from gxsmith.review.subject import ReviewSubject

__all__ = ["foundry_context"]

_MOST_NOTES = 12


def foundry_context(submission: ReviewSubject) -> dict[str, list[Evidence]]:
    """The entries of each topic, or nothing when no such record was supplied. A broken record is no finding."""
    topics: dict[str, list[Evidence]] = {}
    for name, read in ((REQUIREMENTS_LEDGER, _ledger), (COMPARISON_NOTES, _comparison)):
        if os.path.exists(submission.folder / name) and (path := inside(submission.folder, name)):  # noqa: PTH110
            try:
                topics |= read(path)
            except GxsmithError as error:
                topics.setdefault("Unreadable records", []).append(Evidence(error.message, error.at))
    if topics:
        topics["Test strength"] = list(_test_strength(submission))
    return topics


def _ledger(path: Path) -> dict[str, list[Evidence]]:
    from gxsmith.foundry.files.requirements import RequirementsLedger

    still_open: list[Evidence] = []
    given_up: list[Evidence] = []
    for entry, place in RequirementsLedger.load(path).entries:
        status, kind = entry.get("status", "open"), entry.get("kind", "gap")
        if status != "resolved":
            traits = f"{kind}, {status}, blocking" if entry.get("blocking") else f"{kind}, {status}"
            reasons = " ".join(str(entry[key]) for key in ("unmet", "missing", "because", "note") if entry.get(key))
            evidence = Evidence(
                f"{quoted(entry.get('id'))} ({traits}): {reasons or 'no reason is given'}", place.location
            )
            (given_up if status == "surrendered" or kind == "dropped" else still_open).append(evidence)
    return {"Open intent": still_open, "Surrendered or dropped work": given_up}


def _comparison(path: Path) -> dict[str, list[Evidence]]:
    """The notes' paragraphs and bullets as they stand, each after its heading. No heading is relied on."""
    blocks: list[tuple[int, list[str]]] = []
    heading, is_fenced, is_open = "", False, False
    for number, line in enumerate(read_plain(path).split("\n"), 1):
        text = line.strip().replace("`", '"')
        is_fenced ^= line.lstrip().startswith("```")
        if is_fenced or not text.strip('"') or text.startswith("#"):
            heading = f"{text.lstrip('# ')}: " if text.startswith("##") and not is_fenced else heading
            is_open = False
        elif is_open and not text.startswith(("- ", "* ", "|")):
            blocks[-1][1].append(text)
        else:
            blocks.append((number, [heading + text.lstrip("-* ")]))
            is_open = True
    notes = [Evidence(" ".join(lines), Location(str(path), number)) for number, lines in blocks[:_MOST_NOTES]]
    if len(blocks) > len(notes):
        notes.append(Evidence(f"and {len(blocks) - len(notes)} more", Location(str(path))))
    return {"Comparison with IWC's nearest workflow": notes}


def _test_strength(submission: ReviewSubject) -> Iterator[Evidence]:
    if not (submission.workflow and submission.tests and submission.tests.cases):
        yield Evidence("there is no test")
        return
    cases = submission.tests.cases
    checked = {
        output.name for case in cases for output in case.outputs if any(part.checks_content for part in output.walk())
    }
    assertions = sum(len(part.assertions) for case in cases for part in case.expectations())
    labels = [output.label for output in submission.workflow.outputs if output.label]
    bare = [label for label in labels if label not in checked]
    reach = f"the content of {len(labels) - len(bare)} of {counted(len(labels), 'output')} is checked"
    text = f"in {counted(len(cases), 'test')} with {counted(assertions, 'assertion')}, {reach}"
    yield Evidence(f"{text}; not that of {listed(bare)}" if bare else text, cases[0].place.location)
