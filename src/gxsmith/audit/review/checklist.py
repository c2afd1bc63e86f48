"""Whether every item is there with one status, and whether that status had anything to stand on."""

import re

from gxsmith.audit.claims import excerpt, passage, pattern
from gxsmith.audit.page import PageBlock
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.review.items import item_title
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.errors import quoted
from gxsmith.foundry.files import names
from gxsmith.patterns import lazy_regex
from gxsmith.review.policy import POLICY

__all__ = ["UNANSWERED", "every_item", "listed_items", "unanswerable_items"]

UNANSWERED = pattern(
    r"(?:could ?n[o']t|can ?n[o']t|unable to|not) (?:be )?(?:verif|confirm|determin|assess|checked|inspected)",
    r"(?:was|were|is|are) (?:not (?:supplied|provided|available)|unavailable)|\bnot (?:supplied|provided)\b",
    r"\bno evidence\b|\bunverified\b|\bassumed (?:to|fine|ok)|\bpresumabl|\bprobably\b",
)
_NO_EVIDENCE = lazy_regex(r"(?i)\W*(?:evidence)?\W*(?:n/?a|none|tbd|todo|ok|yes)?\W*")
_CONDITIONAL = (16, 23, 24, 27)
"""The items that apply only to a change, or only if a tutorial or a similar workflow exists."""
_OF_FOLDER_NAME = (17, 18)
_TESTS = ("*test*.yml", "*test*.yaml", "*tests.json")


def every_item(reviewed: WrittenReview) -> Verdicts:
    """Each of the 29 has an entry with exactly one status of the closed set, and evidence."""
    matching, at = reviewed.matching, reviewed.page.at
    lacking = [item for item in POLICY.items if item not in matching.rows]
    spare = [row for row in matching.spare if row.statuses]
    for item in lacking:
        if row := matching.merged.get(item):
            yield unknown(f"{item_title(item)} seems to share an entry", "give it one of its own", row.block.at)
        elif spare and not matching.is_numbered and len(spare) >= len(lacking) - len(matching.merged):
            yield unknown(
                f"{item_title(item)} was not recognised", f"read {excerpt(spare[0].title)}", spare[0].block.at
            )
        else:
            yield broken(f"{item_title(item)} has no entry with a status", at)
    for item, row in matching.rows.items():
        if not row.status:
            fault = "more than one status" if row.statuses else "no status of the closed set"
            yield broken(f"{item_title(item)} has {fault}", row.block.at)
        elif _NO_EVIDENCE.fullmatch(row.evidence) and not re.search(r"\.\w+:\d|\(.{8,}\)", row.title):
            yield broken(f"{item_title(item)} has no evidence", row.block.at)
    for item, row in matching.repeats:
        if row.status != matching.rows[item].status:
            yield broken(f"{item_title(item)} comes again, with another status", row.block.at)
    yield holds(f"all {len(POLICY.items)} items have one status and evidence", at)


def unanswerable_items(reviewed: WrittenReview) -> Verdicts:
    """An item is not passed, set aside or left out when its file is absent or the review cannot tell."""
    unanswerable = _unanswerable(reviewed)
    for item, lack in unanswerable.items():
        row = reviewed.rows.get(item) or reviewed.matching.merged.get(item)
        if row is None and (reviewed.matching.is_numbered or not reviewed.matching.spare):
            yield broken(f"{item_title(item)} is left out, and {lack}", reviewed.page.at)
        elif row and row.status == "not applicable" and item == 5 and "lab" in row.evidence.lower():
            continue  # IWC-Lab's template has no such box
        elif row and row.status == "not applicable" and item in _CONDITIONAL:
            message = f"{item_title(item)} is set aside, and {lack}: {passage(row.evidence)}"
            yield unknown(message, "read whether the item can apply", row.block.at)
        elif row and row.status in ("pass", "not applicable"):
            yield broken(f"{item_title(item)} is marked {quoted(row.status)}, and {lack}", row.block.at)
    has_folder = reviewed.has(".dockstore.y*ml") or reviewed.request.changed_files or not unanswerable
    for item in _OF_FOLDER_NAME:
        if not has_folder and (row := reviewed.rows.get(item)) and row.status in ("pass", "not applicable"):
            message = f"{item_title(item)} is marked {quoted(row.status)}: {passage(row.evidence)}"
            yield unknown(message, "read whether the submission's folder was known", row.block.at)
    admitted = listed_items(reviewed, "unavailable")
    for item, row in reviewed.rows.items():
        doubt = UNANSWERED.search(row.block.prose if row.block.cells else row.evidence)
        is_whole = doubt and not re.search(r"\.\w+:\d", row.evidence) and ";" not in row.evidence
        if row.status in ("pass", "not applicable") and item not in unanswerable and (is_whole or item in admitted):
            words = f"its evidence says {quoted(doubt[0])}" if doubt else "it is listed under unavailable evidence"
            yield broken(f"{item_title(item)} is marked {quoted(row.status)}, and {words}", row.block.at)
    message = f"items whose files were not supplied: {len(unanswerable)}; none is passed, set aside or left out"
    yield (
        holds(message, reviewed.page.at)
        if reviewed.rows
        else unknown("no checklist was found", "add one", reviewed.page.at)
    )


def listed_items(reviewed: WrittenReview, section: str) -> dict[int, PageBlock]:
    """The items that a section's entries start with, where the review has our numbers."""
    matches = ((re.match(r"(?i)\W*item (\d+)\b", block.text), block) for block in reviewed.under(section))
    return {int(match[1]): block for match, block in matches if match and reviewed.matching.is_numbered}


def _unanswerable(reviewed: WrittenReview) -> dict[int, str]:
    """Outside a Foundry run, a file that is absent is a finding, and the folder's surroundings are evidence too."""
    if not reviewed.run.find(names.SUMMARY):
        return {}
    request = reviewed.request
    changed = " ".join(file.path for file in request.changed_files or ())
    has_lint = any("lint" in check.name.lower() for check in request.checks or ())
    folders = (reviewed.run.folder.resolve(), *reviewed.run.folder.resolve().parents)
    has_owners = reviewed.has("codeowners") or any((each / ".github" / "CODEOWNERS").exists() for each in folders)
    has_tests = reviewed.has(*_TESTS)
    needs = [
        ((1,), ".dockstore.yml", reviewed.has(".dockstore.y*ml") or ".dockstore" in changed),
        ((2, 3), ".dockstore.yml", reviewed.has(".dockstore.y*ml")),
        ((5,), "CODEOWNERS file", has_owners or "CODEOWNERS" in changed),
        ((15, 29), "test", has_tests or bool(reviewed.field(names.SUMMARY, "tests"))),
        ((16,), "test file or pull request", has_tests or bool(changed or reviewed.field(names.SUMMARY, "tests"))),
        ((20, 21, 22, 23, 24), "README", reviewed.has("readme*") or _has_readme(reviewed)),
        ((25, 26), "changelog", reviewed.has("changelog*")),
        ((27,), "changelog", reviewed.has("changelog*") or has_lint),
        ((28,), "test file", has_tests or bool(changed)),
    ]
    return {item: f"no {what} was supplied" for items, what, is_there in needs if not is_there for item in items}


def _has_readme(reviewed: WrittenReview) -> bool:
    return any(reviewed.field(name, "readme") for name in (names.STARTING_WORKFLOW, names.WORKFLOW))
